"""Tidying up that happens even after `kill -9`."""

import subprocess


class Watchdog:
    """A shell reads a pipe that only this process holds. However we end, the pipe closes and it runs `command`."""

    def __init__(self, *command: str) -> None:
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", 'read -r _; "$@"', "claimledger-watchdog", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def armed(self) -> bool:
        return self._shell.returncode is None

    def dismiss(self) -> None:
        """End it without running the command."""
        self._shell.kill()
        self._shell.communicate()
