"""Options that several commands share."""

from pathlib import Path

import click

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="CLAIMLEDGER_HOME",
    help="Local data and settings. Default: $CLAIMLEDGER_HOME, or ~/.claimledger.",
)


def _login_name() -> str:
    from claimledger.ops.auth.local import local_name  # only the few commands that ask should load the accounts

    return local_name()


by_option = click.option(
    "--by", default=_login_name, help="Who is doing this, for the history. Default: your login name."
)
