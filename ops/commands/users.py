"""`claimledger users`: who may sign in."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import click

from claimledger.ops.auth.accounts import Account, Accounts
from claimledger.ops.auth.grants import Grants, id_of
from claimledger.ops.auth.local import sign_in_link
from claimledger.ops.auth.person import Person, Role, one_spelling
from claimledger.ops.options import home_option
from claimledger.ops.terminal import print_table, say, warn
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.settings import Settings


@click.group()
def command() -> None:
    """Manage who may use the console and the API. Changes take effect at once."""


@command.command()
@click.argument("name")
@click.option("--role", type=click.Choice(get_args(Role)), help="A viewer can only read. Default: reviewer.")
@click.option("--no-password", is_flag=True, help="For a program: the account can only hold tokens.")
@click.option("--replace", is_flag=True, help="Give an existing account a new password or role, and sign it out.")
@home_option
def add(name: str, role: Role | None, no_password: bool, replace: bool, home: Path | None) -> None:
    """Add an account. The password is asked for, or read from standard input.

    Use the NAME that procedures give as `author`, usually an email address: that is how an author's reviews are kept
    apart from everyone else's. Case is ignored.
    """
    accounts = Accounts(Settings.load(home).home)
    known = accounts.get(name)
    if known and not replace:
        raise ClaimledgerError(f"{known.name} already has an account: pass --replace to change its password or role")
    role = role or (known.role if known else "reviewer")
    accounts.save(name, role, None if no_password else _password())
    say(f"{'Replaced' if known else 'Added'} {one_spelling(name)}, a {role}.")


@command.command("list")
@home_option
def list_accounts(home: Path | None) -> None:
    """List the local accounts."""
    accounts = Accounts(Settings.load(home).home).all()
    if not accounts:
        say("No accounts yet: see `claimledger users add`.")
        return
    rows = [(a.name, a.role, "password" if a.has_password else "tokens only", _day(a.added_at)) for a in accounts]
    print_table(["Name", "Role", "Signs in with", "Since"], rows)


@command.command()
@click.argument("name")
@home_option
def remove(name: str, home: Path | None) -> None:
    """Remove an account, and end every session and token of that name. Its reviews stay."""
    if not Accounts(Settings.load(home).home).remove(name):
        raise ClaimledgerError(f"{name!r} has no account or session: see `claimledger users list`")
    say(f"Removed {one_spelling(name)}.")


@command.command()
@click.argument("name", required=False)
@home_option
def link(name: str | None, home: Path | None) -> None:
    """Print a link that signs a browser in once, as NAME (default: your name on this machine).

    It has the role of NAME's account. Without an account, it signs in a reviewer.
    """
    settings = Settings.load(home)
    if not settings.console_url:
        raise ClaimledgerError("the console's address is unknown: run `claimledger up`, or set CLAIMLEDGER_CONSOLE_URL")
    account = Accounts(settings.home).get(name) if name else None
    say(sign_in_link(settings.home, settings.console_url, name, account.role if account else "reviewer"))


@command.group()
def token() -> None:
    """Manage tokens for the API, which are sent as `Authorization: Bearer TOKEN`."""


@token.command("add")
@click.argument("name")
@click.option("--label", default="", help="What it is for.")
@click.option("--days", type=click.IntRange(1, 36_500), help="When it expires. Default: never.")
@home_option
def add_token(name: str, label: str, days: int | None, home: Path | None) -> None:
    """Print a new token with the name and role of the account NAME. It is shown this once."""
    folder = Settings.load(home).home
    account = _account(folder, name)
    secret = Grants(folder).issue("token", Person(account.name, account.role), days and days * 86_400, label)
    warn(f"token {id_of(secret)} for {account.name}, a {account.role}. Keep it now: only its hash is stored")
    say(secret)


@token.command("list")
@home_option
def list_tokens(home: Path | None) -> None:
    """List the tokens that work."""
    tokens = Grants(Settings.load(home).home).tokens()
    if not tokens:
        say("No tokens: see `claimledger users token add`.")
        return
    rows = [(t.id, t.name, t.role, t.label, _day(t.issued_at), _day(t.expires_at)) for t in tokens]
    print_table(["Id", "Name", "Role", "Label", "Issued", "Expires"], rows)


@token.command("remove")
@click.argument("token_id", metavar="ID")
@home_option
def remove_token(token_id: str, home: Path | None) -> None:
    """Revoke the token with that ID."""
    if not Grants(Settings.load(home).home).revoke_token(token_id):
        raise ClaimledgerError("no token has that id: see `claimledger users token list`")
    say(f"Revoked {token_id}.")


def _account(home: Path, name: str) -> Account:
    if account := Accounts(home).get(name):
        return account
    raise ClaimledgerError(f"{name!r} has no account: see `claimledger users add --no-password`")


def _password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if line := sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n"):
        return line
    raise ClaimledgerError("no password on standard input: pipe one in, use a terminal, or pass --no-password")


def _day(time: int | None) -> str:
    return "never" if time is None else f"{datetime.fromtimestamp(time / 1000, UTC):%Y-%m-%d}"
