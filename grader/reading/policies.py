"""Reading a policy: its actions in order, row by row, or each beside the name of its state."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from grader.names import Names, folded
from grader.notes import Unreadable
from kiai_engine.keys.policy import PolicyKey
from templates.vocabulary import words

Policy: TypeAlias = dict[str, tuple[str, ...]]
"""The actions that were typed for each state: one, several that are said to tie, or none."""

_PIECE = re.compile(
    r"(?P<cell>(?<![-+\d.])\d+ ?[,;] ?\d+)"
    r"|(?P<pointer>[-=]+>|[→⇒⟶↦➡>])"
    r"|(?P<row>[/;|\\\]])"
    r"|(?P<word><-+|[-+]?\d+(?:\.\d+)?|[^\W\d_]+|[^\s,:=(){}\[\"'“”‘’*])"
)
_FILLERS = frozenset(["π", "pi", "&", "-", *words("and", "in-policy")])
_NOT_FREE = frozenset(["#", "x", "+", "·", "■", "█", "t", *words("wall")])
_LETTERS = re.compile(r"[udlrv]+")
_DASHES = str.maketrans("–—−‑\n", "----/")


class _Token(NamedTuple):
    role: Literal["state", "action", "or", "row"]
    names: tuple[str, ...] = ()
    pointer: bool = False
    """An arrow to the right, which may also just lead from a state to its action."""


def read_policy(text: str, key: PolicyKey, names: Names) -> Policy:
    """Raises Unreadable."""
    tokens = _with_ties(list(_tokens(text, key, names)))
    if any(token.role == "state" for token in tokens):
        return _by_name([token for token in tokens if token.role != "row"], names)
    return _in_order(tokens, key)


def _tokens(text: str, key: PolicyKey, names: Names) -> Iterator[_Token]:
    plain = unicodedata.normalize("NFKC", text).translate(_DASHES)
    for piece in _pieces(key, names).finditer(" ".join(plain.split())):
        if piece.lastgroup == "row":
            yield _Token("row")
        elif piece.lastgroup == "cell":
            yield _cell(piece[0], key, names)
        elif piece.lastgroup in ("name", "word"):
            yield from _word(piece[0], key, names)
        elif key.layout:
            yield _Token("action", ("right",), pointer=True)


def _pieces(key: PolicyKey, names: Names) -> re.Pattern[str]:
    """An instructor's names, such as s1 or `go left`, stay in one piece."""
    if key.layout:
        return _PIECE
    spellings = sorted(map(names.shown, (*key.states, *key.actions)), key=len, reverse=True)
    own = "|".join("[ _]".join(map(re.escape, re.split("[ _]", name))) for name in spellings)
    return re.compile(rf"(?P<name>(?<!\w)(?i:{own})(?!\w|\.\d))|{_PIECE.pattern}")


def _cell(text: str, key: PolicyKey, names: Names) -> _Token:
    cell = f"({text.replace(' ', '').replace(';', ',')})"
    if cell not in key.states:
        raise Unreadable("policy-state", text=cell, states=names.listed(key.states))
    return _Token("state", (cell,))


def _word(text: str, key: PolicyKey, names: Names) -> Iterator[_Token]:
    word = folded(text)
    if action := names.find(word, key.actions):
        yield _Token("action", (action,))
    elif state := names.find(word, key.states):
        yield _Token("state", (state,))
    elif word == "?":
        yield _Token("action")
    elif word in words("or"):
        yield _Token("or")
    elif key.layout and _LETTERS.fullmatch(word):
        yield from (_Token("action", (names.read(letter, key.actions),)) for letter in word)
    elif word and word not in _FILLERS and not _is_wall_or_terminal(word, key):
        raise names.unknown(text, key.actions if key.layout else (*key.states, *key.actions))


def _is_wall_or_terminal(word: str, key: PolicyKey) -> bool:
    return any(word in _NOT_FREE or word.lstrip("+") in row for row in key.layout)


def _with_ties(tokens: Sequence[_Token]) -> list[_Token]:
    """`up or left` becomes one token."""
    joined: list[_Token] = []
    for token in tokens:
        if token.role == "action" and [x.role for x in joined[-2:]] == ["action", "or"]:
            joined[-2:] = [_Token("action", tuple(dict.fromkeys(joined[-2].names + token.names)))]
        else:
            joined.append(token)
    if any(token.role == "or" for token in joined):
        raise Unreadable("policy-pairs")
    return joined


def _in_order(tokens: Sequence[_Token], key: PolicyKey) -> Policy:
    """Rows need not be marked. Where they are, they must fit; a mark after every action marks no row."""
    rows = [[x.names for x in run] for role, run in groupby(tokens, lambda x: x.role) if role == "action"]
    actions, lengths = [action for row in rows for action in row], list(map(len, rows))
    fits = not key.layout or lengths in (key.row_lengths, [len(actions)], [1] * len(actions))
    if len(actions) != len(key.decisions) or not fits:
        found, needed = lengths or [0], key.row_lengths or [len(key.decisions)]
        raise Unreadable("policy-length", found=_summed(found), needed=_summed(needed))
    return dict(zip(key.states, actions, strict=True))


def _summed(lengths: Sequence[int]) -> str:
    return " + ".join(map(str, lengths))


def _by_name(tokens: Sequence[_Token], names: Names) -> Policy:
    """States and actions take turns, whichever comes first. Several states may share an action."""
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.role)]
    first = int(tokens[0].role == "action")
    states, actions = runs[first::2], runs[1 - first :: 2]
    if all(len(run) == 2 and run[-first].pointer for run in actions):
        actions = [[run[1 - first]] for run in actions]
    if len(states) != len(actions) or any(len(run) > 1 for run in actions):
        raise Unreadable("policy-pairs")
    policy: Policy = {}
    for run, (action,) in zip(states, actions, strict=True):
        for token in run:
            if policy.setdefault(token.names[0], action.names) != action.names:
                raise Unreadable("policy-twice", state=names.shown(token.names[0]))
    return policy
