"""`claimledger procedure list`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from claimledger.ops.options import home_option
from claimledger.ops.terminal import print_table, say
from claimledger.streams import Client


@click.command("list")
@home_option
def command(home: Path | None) -> None:
    """List every published version with its standing. * marks the one that a record gets by default."""
    catalog = Client(home=home).catalog()
    rows = []
    for version in catalog.versions():
        procedure = version.procedure
        default = "*" if catalog.resolve(procedure.id) == (procedure, None) else ""
        published = datetime.fromtimestamp(version.published_at / 1000, UTC).strftime("%Y-%m-%d %H:%M")
        standing = catalog.standing(procedure).replace("_", " ")
        rows.append([procedure.id, procedure.version + default, standing, published, version.published_by])
    if rows:
        print_table(["Procedure", "Version", "Standing", "Published (UTC)", "By"], rows)
    else:
        say("No procedure is published yet: see `claimledger procedure publish`.")
