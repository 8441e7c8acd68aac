"""Opening the ledger: migrations, the lock, retention."""

import shutil

import pytest
from ledger_events import record, verified

from claimledger.ledger import Ledger
from claimledger.ledger.database import Database
from claimledger.ledger.migrate import MIGRATIONS, migrate
from claimledger.ledger.retention import Retention
from claimledger.ops.local.ports import free_port
from claimledger.schemas import ClaimledgerError, OutageError
from claimledger.streams.clock import now
from claimledger.streams.settings import Settings


def test_migrations_run_once_keep_the_rows_and_refuse_a_newer_ledger(tmp_path):
    settings, newer = Settings(home=tmp_path), shutil.copytree(MIGRATIONS, tmp_path / "newer")
    (newer / "900_more.sql").write_text("ALTER TABLE runs ADD COLUMN IF NOT EXISTS more String;\nSELECT broken;\n")
    with Ledger(settings) as ledger:
        ledger.database.insert("runs", [{"run_id": "kept"}])
        assert migrate(ledger.database) == []
        with pytest.raises(ClaimledgerError):
            migrate(ledger.database, newer)
        (newer / "900_more.sql").write_text("ALTER TABLE runs ADD COLUMN IF NOT EXISTS more String;\n")
        assert migrate(ledger.database, newer) == [900]
        ledger.database.run("TRUNCATE TABLE migrations")
        assert len(migrate(ledger.database, newer)) == len(list(newer.iterdir()))
        assert ledger.database.rows("SELECT run_id, more FROM runs") == [{"run_id": "kept", "more": ""}]
    with pytest.raises(ClaimledgerError, match="newer release"):
        Ledger(settings)


def test_the_embedded_ledger_is_opened_once(tmp_path):
    with Ledger(Settings(home=tmp_path)), pytest.raises(ClaimledgerError, match=r"another process \(pid \d+\)"):
        Ledger(Settings(home=tmp_path))
    assert (tmp_path / "ledger").stat().st_mode & 0o077 == 0


def test_a_server_that_is_away_is_an_outage_that_names_no_password(tmp_path):
    port = free_port()
    database = Database(Settings(home=tmp_path, clickhouse=f"http://ann:s3cret@127.0.0.1:{port}/books"))
    with pytest.raises(OutageError, match=rf"^ClickHouse at 127.0.0.1:{port}: no answer$"):
        database.version()
    assert database.name == "books"
    with pytest.raises(ClaimledgerError, match="should be a URL"):
        Database(Settings(home=tmp_path, clickhouse="localhost:8123"))


def test_each_table_expires_as_it_is_set_to(tmp_path):
    with Ledger(Settings(home=tmp_path)) as ledger:
        database = ledger.database

        def after_a_merge(table):
            database.insert(table, [{"run_id": str(age), "at": now() - age * 86_400_000} for age in (1, 10)])
            database.run(f"OPTIMIZE TABLE {table} FINAL")
            return database.column(f"SELECT run_id FROM {table} ORDER BY 1")

        Retention(**dict.fromkeys(Retention.model_fields, 30) | {"records_days": 7}).apply(database)
        assert (after_a_merge("records"), after_a_merge("verdicts")) == (["1"], ["1", "10"])
        Retention().apply(database)
        assert after_a_merge("records") == ["1", "10"]
    with pytest.raises(ClaimledgerError, match="record_days is not a setting"):
        Ledger(Settings(home=tmp_path, sections={"ledger": {"record_days": 7}}))


def test_removed_events_are_a_loss_unless_their_rows_have_expired_too(ledger, store, topics):
    store(record("a"), record("b"), verified("a"), verified("b"))
    assert ledger.losses() == []
    topics.expire("records", before=1)
    topics.expire("verified", before=2)
    ledger.retention = Retention(records_days=1)
    assert {each.topic: each.events for each in ledger.losses()} == {"records": 1, "verified": 2}
    ledger.clock = lambda: now() + 2 * 86_400_000
    assert [each.topic for each in ledger.losses()] == ["verified"]
