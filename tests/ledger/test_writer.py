import shutil
import subprocess
import sys
import threading

import pytest
from confluent_kafka import Producer
from ledger_events import SECRET, all_rows, flagged, outcome, published, reconciled, record, response, verified
from services import environment, eventually

from claimledger.ledger import Ledger
from claimledger.ledger.checkpoint import Checkpoint, CheckpointMovedError
from claimledger.schemas import Acknowledgement, OutageError, Position, Review, Run

DYING = """
import os, sys
from claimledger.ledger import Ledger, database
from claimledger.streams.settings import Settings

insert = database.Database.insert
def insert_or_die(self, table, rows):
    if any(row.get("verdict_id") == sys.argv[1] for row in rows):
        os._exit(9)
    insert(self, table, rows)
database.Database.insert = insert_or_die
with Ledger(Settings.load()) as ledger:
    ledger.catch_up()
"""


def one_of_each(name):
    return [
        published(),
        Run(run_id=name, pipeline="night", found=1, record_ids=[name]),
        record(name),
        response(name),
        verified(name),
        flagged(f"{name}-flag"),
        Review(verdict_id=name, reviewer="bo", decision="agree"),
        outcome(name, "bo"),
        reconciled(name, "gap"),
        Acknowledgement(run_id=name, by="bo", note="Known."),
    ]


def rebuilt(ledger):
    ledger.writer.empty()
    assert not any(all_rows(ledger).values())
    ledger.catch_up()
    return all_rows(ledger)


def write_or_die(settings, culprit):
    command = [sys.executable, "-P", "-c", DYING, culprit]
    return subprocess.run(command, env=environment(settings), timeout=300).returncode


def test_it_stores_views_and_nothing_withheld_or_unreadable(ledger, store, topics):
    for topic in ("records", "responses", "verified"):
        topics.send_bytes(topic, f'{{"cut off": "{SECRET}'.encode())
    store(record("early"), record("unpinned", procedure_version=None), record("never", procedure_id="unknown"))
    assert ledger.database.column("SELECT DISTINCT view FROM records") == [""]

    odd = '{"big": 123456789012345678901234567890, "nan": NaN, "half": "\\ud800", "null": null}'
    store(*one_of_each("a"), record("broken", payload=f'["{SECRET}"'), record("odd", payload=odd))
    rows = all_rows(ledger)
    assert SECRET not in repr(rows)
    assert {row["record_id"] for row in rows["records"] if row["view"]} == {"early", "unpinned", "a", "odd"}
    assert [table for table, found in rows.items() if not found] == ["resends"]
    assert [str(each.position) for each in ledger.passed_over()] == ["verified:0:0"]
    assert rebuilt(ledger) == rows

    store(verified("odd", record_position=Position(topic="records", partition=0, offset=6)))
    assert ledger.verdict("odd").view == {"big": "1234567890" * 3, "nan": "NaN", "half": '"\\ud800"', "null": "null"}


def test_a_value_that_no_column_holds_stops_nothing(ledger, store, topics):
    topics.send_bytes("verified", verified("huge", rank=2**70).model_dump_json().encode())
    store(*(verified(f"v{n}") for n in range(3)))
    assert ledger.verdicts().total == 3
    assert [str(each.position) for each in ledger.passed_over()] == ["verified:0:0"]


def test_an_aborted_transaction_is_not_stored(ledger, topics, settings):
    producer = Producer({"bootstrap.servers": settings.kafka, "transactional.id": settings.prefix})
    producer.init_transactions(120)
    for name, end in (("kept", producer.commit_transaction), ("aborted", producer.abort_transaction)):
        producer.begin_transaction()
        producer.produce(f"{settings.prefix}records", record(name).model_dump_json().encode(), partition=0)
        producer.flush(60)
        end(60)
    ledger.catch_up()
    assert ledger.database.column("SELECT record_id FROM records") == ["kept"]


def test_a_kill_in_a_batch_loses_and_doubles_nothing(settings, topics):
    topics.send(*one_of_each("a"), *one_of_each("b"))
    assert write_or_die(settings, "b-flag") == 9
    with Ledger(settings) as ledger:
        assert Checkpoint.load(ledger.database).trying
        ledger.catch_up()
        assert (ledger.verdicts().total, ledger.passed_over()) == (4, [])
        assert all_rows(ledger) == rebuilt(ledger)


def test_an_event_that_always_ends_the_process_is_passed_over(settings, topics):
    topics.send(*(verified(f"v{n}") for n in range(110)))
    deaths = 0
    while write_or_die(settings, "v104"):
        deaths += 1
        assert deaths <= 5
    with Ledger(settings) as ledger:
        assert (ledger.verdicts().total, ledger.verdict("v104")) == (109, None)
        assert [str(each.position) for each in ledger.passed_over()] == ["verified:0:104"]


@pytest.mark.parametrize("harm", ["deleted", "rolled back", "table dropped", "checkpoint rolled back"])
def test_a_running_writer_notices_harm_and_repairs_it(settings, topics, harm, caplog):
    folder, backup = settings.home / "ledger", settings.home / "backup"
    with Ledger(settings) as ledger:
        topics.send(*one_of_each("a"))
        ledger.catch_up()
        early = Checkpoint.load(ledger.database)
    shutil.copytree(folder, backup, symlinks=True)
    with Ledger(settings) as ledger:
        topics.send(*one_of_each("b"))
        ledger.catch_up()
        rows, old = all_rows(ledger), settings.home / "old"
        if harm == "deleted":
            folder.rename(old)
            shutil.rmtree(old)
        elif harm == "rolled back":
            folder.rename(old)
            backup.rename(folder)
        elif harm == "table dropped":
            ledger.database.run("DROP TABLE verdicts SYNC")
        else:  # as a server that is restored from a backup looks
            ledger.database.run("DELETE FROM verdicts WHERE startsWith(verdict_id, 'b')")
            ledger.database.run("TRUNCATE TABLE checkpoints")
            ledger.database.insert("checkpoints", [{"number": early.number, "checkpoint": early.model_dump_json()}])
        stop = threading.Event()
        writer = threading.Thread(target=ledger.writer.run, args=[stop])
        writer.start()

        def repaired():
            try:
                return ledger.progress().behind == 0 and all_rows(ledger) == rows
            except OutageError:
                return False

        try:
            if harm in ("deleted", "rolled back"):  # until it has reopened, the engine answers from its memory
                eventually(lambda: "not as this writer left it" in caplog.text)
            eventually(repaired)
        finally:
            stop.set()
            writer.join()
    with Ledger(settings) as ledger:
        assert all_rows(ledger) == rows


def test_no_checkpoint_is_stored_over_an_emptied_ledger(ledger, store):
    store(verified("a"))
    checkpoint = Checkpoint.load(ledger.database)
    ledger.writer.empty()
    with pytest.raises(CheckpointMovedError):
        checkpoint.then(ledger.database, deaths=0)
    assert Checkpoint.load(ledger.database) == Checkpoint()


def test_an_outage_is_waited_out_and_blamed_on_no_event(ledger, topics, monkeypatch):
    insert, failures = ledger.database.insert, iter(range(5))

    def insert_after_an_outage(table, rows):
        if next(failures, None) is not None:
            raise OutageError("away")
        insert(table, rows)

    monkeypatch.setattr(ledger.database, "insert", insert_after_an_outage)
    topics.send(verified("a"))
    for _ in range(5):
        with pytest.raises(OutageError):
            ledger.catch_up()
    ledger.catch_up()
    assert (ledger.verdicts().total, ledger.passed_over()) == (1, [])


def test_a_topic_that_is_made_anew_is_read_from_its_start(ledger, store, topics):
    store(verified("old"))
    ledger.writer.close()
    (deletion,) = topics.broker.admin.delete_topics([topics.broker.full_name("verified")]).values()
    deletion.result()
    eventually(lambda: topics.broker.full_name("verified") not in topics.broker.admin.list_topics(timeout=60).topics)
    topics.broker.ensure_topics()
    losses = ledger.losses()
    assert [(each.topic, each.events) for each in losses] == [("verified", 1)]
    store(verified("new"), verified("newer"))
    assert (ledger.verdicts().total, ledger.losses()) == (3, losses)


def test_what_retention_removed_unread_is_put_on_record(ledger, store, topics):
    store(verified("a"))
    ledger.writer.close()
    topics.send(verified("b"), verified("c"), verified("d"))
    topics.expire("verified", before=3)
    ledger.catch_up()
    (gone,) = ledger.passed_over()
    assert (str(gone.position), ledger.verdicts().total) == ("verified:0:1", 2)
    assert "removed the 2 events" in gone.reason
