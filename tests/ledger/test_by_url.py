import pytest
from clickhouse_stand_in import stand_in
from ledger_events import flagged, published, reconciled, record

from claimledger.ledger import Ledger
from claimledger.ledger.filters import VerdictFilter
from claimledger.schemas import ClaimledgerError, OutageError


def test_the_ledger_works_over_http(settings, topics):
    with stand_in(settings.home / "server", "ann:p@ss") as server:

        def opened(password):
            url = f"http://ann:{password}@127.0.0.1:{server.server_port}/books?compress=false"
            return Ledger(settings.model_copy(update={"clickhouse": url}))

        with pytest.raises(ClaimledgerError, match=r": AUTHENTICATION_FAILED$") as refusal:
            opened("wrong")
        assert not isinstance(refusal.value, OutageError)

        with opened("p%40ss") as ledger, opened("p%40ss") as second:
            topics.send(published(), record("a"), flagged("a", site="O'Brien\\\n"), reconciled("run", "gap", gap=1))
            ledger.catch_up()
            assert second.verdicts(VerdictFilter(scope="queue", site="O'Brien\\\n")).total == 1
            assert second.run("run").alerting

            server.away = True
            topics.send(flagged("b"))
            with pytest.raises(OutageError):
                ledger.catch_up()
            server.away = False
            second.catch_up()
            ledger.database.run("DROP DATABASE books SYNC")
            with pytest.raises(OutageError):
                second.verdicts()
            ledger.catch_up()
            assert (second.verdicts().total, second.passed_over()) == (2, [])
    assert not (settings.home / "ledger").exists()
