"""One record's next attempt, worked out from the responses on file, so that any judge can go on with it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.limits import MAX_ATTEMPTS
from claimledger.streams.judge.completion import words_of
from claimledger.streams.judge.model import CallError, Model
from claimledger.validators import Procedure
from claimledger.validators.bounce import Attempt, conversation, file_answer

log = logging.getLogger(__name__)


def bounced(procedure: Procedure, record: Record, on_file: Sequence[Response]) -> list[Attempt]:
    """The earlier answers with their corrections. Failed calls are no part of the chat."""
    texts = [each.response for each in on_file if each.response is not None and not each.error]
    return [
        replace(file_answer(procedure, record.payload, text, number, number + 1), response=words_of(text))
        for number, text in enumerate(texts, 1)
    ]


def next_response(model: Model, procedure: Procedure, record: Record, on_file: Sequence[Response]) -> Response | None:
    """Calls the model. A call that gives up is a response too, with `error`. May raise StoppedError.

    None if what is on file may not be bounced after all, as when another verifier's version wrote it.
    """
    earlier = bounced(procedure, record, on_file)
    if any(attempt.final for attempt in earlier):
        return None
    number = on_file[-1].attempt + 1 if on_file else 1
    names = {"run_id": record.run_id, "record_id": record.record_id, "attempt": number}
    blank = Response.model_validate(names | {"procedure_digest": procedure.digest, "model": model.name})
    try:
        completion = model.ask(procedure, conversation(procedure, record.payload, earlier))
    except UnreadableError as error:
        return blank.model_copy(update={"error": f"it was not made. {error}"})
    except CallError as error:
        log.warning("gave up on the model call: %s", error.cause, extra=names)
        return blank.model_copy(update={"error": str(error)})
    attempt = file_answer(procedure, record.payload, completion.text, len(earlier) + 1, model.options.attempts)
    return blank.model_copy(
        update={
            "response": completion.text,
            "final": attempt.final or number == MAX_ATTEMPTS,
            "input_tokens": completion.input_tokens,
            "output_tokens": completion.output_tokens,
        }
    )


def final_response(model: Model, procedure: Procedure, record: Record) -> Response:
    """The whole bounce, as the judge would make it, without publishing anything."""
    made: list[Response] = []
    while not (made and made[-1].final) and (response := next_response(model, procedure, record, made)):
        made.append(response)
    return made[-1]
