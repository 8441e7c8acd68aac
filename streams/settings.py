"""One set of settings: the environment, over `settings.toml` in the home, over the `services.json` that `up` wrote."""

import json
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from claimledger.schemas.codec import explain
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.topics import TOPICS

SectionT = TypeVar("SectionT", bound=BaseModel)
Positive = Annotated[float, Field(gt=0, le=10**9)]

_TABLES: Final = {
    "kafka_options": ("CLAIMLEDGER_KAFKA_OPTION_", "."),
    "registry_options": ("CLAIMLEDGER_REGISTRY_OPTION_", "."),
    "retention_days": ("CLAIMLEDGER_RETENTION_DAYS_", "-"),
}
"""For each table: how its variables start, and what `_` stands for in the rest of the name."""


class Settings(BaseModel):
    """`x = 1` in the file is `CLAIMLEDGER_X=1` in the environment. What may hold a secret is left out of `repr`."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    home: Path
    kafka: str | None = None
    redis: str | None = Field(default=None, repr=False)
    clickhouse: str | None = Field(default=None, repr=False)
    """A server's URL. Without it, the embedded engine in the home."""
    console_url: str | None = None
    """Where `serve` answers."""
    schema_registry: str | None = Field(default=None, repr=False)
    prefix: str = Field(default="claimledger.", pattern=r"^[A-Za-z0-9._-]*$")
    """Of topics, consumer groups and Redis keys."""
    deadline_seconds: Positive = 900
    window_seconds: Annotated[float, Field(ge=0.1, le=10**9)] = 300
    horizon_seconds: Positive = 7 * 86_400
    batch_size: int = Field(default=1000, ge=1, le=10_000)
    create_topics: bool = True
    partitions: int = Field(default=4, ge=1)
    replication_factor: int = -1
    """-1 is the broker's default."""
    kafka_options: dict[str, str] = Field(default_factory=dict, repr=False)
    """Passed to librdkafka."""
    registry_options: dict[str, str] = Field(default_factory=dict, repr=False)
    retention_days: dict[str, Positive] = Field(default_factory=dict)
    """By topic. A topic that is not named never expires."""
    sections: dict[str, dict[str, Any]] = Field(default_factory=dict, repr=False)
    """The file's other tables; see `section`."""

    @field_validator("kafka_options", "registry_options", mode="before")
    @classmethod
    def _as_text(cls, options: Mapping[str, object]) -> dict[str, str]:
        """TOML reads an unquoted `sasl.username` as nested tables."""
        flat: dict[str, str] = {}
        for key, value in options.items():
            if isinstance(value, dict):
                flat |= {f"{key}.{inner}": text for inner, text in cls._as_text(value).items()}
            else:
                flat[key] = json.dumps(value) if isinstance(value, bool) else str(value)
        return flat

    @field_validator("retention_days")
    @classmethod
    def _names_topics(cls, days: dict[str, float]) -> dict[str, float]:
        if wrong := sorted(days.keys() - (TOPICS.keys() - {"procedures"})):
            raise ValueError(f"names {', '.join(wrong)}, which is no topic that may expire")
        return days

    @classmethod
    def load(cls, home: str | Path | None = None) -> Self:
        """Raises ClaimledgerError, naming the setting, when one is wrong."""
        folder = Path(home or os.environ.get("CLAIMLEDGER_HOME") or "~/.claimledger").expanduser().absolute()
        values = _running_services(folder) | _settings_file(folder)
        tables = [key for key, value in values.items() if isinstance(value, dict) and key not in cls.model_fields]
        values["sections"] = {key: values.pop(key) for key in tables}
        values |= _from_environment(cls, "CLAIMLEDGER_", skip={"sections", *_TABLES})
        for table, (start, joiner) in _TABLES.items():
            if not isinstance(values.setdefault(table, {}), dict):
                raise ClaimledgerError(f"settings: {table} should be a table")
            for variable, text in os.environ.items():
                if variable.startswith(start) and text:
                    name = variable.removeprefix(start).lower()
                    values[table][name if name == "log_level" else name.replace("_", joiner)] = text
        return _validated(cls, values | {"home": folder}, "settings")

    def section(self, name: str, model: type[SectionT]) -> SectionT:
        """The table `[name]`, with `CLAIMLEDGER_<NAME>_<FIELD>` over it, as `model`."""
        values = self.sections.get(name, {}) | _from_environment(model, f"CLAIMLEDGER_{name.upper()}_")
        return _validated(model, values, f"settings [{name}]")

    def environment(self) -> dict[str, str]:
        """The variables that give a child process these settings. It reads `sections` from the file itself."""
        plain = self.model_dump(exclude={"sections", *_TABLES}, exclude_none=True)
        variables = {f"CLAIMLEDGER_{name.upper()}": str(value) for name, value in plain.items()}
        for table, (start, joiner) in _TABLES.items():
            variables |= {start + key.upper().replace(joiner, "_"): str(v) for key, v in getattr(self, table).items()}
        return variables

    def require(self, service: str) -> str:
        """The address of `kafka` or `redis`, or an error that says how to set it."""
        if address := getattr(self, service):
            return str(address)
        raise ClaimledgerError(
            f"no {service.title()} is configured for the home {self.home}: "
            f"run `claimledger up`, or set CLAIMLEDGER_{service.upper()}"
        )


def _validated(model: type[SectionT], values: dict[str, Any], where: str) -> SectionT:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        why = explain(error).replace("Extra inputs are not permitted", "is not a setting")
        raise ClaimledgerError(f"{where}: {why}") from None


def _from_environment(model: type[BaseModel], start: str, skip: set[str] | None = None) -> dict[str, Any]:
    names = model.model_fields.keys() - (skip or set())
    return {name: text for name in names if (text := os.environ.get(start + name.upper()))}


def _running_services(home: Path) -> dict[str, Any]:
    try:
        services = json.loads((home / "services.json").read_text("utf-8"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ClaimledgerError(f"{home / 'services.json'} is not JSON: {error}") from None
    services["console_url"] = services.get("console")
    return {name: value for name, value in services.items() if value and name in Settings.model_fields}


def _settings_file(home: Path) -> dict[str, Any]:
    named = os.environ.get("CLAIMLEDGER_SETTINGS")
    path = Path(named) if named else home / "settings.toml"
    if not named and not path.exists():
        return {}
    try:
        raw = path.read_bytes()
        return tomllib.loads(raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ClaimledgerError(f"cannot read the settings file {path}: {error}") from None
