"""Weka's ARFF files."""

import re
from collections.abc import Iterator, Sequence

from kiai.data.cells import Cells, Column, check_size
from kiai.data.source import LineError, find, listed, number, quoted
from kiai_engine.learning.information import MISSING

IS_ARFF = re.compile(r"(?:\s++|%.*+)*+@(?:relation|attribute)\s", re.IGNORECASE)

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+""")
_ESCAPE = re.compile(r"\\(.)")
_NUMERIC, _TEXT = ("numeric", "real", "integer"), ("string", "date")


def read_arff(text: str) -> Cells:
    lines = _lines(text)
    columns: list[Column] = []
    for line, (keyword, *rest) in lines:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            columns.append(_column(line, rest))
        elif keyword.lower() != "@relation":
            raise LineError(line, f"cannot read {quoted(keyword)}; ARFF has @attribute or @data here")
    numbers: list[int] = []
    for line, tokens in lines:
        numbers.append(line)
        check_size(line, len(numbers), len(columns))
        for column, value in zip(columns, _row(line, tokens, columns), strict=True):
            column.cells.append(_checked(line, value, column))
    return Cells(1, columns, numbers, [])


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for line, source in enumerate(text.split("\n"), 1):
        if tokens := [token for token in _TOKEN.findall(source) if token[0] != "%"]:
            yield line, tokens


def _column(line: int, tokens: Sequence[str]) -> Column:
    name, kind, *rest = [*tokens, "", ""][: max(2, len(tokens))]
    name = _value(name)
    if kind == "{" and rest[-1:] == ["}"]:
        return Column(name, [], declared=dict.fromkeys(filter(None, _values(rest[:-1]))))
    if kind.lower() not in (*_NUMERIC, *_TEXT):
        advice = "give numeric, string, date or a list such as {yes, no}, and 'quote' a name with spaces"
        raise LineError(line, f"{name} has the type {quoted(kind)}; {advice}")
    return Column(name, [], numeric=kind.lower() in _NUMERIC)


def _row(line: int, tokens: Sequence[str], columns: Sequence[Column]) -> list[str]:
    if "{" in tokens[1:]:
        raise LineError(line, "this row has a weight; kiai counts each row once, so repeat it instead")
    if tokens[0] == "{" and tokens[-1] == "}":
        return _sparse(line, [_value(token) for token in tokens[1:-1] if token != ","], columns)
    values = _values(tokens[:-1] if tokens[-1] == "," else tokens)
    if len(values) != len(columns):
        raise LineError(line, f"this row has {len(values)} values, for {len(columns)} attributes")
    return values


def _sparse(line: int, words: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """What a sparse row leaves out is 0, or the first of the listed values."""
    values = {str(place): next(iter(column.declared or "0")) for place, column in enumerate(columns)}
    if len(words) % 2 or not values.keys() >= set(words[::2]):
        raise LineError(line, f"a sparse row has pairs of a column from 0 to {len(columns) - 1} and a value")
    return list((values | dict(zip(words[::2], words[1::2], strict=True))).values())


def _values(tokens: Sequence[str]) -> list[str]:
    """The values between commas or, if there is no comma, between spaces."""
    if "," not in tokens:
        return list(map(_value, tokens))
    values: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            values.append([])
        else:
            values[-1].append(_value(token))
    return list(map(" ".join, values))


def _value(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return " ".join(_ESCAPE.sub(lambda x: " " if x[1] in "nrt" else x[1], token[1:-1]).split())
    return token


def _checked(line: int, value: str, column: Column) -> str:
    if value in (MISSING, ""):
        return MISSING
    if column.numeric and number(value) is None:
        raise LineError(line, f"{column.name} is numeric, and {quoted(value)} is not a number")
    known = value if column.declared is None else find(value, column.declared)
    if known is None:
        problem = f"{column.name} has no value {quoted(value)}; it has {listed(column.declared or ())}"
        raise LineError(line, problem)
    return known
