import pytest
from console_forms import sign_in_only
from provider_stand_in import CLIENT, new_key, running_provider

from claimledger.ops.auth.oidc_settings import OidcSettings
from claimledger.ops.local.ports import free_port
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.settings import Settings

ROLES = {"reviewers": ["Kim@example.com"], "reviewer_groups": ["soc"], "viewer_groups": ["audit"]}
KIM = {"email": "kim@EXAMPLE.com", "email_verified": True}
BO = {**KIM, "email": "bo@example.com"}


@pytest.fixture(scope="module")
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture
def client(tmp_path, provider):
    return console(tmp_path, provider.issuer)


def console(home, issuer):
    return sign_in_only(home, sections={"oidc": {"issuer": issuer, **CLIENT, **ROLES}})


def way_back(client, provider, claims, destination="/cost", **options):
    there = client.get("/sign-in/oidc", params={"next": destination}).headers["location"]
    return provider.authorize(there, claims, **options)


def assert_refused(client, address, why):
    reply = client.get(address)
    assert (reply.status_code, why in reply.text) == (403, True), reply.text
    assert client.get("/api/read").status_code == 401


@pytest.mark.parametrize(
    ("claims", "userinfo", "name", "role"),
    [
        (KIM, None, "kim@example.com", "reviewer"),
        ({**BO, "groups": ["audit", "soc"]}, None, "bo@example.com", "reviewer"),
        ({}, {**BO, "groups": "audit"}, "bo@example.com", "viewer"),
    ],
)
def test_a_configured_name_or_group_gets_its_role(client, provider, claims, userinfo, name, role):
    assert "single sign-on" in client.get("/sign-in").text
    assert client.get(way_back(client, provider, claims, userinfo=userinfo)).headers["location"] == "/cost"
    assert client.get("/api/read").json() == {"name": name, "role": role, "local": False}


@pytest.mark.parametrize(
    ("claims", "why"),
    [
        (BO, "has no role here"),
        ({**BO, "groups": "associates"}, "has no role here"),
        ({**KIM, "email_verified": False}, "verified address"),
        ({"email": "kim@example.com"}, "verified address"),
        ({**KIM, "email": "\u212aim@example.com"}, "only looks like"),
        ({"groups": ["soc"]}, "to know you by"),
    ],
)
def test_an_account_at_the_provider_is_not_enough(client, provider, claims, why):
    assert_refused(client, way_back(client, provider, claims), why)


@pytest.mark.parametrize("wrong", [{"nonce": "other"}, {"aud": "other"}, {"iss": "https://example.org"}, {"exp": 1}])
def test_a_token_made_for_something_else_is_refused(client, provider, wrong):
    assert_refused(client, way_back(client, provider, KIM | wrong), "did not succeed")


def test_a_token_signed_by_another_key_is_refused(client, provider):
    assert_refused(client, way_back(client, provider, KIM, key=new_key()), "did not succeed")


def test_details_about_someone_else_are_refused(client, provider):
    assert_refused(client, way_back(client, provider, {}, userinfo={**KIM, "sub": "2"}), "did not succeed")


def test_the_way_back_works_only_in_the_browser_that_set_out(client, provider):
    back = way_back(client, provider, KIM)
    client.cookies.clear()
    assert_refused(client, back, "mismatching_state")


def test_the_way_back_never_leads_to_another_host(client, provider):
    assert client.get(way_back(client, provider, KIM, "//example.org")).headers["location"] == "/"


def test_the_providers_error_is_named_but_no_sentence_from_the_address_is_shown(client):
    assert_refused(client, "/sign-in/oidc/callback?error=access_denied", "(access_denied)")
    assert_refused(client, "/sign-in/oidc/callback?error=call+this+number", "did not succeed. Try")


def test_a_provider_that_is_down_gets_a_page(tmp_path):
    reply = console(tmp_path, f"http://127.0.0.1:{free_port()}").get("/sign-in/oidc")
    assert reply.status_code == 503
    assert "does not answer" in reply.text


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ({"issuer": "https://id.example.com", "client_id": "c"}, "must say who may sign in"),
        ({"issuer": "http://id.example.com", "client_id": "c", **ROLES}, "https://"),
        (ROLES, "needs issuer and client_id"),
        ({"isuer": "https://id.example.com"}, "isuer is not a setting"),
    ],
)
def test_unsafe_or_partial_settings_stop_the_start(tmp_path, table, why):
    with pytest.raises(ClaimledgerError, match=why):
        sign_in_only(tmp_path, sections={"oidc": table})


def test_a_variable_holds_a_list(tmp_path, monkeypatch):
    for name, value in {"ISSUER": "https://id.example.com", "CLIENT_ID": "c", "VIEWERS": "a, b"}.items():
        monkeypatch.setenv(f"CLAIMLEDGER_OIDC_{name}", value)
    assert Settings(home=tmp_path).section("oidc", OidcSettings).viewers == ("a", "b")
