import re

import httpx
import redis
from confluent_kafka.admin import AdminClient
from services import eventually, run_command, start_command
from up import processes, services_of, without_kafka_download

from claimledger.ops.demo.place import demo_home, take_over
from claimledger.ops.local.ports import free_port


def assert_shows_the_night(said):
    for line in (
        r"made-up samples",
        r"sample-email +gap +12 +11 +8 +3 +1",
        r"sample-usb +quiet +0",
        r"sample-cloud +failed +0",
        r"Missing +sample-11",
        r"Sent to a person: 5",
        r"sample-05 +unknown_field",
        r"sample-07 +denial_contradicted",
        r"sample-09 +truncated_response",
        r"sample-11 +no_response",
        r"records:0:\d+ +unreadable_event",
    ):
        assert re.search(line, said), f"no {line!r} in\n{said}"


def test_the_demo_runs_twice_in_one_home_and_can_keep_its_console_open(tmp_path):
    home = tmp_path / "home"
    summary = run_command(None, "demo", "--home", home, timeout=400).stdout
    assert_shows_the_night(summary)
    assert len(summary.splitlines()) <= 24
    assert max(map(len, summary.splitlines())) <= 80
    assert not [command for _, command in processes().values() if str(home) in command]

    child = start_command(None, "demo", "--keep", "--home", home, log=tmp_path / "demo.log")
    try:
        console = services_of(child, home)["console"]
        link = eventually(lambda: re.search(r"http://\S+token=\S+", child.last_words(50)), timeout=200)[0]
        assert_shows_the_night(child.last_words(50))
        assert link.startswith(console)
        assert httpx.get(link, trust_env=False, timeout=60).status_code < 400
    finally:
        child.stop(90)
    assert child.exit_code == 0


def test_without_kafka_it_goes_on_in_memory_and_says_so(tmp_path):
    offline = without_kafka_download(tmp_path / "bin")
    done = run_command(None, "demo", "--home", tmp_path / "home", env=offline, timeout=400)
    assert "no route to the mirror" in done.stderr
    assert "WITHOUT real Kafka" in done.stderr
    assert_shows_the_night(done.stdout)


def test_on_a_teams_services_it_keeps_to_itself_and_tidies_up(settings):
    theirs = settings.model_copy(update={"clickhouse": f"http://127.0.0.1:{free_port()}"})
    done = run_command(theirs, "demo", timeout=400)
    assert_shows_the_night(done.stdout)

    prefixes = (settings.prefix, re.search(r"under the prefix (\S+)", done.stderr)[1])
    admin = AdminClient({"bootstrap.servers": settings.kafka})
    eventually(lambda: not [name for name in admin.list_topics(timeout=60).topics if name.startswith(prefixes)])
    with redis.Redis.from_url(settings.redis) as client:
        assert [key for prefix in prefixes for key in client.scan_iter(f"{prefix}*")] == []
    assert list(settings.home.iterdir()) == []


def test_the_demo_stays_out_of_a_home_that_is_in_real_use(tmp_path):
    assert demo_home(tmp_path, named=False) == tmp_path / "demo"
    assert demo_home(tmp_path, named=True) == tmp_path

    (tmp_path / "demo-only").touch()
    (tmp_path / "kafka").mkdir()
    assert demo_home(tmp_path, named=True) == tmp_path

    assert take_over(tmp_path)
    assert demo_home(tmp_path, named=True) == tmp_path / "demo"
