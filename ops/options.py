"""Options that several commands share."""

import getpass
from pathlib import Path

import click

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="CLAIMLEDGER_HOME",
    help="Local data and settings. Default: $CLAIMLEDGER_HOME, or ~/.claimledger.",
)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


by_option = click.option(
    "--by", default=_login_name, help="Who is doing this, for the history. Default: your login name."
)
