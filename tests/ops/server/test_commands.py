"""`runs`, `audit` and `rebuild` against a real worker: through `serve`, and then without it."""

import json
from contextlib import closing

from ledger_events import Topics, verified
from services import eventually, run_command, running
from wire import Wire, answer

from claimledger.ledger.filters import VerdictFilter
from claimledger.ops.server.address import running_serve
from claimledger.ops.server.client import ApiClient, open_ledger


def everything(settings):
    with open_ledger(settings) as ledger:
        assert isinstance(ledger, ApiClient)
        return list(ledger.each_verdict(VerdictFilter(scope="all")))


def test_a_night_with_a_gap(settings):
    def command(*arguments, expect=0):
        done = run_command(settings, *arguments, expect=expect)
        return done.stdout + done.stderr

    lost = [f"lost-{number:04}\x1b[2J" for number in range(1200)]
    with closing(Wire(settings)) as wire, running(settings, "worker"), running(settings, "serve", "--port", 0) as serve:
        wire.procedure()
        run_id = wire.run(["sound", "wrong", "unanswered", *lost])
        wire.pair(run_id, "sound")
        wire.pair(run_id, "wrong", response=answer(attempts=4))
        wire.record(run_id, "unanswered")
        assert wire.report(run_id, state="gap", judged=2)["cut"]
        wire.verdict(kind="timeout")
        eventually(lambda: running_serve(settings.home), timeout=180)
        before = eventually(lambda: len(found := everything(settings)) == 3 and found)

        shown = json.loads(eventually(lambda: run_command(settings, "runs", "show", run_id, "--format", "json").stdout))
        assert (shown["state"], shown["found"], shown["gap"], shown["cut"]) == ("gap", 1203, 1201, False)
        stages = {each["record_id"]: each["stage"] for each in shown["missing"]}
        assert stages == dict.fromkeys(lost, "declared") | {"unanswered": "record"}
        assert r"lost-0000\x1b[2J" in command("runs", "show", run_id)
        assert run_id in command("runs", "check", expect=1)
        assert "acknowledged" in command("runs", "ack", run_id, "--note", "Known.")

        assert "ClickHouse is rebuilt" in command("rebuild")
        assert everything(settings) == before
        assert "No gap" in command("runs", "check")
        assert "3 verdicts audited: 2 verified again, 1 checked by digest alone. 0 differ." in command("audit")
        serve.kill()

    topics = Topics(settings)
    topics.send(verified("forged"))
    assert "forged" in command("audit", expect=1)
    topics.expire("runs", before=1)
    assert "nothing was touched, since retention or a deletion has removed 1 event of runs" in command(
        "rebuild", expect=2
    )
    assert "gap (acknowledged)" in command("runs", "list")
    assert "has no run 'other'" in command("runs", "show", "other", expect=2)


def test_a_home_without_a_ledger_says_so(tmp_path):
    assert "has no ledger" in run_command(None, "runs", "check", "--home", tmp_path, expect=2).stderr
    assert "an id has 1 to" in run_command(None, "runs", "show", "x" * 2000, expect=2).stderr
    assert not (tmp_path / "ledger").exists()
