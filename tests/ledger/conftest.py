import pytest
from ledger_events import Topics

from claimledger.ledger import Ledger


@pytest.fixture
def topics(settings):
    return Topics(settings)


@pytest.fixture
def ledger(settings, topics):
    with Ledger(settings) as opened:
        yield opened


@pytest.fixture
def store(topics, ledger):
    """`store(*events)` returns once they have gone through Kafka into the ledger."""

    def store(*events, **options):
        topics.send(*events, **options)
        ledger.catch_up()

    return store
