import re
import subprocess
from pathlib import Path

from prometheus import promtool

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
MONITORING = ROOT / "ops" / "monitoring"


def run_promtool(*arguments):
    done = subprocess.run([promtool(), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_rules_fire_when_they_should_and_only_then():
    run_promtool("test", "rules", HERE / "rules_test.yml")


def test_the_configuration_loads():
    run_promtool("check", "config", MONITORING / "prometheus.yml")


def test_each_alert_is_tested_and_explained():
    alerts = set(re.findall(r"alert: (\w+)", (MONITORING / "rules.yml").read_text()))
    for path in (HERE / "rules_test.yml", ROOT / "docs" / "operating.md"):
        assert set(re.findall(r"\bClaimledger[A-Z]\w+", path.read_text())) == alerts
