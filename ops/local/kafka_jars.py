"""Fetches Apache Kafka's own jars through Maven, which honours the user's mirrors and proxies."""

import os
import time
from pathlib import Path

from rich.console import Console

from claimledger.ops.local.cache import DownloadError, cached
from claimledger.ops.local.child import Child
from claimledger.ops.local.programs import MAVEN

KAFKA_VERSION = "4.4.0"

_COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>claimledger</groupId>
  <artifactId>local-kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>{KAFKA_VERSION}</version>
    </dependency>
  </dependencies>
</project>
"""


def kafka_classpath() -> str:
    """The class path of a broker. Downloads on first use, and raises `DownloadError`."""
    return str(cached(f"kafka-{KAFKA_VERSION}", _fetch) / "libs" / "*")


def _fetch(folder: Path) -> None:
    maven = MAVEN.find()
    (folder / "pom.xml").write_text(_POM)
    environment = dict(os.environ)
    if (own_java := maven.parent.parent / "lib" / "jvm").joinpath("bin", "java").exists():
        environment["JAVA_HOME"] = str(own_java)  # conda-forge's Maven brings a Java along

    what = f"Apache Kafka {KAFKA_VERSION} through Maven"
    console = Console(stderr=True)
    console.print(f"Fetching {what} (once) ...", highlight=False)
    log = folder / "maven.log"
    # -U, or Maven would remember a failed download and refuse to try it again for a day.
    options = ["--batch-mode", "-U", f"--file={folder / 'pom.xml'}", f"-DoutputDirectory={folder / 'libs'}"]
    fetching = Child([maven, *options, _COPY_DEPENDENCIES], log, environment)
    try:
        with console.status("starting Maven") as status:
            while fetching.exit_code is None:
                status.update(f"{log.read_bytes().count(b'Downloaded from')} files downloaded")
                time.sleep(0.2)
    finally:
        fetching.kill()
    if fetching.exit_code != 0:
        errors = [line for line in log.read_text(errors="replace").splitlines() if line.startswith("[ERROR]")]
        raise DownloadError(what, errors[0] if errors else fetching.last_words())
