import pytest
from fastapi.testclient import TestClient
from ledger_events import Topics, flagged, published, reconciled, verified

from claimledger.ops.auth import web
from claimledger.ops.auth.grants import Grants
from claimledger.ops.auth.local import local_token
from claimledger.ops.auth.person import Person
from claimledger.ops.server.app import create_app
from claimledger.ops.server.backend import Backend
from claimledger.schemas import OutageError, Review
from claimledger.streams.kafka import Reader

ODD_RUN = "../a b/\n?#é"


@pytest.fixture(scope="module")
def backend(new_settings):
    with new_settings() as settings, Backend(settings) as opened:
        Topics(settings).send(
            published(),
            verified("fine"),
            flagged("flag"),
            reconciled(ODD_RUN, "gap", 4, gap=2),
            reconciled("ok", "quiet"),
        )
        opened.catch_up()
        yield opened


@pytest.fixture(scope="module")
def as_(backend):
    """`as_("viewer")` is a client with that role's token."""
    home = backend.settings.home
    app = create_app(backend, lambda app: web.install(app, backend.settings))
    tokens = {role: Grants(home).issue("token", Person(f"a-{role}", role), 3600) for role in ("viewer", "reviewer")}
    tokens |= {"local": local_token(home), "stranger": "no-such-token"}
    return lambda role: TestClient(app, headers={"Authorization": f"Bearer {tokens[role]}"})


def test_every_route_is_described_and_needs_sign_in(as_):
    paths = as_("stranger").get("/api/openapi.json").json()["paths"]
    assert as_("stranger").get("/docs").status_code == 404
    needs = {"/api/run": {"run_id": ODD_RUN}, "/api/moves": {"old_run": "a", "new_run": "b"}}
    for path, methods in paths.items():
        ((method, described),) = methods.items()
        assert described["description"]
        url = path.replace("{verdict_id}", "flag")
        assert as_("stranger").request(method, url).status_code == (200 if path == "/healthz" else 401), path
        assert as_("viewer").request(method, url, params=needs.get(path)).status_code == (
            200 if method == "get" else 403
        )
    for method in ("get", "post"):
        assert as_("reviewer").request(method, "/api/rebuild").status_code == 403


def test_filters_and_mistakes(as_):
    get = as_("viewer").get
    page = get("/api/verdicts", params={"scope": "queue", "since": "2020-01-01T00:00:00Z"}).json()
    assert (page["total"], page["items"][0]["codes"]) == (1, ["value_mismatch"])
    assert get("/api/costs", params={"since": "2020-01-01"}).status_code == 200
    for wrong in ("limit=0", "limit=99999", "since=soon", "stauts=verified"):
        reply = get(f"/api/verdicts?{wrong}")
        assert (reply.status_code, wrong.split("=")[0] in reply.json()["detail"]) == (422, True)
    assert [get(url).status_code for url in ("/api/verdicts/no", "/api/run?run_id=no", "/api/moves")] == [404, 404, 400]


def test_a_review_is_by_whoever_is_signed_in(as_, backend):
    post, review = as_("reviewer").post, {"verdict_id": "flag", "decision": "agree"}
    assert post("/api/reviews", json=review | {"reviewer": "someone else"}).status_code == 422
    assert post("/api/reviews", json=review | {"decision": "override"}).status_code == 422
    assert post("/api/reviews", json=review | {"verdict_id": "no"}).status_code == 404
    half_a_pair = b'{"verdict_id": "\\ud800", "decision": "agree", "\\ud800": 1}'
    assert post("/api/reviews", content=half_a_pair, headers={"Content-Type": "application/json"}).status_code == 422
    assert post("/api/reviews", json=review).status_code == 202
    with Reader(backend.broker) as reader:
        ((message,),) = reader.read({}, backend.broker.ends(["reviews"]))
    sent = backend.broker.codec.decode_as(Review, message.value)
    assert (sent.reviewer, str(sent.verdict_position)) == ("a-reviewer", "requires-investigation:0:0")


def test_an_acknowledgement_clears_the_alert(as_, backend):
    def acknowledge(role="reviewer", **body):
        return as_(role).post("/api/acknowledgements", json={"note": "Known."} | body)

    refused = [{"run_id": "ok"}, {"pipeline": "night"}, {"run_id": "no"}, {}, {"run_id": ODD_RUN, "by": "bo"}]
    assert [acknowledge(**body).status_code for body in refused] == [400, 400, 404, 422, 403]
    assert b'claimledger_gap_records{pipeline="night"} 2.0' in as_("stranger").get("/metrics").content
    sent = acknowledge("local", run_id=ODD_RUN, by="bo").json()
    assert (sent["by"], sent["revision"]) == ("bo", 4)
    backend.catch_up()
    assert as_("viewer").get("/api/alerts").json() == []


def test_an_outage_is_503_and_never_a_zero(as_, backend, monkeypatch):
    def away(*_, **__):
        raise OutageError("ClickHouse is away")

    client = TestClient(create_app(backend, lambda app: None))
    monkeypatch.setattr(backend.database, "rows", away)
    monkeypatch.setattr(backend.writer, "trouble", "ClickHouse is away")
    assert as_("viewer").get("/api/runs").status_code == client.get("/healthz").status_code == 503
    assert [line for line in client.get("/metrics").text.splitlines() if line[0] != "#"] == [
        "claimledger_ledger_up 0.0"
    ]
