import stat
from concurrent.futures import ThreadPoolExecutor

from claimledger.ops.auth.accounts import Accounts
from claimledger.ops.auth.attempts import PER_ADDRESS, PER_NAME, WINDOW_SECONDS, Attempts
from claimledger.ops.auth.grants import Grants
from claimledger.ops.auth.local import home_token, local_token
from claimledger.ops.auth.person import Person

ANA = Person("ana", "reviewer")


def test_the_home_holds_no_secret_in_the_clear_and_only_its_owner_reads_it(tmp_path):
    Accounts(tmp_path).save("ana", "reviewer", "correct horse")
    secrets = ["correct horse", *(Grants(tmp_path).issue(kind, ANA, 60) for kind in ("session", "token", "link"))]
    home_token(tmp_path)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")}
    assert modes == {"auth": 0o700, "accounts.db": 0o600, "local-token": 0o600}
    stored = (tmp_path / "auth" / "accounts.db").read_bytes()
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in secrets)


def test_a_grant_expires(tmp_path):
    secret = Grants(tmp_path, lambda: 1000).issue("session", ANA, 60)
    assert Grants(tmp_path, lambda: 60_999).holder("session", secret) == ANA
    assert Grants(tmp_path, lambda: 61_000).holder("session", secret) is None


def test_of_many_at_once_one_spends_a_link_and_all_get_one_token(tmp_path):
    grants = Grants(tmp_path)
    secret = grants.issue("link", ANA, 60)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: grants.spend("link", secret), range(8))).count(ANA) == 1
        assert len(set(pool.map(home_token, [tmp_path] * 8))) == 1


def test_a_lowered_role_reaches_tokens_and_ends_sessions(tmp_path):
    grants = Grants(tmp_path)
    token, session = grants.issue("token", ANA, None), grants.issue("session", ANA, 60)
    Accounts(tmp_path).save("Ana", "viewer", None)
    assert grants.holder("token", token) == Person("ana", "viewer")
    assert grants.holder("session", session) is None


def test_a_password_matches_however_its_accents_are_composed(tmp_path):
    Accounts(tmp_path).save("ana", "reviewer", "caf\u00e9 au lait")
    assert Accounts(tmp_path).check("ana", "cafe\u0301 au lait") == ANA


def test_a_variable_replaces_the_homes_token(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLEDGER_TOKEN", "cl_remote\n")
    assert local_token(tmp_path) == "cl_remote"


def test_attempts_at_one_name_are_limited_from_anywhere_and_for_a_while():
    now = [0.0]
    attempts = Attempts(lambda: now[0])
    assert [attempts.begin("ana", f"address {n}") for n in range(PER_NAME)] == [0] * PER_NAME
    now[0] = 100
    assert attempts.begin("ana", "another") == WINDOW_SECONDS - 100
    assert attempts.begin("bo", "another") == 0
    now[0] = WINDOW_SECONDS
    assert attempts.begin("ana", "another") == 0


def test_signing_in_does_not_buy_an_address_more_guesses():
    attempts = Attempts(lambda: 0)
    for number in range(PER_ADDRESS):
        assert attempts.begin("own", "here") == 0
        attempts.succeeded("own", "here")
        assert attempts.begin(f"name {number}", "here") == 0
    assert attempts.begin("one more", "here") == WINDOW_SECONDS
