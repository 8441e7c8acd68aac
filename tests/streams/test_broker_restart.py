"""A broker that dies and comes back gives an outage or the truth, never a made-up answer."""

import threading
import time

from services import eventually

from claimledger.ops.local.kafka import LocalKafka
from claimledger.schemas import OutageError
from claimledger.streams import Settings
from claimledger.streams.kafka import Broker, Reader, Sender


def test_offsets_and_commits_are_right_or_an_outage_across_a_restart(tmp_path):
    with LocalKafka(tmp_path) as kafka:
        broker = Broker(Settings(home=tmp_path, kafka=kafka.address))
        broker.ensure_topics(["runs"])
        sender = Sender(broker)
        sender.send_bytes("runs", b"{}")
        sender.flush()
        with Reader(broker, "group") as reader:
            reader.commit({("runs", 0): 1}, "metadata")
        questions = {"ends": lambda: broker.ends(["runs"]), "commits": lambda: broker.commits("group", ["runs"])}
        answers, stop = {name: [] for name in questions}, threading.Event()

        def ask(name):
            while not stop.is_set():
                try:
                    answers[name].append(questions[name]()["runs", 0])
                except OutageError:
                    answers[name].append("outage")
                time.sleep(0.001)

        threads = [threading.Thread(target=ask, args=[name], daemon=True) for name in questions]
        for thread in threads:
            thread.start()
        try:
            eventually(lambda: all(answers.values()))
            kafka.kill()
            eventually(lambda: all("outage" in each for each in answers.values()))
            kafka.start()
            eventually(lambda: all(each[-1] != "outage" for each in answers.values()))
        finally:
            stop.set()
            for thread in threads:
                thread.join(60)
    assert set(answers["ends"]) == {1, "outage"}
    assert set(answers["commits"]) == {(1, "metadata"), "outage"}
