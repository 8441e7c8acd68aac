"""Restarts services that exit, and turns the signals that mean "stop" into an orderly end."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from claimledger.ops.local.service import Service
from claimledger.ops.terminal import warn

_LONGEST_PAUSE = 30.0
_STEADY_SECONDS = 60.0


@dataclass
class _Watched:
    service: Service
    started: float
    pause: float = 0.0
    restart_at: float | None = None


class Supervisor:
    """The pause before a restart doubles while a service keeps failing, and is forgotten once it has run steadily."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._watched: list[_Watched] = []

    def watch(self, service: Service) -> None:
        self._watched.append(_Watched(service, self._clock()))

    def tend(self) -> None:
        """Look at each service once. Does not wait for one that it restarts."""
        now = self._clock()
        for each in self._watched:
            service = each.service
            if service.running or service.child is None:
                continue
            if each.restart_at is None:
                steady = now - each.started >= _STEADY_SECONDS
                each.pause = 1.0 if steady else min(max(2 * each.pause, 1.0), _LONGEST_PAUSE)
                each.restart_at = now + each.pause
                service.kill()
                status = service.child.exit_code
                warn(f"{service.name} exited with {status}; restarting it in {each.pause:.0f} s. See {service.log}")
            elif now >= each.restart_at:
                service.launch()
                each.started, each.restart_at = now, None

    def last_words(self) -> str:
        """The end of each service's log."""
        services = (each.service for each in self._watched)
        return "\n".join(f"{each.log}:\n{each.child.last_words(3)}" for each in services if each.child)

    def tend_for_ever(self) -> None:
        while True:
            self.tend()
            time.sleep(0.25)


@contextmanager
def stop_signals_interrupt() -> Iterator[None]:
    """SIGINT, SIGTERM and SIGHUP raise KeyboardInterrupt. Under `nohup`, SIGHUP stays ignored."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signals.append(signal.SIGHUP)
    before = {each: signal.signal(each, signal.default_int_handler) for each in signals}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
