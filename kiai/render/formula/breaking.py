"""Breaking formulas so that they fit. Every piece is LaTeX that can be set by itself."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from kiai.render.document import Equation
from kiai.render.formula.mathml import WORD
from kiai.render.formula.symbols import BINARY, CLOSING, LARGE, OPENING, PREFIXES, RELATIONS
from kiai.render.formula.width import width

Measure = Callable[[str], float]

PHONE = 15.0
"""The em that a piece may take on the narrowest screen."""

_LONG_NUMBER = 20
_LAST_RESORT = 1_000_000
_TOKEN = re.compile(
    rf"{WORD}|\\(?:left|right|[bB]ig[lr])(?![a-z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|[0-9]{{1,{_LONG_NUMBER}}}|\S"
)
_RELATION, _COMMA, _SUM, _PRODUCT, _BRACKET = range(5)
_RANKS = (
    dict.fromkeys([*BINARY, *BINARY.values(), "/", "·"], _PRODUCT)
    | dict.fromkeys(["+", "-", "−", r"\pm", r"\vee", r"\lor", r"\cup"], _SUM)
    | dict.fromkeys([*RELATIONS, *RELATIONS.values(), r"\xrightarrow"], _RELATION)
)
_AWAITS_OPERAND = frozenset([*_RANKS, *OPENING, *PREFIXES, *LARGE, "", ",", "^", "_", r"\not"])
_SPACES = frozenset([r"\,", r"\:", r"\;", r"\!", "\\ ", r"\quad", r"\qquad"])
_FRACTIONS = (r"\frac", r"\tfrac", r"\dfrac")


class BrokenEquation(NamedTuple):
    """An equation in lines that all start under the first one's relation."""

    above: tuple[str, ...]
    """The lines of a left side that is too wide to stand beside the rest."""
    left: str
    lines: tuple[str, ...]

    @property
    def rows(self) -> list[tuple[str, str]]:
        """As the two columns of an alignment."""
        if self.above:
            return [("", line) for line in (*self.above, *(f"{self.left} {line}" for line in self.lines))]
        return list(zip_longest([self.left], self.lines, fillvalue=""))


def arranged(equation: Equation, room: float, measure: Measure = width) -> BrokenEquation:
    indent = measure(equation.left)
    above = lines(equation.left, room, measure) if indent > room * 0.4 else []
    runs = together(equation, room, measure)
    if above and (len(runs) != 1 or indent + measure(f"{{}}{' '.join(runs[0])}") > room):
        left, indent = r"\quad", room * 0.03
    else:
        above, left = [], equation.left
    joined = ["{}" * bool(equation.left) + " ".join(run) for run in runs]
    return BrokenEquation(
        tuple(above), left, tuple(x for side in joined for x in lines(side, room - indent, measure))
    )


def together(equation: Equation, room: float, measure: Measure = width) -> list[list[str]]:
    """The sides, grouped by line: all on one if that is easy to read, and otherwise only short neighbours."""
    widths = [measure("{}" + side) for side in equation.sides]
    if widths and measure(equation.left) + sum(widths) <= room * 0.9:
        return [list(equation.sides)]
    runs: list[list[str]] = []
    used = room
    for side, wide in zip(equation.sides, widths, strict=True):
        if used + wide > room * 0.4:
            runs.append([])
            used = 0
        runs[-1].append(side)
        used += wide
    return runs


def lines(source: str, room: float, measure: Measure = width) -> list[str]:
    """As few lines as will fit, with all but the first indented."""
    if measure(source) <= room:
        return [source]
    found: list[str] = []
    used = room
    for piece in pieces(source, room * 0.94, measure, unfolding=True):
        wide = measure(piece)
        if used + wide > room:
            found.append(r"\quad " + piece if found else piece)
            used = room * 0.06 * (len(found) > 1)
        else:
            found[-1] += piece.removeprefix("{}")
        used += wide
    return found


def pieces(source: str, room: float, measure: Measure = width, unfolding: bool = False) -> list[str]:
    """Cut at the loosest operators until each piece fits. `unfolding` writes a wide fraction with a slash."""
    if measure(source) <= room:
        return [source]
    cuts = list(_cuts(source))
    if not cuts:
        opened = _without_growing_brackets(source) or (
            _with_slash(source, room, measure) if unfolding else None
        )
        return pieces(opened, room, measure, unfolding) if opened else [source]
    loosest = min(rank for _, rank in cuts)
    places = [0, *(place for place, rank in cuts if rank == loosest), len(source)]
    # The empty group keeps an operator at the start of a piece from being set as a sign.
    glue = "" if loosest % _BRACKET == _COMMA else "{}"
    parts = [glue * bool(start) + source[start:end] for start, end in pairwise(places)]
    return [piece for part in parts for piece in pieces(part, room, measure, unfolding)]


def as_equation(source: str) -> Equation:
    """Display math, divided at its relations."""
    places = [0, *(place for place, rank in _cuts(source) if rank == _RELATION), len(source)]
    left, *sides = (source[start:end].strip() for start, end in pairwise(places))
    return Equation(left, tuple(sides))


def _outer(source: str) -> Iterator[re.Match[str]]:
    """The tokens outside braces and `\\left … \\right`, with the outermost of those themselves."""
    depth = 0
    for token in _TOKEN.finditer(source):
        depth -= token[0] == "}" or _is(token[0], r"\right")
        if depth == 0:
            yield token
        depth += token[0] == "{" or _is(token[0], r"\left")


def _is(token: str, command: str) -> bool:
    return token.startswith(command) and not token[len(command) :].isalpha()


def _cuts(source: str) -> Iterator[tuple[int, int]]:
    """Each place to break, with a rank: the lower, the better."""
    depth, before = 0, ""
    for token in _outer(source.replace("{}", "  ", 1) if source.startswith("{}") else source):
        text = (
            token[0][5:].strip()
            if token[0].lower().startswith(r"\big") and token[0] not in LARGE
            else token[0]
        )
        if text in _SPACES:
            continue
        if before == ",":
            yield token.start(), depth * _BRACKET + _COMMA
        elif text in _RANKS and before not in _AWAITS_OPERAND:
            if not _stands_alone(source, token):
                yield token.start(), depth * _BRACKET + _RANKS[text]
        elif len(before) == _LONG_NUMBER and (before + text).isdigit():
            yield token.start(), _LAST_RESORT
        elif before == ")" and (text.isalpha() or text == "("):
            yield token.start(), depth * _BRACKET + _PRODUCT
        depth += (text in OPENING) - (text in CLOSING)
        before = text


def _stands_alone(source: str, token: re.Match[str]) -> bool:
    """Such as an arrow that names an action."""
    return source[token.end() :].lstrip()[:1] in ("", ")", ",")


def _without_growing_brackets(source: str) -> str | None:
    """`\\left` and `\\right` must be on one line; brackets of a fixed size need not."""
    opened = source
    for token in reversed(list(_outer(source))):
        for growing, fixed in ((r"\left", r"\Bigl"), (r"\right", r"\Bigr")):
            if _is(token[0], growing):
                bracket = token[0].removeprefix(growing).strip()
                size = fixed if "frac" in source or r"\sum" in source else ""
                new = "" if bracket == "." else f"{size}{bracket} "
                opened = opened[: token.start()] + new + opened[token.end() :]
    return opened if opened != source else None


def _with_slash(source: str, room: float, measure: Measure) -> str | None:
    """The widest fraction as `(top) / (bottom)`."""
    tokens = list(_outer(source))
    fractions = [
        tokens[index : index + 5]
        for index, token in enumerate(tokens)
        if token[0] in _FRACTIONS and [after[0] for after in tokens[index + 1 : index + 5]] == list("{}{}")
    ]
    widths = [measure(source[found[0].start() : found[-1].end()]) for found in fractions]
    if max(widths, default=0) < room / 2:
        return None
    command, *braces = fractions[widths.index(max(widths))]
    top, bottom = (source[braces[index].end() : braces[index + 1].start()] for index in (0, 2))
    before, after = source[: command.start()], source[braces[3].end() :]
    slashed = f"{_bracketed(top)} / {_bracketed(bottom)}"
    alone = not after.strip() and re.fullmatch(r"(?:\{\}|\\approx|[\s=+-])*", before)
    return before + (slashed if alone else f"({slashed})") + after


def _bracketed(source: str) -> str:
    return source if re.fullmatch(r"[0-9.]+", source) else f"({source})"
