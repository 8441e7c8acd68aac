"""The short chaos run, and runs with a wrong commit order, which it must fail."""

import re

import pytest
from faults.schedule import FAULTS, schedule

SEED = 4
"""It puts the events that end processes last. Each rebuild after them has to find them again, which is slow."""


def problems(done):
    return set(re.findall(r"^PROBLEM (.*):", done.stdout, re.MULTILINE))


def test_nothing_is_lost_under_every_fault(script):
    done = script("chaos.py", "--pairs", 2000, "--seed", SEED)
    assert (done.returncode, problems(done)) == (0, set())
    assert re.findall(r"^ *\d+ s  ([a-z-]+): \S", done.stdout, re.MULTILINE) == schedule(SEED, list(FAULTS))


def test_the_checker_sees_verdicts_lost_by_forgetting_them_before_they_are_published(script):
    done = script("chaos.py", "--pairs", 200, "--break", "forget-before-publish", "--fault", "kill-join-before-publish")
    assert done.returncode == 1
    assert {"lost", "wrong last report", "wrong run in the ledger"} <= problems(done)


def test_the_checker_sees_a_commit_that_comes_before_its_verdicts(script):
    done = script("chaos.py", "--pairs", 200, "--break", "commit-before-publish", "--fault", "kill-join-before-publish")
    assert done.returncode == 1
    assert "committed before its verdict" in problems(done)
    assert "lost" not in problems(done), "the outbox still holds them"


def test_the_checker_sees_rows_lost_by_moving_the_checkpoint_before_they_are_inserted(script):
    done = script("chaos.py", "--pairs", 200, "--break", "checkpoint-before-insert", "--fault", "kill-ledger")
    assert done.returncode == 1
    assert "verdict not in the ledger" in problems(done)


@pytest.mark.parametrize("seed", range(5))
def test_a_schedule_holds_every_fault_and_kills_the_ledger_after_deleting_it(seed):
    order = schedule(seed, list(FAULTS))
    assert sorted(order) == sorted(FAULTS)
    assert order.index("delete-ledger") < order.index("kill-ledger")
    assert order == schedule(seed, list(FAULTS)) != schedule(seed + 1, list(FAULTS))
