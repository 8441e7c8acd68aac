from services import eventually

from claimledger.streams.kafka import Broker, Reader, Sender

SIZE = 900_000


def _filled(settings, count):
    broker = Broker(settings)
    broker.ensure_topics()
    sender = Sender(broker)
    for _ in range(count):
        sender.send_bytes("runs", bytes(SIZE), partition=0)
    sender.flush()
    return broker


def test_large_events_come_in_small_batches_and_none_is_skipped(settings):
    with Reader(_filled(settings, 12)) as reader:
        reader.assign({("runs", 0): 0})
        offsets = []
        while len(offsets) < 12:
            batch = eventually(lambda: reader.poll(1000, 2))
            offsets += [message.offset for message in batch]
            assert len(batch) <= 5
            assert reader.positions["runs", 0] == len(offsets)
    assert offsets == list(range(12))


def test_what_was_fetched_beyond_a_batch_is_forgotten_on_a_seek(settings):
    with Reader(_filled(settings, 12)) as reader:
        reader.assign({("runs", 0): 0})
        eventually(lambda: reader.poll(1000, 2))
        reader.assign({("runs", 0): 1})
        assert eventually(lambda: reader.poll(1000, 2))[0].offset == 1
