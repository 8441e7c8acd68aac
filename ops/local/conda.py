"""Installs programs from conda-forge into the user's cache."""

import asyncio
import re
import threading
from pathlib import Path

import click
import rattler

from claimledger.ops.local.cache import DownloadError, cached


def install(*specs: str) -> Path:
    """The `bin` folder of an environment that holds `specs`, such as `"redis-server>=7"`.

    Downloads on first use, showing progress on standard error. Raises `DownloadError`.
    """
    return cached("conda-" + re.sub(r"[^\w.]+", "-", " ".join(specs)), lambda prefix: _fill(prefix, specs)) / "bin"


def _fill(prefix: Path, specs: tuple[str, ...]) -> None:
    what = f"{', '.join(specs)} from conda-forge"
    click.echo(f"Fetching {what} (once) ...", err=True)
    failures: list[BaseException] = []

    def work() -> None:
        try:
            asyncio.run(_solve_and_install(prefix, specs))
        except BaseException as error:  # rattler's errors share no base class
            failures.append(error)

    # The caller may be inside an event loop already, and Ctrl-C should not wait for the download.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join()
    if failures:
        raise DownloadError(what, str(failures[0]))


async def _solve_and_install(prefix: Path, specs: tuple[str, ...]) -> None:
    packages = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=True)
