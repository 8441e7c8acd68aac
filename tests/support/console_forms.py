"""Fills in the console's forms without a browser."""

import re
from types import SimpleNamespace

from fastapi import FastAPI
from fastapi.testclient import TestClient

from claimledger.ops.auth.access import Reviewer, Viewer
from claimledger.ops.console.site import install
from claimledger.streams.settings import Settings

PASSWORD = "correct horse"


def sign_in_only(home, **settings):
    """A client for the console without a ledger, plus one route for each role."""
    app = FastAPI()
    app.state.backend = SimpleNamespace(writer=SimpleNamespace(trouble=None, current=True))
    install(app, Settings(home=home, **settings))

    @app.get("/api/read")
    def read(person: Viewer):
        return vars(person)

    @app.post("/api/write")
    def write(person: Reviewer):
        return vars(person)

    return TestClient(app, base_url=settings.get("console_url", "http://testserver"), follow_redirects=False)


def csrf(client):
    return re.search(r'name="csrf" value="(\w+)"', client.get("/sign-in").text)[1]


def sign_in(client, name, password=PASSWORD, **params):
    return client.post("/sign-in", params=params, data={"csrf": csrf(client), "name": name, "password": password})
