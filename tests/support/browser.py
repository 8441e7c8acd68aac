"""Finds a Chromium for Playwright. Run as a script, which `make test` does, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def chromium_path():
    """For Playwright's `executable_path`. None means Playwright's own download."""
    return os.environ.get("CLAIMLEDGER_TEST_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


def _succeeds(*command):
    return subprocess.run(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}).returncode == 0


def _install():
    """Debian's package where we are root, as in a container; otherwise Playwright's own, in the user's cache."""
    if os.geteuid() == 0 and shutil.which("apt-get") and _succeeds("apt-get", "update", "-qq"):
        _succeeds("apt-get", "install", "-qq", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core")
    if not chromium_path() and not _succeeds(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"):
        sys.exit("The console's tests need Chromium. Install it, or set CLAIMLEDGER_TEST_CHROMIUM to its path.")


if __name__ == "__main__" and not chromium_path():
    _install()
