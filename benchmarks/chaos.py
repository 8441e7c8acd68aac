"""Sends pairs through two workers and `serve` while it kills, pauses and empties things, then checks the result.

It starts a Kafka and a Redis of its own. It exits 1 if the checker finds a problem, or if a fault did not happen.
"""

import sys
from contextlib import closing
from itertools import groupby
from pathlib import Path

import click
from checker import outcome
from checker.evidence import Problem
from faults.broken_orders import BROKEN_ORDERS
from faults.play import play
from faults.schedule import FAULTS, schedule
from faults.world import FaultMissedError, World
from rig.stack import own_stack

_EXAMPLES = 3


@click.command(help=__doc__)
@click.option("--pairs", type=click.IntRange(min=1), default=100_000, show_default=True, help="At least this many.")
@click.option(
    "--seed", type=click.IntRange(min=0), default=1, show_default=True, help="Of the pairs, and the faults' order."
)
@click.option("--fault", "faults", type=click.Choice(list(FAULTS)), multiple=True, help="Only these. Default: all.")
@click.option("--break", "broken", type=click.Choice(list(BROKEN_ORDERS)), help="Run with a wrong commit order.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Leave data and logs in this folder.")
def main(pairs: int, seed: int, faults: tuple[str, ...], broken: str | None, keep: Path | None) -> None:
    with own_stack(keep) as stack:
        world = World(stack, seed, broken)
        with closing(world):
            try:
                evidence = play(world, pairs, schedule(seed, list(dict.fromkeys(faults or FAULTS))))
            except (TimeoutError, FaultMissedError) as error:
                for name, member in world.fleet.members.items():
                    print(f"\n--- {name}\n{member.child.last_words(12)}")
                sys.exit(f"\nFAILED: {error}")
    load = outcome.load(evidence)
    print()
    for name, count in (load | outcome.results(evidence)).items():
        print(f"{count:>9,}  {name}")
    problems = outcome.problems(evidence)
    problems += [Problem("crash", each) for each in world.fleet.crashes]
    problems += [Problem("never happened", name) for name, count in load.items() if not count]
    for kind, found in groupby(problems, lambda problem: problem.kind):
        examples = [problem.about for problem in found]
        print(f"\nPROBLEM {kind}: {len(examples):,}", *examples[:_EXAMPLES], sep="\n    ")
    print(f"\n{'FAILED' if problems else 'PASSED'}: {len(problems):,} problems")
    sys.exit(1 if problems else 0)


if __name__ == "__main__":
    main()
