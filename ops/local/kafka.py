"""One Apache Kafka node in KRaft mode, set up to start quickly and stay small."""

import base64
import socket
import subprocess
import time
import uuid
from collections.abc import Mapping
from pathlib import Path

from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient

from claimledger.ops.local.child import Child
from claimledger.ops.local.kafka_jars import kafka_classpath
from claimledger.ops.local.ports import LOOPBACK, remembered_port
from claimledger.ops.local.programs import JAVA
from claimledger.ops.local.service import Service
from claimledger.schemas.errors import ClaimledgerError

_ONE_SMALL_NODE = {
    "process.roles": "broker,controller",
    "node.id": "1",
    "controller.listener.names": "CONTROLLER",
    "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL",
    "auto.create.topics.enable": "false",
    "offsets.topic.num.partitions": "1",
    "offsets.topic.replication.factor": "1",
    "transaction.state.log.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "share.coordinator.state.topic.replication.factor": "1",
    "share.coordinator.state.topic.min.isr": "1",
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "1000",
    "broker.heartbeat.interval.ms": "500",
    "log.index.size.max.bytes": "1048576",
    "log.cleaner.dedupe.buffer.size": "8388608",
    "num.network.threads": "2",
    "num.io.threads": "4",
    "background.threads": "2",
}
_JAVA_OPTIONS = (
    "-Xms128m",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSZ",
)
_RECOVERY_SECONDS = 120
_FENCING_SECONDS = 5


class LocalKafka(Service):
    """Keeps its data, log and ports in `directory`. `properties` win over ours, and may change between starts."""

    def __init__(self, directory: Path, properties: Mapping[str, str] | None = None) -> None:
        super().__init__("Kafka", directory / "kafka.log")
        self.directory = directory.absolute()
        self.data = self.directory / "data"
        self.port = remembered_port(directory / "port")
        self.address = f"{LOOPBACK}:{self.port}"
        self._controller = controller = f"{LOOPBACK}:{remembered_port(directory / 'controller-port')}"
        self.properties = {
            **_ONE_SMALL_NODE,
            "listeners": f"PLAINTEXT://{self.address},CONTROLLER://{controller}",
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": str(self.data),
            **(properties or {}),
        }

    def prepare(self) -> list[str | Path]:
        java: list[str | Path] = [JAVA.find(), *_JAVA_OPTIONS, "-cp", kafka_classpath()]
        file = self._written("server.properties", self.properties)
        if not (self.data / "meta.properties").exists():
            cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            formatting = subprocess.run(
                [*java, "kafka.tools.StorageTool", "format", f"--cluster-id={cluster_id}", "--config", file],
                capture_output=True,
                errors="replace",
            )
            if formatting.returncode != 0:
                raise ClaimledgerError(f"Kafka could not set up {self.data}:\n{formatting.stderr[:2000]}")
        elif not (self.data / ".kafka_cleanshutdown").exists():
            self._expire_last_session(java)
        return [*java, "kafka.Kafka", file]

    def _expire_last_session(self, java: list[str | Path]) -> None:
        """Runs the controller alone, until it has fenced the broker that was killed.

        A broker that starts while its last session stands takes itself for the leader, and resumes the commits that
        were under way. Fenced in the middle, it marks them complete without writing their markers, and each such
        partition is then stuck for every reader of committed events.
        """
        alone = {
            **_ONE_SMALL_NODE,
            "process.roles": "controller",
            "listeners": f"CONTROLLER://{self._controller}",
            "controller.quorum.voters": self.properties["controller.quorum.voters"],
            "log.dirs": self.properties["log.dirs"],
            "broker.session.timeout.ms": "500",
            "broker.heartbeat.interval.ms": "100",
        }
        logging = "-Dorg.slf4j.simpleLogger.log.org.apache.kafka.controller=info"
        controller = Child([*java, logging, "kafka.Kafka", self._written("recovery.properties", alone)], self.log)
        try:
            # A broker that was killed before it had a session leaves none to expire.
            give_up = time.monotonic() + _RECOVERY_SECONDS
            while controller.exit_code is None and time.monotonic() < give_up:
                said = controller.last_words(200)
                if "Fencing broker" in said:
                    break
                if "Performing controller activation" in said:
                    give_up = min(give_up, time.monotonic() + _FENCING_SECONDS)
                time.sleep(0.1)
        finally:
            controller.stop()

    def _written(self, name: str, properties: Mapping[str, str]) -> Path:
        self.directory.mkdir(parents=True, exist_ok=True)
        file = self.directory / name
        file.write_text("".join(f"{key}={_escaped(value)}\n" for key, value in properties.items()))
        return file

    def is_ready(self) -> bool:
        try:
            socket.create_connection((LOOPBACK, self.port), timeout=1).close()
            admin = AdminClient({"bootstrap.servers": self.address, "log_level": 0})
            return bool(admin.list_topics(timeout=2).brokers)
        except (OSError, KafkaException):
            return False


def _escaped(value: str) -> str:
    """Java reads a properties file as Latin-1 with escapes, and a home's path may hold any letter."""
    units = value.encode("utf-16-be").hex(" ", 2).split()
    return "".join(chr(code) if 32 <= (code := int(unit, 16)) < 127 and code != 92 else f"\\u{unit}" for unit in units)
