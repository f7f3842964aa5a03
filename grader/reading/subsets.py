"""Reading a list of members, such as `{A, Rain}`, `a en r`, `AR`, `a, ¬b, r` or `none`."""

import re
from collections.abc import Iterator

from grader.names import Names, folded
from grader.notes import Unreadable
from grader.reading.node_words import node_spellings
from kiai_engine.keys.sets import SetKey

_NOTHING = re.compile(
    r"[∅ø⌀]|none( of (them|these))?|nothing|(the )?empty( set)?"
    r"|geen( enkele?| een| van (alle|allen|beide|deze))?|niets|niks|leeg|(de )?lege verzameling"
    r"|neither|no (paths?|nodes?)|geen( enkele?)? (pad|paden|knoop|knopen)"
)
_EVERYTHING = re.compile(r"all( of them)?|alle|alles|allemaal")
_BOTH = re.compile(r"both|beiden?|allebei")
_HOLD = re.compile(r"\s(?:is|are|zijn)\s+(?:true|waar|open)[\s.]*$", re.IGNORECASE)
_EMPTY_BRACKETS = re.compile(r"\s*(\{\s*\}|\[\s*\]|\(\s*\))[\s.]*")
_LABEL = re.compile(r"\s*(?P<words>[^\W\d][\w -]*)(\([^()]*\)\s*)?[=:]")
_EXCLAIMED = re.compile(r"!(?=\s*\w)")
_TOKEN = re.compile(r"\w+|\S")
_STATE = re.compile(r"\s*[=:]\s*(?:(?P<true>true|t|waar|1)|false|f|onwaar|0)\b", re.IGNORECASE)
_SEVERAL = re.compile(r"[)\]}].*[{\[]|[,;][^()]*\).*\([^()]*[,;]")

_NOT = ("¬", "~", "not", "niet")
_OR = ("or", "of", "∨", "|")
_JOINING = (*",;&+∧()[]{}", "", "and", "en", "only", "alleen")
_NOUNS = ("node", "nodes", "knoop", "knopen", "path", "paths", "pad", "paden")
_MOST_TOKENS_IN_A_NAME = 8


def read_subset(text: str, key: SetKey, names: Names) -> tuple[str, ...]:
    """The members that the text names, in the key's order. Raises Unreadable."""
    reader = _Reader(key, names)
    return key.in_order(reader.read(reader.unlabelled(_EXCLAIMED.sub("¬", _HOLD.sub("", text)))))


class _Reader:
    def __init__(self, key: SetKey, names: Names) -> None:
        self.key, self.names = key, names
        self.meaning = node_spellings(key.names, names) | {x: x for x in key.readable}

    def unlabelled(self, text: str) -> str:
        """`MB(X) = A, B` is `A, B`. With a member or a denial on the left, the text says something else."""
        label = _LABEL.match(text)
        if not label or not text[label.end() :].strip():
            return text
        words = [label["words"], *label["words"].split()]
        return text if any(self.member(x) or folded(x) in _NOT for x in words) else text[label.end() :]

    def read(self, text: str) -> list[str]:
        bare = folded(text.strip().strip("()[]{}. "))
        if member := self.member(bare):
            return [member]
        if _EMPTY_BRACKETS.fullmatch(text) or _NOTHING.fullmatch(bare):
            return []
        if _EVERYTHING.fullmatch(bare) or (_BOTH.fullmatch(bare) and len(self.key.members) == 2):
            return list(self.key.members)
        if run := self._run_together(bare):
            return run
        said = list(self._statements(text))
        if not said:
            raise Unreadable("set-nothing-named")
        for member, inside in said:
            if (member, not inside) in said:
                raise Unreadable("set-in-and-out", member=self.names.shown(member))
        return [member for member, inside in said if inside]

    def member(self, text: str) -> str | None:
        found = self.names.find(text, self.meaning) if text else None
        return None if found is None else self.meaning[found]

    def _run_together(self, word: str) -> list[str]:
        """`ABE`, where every member is one character. With a letter twice it is more likely a word."""
        letters = {folded(member): member for member in self.key.readable}
        fits = all(len(x) == 1 for x in letters) and len(letters.keys() & set(word)) == len(word)
        return [letters[letter] for letter in word] if fits else []

    def _statements(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each member that is named, and whether it is said to be in the set."""
        tokens = list(_TOKEN.finditer(text))
        between, done, denied = "", 0, False
        for place, token in enumerate(tokens):
            if token.start() < done:
                continue
            if found := self._longest_name(text, tokens[place : place + _MOST_TOKENS_IN_A_NAME]):
                member, done = found
                state = _STATE.match(text, done)
                true = denied != (not state or bool(state["true"]))
                yield member, true or member in self.key.negated
                done, denied = state.end() if state else done, False
            elif denied or folded(token[0]) not in (*_NOT, *_OR, *_JOINING, *_NOUNS):
                raise self._unknown(token[0])
            else:
                between += token[0]
                denied = folded(token[0]) in _NOT
                if folded(token[0]) in _OR:
                    raise Unreadable("set-several")
        if denied:
            raise self._unknown(tokens[-1][0])
        if _SEVERAL.search(between):
            raise Unreadable("set-several")

    def _longest_name(self, text: str, tokens: list[re.Match[str]]) -> tuple[str, int] | None:
        for last in reversed(tokens):
            if member := self.member(text[tokens[0].start() : last.end()]):
                return member, last.end()
        return None

    def _unknown(self, text: str) -> Unreadable:
        return Unreadable("unknown-name", text=text, names=", ".join(map(self.names.shown, self.key.members)))
