"""Sends the sample night, as three pipelines would."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from claimledger.schemas.position import unreadable_id
from claimledger.streams import Client
from claimledger.streams.kafka import Broker, Sender
from claimledger.streams.settings import Settings
from claimledger.validators import Procedure

SAMPLES = Path(__file__).parent / "samples"

_DEADLINE_SECONDS = 6


@dataclass(frozen=True)
class Night:
    """What to look for in the ledger, which may hold earlier nights too."""

    run_ids: list[str]
    unreadable_verdict_id: str


def send_night(settings: Settings) -> Night:
    procedure = Procedure.load(SAMPLES / "procedure.md")
    alerts = [line["payload"] for line in _lines("alerts.jsonl")]
    answers = {line["record_id"]: line["response"] for line in _lines("answers.jsonl")}
    tonight = secrets.token_hex(3)

    with Client(settings) as client:
        position = _send_bytes_that_are_no_event(client.broker)

        # One alert has no recorded answer: that is the lost response.
        with client.run(
            "sample-email", procedure, run_id=f"email-{tonight}", deadline_seconds=_DEADLINE_SECONDS
        ) as busy:
            for record in busy.found(alerts, site_field="site", subject_field="user.email"):
                if record.id in answers:
                    busy.respond(record.id, answers[record.id], model="recorded-sample")

        with client.run("sample-usb", procedure, run_id=f"usb-{tonight}") as quiet:
            quiet.found([])

        with suppress(TimeoutError), client.run("sample-cloud", procedure, run_id=f"cloud-{tonight}") as failed:
            raise TimeoutError("the alert console did not answer")

    return Night([busy.id, quiet.id, failed.id], unreadable_id(position))


def _send_bytes_that_are_no_event(broker: Broker) -> str:
    """Returns their position."""
    sender = Sender(broker)
    sender.send_bytes("records", b"\x1f\x8b\x08\x00 half of a gzip file", partition=0)
    sender.flush()
    return f"records:0:{broker.ends(['records'])['records', 0] - 1}"


def _lines(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (SAMPLES / name).read_text("utf-8").splitlines()]
