"""Reading the word lists, which are text files beside this one."""

from importlib.resources import files


def lines(name: str) -> list[str]:
    """A file's lines, without comments and blank ones."""
    text = files("claimledger.validators.english").joinpath(f"{name}.txt").read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def entries(line: str) -> list[str]:
    return [entry.strip() for entry in line.split(",")]


def sides(name: str) -> list[list[list[str]]]:
    """Lines of the form `a, b | c, d`."""
    return [[entries(side) for side in line.split("|")] for line in lines(name)]


def named(name: str) -> dict[str, frozenset[str]]:
    """Lines of the form `name: a, b`. Lines with the same name add up."""
    lists: dict[str, frozenset[str]] = {}
    for line in lines(name):
        key, _, rest = line.partition(":")
        lists[key] = lists.get(key, frozenset()).union(entries(rest))
    return lists


GRAMMAR = named("grammar")
KNOWN = named("known")
