import csv
import io
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger.ledger.results import Period
from claimledger.ops.console import formats
from claimledger.ops.console.chart import SPANS, chart
from claimledger.ops.console.diff import hunks
from claimledger.ops.console.sent import REMEMBERED_SECONDS, Sent, SentReviews
from claimledger.ops.console.spreadsheet import csv_chunks
from claimledger.schemas import Review

NOW = 1_800_000_000_000


def read_back(cells):
    text = b"".join(csv_chunks(["heading"], [cells])).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))[1]


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r=1", "\n=1", "＝1", "\u200b=1"])
def test_a_formula_is_exported_as_text(cell):
    assert read_back([cell]) == [f"'{cell}"]


def test_other_cells_are_exported_as_they_are():
    assert read_back(['a,"b"\nc', "é;=1", "", None, 3]) == ['a,"b"\nc', "é;=1", "", "", "3"]


def test_an_export_starts_before_its_rows_end():
    rows = count()
    assert next(csv_chunks(["n"], ([n] for n in rows))).count(b"\r\n") == next(rows) + 1


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " javascript://x", "data:text/html,x", "//example.com", "http://", "http://[", None]
)
def test_only_a_web_address_is_linked(url):
    assert formats.web_address(url) is None
    assert formats.web_address("HTTPS://example.com/a?b=1") == "HTTPS://example.com/a?b=1"


def test_hidden_characters_are_spelled_out():
    assert formats.visible("gpj\u202e.exe\n\U000e0041é") == "gpj⟨U+202E⟩.exe\n⟨U+E0041⟩é"


def test_rounding_claims_neither_all_nor_none():
    assert [formats.percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def drawn(found, judged, gap, states):
    span = SPANS["day"]
    start = span.ending(NOW)[1] - span.step
    counts = {"found": found, "judged": judged, "verified": 0, "gap": gap}
    return chart([Period(start=start, end=start + span.step, runs=1, states=states, **counts)], span, NOW)


def test_one_missing_record_in_a_million_shows():
    (bar,) = drawn(1_000_000, 999_999, 1, ["complete", "gap"]).bars
    assert [part.kind for part in bar.parts] == ["judged", "lost"]
    assert bar.parts[1].height > 2


def test_what_is_only_late_is_not_drawn_as_lost():
    late = drawn(10, 4, 0, ["quiet", "lagging"])
    assert [(part.kind, part.height) for part in late.bars[0].parts] == [("judged", 40), ("open", 60)]
    assert late.lanes == ["lagging", "quiet"]


@given(st.integers(0, 10**12))
@settings(derandomize=True)
def test_the_scale_holds_any_count(found):
    (_, top), (_, half), _ = drawn(found, found, 0, ["complete"]).levels
    assert found <= top == 2 * half <= max(2 * found, 2)


def test_a_diff_marks_the_words_that_changed():
    (hunk,) = hunks("a\nflag at 3 files\n", "a\r\nflag at 5 files\r\n")
    marked = [(line.change, [text for text, differs in line.parts if differs]) for line in hunk]
    assert marked == [("same", []), ("removed", ["3"]), ("added", ["5"])]
    assert hunks("a\n", "a\n") == []


@given(*[st.lists(st.text("ab c", min_size=1, max_size=6), max_size=15)] * 2)
@settings(derandomize=True)
def test_a_diff_leaves_out_no_change(old, new):
    lines = [line for hunk in hunks("\n".join(old), "\n".join(new)) for line in hunk]
    removed = {line.old_number for line in lines if line.change == "removed"}
    rebuilt = [text for number, text in enumerate(old, 1) if number not in removed]
    for line in lines:
        if line.change == "added":
            rebuilt.insert(line.new_number - 1, "".join(text for text, _ in line.parts))
    assert rebuilt == new


def test_a_sent_review_is_remembered_only_briefly():
    now = [0]
    sent = SentReviews(lambda: now[0])
    for verdict in ("first", "second"):
        sent.add(Sent(Review(verdict_id="v", reviewer="ana", decision="override"), "r", verdict))
    assert (sent.latest("ana", "v").verdict, sent.latest("bo", "v"), sent.verdict_ids()) == ("second", None, {"v"})
    now[0] = REMEMBERED_SECONDS
    assert sent.verdict_ids() == set()
