"""Options that several commands share."""

from pathlib import Path

import click

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="CLAIMLEDGER_HOME",
    help="Local data and settings. Default: $CLAIMLEDGER_HOME, or ~/.claimledger.",
)
