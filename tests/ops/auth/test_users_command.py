import pytest
from click.testing import CliRunner

from claimledger.ops.auth.accounts import Accounts
from claimledger.ops.auth.grants import Grants, id_of
from claimledger.ops.auth.person import Person
from claimledger.ops.cli import cli
from claimledger.schemas.errors import ClaimledgerError


@pytest.fixture
def users(tmp_path):
    def run(*arguments, input=None):
        done = CliRunner().invoke(cli, ["users", *arguments, "--home", str(tmp_path)], input, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def test_an_account_from_adding_to_removal(users, tmp_path):
    assert "No accounts" in users("list")
    users("add", "Ana@example.com", "--role", "viewer", input=" first password\r\n")
    assert Accounts(tmp_path).check("ana@example.com", " first password") == Person("ana@example.com", "viewer")
    assert users("list").splitlines()[1].split()[:3] == ["ana@example.com", "viewer", "password"]

    with pytest.raises(ClaimledgerError, match="--replace"):
        users("add", "ANA@example.com", input="second password\n")
    users("add", "ana@example.com", "--replace", input="second password\n")
    assert Accounts(tmp_path).check("ana@example.com", " first password") is None
    assert Accounts(tmp_path).check("ana@example.com", "second password").role == "viewer"

    users("remove", "ana@example.com")
    assert "No accounts" in users("list")


def test_a_token_is_shown_once_and_can_be_revoked(users, tmp_path):
    users("add", "soar", "--no-password")
    token = users("token", "add", "soar", "--label", "tickets", "--days", "30").strip()
    assert Grants(tmp_path).holder("token", token) == Person("soar", "reviewer")
    listed = users("token", "list")
    assert token not in listed
    assert listed.splitlines()[1].split()[:4] == [id_of(token), "soar", "reviewer", "tickets"]
    users("token", "remove", id_of(token))
    assert Grants(tmp_path).holder("token", token) is None


def test_a_link_keeps_an_accounts_role(users, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLEDGER_CONSOLE_URL", "http://127.0.0.1:8000")
    users("add", "bo", "--role", "viewer", "--no-password")
    address, _, secret = users("link", "bo").strip().partition("?token=")
    assert address == "http://127.0.0.1:8000/sign-in/link"
    assert Grants(tmp_path).spend("link", secret) == Person("bo", "viewer")


@pytest.mark.parametrize(
    ("arguments", "typed", "why"),
    [
        (["add", "ana"], "short\n", "8 to 1,024 characters"),
        (["add", "ana"], "", "no password on standard input"),
        (["add", "an\x1b[2Ja"], "long enough\n", "printable"),
        (["remove", "ana"], None, "has no account"),
        (["token", "add", "ana"], None, "has no account"),
        (["token", "remove", "abc"], None, "no token has that id"),
        (["link"], None, "address is unknown"),
    ],
)
def test_mistakes_are_named(users, arguments, typed, why):
    with pytest.raises(ClaimledgerError, match=why):
        users(*arguments, input=typed)
    assert "No accounts" in users("list")
