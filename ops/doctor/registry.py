"""Whether the Schema Registry answers, and has our schemas."""

from collections.abc import Iterator

from claimledger.ops.doctor.result import Result
from claimledger.schemas.codec import schema_text
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.registry import SchemaRegistry
from claimledger.schemas.topics import TOPICS
from claimledger.streams.settings import Settings


def examine(settings: Settings) -> Iterator[Result]:
    if settings.schema_registry is None:
        return
    try:
        registry = SchemaRegistry(settings.schema_registry, settings.registry_options, settings.prefix)
        registry.subjects()
        missing = [
            registry.subject(name)
            for name, topic in TOPICS.items()
            if registry.registered_id(name, schema_text(topic.schema)) is None
        ]
    except ClaimledgerError as error:
        yield Result("fail", "Schema Registry", str(error), "check CLAIMLEDGER_SCHEMA_REGISTRY and [registry_options]")
        return
    if missing:
        fix = "nothing, if this user may register schemas; otherwise register the .avsc files under those subjects"
        yield Result("warn", "Schema Registry", f"answers; not registered yet: {', '.join(missing)}", fix)
    else:
        yield Result("ok", "Schema Registry", f"{settings.schema_registry} has every schema")
