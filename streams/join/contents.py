"""The records and responses behind a batch's decisions: from the batch, else from Redis, else from Kafka."""

import json
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.position import Position
from claimledger.streams.engine.agent import Agent, Item
from claimledger.streams.join.pair import Ref, topic_of
from claimledger.streams.join.state import held_key
from claimledger.streams.kafka import Message

Wanted = tuple[str, int, Ref]
"""A run's id, a slot, and the event in it."""


class Contents(dict[str, Item]):
    """By position. What retention has removed stays absent."""

    def __init__(self, agent: Agent) -> None:
        super().__init__()
        self._agent = agent

    def fetch(self, wanted: Iterable[Wanted], *, careful: bool = False) -> None:
        lacking = {place: (run, slot, ref) for run, slot, ref in wanted if (place := ref.place(slot)) not in self}
        if not lacking:
            return
        places: dict[str, list[str]] = defaultdict(list)
        for place, (run_id, _, _) in lacking.items():
            places[held_key(self._agent.store, run_id)].append(place)
        messages, missed = [], []
        for key, values in self._agent.store.read(places).items():
            for place, value in zip(places[key], values, strict=True):
                _, slot, ref = lacking[place]
                if value is None:
                    missed.append(Position.parse(place))
                else:
                    messages.append(Message(topic_of(slot), ref.partition, ref.offset, ref.arrived, value))
        if missed:
            messages += self._agent.archive.read_back(missed).values()
        for item in self._agent.decoded(messages, careful=careful):
            if isinstance(item.event, Record | Response):
                self[item.message.place] = item


def same_meaning(first: Record | Response, second: Record | Response) -> bool:
    """Whether two events differ only in how their JSON is laid out, as when one travelled as an object."""
    return _meaning(first) == _meaning(second)


def _meaning(event: Record | Response) -> tuple[str | None, ...]:
    if isinstance(event, Record):
        return event.procedure_id, event.procedure_version, _canonical(event.payload)
    return event.error, event.procedure_digest, _canonical(event.response or "")


def _canonical(text: str) -> str:
    try:
        value = json.loads(
            text,
            object_pairs_hook=lambda members: {"members": sorted(members, key=itemgetter(0))},
            parse_float=lambda written: {"number": written},
        )
        return "json " + json.dumps(value)
    except (ValueError, RecursionError):
        return "text " + text
