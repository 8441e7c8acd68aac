import os
import pty
import subprocess
import sys

from claimledger.ops.terminal import print_json, print_table, safe


def test_control_and_invisible_characters_are_spelled_out():
    assert safe("é 日本 \x1b[2J\r\u202e\ud83d") == "é 日本 \\x1b[2J\\r\\u202e\\ud83d"
    assert safe("abcdef", 4) == "abc…"


def test_a_table_shows_markup_as_text(capsys):
    print_table(["[b]Name", "N"], [["[red]x[/red] :smile:\x07", 12]], right=["N"])
    assert capsys.readouterr().out.splitlines() == ["[b]Name                    N", "[red]x[/red] :smile:\\x07  12"]


def test_json_is_one_line_of_ascii(capsys):
    print_json({"a": "\u2028\x9b"})
    assert capsys.readouterr().out == '{"a": "\\u2028\\u009b"}\n'


def test_a_line_printed_under_a_bar_first_clears_it():
    program = "from claimledger.ops.terminal import *\nwith progress('Bar', 2): say('[b]out'); warn('err')"
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run([sys.executable, "-P", "-c", program], stdout=theirs, stderr=theirs, env=environment, check=True)
    shown = b""
    while b"err\r\n" not in shown:
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"\x1b[2K[b]out\r\n" in shown
    assert b"\x1b[2Kclaimledger: err\r\n" in shown
