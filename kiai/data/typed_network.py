"""The short form of a network, to type by hand: a TOML table per variable."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kiai.data.nodes import Declared, Definition, Entry, ReadNetwork, build, build_arrows
from kiai.data.source import LineError, find, plain, quoted, typed_number
from kiai.data.truth import truth_state
from kiai.files.toml import Settings
from kiai_engine.bayes.network import BOOLEAN
from kiai_engine.messages import did_you_mean

_SETTINGS = ("states", "parents", "p")
_HEADER = re.compile(r"""\s*\[\s*(?:"([^"]*)"|'([^']*)'|([^\s.\]]+))""")
_QUOTES_AND_SPACES = re.compile(r"""["'\s]""")

_States = Mapping[str, tuple[str, ...]]


class _File(Settings):
    """Settings ignore letter case, and the name of a variable keeps it."""

    def __init__(self, values: dict[str, Any], file: str, lines: list[str]) -> None:
        super().__init__(values, file, lines)
        self.variables = values
        self._starts: dict[str, int] = {}
        self._keys: dict[tuple[str, str], int] = {}
        name = ""
        for line, text in enumerate(lines, 1):
            if header := _HEADER.match(text):
                name = "".join(header.groups(""))
                self._starts.setdefault(name, line)
            elif "=" in text:
                key = text.partition("=")[0]
                self._keys.setdefault((name, _squashed(key)), line)
                self._starts.setdefault(name or key.strip(), line)

    def line(self, name: str, *key: str) -> int:
        """The line of a key in a variable's table, or else of the table itself."""
        return self._keys.get((name, _squashed(".".join(key))), self._starts.get(name, 1))


def read_typed_network(name: str, text: str) -> ReadNetwork:
    file = _File.read(name, text.encode())
    tables = {variable: _settings(file, variable) for variable in file.variables}
    states = {x: _names(file, x, "states", table.get("states", list(BOOLEAN))) for x, table in tables.items()}
    declared = [Declared(file.line(variable), variable, own) for variable, own in states.items()]
    definitions = [_definition(file, variable, table, states) for variable, table in tables.items()]
    only_arrows = any(x.parents for x in definitions) and not any("p" in x for x in tables.values())
    return (build_arrows if only_arrows else build)(declared, definitions)


def _settings(file: _File, name: str) -> dict[str, Any]:
    table = file.variables[name]
    if not isinstance(table, dict):
        raise LineError(file.line(name), f"start each variable with a line such as [{name}], and p under it")
    for key in table:
        if key.lower() not in _SETTINGS:
            problem = f"{name} has an unknown setting {quoted(key)}.{did_you_mean(key, _SETTINGS)}"
            raise LineError(file.line(name, key), f"{problem} Allowed here: {', '.join(_SETTINGS)}")
    return {key.lower(): value for key, value in table.items()}


def _names(file: _File, name: str, key: str, value: object) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(each, str | int) for each in names):
        raise LineError(file.line(name, key), f'the {key} of {name} must be a list, such as ["A", "B"]')
    return tuple(str(each).lower() if isinstance(each, bool) else str(each).strip() for each in names)


def _definition(file: _File, name: str, table: Mapping[str, Any], states: _States) -> Definition:
    parents = _names(file, name, "parents", table.get("parents", []))
    domains = [states.get(find(parent, states) or "", ()) for parent in parents]
    definition = Definition(file.line(name), name, parents)
    for path, value in _leaves(table.get("p", {}), (), len(parents)):
        line = file.line(name, "p", *path)
        if parents and not path:
            example = ".".join("T" if domain == BOOLEAN else "".join(domain[:1]) for domain in domains)
            raise LineError(line, f"label each row of {name} with its parents' states: p.{example} = …")
        definition.rows.append(_entry(line, value, states[name], _labels(path, domains)))
    return definition


def _leaves(value: object, path: tuple[str, ...], depth: int) -> Iterator[tuple[tuple[str, ...], object]]:
    if isinstance(value, dict) and len(path) <= depth:
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key), depth)
    else:
        yield path, value


def _labels(path: Sequence[str], domains: Sequence[tuple[str, ...]]) -> Sequence[str]:
    """`T.F`, `"T, F"` and `TF` are the same row."""
    if len(path) == 1 < len(domains):
        path = path[0].split(",") if "," in path[0] or len(path[0]) != len(domains) else list(path[0])
    if len(path) != len(domains):
        return path
    pairs = zip(map(str.strip, path), domains, strict=True)
    return [find(label, domain) or truth_state(label, domain) or label for label, domain in pairs]


def _entry(line: int, value: object, states: Sequence[str], labels: Sequence[str]) -> Entry:
    """One row of a table. With two states, the first one's probability is enough."""
    chances = []
    for each in value if isinstance(value, list) else [value]:
        chance = None if isinstance(each, list | dict) else typed_number(str(each))
        if chance is None:
            raise LineError(line, 'write a probability like 0.25 or "1/3", and several like [0.2, 0.3, 0.5]')
        chances.append(chance)
    return Entry(
        line, [*chances, 1 - chances[0]] if (len(chances), len(states)) == (1, 2) else chances, labels
    )


def _squashed(key: str) -> str:
    return plain(_QUOTES_AND_SPACES.sub("", key))
