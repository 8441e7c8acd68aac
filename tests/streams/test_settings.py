import json

import pytest
from pydantic import BaseModel

from claimledger.schemas import ClaimledgerError
from claimledger.streams import Settings

FILE = """
kafka = "file:9092"
redis = "redis://:swordfish@127.0.0.1:6379"
deadline_seconds = 60
[kafka_options]
sasl.password = "swordfish"
"enable.ssl.certificate.verification" = true
[retention_days]
requires-investigation = 30
[mine]
size = 1
"""


class Mine(BaseModel):
    size: int = 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_environment_wins_over_the_file_which_wins_over_up(tmp_path, monkeypatch, encoding):
    (tmp_path / "services.json").write_text(json.dumps({"kafka": "up:9092", "console": "http://127.0.0.1:1"}))
    (tmp_path / "settings.toml").write_bytes(FILE.replace("\n", "\r\n").encode(encoding))
    monkeypatch.setenv("CLAIMLEDGER_DEADLINE_SECONDS", "2.5")
    monkeypatch.setenv("CLAIMLEDGER_KAFKA_OPTION_SASL_USERNAME", "svc")
    settings = Settings.load(tmp_path)
    assert (settings.kafka, settings.console_url, settings.deadline_seconds) == ("file:9092", "http://127.0.0.1:1", 2.5)
    options = {"sasl.password": "swordfish", "sasl.username": "svc", "enable.ssl.certificate.verification": "true"}
    assert settings.kafka_options == options
    assert "swordfish" not in repr(settings)
    assert settings.section("mine", Mine).size == 1
    monkeypatch.setenv("CLAIMLEDGER_MINE_SIZE", "2")
    assert settings.section("mine", Mine).size == 2


def test_a_child_process_gets_the_same_settings(tmp_path, monkeypatch):
    options = {"sasl.password": "x", "log_level": "3"}
    settings = Settings(
        home=tmp_path, kafka="k:1", create_topics=False, kafka_options=options, retention_days={"review-outcomes": 9}
    )
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert Settings.load() == settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("deadline_secnds = 5", "deadline_secnds is not a setting"),
        ("deadline_seconds = -1", "deadline_seconds should be greater than 0"),
        ("retention_days = {procedures = 5}", "procedures, which is no topic that may expire"),
        ("kafka_options = 5", "should be a table"),
        ("kafka = ", "cannot read the settings file"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(ClaimledgerError, match=cause):
        Settings.load(tmp_path)
