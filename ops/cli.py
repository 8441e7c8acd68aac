"""The `claimledger` command. A subcommand's module loads only when it runs, so `check` needs no Kafka code."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from claimledger.schemas.errors import ClaimledgerError


class Lazy(click.Group):
    """Finds `claimledger a b` in `commands/a_b.py`."""

    def __init__(self, name: str, names: str, module_prefix: str = "", **options: Any) -> None:
        super().__init__(name, **options)
        self._modules = {each: module_prefix + each.replace("-", "_") for each in names.split()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self._modules, *self.commands])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return self.commands.get(cmd_name)
        command: click.Command = import_module(f"claimledger.ops.commands.{self._modules[cmd_name]}").command
        return command


cli = Lazy(
    "claimledger",
    "audit check demo doctor eval export-tasks init judge publish rebuild rejudge resend rollup runs serve tail up"
    " users worker",
    help="Check every claim a model makes about an alert, and prove that every alert was judged.",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _set_home(_context: click.Context, _option: click.Parameter, home: str | None) -> None:
    if home:
        os.environ["CLAIMLEDGER_HOME"] = home


click.option("--home", metavar="DIR", expose_value=False, callback=_set_home, help="As after a command's name.")(cli)
cli.add_command(
    Lazy("procedure", "disable enable lint list publish test", "procedure_", help="Write, test and publish procedures.")
)
click.version_option(package_name="claimledger")(cli)


def main() -> None:
    """Run a command. Whatever stops it from running exits with 2, since 1 means that something needs a person."""
    try:
        cli(prog_name="claimledger")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
    except (ClaimledgerError, OSError) as error:
        click.echo(f"claimledger: {error}", err=True)
        sys.exit(2)
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(2)
