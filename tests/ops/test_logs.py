import json
import logging
import subprocess
import sys

import pytest
from services import environment

from claimledger.ops.logs import JsonFormatter, secrets_in, without_secrets
from claimledger.schemas.errors import OutageError
from claimledger.streams.settings import Settings


def formatted(message, *args, error=None, secrets=(), **extra):
    exc_info = (type(error), error, error.__traceback__) if error else None
    record = logging.getLogger("test").makeRecord("test", logging.ERROR, "", 0, message, args, exc_info, extra=extra)
    return json.loads(JsonFormatter(secrets).format(record))


def raised(error):
    try:
        raise error
    except Exception as caught:
        return caught


@pytest.mark.parametrize(
    "text",
    [
        "rediss://:hunter2@cache.example.com:6380/0",
        "https://ana:hun@ter2hunter2@db.example.com/",
        "redis://cache.example.com?password=hunter2&db=0",
        "sasl.password=hunter2",
        "{'sasl.password': 'two words hunter2'}",
        '{"basic.auth.user.info": "ana:hunter2"}',
        "Authorization: Bearer hunter2hunter2",
    ],
)
def test_secrets_are_known_by_their_shape(text):
    assert "hunter2" not in without_secrets(text)


@pytest.mark.parametrize("text", ["redis://cache.example.com:6379/0", "input_tokens=12", "bad password: try again"])
def test_other_text_is_kept(text):
    assert without_secrets(text) == text


def test_a_named_secret_is_hidden_everywhere():
    line = formatted("got %s", "hunter2", error=raised(OutageError("hunter2")), secrets=["hunter2", ""], at="hunter2")
    assert (line["message"], line["error"], line["at"]) == ("got ***", "OutageError: ***", "***")


def test_an_exception_that_may_quote_a_record_is_logged_by_type_and_place():
    error = raised(KeyError("ana@example.com"))
    for line in (formatted("crashed: %r", error, error=error), formatted(f"crashed: {error!r}", error=error)):
        assert "ana@" not in json.dumps(line)
        assert line["error"] == "KeyError"
        assert line["stack"][0].endswith("in raised")


def test_only_plain_extra_fields_are_kept():
    line = formatted("batch", events=3, payload={"user": "ana"})
    assert line["events"] == 3
    assert "payload" not in line


def test_configure_writes_one_object_a_line():
    script = (
        "import logging, warnings; from claimledger.ops import logs; logs.configure();"
        "logging.info('two\\nlines'); logging.getLogger('httpx').info('GET'); warnings.warn('old')"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script], env=environment(), capture_output=True, text=True)
    lines = [json.loads(line) for line in done.stderr.splitlines()]
    assert [line["level"] for line in lines] == ["info", "warning"]
    assert lines[0]["message"] == "two\nlines"


def test_the_secrets_of_the_settings_are_found(tmp_path):
    settings = Settings(
        home=tmp_path,
        redis="rediss://:one%21@cache.example.com/0",
        kafka_options={"sasl.username": "ana", "sasl.password": "two"},
        sections={"oidc": {"client_id": "console", "client_secret": "three"}},
    )
    assert set(secrets_in(settings)) == {"one%21", "one!", "two", "three"}
