"""Installs programs from conda-forge into the user's cache."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rattler
from rich.console import Console

from claimledger.ops.local.cache import DownloadError, cached


def install(*specs: str) -> Path:
    """The `bin` folder of an environment that holds `specs`, such as `"redis-server>=7"`.

    Downloads on first use, showing progress on standard error. Raises `DownloadError`.
    """

    def fill(prefix: Path) -> None:
        what = f"{', '.join(specs)} from conda-forge"
        Console(stderr=True).print(f"Fetching {what} (once) ...", markup=False, highlight=False)
        try:
            with ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop already
                thread.submit(asyncio.run, _solve_and_install(specs, prefix)).result()
        except Exception as error:  # rattler's errors share no base class
            raise DownloadError(what, str(error)) from error

    return cached("conda-" + re.sub(r"[^\w.]+", "-", " ".join(specs)), fill) / "bin"


async def _solve_and_install(specs: tuple[str, ...], prefix: Path) -> None:
    packages = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=True)
