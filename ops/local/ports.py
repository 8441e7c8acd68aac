"""Free loopback ports, remembered so that a service comes back where its clients expect it."""

import random
import socket
from contextlib import suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"

# Below the range that systems lend to outgoing connections, which could take a port while its service is down.
_PORTS = range(15_000, 32_000)


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError:
            return False
    return True


def free_port() -> int:
    for port in random.SystemRandom().sample(_PORTS, 100):
        if is_free(port):
            return port
    raise OSError(f"no port can be opened on {LOOPBACK}")


def remembered_port(file: Path) -> int:
    """The port written in `file` if it is still free; otherwise a free one, which is written there."""
    with suppress(OSError, ValueError, OverflowError):
        if is_free(port := int(file.read_text())):
            return port
    port = free_port()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"{port}\n")
    return port
