"""The pure parts of the join and the reconciler, under any order of arrival."""

from collections import Counter
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger.streams import ranks
from claimledger.streams.catalog import Catalog
from claimledger.streams.engine.store import Changes
from claimledger.streams.join.pacing import Pacer
from claimledger.streams.join.pair import RECORD, Pair, Ref
from claimledger.streams.join.reload import remember
from claimledger.streams.join.verdicts import Job, make_verdict
from claimledger.streams.reconcile import tally

seeded = settings(derandomize=True, deadline=None, max_examples=300)

# An event is a slot and a content; "timeout" is the deadline passing.
events = st.lists(
    st.one_of(st.tuples(st.integers(0, 3), st.sampled_from(["aa", "aa", "aa", "bb"])), st.just("timeout")), max_size=10
)


def play(history, pair=None, offsets=None):
    """Every decision, with the pair stored and loaded between events, as it is between batches."""
    pair, decisions = pair or Pair("run", "id"), []
    for offset, event in zip(offsets or range(len(history)), history, strict=True):
        if event != "timeout":
            decisions += pair.take(event[0], Ref(event[1], 0, offset, offset))
            decisions += pair.judge()
        elif pair.slots:
            decisions += pair.time_out()
        pair = Pair.load("run", "id", pair.dump())
    return pair, decisions


def standing(decisions):
    top = max((each.rank for each in decisions), default=0)
    return {each.verdict_id for each in decisions if each.rank == top and each.reason != "timeout"}


@seeded
@given(events, st.randoms())
def test_the_verdict_that_stands_does_not_depend_on_order(history, random):
    shuffled = random.sample(history, len(history))
    assert standing(play(history)[1]) == standing(play(shuffled)[1])


@seeded
@given(events)
def test_no_verdict_is_decided_twice_and_each_loser_is_linked_to_a_winner(history):
    _, decisions = play(history + history)
    assert max(Counter(each.verdict_id for each in decisions).values(), default=1) == 1
    superseded = {each for decision in decisions for each in decision.supersedes}
    top = max((each.rank for each in decisions), default=0)
    for decision in decisions:
        assert (decision.verdict_id in superseded or decision.superseded_by is not None) == (decision.rank < top)


@seeded
@given(events)
def test_whatever_arrives_has_a_verdict_by_its_deadline(history):
    pair, decisions = play([*history, "timeout"])
    assert bool(decisions) == bool(pair.slots)
    if RECORD in pair.slots:
        assert {each.attempt for each in decisions if each.reason == "answer"} == pair.slots.keys() - {RECORD}


@seeded
@given(events, st.randoms())
def test_replaying_over_published_verdicts_decides_nothing_again(history, random):
    _, decisions = play([*history, "timeout"])
    pair = Pair("run", "id")
    for decision in random.sample(decisions, len(decisions)):
        job = Job(decision, "run", "id", "triage", "1", None, 0, None, 0)
        remember(pair, make_verdict(job, {}, Catalog(), now=0))
    assert play([*history, "timeout"], pair)[1] == []


def test_a_correction_outranks_the_conflict_that_it_settles():
    pair, decisions = play([(RECORD, "aa"), (1, "aa"), (RECORD, "bb")])
    assert [each.reason for each in decisions] == ["answer", "conflict"]
    pair.take(RECORD, Ref("aa", 0, 9, 9), replaces="records:0:0")
    (settled,) = pair.judge()
    assert settled.rank > decisions[1].rank
    assert not settled.disputed
    assert settled.supersedes == [each.verdict_id for each in decisions]
    assert play([(RECORD, "aa"), (RECORD, "bb")], pair, offsets=[0, 2])[1] == []


def test_a_flood_of_conflicts_is_reported_and_does_not_grow_the_pair():
    pair, decisions = play([(RECORD, f"{number:04}") for number in range(200)])
    assert len(decisions) == 199
    assert len(pair.issued) == len(pair.conflicts) == 20


verdicts = st.one_of(
    st.just(("timeout", ranks.timeout(0), False)),
    st.just(("conflict", ranks.conflict(0), False)),
    st.tuples(
        st.just("answer"),
        st.sampled_from([ranks.answer(1, 0), ranks.answer(100, 0), ranks.answer(1, 1)]),
        st.booleans(),
    ),
    st.just(("error", ranks.answer(2, 0), False)),
)


@seeded
@given(st.lists(verdicts, min_size=1, max_size=6), st.randoms())
def test_a_score_depends_on_the_set_of_verdicts_alone(seen, random):
    def score(sequence):
        value = tally.DECLARED | tally.RESPONSE
        for kind, rank, verified in sequence:
            value = tally.with_verdict(value, kind, rank, verified=verified)
        return value

    value, top = score(seen), max(rank for _, rank, _ in seen)
    assert value == score(random.sample(seen * 2, len(seen) * 2)) == int(float(value))
    assert bool(value & tally.ANSWERED) == any(kind == "answer" for kind, _, _ in seen)
    assert bool(value & tally.VERIFIED) == all(verified for _, rank, verified in seen if rank == top)


def test_a_partition_that_runs_ahead_is_held_back_but_never_starved():
    records, responses, holds = ("records", 0), ("responses", 0), []
    reader = SimpleNamespace(assigned={records, responses}, at_end=set(), hold=holds.append)
    pacer = Pacer()
    pacer.note(Counter({responses: 100}), Counter({responses: 100}))
    pacer.pace(reader, waiting=100)
    assert holds == []
    pacer.note(Counter({responses: 100, records: 100}), Counter({responses: 100}))
    for _ in range(30):
        pacer.pace(reader, waiting=1_000_000)
    assert holds == [{responses}, set()]


def test_long_writes_are_split_between_pairs_of_words():
    changes = Changes()
    changes.write(("HSET", "key"), *range(5000))
    commands = list(changes.commands())
    assert [word for command in commands for word in command[2:]] == list(range(5000))
    assert all(len(command) % 2 == 0 and len(command) < 4000 for command in commands)
