"""What an agent has to say for itself. `Runner` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, Final, NamedTuple

from claimledger.schemas.codec import Codec
from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.topics import TOPICS
from claimledger.schemas.verdict import Finding, Frozen
from claimledger.streams import clock
from claimledger.streams.catalog import LiveCatalog
from claimledger.streams.engine.quarantine import Quarantine
from claimledger.streams.engine.store import Changes, Store
from claimledger.streams.kafka import Broker, Message, Reader

REMEMBERED_HORIZONS: Final = 30
"""For this long after a run has closed, what names it is known to be late."""


class Item(NamedTuple):
    """A message, decoded."""

    message: Message
    event: Any
    """What `Agent.decode` made of it, or an UnreadableError."""
    replayed: bool = False
    """It was committed before a rebuild, so whatever it caused at once has been published."""


class Output(NamedTuple):
    topic: str
    value: bytes
    key: str | None


class Agent(ABC):
    """Lives on one thread. Any method may raise OutageError, after which `resume` is called before the next batch."""

    name: ClassVar[str]
    """Of its consumer group and its keys."""
    topics: ClassVar[tuple[str, ...]]
    published: ClassVar[tuple[str, ...]]
    """The topics that `recover` loads."""
    shared: ClassVar[bool] = False
    """Whether workers share its partitions. If not, one is active and the others stand by."""
    linger_seconds: ClassVar[float] = 0.2
    """How long to wait for a batch to fill."""
    batches: ClassVar[int] = 1
    """Its batch, in multiples of the configured size."""

    def __init__(self, broker: Broker) -> None:
        self.broker = broker
        self.settings = broker.settings
        self.store = Store(broker.settings, self.name)
        self.quarantine = Quarantine(self.store.redis, self.store.prefix)
        self.catalog = _GuardedCatalog(broker, self.quarantine)
        self.deadline = clock.milliseconds(self.settings.deadline_seconds)
        self.horizon = clock.milliseconds(self.settings.horizon_seconds)
        self.since = 0
        """A rebuild needs no event older than this. It is committed with the offsets."""
        self.replaying = False
        """Events that were committed before a rebuild are still being applied again."""

    def decode(self, message: Message) -> Any:
        """Raises UnreadableError."""
        return self.broker.codec.decode(message.topic, message.value)

    @abstractmethod
    def resume(self) -> None:
        """Forgets what it holds in memory: Redis may have changed."""

    @abstractmethod
    def decide(self, items: Sequence[Item], now: int) -> Changes:
        """Reads state and writes nothing. Called with no items too, as time passes."""

    @abstractmethod
    def recover(self, since: int) -> Iterator[Changes]:
        """Loads what was published into an empty store, before the inputs are replayed from `since`."""

    def outputs(self, jobs: list[Any], *, inherited: bool) -> Iterable[Output]:
        """What outbox jobs publish. `inherited` ones come from a batch that did not finish."""
        return [self.output(topic, TOPICS[topic].model(**fields), key) for topic, fields, key in jobs]

    def pace(self, reader: Reader) -> None:  # noqa: B027
        """May hold some of the reader's partitions back."""

    def need(self, since: int) -> None:
        """Moves `since` on, in steps large enough that an idle worker seldom commits."""
        grain = max(self.horizon // 100, 1)
        self.since = max(self.since, since // grain * grain)

    def job(self, topic: str, event: Frozen, key: str | None) -> tuple[str, dict[str, Any], str | None]:
        """An outbox job that publishes a finished event."""
        return topic, event.model_dump(), key

    def output(self, topic: str, event: Frozen, key: str | None) -> Output:
        return Output(topic, self.broker.codec.encode(topic, event), key)

    def decoded(self, batch: Iterable[Message], *, careful: bool = False, whole: bool = False) -> list[Item]:
        """`careful` is for a batch that may have ended a process. `whole` passes over an agent's own `decode`."""

        def read(message: Message) -> Item:
            try:
                return Item(message, Agent.decode(self, message) if whole else self.decode(message))
            except UnreadableError as error:
                return Item(message, error)

        def blame(message: Message, cause: str) -> Item:
            return Item(message, UnreadableError(cause, "checker_error"))

        return self.quarantine.each(batch, read, blame, (lambda message: message.place) if careful else None)

    def history(self, topics: Sequence[str], since: int, *, careful: bool = False) -> Iterator[list[Item]]:
        """The readable events of these topics, from a time to their present ends."""
        starts, ends = self.broker.offsets_at(topics, since), self.broker.ends(topics)
        for batch in self.archive.read(starts, ends):
            items = self.decoded(batch, careful=careful, whole=True)
            yield [item for item in items if not isinstance(item.event, UnreadableError)]

    @cached_property
    def archive(self) -> Reader:
        """For reading out of turn."""
        return Reader(self.broker, options={"fetch.wait.max.ms": 10})

    def close(self) -> None:
        if "archive" in self.__dict__:
            self.archive.close()


class _GuardedCatalog(LiveCatalog):
    def __init__(self, broker: Broker, quarantine: Quarantine) -> None:
        super().__init__(broker)
        self._quarantine = quarantine

    def apply(self, codec: Codec, message: Message) -> None:
        def refuse(each: Message, cause: str) -> None:
            self.refused[each.place] = Finding(code="checker_error", message=cause)

        self._quarantine.each([message], partial(super().apply, codec), refuse, lambda each: f"catalog:{each.place}")
