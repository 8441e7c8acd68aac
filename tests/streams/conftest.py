from contextlib import ExitStack, closing

import pytest
from services import running
from wire import Wire


@pytest.fixture(scope="module")
def wire(new_settings):
    """One worker for the tests that need nothing special of it. They keep apart by run id."""
    with new_settings(deadline_seconds=600, horizon_seconds=3600) as settings, closing(Wire(settings)) as wire:
        wire.procedure()
        with running(settings, "worker") as worker:
            yield wire
            assert worker.exit_code is None


@pytest.fixture
def own_wire(new_settings):
    """`own_wire(**settings)`: topics with the procedure published, and no worker."""
    with ExitStack() as stack:

        def new(**changes):
            wire = stack.enter_context(closing(Wire(stack.enter_context(new_settings(**changes)))))
            wire.procedure()
            return wire

        yield new
