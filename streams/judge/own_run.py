"""A run that a command makes itself, as a rejudge or a rollup does: sent, answered and waited for."""

import time
from collections.abc import Callable, Sequence

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Record, Run
from claimledger.schemas.outputs import VerdictEvent
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams import clock
from claimledger.streams.client import Client
from claimledger.streams.judge.answerer import Answerer
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.stored_run import StoredRun, read_run
from claimledger.streams.judge.threads import each
from claimledger.streams.kafka import Reader, reached
from claimledger.validators import Procedure


def put_in_force(client: Client, procedure: Procedure) -> None:
    """Publishes it if it is new. Raises ClaimledgerError, before that, if the gate would not let it through."""
    standing = client.catalog().standing(procedure)
    named = f"{procedure.id} version {procedure.version}"
    if standing == "disabled":
        raise ClaimledgerError(f"{named} is disabled: see `claimledger procedure enable`")
    if standing in ("awaiting_fixtures", "failed_fixtures"):
        raise ClaimledgerError(f"the fixtures of {named} have not passed: run `claimledger procedure test` on it")
    client.publish_procedure(procedure)


def send_run(client: Client, run: Run, records: Sequence[Record]) -> None:
    """The same run again only has its failed calls tried again. Other content under its id is refused."""
    before = read_run(client.broker, run.run_id)
    ours = {record.record_id: record for record in records}
    differs = before.declared and (before.declared.rejudges, before.declared.found) != (run.rejudges, len(ours))
    if differs or any(ours.get(record_id) != record for record_id, record in before.records.items()):
        raise ClaimledgerError(f"a different run already has the id {run.run_id}: choose another with --as")
    client.declare(run, ours)
    for record in records:
        client.send(record)
    client.flush()


def answer_run(
    client: Client, model: Model, procedure: Procedure, records: Sequence[Record], on_progress: Callable[[int], None]
) -> None:
    """Does what `claimledger judge` would. If one is running too, they share the work."""
    sent_at = clock.now()
    with Answerer(client.broker, model) as answerer:
        answered = each(lambda record: answerer.answer(procedure, record, sent_at), records, model.options.concurrency)
        for done, _ in enumerate(answered, 1):
            on_progress(done)


def await_verdicts(client: Client, run_id: str, patience: float) -> dict[str, VerdictEvent]:
    """The worker's verdict on each record's last response, by record id.

    Returns those that there are when nothing has happened in the run for `patience` seconds.
    """
    broker, topics = client.broker, ["responses", *VERDICT_TOPICS]
    starts = broker.ends(topics)
    stored = read_run(broker, run_id)
    ends = broker.ends(topics)
    waiting, heard = set(stored.records), time.monotonic()
    with Reader(broker) as reader:
        reader.assign(starts)
        while time.monotonic() - heard < patience:
            if reached(reader.positions, ends):
                waiting = {record_id for record_id in waiting if not _is_settled(stored, record_id)}
            if not waiting:
                break
            if stored.take(broker, reader.poll(2000, 0.2)):
                heard = time.monotonic()
    return {record_id: verdict for record_id, verdict in stored.verdicts.items() if _is_settled(stored, record_id)}


def _is_settled(stored: StoredRun, record_id: str) -> bool:
    verdict, response = stored.verdicts.get(record_id), stored.responses.get(record_id)
    if verdict is None or response is None:
        return False
    return verdict.kind == "conflict" or (response.final and verdict.attempt == response.attempt)
