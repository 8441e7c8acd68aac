"""The ledger's writer beside a worker on the same pairs, then its queries at a million verdicts.

    python benchmarks/ledger_speed.py [--pairs 20000] [--verdicts 1000000]

It starts a Kafka and a Redis of its own, unless CLAIMLEDGER_TEST_KAFKA and CLAIMLEDGER_TEST_REDIS name running ones.
"""

import argparse
import gc
import json
import os
import random
import resource
import statistics
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

from claimledger.ledger import Ledger
from claimledger.ledger.filters import VerdictFilter
from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.redis import LocalRedis
from claimledger.ops.monitoring.metrics import Metrics
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams import Client
from claimledger.streams.settings import Settings
from claimledger.validators import Procedure

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from services import eventually, forget, start_command

PROCEDURE = "---\nid: bench\nversion: 1\nauthor: a\nverdicts: [Benign, Violation]\nwithheld: [actor.token]\n---\nJudge."


def alert(number, chance):
    """About 1.5 KB and 40 leaves."""

    def word():
        return f"{chance.getrandbits(64):016x}"

    return {
        "id": f"alert-{number}",
        "site": f"site-{number % 20}",
        "actor": {"email": f"user{number % 5000}@example.com", "token": word(), "groups": [word(), word()]},
        "action": "file.shared",
        "count": number % 90,
        "client": {f"detail{n}": word() for n in range(12)},
        "files": [{"name": word(), "path": f"/team/{word()}/{word()}", "size": n, "label": None} for n in range(5)],
        "policy": {"name": "Outbound sharing", "description": "Files were shared outside the organisation. " * 4},
    }


def answer(record, wrong):
    cited = {"actor.email": record["actor"]["email"], "action": record["action"], "count": record["count"] + wrong}
    claims = [{"claim": f"The {field} is {value}.", "field": field, "value": value} for field, value in cited.items()]
    return json.dumps({"verdict": "Benign", "reasoning": "Routine sharing by a known account.", "claims": claims})


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def publish_and_judge(settings, pairs):
    """The worker's CPU seconds, less what it takes to start."""
    chance = random.Random(1)
    alerts = [alert(number, chance) for number in range(pairs)]
    with Client(settings) as client, client.run("bench", Procedure.parse(PROCEDURE)) as run:
        client.broker.ensure_topics()
        run.found(alerts, site_field="site")
        for number, record in enumerate(alerts):
            run.respond(record["id"], answer(record, number % 5 == 0), model="m", input_tokens=900, output_tokens=90)
    before = children_cpu()
    help_only = start_command(settings, "worker", "--help", log=settings.home / "worker.log")
    eventually(lambda: help_only.exit_code is not None)
    starting = children_cpu() - before
    worker = start_command(settings, "worker", log=settings.home / "worker.log")
    ends = client.broker.ends
    eventually(lambda: sum(ends(VERDICT_TOPICS).values()) >= pairs, timeout=1800)
    eventually(lambda: client.broker.committed("reconcile", ["verified"]) == ends(["verified"]), timeout=600)
    worker.stop()
    return children_cpu() - before - 2 * starting


def multiply(ledger, pairs, verdicts):
    """Copies the run's rows under other ids, a run at a time."""
    for copy in range(1, verdicts // pairs):
        other_id = ", lower(hex(sipHash128(verdict_id, {run:String}))) AS verdict_id"
        for table, more in (("verdicts", other_id), ("records", ""), ("responses", "")):
            ledger.database.run(
                f"INSERT INTO {table} SELECT * REPLACE ({{run:String}} AS run_id, at - {{back:Int64}} AS at{more})"
                f" FROM (SELECT * FROM {table} WHERE startsWith(run_id, 'bench'))",
                run=f"copy-{copy}",
                back=copy * 60_000,
            )


def time_queries(ledger):
    def queue(**more):
        return ledger.verdicts(VerdictFilter(scope="queue", **more))

    first = queue().items[0].verdict_id
    print(f"{ledger.verdicts().total:,} verdicts, {queue().total:,} in the queue; median of 5")
    for name, query in {
        "queue, first page": queue,
        "queue, page 2,000": lambda: queue(offset=100_000),
        "queue, by site and finding": lambda: queue(site="site-5", code="value_mismatch"),
        "queue, search": lambda: queue(search="user4320@example.com"),
        "next in the queue": lambda: queue(after=first, limit=1),
        "sample of verified": lambda: ledger.verdicts(VerdictFilter(status="verified", reviewed=False, order="sample")),
        "one verdict": lambda: ledger.verdict(first),
        "filter choices": ledger.choices,
        "flags": ledger.flags,
        "costs": ledger.costs,
        "metrics": lambda: list(Metrics(ledger).collect()),
    }.items():
        walls, cpu = [], time.process_time()
        for _ in range(5):
            began = time.monotonic()
            query()
            walls.append(time.monotonic() - began)
        print(f"  {name:28}{statistics.median(walls) * 1000:6.0f} ms, {(time.process_time() - cpu) * 200:6.0f} ms CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20_000)
    parser.add_argument("--verdicts", type=int, default=1_000_000)
    options = parser.parse_args()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kafka = os.environ.get("CLAIMLEDGER_TEST_KAFKA") or stack.enter_context(LocalKafka(home / "kafka")).address
        redis = os.environ.get("CLAIMLEDGER_TEST_REDIS") or stack.enter_context(LocalRedis(home / "redis")).url
        settings = Settings(home=home, kafka=kafka, redis=redis, prefix=f"bench-{uuid.uuid4().hex[:8]}.")
        stack.callback(forget, kafka, redis, settings.prefix)
        worker = publish_and_judge(settings, options.pairs)
        ledger = stack.enter_context(Ledger(settings))
        gc.freeze()
        gc.set_threshold(50_000)  # as `serve` does
        began, cpu = time.monotonic(), time.process_time()
        ledger.catch_up()
        wall, writer = time.monotonic() - began, time.process_time() - cpu
        print(f"worker: {worker / options.pairs * 1e6:.0f} µs CPU a pair")
        print(f"writer: {writer / options.pairs * 1e6:.0f} µs CPU a pair, {options.pairs / wall:,.0f} pairs a second")
        print(f"writer / worker: {writer / worker:.2f}", flush=True)
        if options.verdicts:
            multiply(ledger, options.pairs, options.verdicts)
            time_queries(ledger)


if __name__ == "__main__":
    main()
