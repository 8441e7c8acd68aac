"""Measures the worker beside a bare loop and the usual Faust program, on a Kafka and a Redis of its own."""

import platform
from pathlib import Path

import click
import psutil
from rig.stack import Stack, own_stack
from rig.workload import FromFiles, Generated, Workload
from speed.backlog import Backlog
from speed.latency import measure_latency
from speed.meter import Reading

PARTS = ("floor", "faust", "worker", "ledger", "two-workers", "latency")
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_ROW = "{:<10} {:>10} {:>8} {:>8} {:>9} {:>10} {:>8}"


@click.command(help=__doc__)
@click.option("--pairs", type=click.IntRange(min=100), default=100_000, show_default=True)
@click.option(
    "--only",
    type=click.Choice(PARTS),
    multiple=True,
    help="Repeat it for several. The last three need the worker's run, and include it.",
)
@click.option("--scale", is_flag=True, help="Instead, run the worker on --pairs and on ten times as many.")
@click.option("--latency-seconds", type=click.FloatRange(min=1), default=30, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=1, show_default=True)
@click.option("--alerts", type=FILE, help="Your own alerts, one JSON object a line, in place of generated ones.")
@click.option("--answers", type=FILE, help="An answer for each line of --alerts, under rig/procedure.md.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Leave data and logs in this folder.")
def main(
    pairs: int,
    only: tuple[str, ...],
    scale: bool,
    latency_seconds: float,
    seed: int,
    alerts: Path | None,
    answers: Path | None,
    keep: Path | None,
) -> None:
    if bool(alerts) != bool(answers):
        raise click.UsageError("--alerts and --answers go together")
    try:
        workload = FromFiles(alerts, answers) if alerts and answers else Generated(seed)
    except ValueError as error:
        raise click.UsageError(f"cannot pair --alerts with --answers: {error}") from None
    print(f"{psutil.cpu_count()} cores, Python {platform.python_version()}, load {psutil.getloadavg()[0]:.1f} at start")
    print("CPU is in microseconds a pair.\n")
    print(_ROW.format("", "pairs", "pairs/s", "own CPU", "Redis CPU", "broker CPU", "peak MB"), flush=True)
    with own_stack(keep) as stack:
        if scale:
            compare_sizes(stack, workload, pairs)
        else:
            compare_programs(stack, workload, pairs, set(only or PARTS), latency_seconds)


def compare_programs(stack: Stack, workload: Workload, pairs: int, parts: set[str], latency_seconds: float) -> None:
    backlog = Backlog(stack, workload, pairs)
    others = [shown(backlog.rival(name)) for name in ("floor", "faust") if name in parts]
    worker = shown(backlog.workers()) if parts - {"floor", "faust"} else None
    backlog.check_agreement()
    if worker is None:
        return
    if "ledger" in parts:
        others.append(shown(backlog.ledger()))
    if "two-workers" in parts:
        others.append(shown(Backlog(stack, workload, pairs).workers(2)))
    print()
    for other in others:
        print(ratios(worker, other) if other.name in ("floor", "faust") else ratios(other, worker))
    print(f"Redis keeps {backlog.redis_bytes_per_pair:.0f} bytes for each settled pair", flush=True)
    if "latency" in parts:
        latency = measure_latency(stack, workload, worker.pairs_per_second / 2, latency_seconds)
        print(
            f"publish to verdict at {latency.pairs_per_second:,.0f} pairs/s, over {latency.pairs:,} pairs: "
            f"p50 {latency.p50:.0f} ms, p99 {latency.p99:.0f} ms, longest {latency.longest:.0f} ms"
        )


def compare_sizes(stack: Stack, workload: Workload, pairs: int) -> None:
    readings, kept = [], []
    for size in (pairs, 10 * pairs):
        backlog = Backlog(stack, workload, size)
        readings.append(shown(backlog.workers()))
        backlog.check_agreement()
        kept.append(f"{backlog.redis_bytes_per_pair:.0f} at {size:,}")
    small, large = readings
    print(f"\nten times the pairs: {large.cpu / small.cpu:.2f} times the CPU a pair,", end=" ")
    print(f"{large.peak_megabytes / small.peak_megabytes:.2f} times the memory")
    print(f"bytes that Redis keeps for each settled pair: {', '.join(kept)}")


def shown(reading: Reading) -> Reading:
    figures = (reading.pairs, reading.pairs_per_second, reading.cpu, reading.redis_cpu, reading.broker_cpu)
    print(_ROW.format(reading.name, *(f"{each:,.0f}" for each in (*figures, reading.peak_megabytes))), flush=True)
    return reading


def ratios(one: Reading, other: Reading) -> str:
    return (
        f"{one.name} against {other.name}: {one.pairs_per_second / other.pairs_per_second:.2f} times the pairs a "
        f"second, {other.cpu / one.cpu:.2f} times the pairs a second of its own CPU"
    )


if __name__ == "__main__":
    main()
