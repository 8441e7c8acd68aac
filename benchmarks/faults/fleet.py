"""The workers and `serve`, started again whenever they end, as a supervisor would."""

import signal
from dataclasses import dataclass

import httpx
from rig.stack import launch

from claimledger.ops.local.child import Child
from claimledger.ops.local.ports import LOOPBACK, free_port
from claimledger.streams.settings import Settings

_HTTP = httpx.Client(trust_env=False)


@dataclass
class Member:
    command: str
    port: int
    child: Child

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def healthy(self) -> bool:
        try:
            return _HTTP.get(f"{self.url}/healthz").is_success
        except httpx.TransportError:
            return False


class Fleet:
    """For one thread, which calls `tend` often."""

    def __init__(self, settings: Settings, broken: str | None) -> None:
        self._settings = settings
        self._broken = broken or "-"
        self.members: dict[str, Member] = {}
        self.restarts = 0
        self.crashes: list[str] = []
        """The ends that no fault asked for."""

    @property
    def workers(self) -> list[str]:
        return [name for name, member in self.members.items() if member.command == "worker"]

    def start(self, name: str, command: str) -> None:
        port = free_port()
        child = launch(self._settings, name, "faults.hooked", self._broken, command, "--port", port)
        self.members[name] = Member(command, port, child)

    def tend(self) -> None:
        for name, member in self.members.items():
            if (status := member.child.exit_code) is None:
                continue
            if status != -signal.SIGKILL:
                self.crashes.append(f"{name} ended with status {status}:\n{member.child.last_words(4)}")
            member.child.kill()
            self.restarts += 1
            self.start(name, member.command)

    def stop(self, name: str) -> int | None:
        """Sends SIGTERM, waits, and returns its exit status. It is not started again."""
        child = self.members.pop(name).child
        child.stop(patience=60)
        return child.exit_code

    def close(self) -> None:
        for member in self.members.values():
            member.child.kill()
