"""What `verify` costs, as a multiple of `json.loads` of the same two texts, and how that grows with its input.

    python benchmarks/verify_speed.py ALERTS ANSWERS

ALERTS is a folder of JSON Lines files, or one such file. ANSWERS has lines of {"record_id", "response"}, where an id is
a file's stem, a colon, and the first 8 hex digits of the SHA-256 of the alert's line. Times are CPU time, the least of
several rounds, so a busy machine changes them little.
"""

import argparse
import hashlib
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from claimledger.validators import Procedure, verify

PROCEDURE = """---
id: triage
version: 1
author: ana@example.com
verdicts: [Benign, Suspicious, Malicious]
max_items: 1000
---
Triage the alert.
"""

Pair = tuple[str, str]


def read_pairs(alerts: Path, answers: Path) -> list[Pair]:
    records = {
        f"{path.stem}:{hashlib.sha256(line).hexdigest()[:8]}": line.decode()
        for path in (sorted(alerts.glob("*.jsonl")) if alerts.is_dir() else [alerts])
        for line in path.read_bytes().splitlines()
    }
    cases = [json.loads(line) for line in answers.read_bytes().splitlines() if line.strip()]
    return [(records[case["record_id"]], as_text(case["response"])) for case in cases]


def as_text(response: object) -> str:
    return response if isinstance(response, str) else json.dumps(response)


def larger(pair: Pair, record_times: int, claims_times: int) -> Pair:
    """The record with copies of itself under further keys, and the answer with its claims repeated."""
    record, answer = json.loads(pair[0]), json.loads(pair[1])
    copies = {f"copy{number}": record for number in range(1, record_times)}
    return json.dumps(record | copies), json.dumps(answer | {"claims": answer["claims"] * claims_times})


def microseconds(work: Callable[[str, str], object], pairs: list[Pair]) -> float:
    started = time.process_time()
    for record, response in pairs:
        work(record, response)
    return (time.process_time() - started) / len(pairs) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("alerts", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    pairs = read_pairs(arguments.alerts, arguments.answers)
    procedure = Procedure.parse(PROCEDURE)

    def check(record: str, response: str) -> object:
        return verify(procedure, record, response)

    def parse(record: str, response: str) -> object:
        return json.loads(record), json.loads(response)

    first = microseconds(check, pairs)
    rounds = [(microseconds(parse, pairs), microseconds(check, pairs)) for _ in range(arguments.rounds)]
    floor, cost = map(min, zip(*rounds, strict=True))
    print(f"{len(pairs)} pairs")
    print(f"json.loads          {floor:8.1f} us")
    print(f"verify              {cost:8.1f} us  {cost / floor:5.1f} x json.loads")
    print(f"verify, first pass  {first:8.1f} us  {first / floor:5.1f} x json.loads (every word and key is new)")
    bare = Procedure.parse(PROCEDURE.replace("max_items", "prose: none\nmax_items"))
    proof = min(microseconds(partial(verify, bare), pairs) for _ in range(arguments.rounds))
    print(f"verify, prose: none {proof:8.1f} us  {proof / floor:5.1f} x json.loads")
    for name, record_times, claims_times in (("10 x record", 10, 1), ("10 x claims", 1, 10), ("10 x both", 10, 10)):
        grown = [larger(pair, record_times, claims_times) for pair in pairs]
        scaled = min(microseconds(check, grown) for _ in range(3))
        print(f"{name:<19} {scaled:8.1f} us  {scaled / cost:5.1f} x verify")


if __name__ == "__main__":
    main()
