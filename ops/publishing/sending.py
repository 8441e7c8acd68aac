"""Sends a run's declaration, records and responses, and reports what is odd about them on the way."""

from claimledger.ops.files.pairs import Pairs
from claimledger.ops.files.repeats import repeats
from claimledger.ops.publishing.earlier import Declared
from claimledger.ops.terminal import counted, progress, warn
from claimledger.schemas.inputs import Record, Run
from claimledger.streams import Client
from claimledger.validators import Procedure


def declare(client: Client, run: Run, record_ids: list[str], earlier: Declared | None) -> None:
    """A run is declared once. A declaration that was interrupted is finished."""
    if earlier is None or (earlier.run.error and not earlier.record_ids):
        client.declare(run, record_ids)
    elif len(earlier.record_ids) < earlier.run.found == len(record_ids) and earlier.record_ids <= set(record_ids):
        client.declare(earlier.run, record_ids)
    elif earlier.run.record_ids is not None and (new := len(set(record_ids) - earlier.record_ids)):
        warn(
            f"Run {run.run_id} was declared before, without {counted(new, 'record')} of these. They are judged,"
            " but listed as unexpected rather than counted. New alerts belong in a new run."
        )


def send(client: Client, run_id: str, procedure: Procedure, pairs: Pairs) -> tuple[int, int]:
    """Returns how many records and responses were sent, once the broker has acknowledged them all."""
    for topic in ("records", "responses"):
        for bad in pairs.bad_lines(topic):
            warn(f"{bad.message} It is sent for investigation.")
            client.send_unreadable(topic, f"run {run_id[:100]}, {bad.file[-150:]}, line {bad.line}: {bad.cause}")
    records = responses = 0
    with progress("Sending", len(pairs)) as show:
        for done, pair in enumerate(pairs, start=1):
            for repeat in repeats(pair):
                warn(repeat.message)
            for line in pair.records:
                names = {"run_id": run_id, "procedure_id": procedure.id, "procedure_version": procedure.version}
                client.send(Record.model_validate(vars(line) | names))
            # The highest attempt goes first, so that one which it outranks is never acted on.
            for response in sorted(pair.responses, key=lambda response: -response.attempt):
                client.send(response.event(run_id))
            records += len(pair.records)
            responses += len(pair.responses)
            show(done)
    client.flush()
    return records, responses
