"""The pipelines: run after run, out of order, with duplicates, and with a few events late or really lost."""

import heapq
import threading
import time
from random import Random

from confluent_kafka import KafkaError, Message, Producer
from rig.events import Input, declaration, halves
from rig.topics import Topics
from rig.workload import Generated, record_id

from faults.traps import ENDS_DECODING

_SECONDS_BETWEEN_RUNS = 0.5
_SMALLEST_RUN, _LARGEST_RUN = 8, 1000
_TROUBLED_EVERY = 8
_DUPLICATE_SHARE = 0.03


class Feeder(threading.Thread):
    """Small runs come all the time, so that every fault meets traffic. `order` makes them large for a while."""

    def __init__(self, topics: Topics, seed: int, deadline_seconds: float) -> None:
        super().__init__(daemon=True)
        self._prefix = topics.prefix
        self._late = deadline_seconds + 2
        self._random = Random(seed)
        options = {"enable.idempotence": True, "compression.type": "lz4", "delivery.timeout.ms": 0}
        self._producer = Producer(topics.config | options | {"on_delivery": self._delivered})
        self._due: list[tuple[float, Input]] = []
        self._runs = self._ordered = self._served = 0
        self._poisons: list[str] = []
        self._ending = threading.Event()
        self.workload = Generated(seed)
        self.pairs = 0
        self.acknowledged: set[tuple[str, str]] = set()
        """Topics and keys."""
        self.undecodable: set[str] = set()
        self.unverifiable: set[str] = set()
        """The keys of the records that end a process."""

    def order(self, pairs: int) -> None:
        self._ordered += pairs

    def poison(self, marker: str) -> None:
        """The next run gets a record that holds this text."""
        self._poisons.append(marker)

    def run(self) -> None:
        next_run = 0.0
        while (open_for_runs := not self._ending.is_set() or self._served < self._ordered) or self._due:
            now = time.monotonic()
            if open_for_runs and now >= next_run:
                self._plan_run(now)
                next_run = now + _SECONDS_BETWEEN_RUNS
            while self._due and self._due[0][0] <= now:
                self._send(heapq.heappop(self._due)[1])
            self._producer.poll(0)
            time.sleep(0.05)

    def stop(self) -> None:
        """Sends what was ordered and planned, and then ends the thread."""
        self._ending.set()

    def send_last_run(self) -> tuple[str, str]:
        """One record, whose response is lost. Returns its run's id and its key. For after the thread has ended."""
        record, _ = halves("last", self.pairs, self.workload.pair(self.pairs))
        for event in (*declaration("last", [self.pairs]), record):
            self._send(event)
        self.flush()
        return "last", record.key

    def flush(self) -> None:
        if left := self._producer.flush(120):
            raise TimeoutError(f"the broker has not acknowledged {left} events")

    def _plan_run(self, now: float) -> None:
        wanted = min(self._ordered - self._served, _LARGEST_RUN)
        run_id, numbers = f"run-{self._runs}", range(self.pairs, self.pairs + max(wanted, _SMALLEST_RUN))
        pairs = [list(halves(run_id, number, self.workload.pair(number))) for number in numbers]
        if self._runs % _TROUBLED_EVERY == 0:
            del pairs[0][1], pairs[1][0]  # a response, and a record, that never come
            heapq.heappush(self._due, (now + self._late, pairs[2].pop()))
        if self._poisons:
            for event in self._poisoned(run_id, numbers[-1], self._poisons.pop()):
                heapq.heappush(self._due, (now, event))
            pairs.pop()
        for event in (*declaration(run_id, numbers), *(half for pair in pairs for half in pair)):
            heapq.heappush(self._due, (now + self._random.random(), event))
            if self._random.random() < _DUPLICATE_SHARE:
                heapq.heappush(self._due, (now + self._random.uniform(0, self._late), event))
        self._runs, self._served, self.pairs = self._runs + 1, self._served + wanted, numbers.stop

    def _poisoned(self, run_id: str, number: int, marker: str) -> tuple[Input, Input]:
        pair = self.workload.pair(number)
        keys = self.undecodable if marker == ENDS_DECODING else self.unverifiable
        keys.add(f"{run_id}/{record_id(number)}")
        return halves(run_id, number, pair._replace(payload=f'{{"note":"{marker}",{pair.payload[1:]}'))

    def _send(self, event: Input) -> None:
        self._producer.produce(self._prefix + event.topic, event.value, event.key)

    def _delivered(self, error: KafkaError | None, message: Message) -> None:
        if error is None:
            self.acknowledged.add((message.topic().removeprefix(self._prefix), message.key().decode()))
