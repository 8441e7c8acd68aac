"""A Schema Registry, through confluent-kafka's client. An outage is waited out; it never makes an event unreadable."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Final
from urllib.parse import urlsplit

from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.error import SchemaRegistryError

from claimledger.schemas.errors import ClaimledgerError, OutageError, UnreadableError

_NO_SUCH_SCHEMA: Final = 40403
_LARGEST_ID: Final = 2**31 - 1
_DEFAULTS: Final = {"timeout": 10, "max.retries": 0}  # agents do their own retrying
_NUMBERS: Final = ("timeout", "cache.capacity", "cache.latest.ttl.sec", "max.retries", "retries.")


class SchemaRegistry:
    """Implements `codec.Registry`. A topic's subject is `<prefix><topic>-value`, as Confluent's serializers expect."""

    def __init__(self, url: str, options: Mapping[str, str], prefix: str) -> None:
        """Opens no connection. `options` go to the client; a wrong one raises ClaimledgerError."""
        self._prefix = prefix
        self._ids: dict[tuple[str, str], int] = {}
        self._texts: dict[int, str] = {}
        try:
            self._name = f"the Schema Registry at {urlsplit(url.split(',')[0]).netloc.rpartition('@')[2]}"
            self._client = SchemaRegistryClient({**_DEFAULTS, **_typed(options), "url": url})
        except (ValueError, TypeError, OSError) as error:
            why = str(error).replace(url, "(the URL)")
            raise ClaimledgerError(f"settings: schema_registry or registry_options: {why}") from None

    def subject(self, topic: str) -> str:
        return f"{self._prefix}{topic}-value"

    def subjects(self) -> list[str]:
        """Those that we may see. Raises OutageError."""
        with self._asking("listing subjects"):
            return list(self._client.get_subjects())

    def registered_id(self, topic: str, schema: str) -> int | None:
        """The schema's id if the topic's subject has it. Changes nothing. Raises OutageError."""
        with self._asking(f"looking up {self.subject(topic)}"):
            try:
                return self._client.lookup_schema(self.subject(topic), Schema(schema, "AVRO")).schema_id
            except SchemaRegistryError as error:
                if error.http_status_code != 404:
                    raise
                return None

    def id_for(self, topic: str, schema: str) -> int:
        """Registers the schema only if it is not there, so read access is enough once someone else has."""
        if (topic, schema) not in self._ids:
            schema_id = self.registered_id(topic, schema)
            if schema_id is None:
                with self._asking(f"registering {self.subject(topic)}"):
                    schema_id = self._client.register_schema(self.subject(topic), Schema(schema, "AVRO"))
            self._ids[topic, schema] = schema_id
        return self._ids[topic, schema]

    def schema_for(self, schema_id: int) -> str:
        """An unknown id is asked about afresh each time, since it may have been registered since."""
        if schema_id not in self._texts:
            schema = self._fetch(schema_id) if 0 < schema_id <= _LARGEST_ID else None
            if schema is None:
                raise UnreadableError(f"Confluent framing with an unknown schema (id {schema_id})")
            if schema.schema_type not in (None, "AVRO") or schema.references:
                raise UnreadableError(
                    f"Confluent framing with a schema that is not self-contained Avro (id {schema_id})"
                )
            self._texts[schema_id] = str(schema.schema_str)
        return self._texts[schema_id]

    def _fetch(self, schema_id: int) -> Schema | None:
        with self._asking(f"fetching schema {schema_id}"):
            try:
                schema = self._client.get_schema(schema_id)
            except SchemaRegistryError as error:
                if error.http_status_code not in (403, 404):
                    raise
                if error.error_code != _NO_SUCH_SCHEMA:
                    # A wrong URL or a proxy says the same of every request. Only if others work is it about this id.
                    self._client.get_subjects()
                return None
            if not schema.schema_str:
                self._client.clear_caches()  # type: ignore[no-untyped-call]
                raise ValueError("its answer holds no schema")
            return schema

    @contextmanager
    def _asking(self, doing: str) -> Iterator[None]:
        try:
            yield
        except SchemaRegistryError as error:
            why = f"HTTP {error.http_status_code}, {str(error.error_message)[:200]}"
            raise OutageError(f"{self._name} failed in {doing}: {why}") from None
        except Exception as error:  # the HTTP client's, the OAuth client's, or an answer that is not a registry's
            raise OutageError(f"{self._name} failed in {doing}: {type(error).__name__}: {error}") from None


def _typed(options: Mapping[str, str]) -> dict[str, Any]:
    """Settings hold text, and the client wants numbers for some."""
    return {
        name: int(value) if name.startswith(_NUMBERS) and value.isdigit() else value for name, value in options.items()
    }
