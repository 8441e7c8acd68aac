"""Helpers for the tests of `up` and `demo`."""

import json
import os
import subprocess

from services import eventually

from claimledger.ops.local.programs import JAVA, REDIS


def processes():
    """Each living process's parent and command line, by its id."""
    listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], capture_output=True, text=True).stdout
    rows = (line.split(None, 3) for line in listing.splitlines())
    return {int(pid): (int(parent), " ".join(command)) for pid, parent, state, *command in rows if state[0] != "Z"}


def children_of(pid):
    return {child: command for child, (parent, command) in processes().items() if parent == pid}


def services_of(child, home):
    """Waits until the `up` or `demo` in `child` is ready, and returns its services.json."""
    eventually(lambda: child.exit_code is not None or (home / "services.json").exists(), timeout=300)
    assert child.exit_code is None, child.last_words(30)
    return json.loads((home / "services.json").read_text())


def without_kafka_download(folder):
    """An environment with an empty cache, a Java and a Redis, and a Maven that cannot reach its mirror."""
    folder.mkdir()
    scripts = {program.name: f'exec "{program.find()}" "$@"' for program in (JAVA, REDIS)}
    scripts["mvn"] = 'echo "Apache Maven 3.9.9"; echo "[ERROR] no route to the mirror"; exit 1'
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"XDG_CACHE_HOME": str(folder / "cache"), "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
