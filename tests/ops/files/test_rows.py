import csv
import gzip
import io
import json
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimledger.ops.files.row import BadLine, Row
from claimledger.ops.files.rows import read_rows
from claimledger.schemas.errors import ClaimledgerError

ALERTS = [
    {"id": "007", "user": "zoë@example.com", "note": 'said "hi", then left;\nlate', "host": None},
    {"id": "8", "user": "bo@example.com", "note": "café – €5", "host": "db-1"},
    {"id": "9", "user": "cy@example.com", "note": "}] {", "host": "db-2"},
]
LINES = [json.dumps(alert, ensure_ascii=False) for alert in ALERTS]
PRETTY = json.dumps(ALERTS, indent=2, ensure_ascii=False)


def table(separator=",", **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", **options)
    writer.writerows([list(ALERTS[0]), *(alert.values() for alert in ALERTS)])
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="export", id_field=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_rows(tmp_path / name, id_field))

    return read


def outline(rows):
    return [row.fields["id"] if isinstance(row, Row) else row.line for row in rows]


FORMS = {
    "lines": "\n".join(LINES) + "\n",
    "lines with CRLF and blanks": "\r\n" + "\r\n  \r\n".join(LINES),
    "lines with CR": "\r".join(LINES),
    "lines with commas": ",\n".join(LINES),
    "lines in a fence": "```json\n" + "\n".join(LINES) + "\n```\n",
    "array": json.dumps(ALERTS),
    "pretty array": PRETTY,
    "array under a comment": "// exported today\n" + PRETTY,
    "array with an element a line": "[\n" + ",\n".join(LINES) + "\n]",
    "pretty objects": "\n".join(json.dumps(alert, indent=1) for alert in ALERTS),
    "page": json.dumps({"@odata.context": "x", "value": ALERTS}, indent=2),
    "page on one line": json.dumps({"Records": ALERTS}),
    "page with a count": json.dumps({"count": 3, "next": None, "results": ALERTS}),
    "a page a line": json.dumps({"value": ALERTS[:2]}) + "\n" + json.dumps({"value": ALERTS[2:]}),
    "commas": table(),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "a title": "Alerts, by user\n\n" + table(),
    "a padded title": "Alerts;;;\nExported by;ana;;\n;;;\n" + table(";"),
    "a row of groups": "Who,Who else,What,\n" + table(),
    "a hint for Excel": "sep=;\n" + table(";"),
    "empty rows and totals": table() + ",,,\n\nTotal,,3,\n,,,\n",
    "joined tables": table().replace("\n8,", "\nid,user,note,host\n8,"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gzip"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_in_every_encoding_gives_the_same_alerts(read, form, encoding):
    text = FORMS[form]
    rows = read(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    assert [json.loads(row.text) for row in rows] == ALERTS


@pytest.mark.parametrize("wrap", ["%s", "[%s]", '{"value": [%s]}', "%s\n{}"])
def test_json_is_handed_on_as_written(read, wrap):
    text = '{"n": 1.10, "big": ' + "9" * 5000 + ', "k": 1, "k": 2, "e": 1E400, "half": "\\ud83d"}'
    assert read(wrap % text)[0].text == text


@pytest.mark.parametrize(
    "bad",
    ['{"id": "x", "files": [', '{"id": "cut', "oops, no", "[1, 2]", "null", '{"id": "x"} and more', "{", "{'a': 1}"],
)
@pytest.mark.parametrize("place", [0, 1, 3])
def test_a_bad_line_is_reported_by_number_and_the_rest_go_on(read, bad, place):
    expected = ["007", "8", "9"]
    expected.insert(place, place + 1)
    assert outline(read("\n".join([*LINES[:place], bad, *LINES[place:]]))) == expected


def test_a_broken_element_does_not_take_the_others_with_it(read):
    assert outline(read(PRETTY.replace('"db-1"', '"db-1'))) == ["007", 8, "9"]
    assert outline(read(json.dumps(ALERTS).replace('"db-1"', "db-1"))) == ["007", 1, "9"]
    assert outline(read(json.dumps({"value": ALERTS}, indent=2).replace('"db-1"', '"db-1",'))) == ["007", 9, "9"]
    assert outline(read(json.dumps([ALERTS[0], 5, "a,]", [1], ALERTS[2]]))) == ["007", 1, 1, 1, "9"]


@pytest.mark.parametrize("text", [PRETTY, json.dumps(ALERTS), json.dumps({"value": ALERTS})])
def test_a_file_cut_anywhere_never_passes_for_whole(read, text):
    for length in range(1, len(text)):
        assert any(isinstance(row, BadLine) for row in read(text[:length])), length


def test_text_before_json_is_a_bad_line_and_not_a_header(read):
    assert outline(read("Fetching, please wait\n" + PRETTY)) == [1, "007", "8", "9"]
    assert outline(read("data = " + json.dumps(ALERTS))) == [1]


def test_bad_rows_of_a_table(read):
    rows = read('id,user,note\n1,a,x\n2,b\n3,c,x,y\n4,"d,x\n5,e,"x"\n6,f,x\n')
    assert outline(rows) == ["1", 3, 4, 5, "5", "6"]
    assert rows[1].cause == "the header has 3 columns and this row has 2"


def test_a_saved_index_column_and_an_empty_last_column(read):
    assert read(",id,user,\n0,a,b,\n")[0].fields == {"column_1": "0", "id": "a", "user": "b"}


def test_other_code_pages_are_refused_not_garbled(read):
    rows = read('{"id": "1"}\n{"id": "2", "user": "Анатолий"}\n'.encode("cp1251"))
    assert outline(rows) == ["1", 2]
    assert "UTF-8" in rows[1].cause


def test_a_damaged_byte_in_utf_8_is_not_read_as_a_letter(read):
    assert outline(read(LINES[0].encode() + b'\n{"id": "2", "user": "b\xe9"}\n')) == ["007", 2]


def test_an_alert_that_holds_a_list_is_not_a_page(read):
    alert = {"id": "1", "severity": "low", "items": [{"name": "a"}]}
    assert outline(read(json.dumps(alert, indent=2))) == ["1"]
    either = json.dumps({"id": "1", "results": [{"id": "2", "rule": "r"}]})
    assert outline(read(either + "\n" + either)) == ["1", "1"]
    assert outline(read(either, id_field="rule")) == ["2"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"id": "1", "results": [{"id": "2"}]}', "could be one alert, or a page"),
        ("a,b;c\nd,e;f\n", "commas or semicolons"),
        ("id,user,user\n1,a,b\n", "two columns are named 'user'"),
        ("1,2024-01-05,ana\n2,2024-01-06,bo\n", "no header"),
        ("just some words\n", "neither JSON nor a table"),
        ("<!DOCTYPE html>\n<p>Sign in, please", "HTML"),
        (b"PK\x03\x04....", "Excel workbook"),
        (gzip.compress(PRETTY.encode(), mtime=0)[:-12], "damaged or cut off"),
    ],
)
def test_a_file_that_cannot_be_read_for_certain_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(ClaimledgerError, match=cause):
        read(content)


@pytest.mark.parametrize("wrap", ["%s\n%s\n%s", "[%s,%s,%s]", "[\n %s,\n %s,\n %s\n]"])
@pytest.mark.parametrize("kind", ["long", "deep"])
def test_a_row_past_the_limits_is_refused_alone(read, wrap, kind):
    value = '"' + "x" * 7_000_000 + '"' if kind == "long" else "[" * 50_000 + "]" * 50_000
    rows = read(wrap % (LINES[0], '{"a": ' + value + "}", LINES[1]))
    assert [getattr(row, "code", None) for row in rows] == [None, "limit_exceeded", None]


def test_a_page_of_any_size_streams(tmp_path):
    alert = json.dumps({"id": "1", "text": "x" * 10_000})
    (tmp_path / "page").write_text('{"meta": {"n": [1]}, "Records": [' + ",".join([alert] * 8000) + '], "next": 2}')
    tracemalloc.start()
    count = sum(isinstance(row, Row) or -1 for row in read_rows(tmp_path / "page"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 8000
    assert peak < 40_000_000  # the file has 80 MB


@settings(derandomize=True, max_examples=300, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 300), st.integers(0, 5), st.binary(max_size=4))
def test_damage_gives_rows_or_a_message_and_never_a_crash(read, text, place, removed, added):
    content = text.encode()
    try:
        rows = read(content[:place] + added + content[place + removed :])
    except ClaimledgerError as error:
        assert "export" in str(error)
    else:
        assert rows
        assert all(isinstance(json.loads(row.text), dict) for row in rows if isinstance(row, Row))
