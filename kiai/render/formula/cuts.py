"""Where a formula may break over lines."""

from collections.abc import Iterator, Sequence

from kiai.render.formula.symbols import BINARY, CLOSING, LARGE, OPENING, PREFIXES, RELATIONS

Sign = str | None
"""What an item of a formula shows: its text, `COMPOUND`, or None for a space."""

COMPOUND = "□"
"""Stands for a fraction, a power or anything else that has parts."""

_MOST_DIGITS = 20
_IMPLIES, _OR, _AND, _RELATION, _COMMA, _SUM, _PRODUCT, _BRACKET = range(8)
_RANKS = (
    dict.fromkeys([*BINARY.values(), "/", "·"], _PRODUCT)
    | dict.fromkeys("+−±∪", _SUM)
    | dict.fromkeys(RELATIONS.values(), _RELATION)
    | dict.fromkeys("⇒⇔⟹⟺", _IMPLIES)
    | {"∨": _OR, "∧": _AND, "∣": _AND}
)
_OPENING, _CLOSING = frozenset(OPENING.values()), frozenset(CLOSING.values())
_AWAITS_OPERAND = frozenset([*_RANKS, *_OPENING, *PREFIXES.values(), *LARGE.values(), "", ","])


def digit_groups(number: str) -> list[str]:
    """A count of very many digits in groups, between which a line may break as a last resort."""
    return [number[start : start + _MOST_DIGITS] for start in range(0, len(number), _MOST_DIGITS)]


def loosest(signs: Sequence[Sign]) -> list[int]:
    """The best places to break: between terms rather than factors, and outside brackets."""
    found = list(_ranked(signs))
    best = min((rank for _, rank in found), default=None)
    return [place for place, rank in found if rank == best]


def _ranked(signs: Sequence[Sign]) -> Iterator[tuple[int, int]]:
    """Each item before which a line may break, with a rank: the lower, the better."""
    shown = [(place, sign) for place, sign in enumerate(signs) if sign is not None]
    depth, before = 0, ""
    for index, (place, sign) in enumerate(shown, 1):
        if before == ",":
            yield place, depth * _BRACKET + _COMMA
        elif sign in _RANKS and before not in _AWAITS_OPERAND:
            # An arrow that names an action has nothing after it.
            if index < len(shown) and shown[index][1] not in (")", ","):
                yield place, depth * _BRACKET + _RANKS[sign]
        elif before == ")" and (sign.isalpha() or sign == "("):
            yield place, depth * _BRACKET + _PRODUCT
        depth += (sign in _OPENING) - (sign in _CLOSING)
        before = sign


def is_operator(sign: Sign) -> bool:
    return sign in _RANKS
