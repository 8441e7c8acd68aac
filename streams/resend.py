"""Corrects an event by sending another in its place. Nothing on a topic is ever changed."""

from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.position import Position
from claimledger.schemas.topics import INPUT_TOPICS
from claimledger.schemas.verdict import Frozen
from claimledger.streams.kafka import Broker, Message, Reader, Sender


def original(broker: Broker, position: Position) -> bytes:
    """The event as JSON where it can be read, and otherwise its bytes as they are."""
    message = _message(broker, position)
    event = _event(broker, message)
    return event.model_dump_json(indent=2, exclude_none=True).encode() + b"\n" if event else message.value or b""


def resend(broker: Broker, position: Position, corrected: bytes | None = None) -> None:
    """Refuses what is still unreadable. It goes to the original's partition, so that it is read after the original."""
    message = _message(broker, position)
    value = message.value if corrected is None else _as_utf8(corrected)
    try:
        event = broker.codec.decode(position.topic, value)
    except UnreadableError as error:
        advice = "; correct it with --show and --file" if corrected is None else ""
        raise ClaimledgerError(f"nothing was sent, since the event is still unreadable: {error}{advice}") from None
    before = _event(broker, message)
    if before and _identity(before) != _identity(event):
        raise ClaimledgerError("nothing was sent: a correction keeps the run_id, record_id and attempt of the original")
    sender = Sender(broker)
    sender.send_bytes(position.topic, value or b"", partition=position.partition, replaces=str(position))
    sender.flush()


def _message(broker: Broker, position: Position) -> Message:
    if position.topic not in INPUT_TOPICS:
        raise ClaimledgerError(f"only events on these topics can be sent again: {', '.join(INPUT_TOPICS)}")
    with Reader(broker) as reader:
        if message := reader.read_back([position]).get(str(position)):
            return message
    raise ClaimledgerError(f"there is no event at {position}: it never existed, or retention has removed it")


def _event(broker: Broker, message: Message) -> Frozen | None:
    try:
        return broker.codec.decode(message.topic, message.value)
    except UnreadableError:
        return None


def _identity(event: Frozen) -> object:
    if isinstance(event, Record | Response):
        return event.run_id, event.record_id, getattr(event, "attempt", None)
    return None


def _as_utf8(saved: bytes) -> bytes:
    """A shell on Windows saves redirected output as UTF-16."""
    if saved[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return saved.decode("utf-16", "replace").encode()
    return saved
