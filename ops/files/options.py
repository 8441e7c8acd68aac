"""Options of the commands that read users' files."""

import click

FILE = click.Path(dir_okay=False, allow_dash=True, readable=False)
FORMS = "JSON Lines, JSON, CSV or TSV, gzipped or not; - is standard input."

procedure_option = click.option(
    "--procedure",
    "procedure_path",
    required=True,
    type=click.Path(dir_okay=False),
    help="The procedure, a Markdown file.",
)
records_option = click.option("--records", required=True, type=FILE, help=f"The alerts: {FORMS}")
id_field_option = click.option(
    "--id-field",
    metavar="PATH",
    help="The field that holds a bare alert's id. Default: record_id, else id, else a digest of the alert.",
)
