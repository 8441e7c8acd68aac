"""A real Prometheus, with the shipped rules and dashboard, watching a real worker and `serve`."""

import json
import re
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
from prometheus import prometheus
from services import eventually, run_command, running
from wire import ALERT, Wire, answer

from claimledger.ops.local.child import Child
from claimledger.ops.local.ports import free_port

ROOT = Path(__file__).parents[3]
MONITORING = ROOT / "ops" / "monitoring"


def start_prometheus(folder, port, ports):
    """The rules are as shipped, but that they wait seconds in place of minutes."""
    folder.mkdir()
    (folder / "rules.yml").write_text(re.sub(r"(for: \d+)m", r"\1s", (MONITORING / "rules.yml").read_text()))
    often = {"scrape_interval": "3s", "scrape_timeout": "3s", "evaluation_interval": "1s"}
    jobs = [
        {"job_name": f"claimledger-{name}", "static_configs": [{"targets": [f"127.0.0.1:{each}"]}]}
        for name, each in ports.items()
    ]
    config = folder / "prometheus.yml"
    config.write_text(json.dumps({"global": often, "rule_files": ["rules.yml"], "scrape_configs": jobs}))
    flags = [f"--config.file={config}", f"--storage.tsdb.path={folder}/data", f"--web.listen-address=127.0.0.1:{port}"]
    return Child([prometheus(), *flags], folder / "log")


def test_it_fires_on_a_real_gap_and_again_when_serve_stops(settings):
    port, ports = free_port(), {"serve": free_port(), "worker": free_port()}

    def query(expression):
        try:
            reply = httpx.get(f"http://127.0.0.1:{port}/api/v1/query", params={"query": expression}, trust_env=False)
        except httpx.TransportError:
            return []
        assert reply.status_code == 200, reply.text
        return reply.json()["data"]["result"]

    def firing():
        return {each["metric"]["alertname"] for each in query('ALERTS{alertstate="firing"}')}

    with ExitStack() as stack:
        wire = stack.enter_context(closing(Wire(settings)))
        stack.enter_context(running(settings, "worker", "--port", ports["worker"]))
        serve = stack.enter_context(running(settings, "serve", "--port", ports["serve"]))
        stack.callback(start_prometheus(settings.home / "prometheus", port, ports).kill)
        eventually(lambda: query("claimledger_ledger_up == 1") and not firing(), timeout=180)

        wire.procedure()
        run_id = wire.run(["sound", "wrong", "lost"])
        wire.pair(run_id, "sound")
        wire.pair(run_id, "wrong", response=answer(attempts=4))
        wire.record(run_id, "lost")
        eventually(lambda: firing() == {"ClaimledgerGap"}, timeout=180)
        assert [
            each["value"][1] for each in eventually(lambda: query('claimledger_gap_records{pipeline="nightly"}'))
        ] == ["1"]

        dashboard = json.loads((MONITORING / "dashboard.json").read_text())
        for target in [target for panel in dashboard["panels"] for target in panel["targets"]]:
            expression = target["expr"].replace("$pipeline", ".*").replace("$__rate_interval", "1m")
            series = eventually(lambda expression=expression: query(expression), what=expression)
            assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= series[0]["metric"].keys()
        for name in set(re.findall(r"claimledger_\w+", (MONITORING / "rules.yml").read_text())):
            eventually(lambda name=name: query(name), what=f"{name}, which a rule rests on")

        scraped = httpx.get(f"http://127.0.0.1:{ports['serve']}/metrics", trust_env=False, timeout=60).text
        assert not [text for text in (ALERT["Secret"], ALERT["action"], "lost", run_id) if text in scraped]
        manual = (ROOT / "docs" / "operating.md").read_text()
        assert [name for name in re.findall(r"# TYPE (\w+)", scraped) if f"`{name}" not in manual] == []

        run_command(settings, "runs", "ack", run_id, "--note", "The model was down.")
        eventually(lambda: query("claimledger_gap_records == 0") and not firing())

        serve.stop()
        assert serve.exit_code == 0
        eventually(lambda: firing() == {"ClaimledgerMetricsMissing"})
