import pytest
from scripted_model import PROCEDURE, ScriptedModel

from claimledger.streams import Client


@pytest.fixture
def server():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def client(settings):
    client = Client(settings)
    client.broker.ensure_topics(["runs", "records", "responses", "procedures"])
    client.publish_procedure(PROCEDURE)
    return client
