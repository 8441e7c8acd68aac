"""A program written against a release keeps working. `public_api.txt` lists what it may use; lines are only added."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import click
from pydantic import BaseModel

from claimledger.ops.cli import cli
from claimledger.ops.server import reading, writing

LISTED = set((Path(__file__).parent / "public_api.txt").read_text().splitlines())
PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
MODULES = ("schemas", "validators", "validators.bounce", "streams")


def parameters(name, function):
    for number, each in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if each.kind is each.KEYWORD_ONLY else number
        yield f"{name}({each.name}) {place}{' required' if each.default is each.empty else ''}"


def python_names():
    documented = set(re.findall(r"`(\w+)", PAGE))
    for module in MODULES:
        for name in import_module(f"claimledger.{module}").__all__:
            assert name in documented, f"docs/api.md does not list {name}"
            thing, path = getattr(import_module(f"claimledger.{module}"), name), f"{module}.{name}"
            yield path
            if inspect.isfunction(thing):
                yield from parameters(path, thing)
            elif inspect.isclass(thing):
                if issubclass(thing, BaseModel):
                    yield from (f"{path}.{field}" for field in thing.model_fields)
                for member in sorted(documented & vars(thing).keys()):
                    if callable(method := getattr(thing, member)):
                        yield from parameters(f"{path}.{member}", method)


def flags(path, command):
    yield path
    yield from (f"{path} {flag}" for each in command.params for flag in each.opts + each.secondary_opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from flags(f"{path} {name}", command.get_command(context, name))


def routes():
    return {
        f"{method} {route.path}"
        for each in (reading, writing)
        for route in each.router.routes
        for method in route.methods
    }


def surface():
    return {*python_names(), *flags("claimledger", cli), *routes()}


def test_nothing_listed_has_gone_or_changed():
    assert sorted(LISTED - surface()) == []


def test_whatever_is_new_is_listed():
    assert sorted(surface() - LISTED) == []
