import pytest
from console_forms import PASSWORD, csrf, sign_in, sign_in_only

from claimledger.ops.auth.accounts import Accounts
from claimledger.ops.auth.attempts import PER_NAME
from claimledger.ops.auth.grants import Grants
from claimledger.ops.auth.local import local_token, sign_in_link
from claimledger.ops.auth.person import Person
from claimledger.ops.console.pages import cost, procedures, queue, runs, verdict

ANA = "ana@example.com"


@pytest.fixture
def client(tmp_path):
    Accounts(tmp_path).save(ANA, "reviewer", PASSWORD)
    return sign_in_only(tmp_path)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_page_and_form_needs_sign_in(client):
    routes = [route for page in (cost, procedures, queue, runs, verdict) for route in page.router.routes]
    assert len(routes) > 10
    for route in routes:
        reply = client.request(*route.methods, route.path)
        assert (reply.status_code, reply.headers["location"].split("?")[0]) == (303, "/sign-in"), route.path
    assert client.get("/api/read").status_code == 401


def test_a_name_signs_in_under_one_spelling_and_returns_to_its_page(client):
    wanted = client.get("/queue?site=a%26b").headers["location"]
    reply = client.post(wanted, data={"csrf": csrf(client), "name": " Ana@Example.COM", "password": PASSWORD})
    assert reply.headers["location"] == "/queue?site=a%26b"
    assert client.get("/api/read").json() == {"name": ANA, "role": "reviewer", "local": False}


def test_a_wrong_password_looks_like_an_unknown_name(client):
    wrong, unknown = sign_in(client, ANA, "not the one"), sign_in(client, "bo@example.com")
    assert wrong.status_code == unknown.status_code == 401
    assert wrong.text.replace(ANA, "") == unknown.text.replace("bo@example.com", "")
    assert client.get("/api/read").status_code == 401


def test_an_account_without_a_password_cannot_sign_in(client, tmp_path):
    Accounts(tmp_path).save("robot", "reviewer", None)
    assert sign_in(client, "robot", "").status_code == 401


def test_after_too_many_attempts_even_the_right_password_waits(client):
    for _ in range(PER_NAME):
        assert sign_in(client, ANA.upper(), "a guess").status_code == 401
    reply = sign_in(client, ANA)
    assert reply.status_code == 429
    assert 0 < int(reply.headers["retry-after"]) <= 300
    assert client.get("/api/read").status_code == 401


@pytest.mark.parametrize("away", ["https://example.org", "//example.org", "/\\example.org", "/\t/example.org", "x", ""])
def test_sign_in_never_leads_to_another_host(client, away):
    assert sign_in(client, ANA, next=away).headers["location"] == "/"


def test_the_cookie_is_new_at_sign_in_and_worthless_after_sign_out(client):
    csrf(client)
    before = dict(client.cookies)
    flags = sign_in(client, ANA).headers["set-cookie"].lower()
    during = dict(client.cookies)
    assert "httponly" in flags
    assert "samesite=lax" in flags
    assert before.keys() == during.keys()
    assert before != during

    client.post("/sign-out", data={"csrf": csrf(client)})
    assert not client.cookies
    client.cookies.update(during)
    assert client.get("/api/read").status_code == 401


def test_behind_https_the_cookie_is_secure(tmp_path):
    client = sign_in_only(tmp_path, console_url="https://console.example.com")
    assert "Secure" in client.get("http://console.example.com/sign-in").headers["set-cookie"]


def test_a_browser_changes_nothing_without_its_own_csrf_token(client, tmp_path):
    assert client.post("/sign-in", data={"name": ANA, "password": PASSWORD}).status_code == 403
    sign_in(client, ANA)
    own, another = csrf(client), csrf(sign_in_only(tmp_path))
    for path in ("/api/write", "/sign-out", "/verdict?id=1", "/run?id=1"):
        assert client.post(path).status_code == 403
        assert client.post(path, data={"csrf": another}).status_code == 403
        assert client.post(path, data={"csrf": "é"}).status_code == 403
        assert client.post(path, headers=bearer("made-up")).status_code == 403
        assert client.post(path, data={"csrf": own}, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert client.post("/api/write", headers={"X-CSRF-Token": own}).status_code == 200


def test_a_viewer_can_only_read(client, tmp_path):
    Accounts(tmp_path).save("bo", "viewer", PASSWORD)
    sign_in(client, "bo")
    assert client.get("/api/read").status_code == 200
    for path in ("/api/write", "/verdict?id=1", "/run?id=1"):
        reply = client.post(path, data={"csrf": csrf(client)})
        assert reply.status_code == 403
        assert "reviewer role" in reply.text


def test_a_link_works_once(client, tmp_path):
    link = sign_in_link(tmp_path, "http://testserver/", "Bo@example.com")
    assert client.get(link).headers["location"] == "/"
    assert client.get("/api/read").json()["name"] == "bo@example.com"
    second = sign_in_only(tmp_path)
    assert second.get(link).status_code == 401
    assert second.get("/api/read").status_code == 401


def test_only_a_token_serves_as_one(client, tmp_path):
    grants, person = Grants(tmp_path), Person(ANA, "reviewer")
    assert client.post("/api/write", headers=bearer(grants.issue("token", person, None))).json()["local"] is False
    assert client.post("/api/write", headers=bearer(local_token(tmp_path))).json()["local"] is True
    for other in (grants.issue("link", person, 60), grants.issue("session", person, 60), local_token(tmp_path / "b")):
        assert client.get("/api/read", headers=bearer(other)).status_code == 401


def test_removing_an_account_signs_it_out_at_once(client, tmp_path):
    sign_in(client, ANA)
    assert client.get("/api/read").status_code == 200
    Accounts(tmp_path).remove(ANA)
    assert client.get("/api/read").status_code == 401


def test_an_oversized_form_is_refused(client):
    assert sign_in(client, ANA, "x" * 1_100_000).status_code == 413


def test_pages_allow_nothing_from_elsewhere(client):
    for reply in (client.get("/sign-in"), client.get("/nowhere", headers={"Accept": "text/html"})):
        policy = reply.headers["content-security-policy"]
        sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
        assert sources == {"'self'", "'none'"}
        assert reply.headers["cache-control"] == "no-store"
