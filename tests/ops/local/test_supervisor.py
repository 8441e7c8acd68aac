from types import SimpleNamespace

from claimledger.ops.local.supervisor import Supervisor


class Scripted:
    """A service that runs for `lifetime` seconds of the test's clock."""

    name, log, child = "worker", "worker.log", SimpleNamespace(exit_code=1)

    def __init__(self, lifetimes):
        self.lifetimes, self.now, self.launches = lifetimes, 0, [0]

    @property
    def running(self):
        return self.now - self.launches[-1] < self.lifetimes[len(self.launches) - 1]

    def launch(self):
        self.launches.append(self.now)

    def kill(self):
        pass


def test_the_pause_grows_while_a_service_keeps_failing_and_is_then_forgotten(capsys):
    service = Scripted([1, 1, 1, 1, 1, 1, 1, 100, 1000])
    supervisor = Supervisor(lambda: service.now)
    supervisor.watch(service)
    for service.now in range(400):
        supervisor.tend()
    starts = service.launches
    pauses = [starts[n + 1] - starts[n] - service.lifetimes[n] for n in range(len(starts) - 1)]
    assert pauses == [1, 2, 4, 8, 16, 30, 30, 1]
    assert "worker exited with 1; restarting it in 4 s. See worker.log" in capsys.readouterr().err
