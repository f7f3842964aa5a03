"""Reading a list of members, such as `{A, Rain}`, `a en r`, `AR`, `a, ¬b, r` or `none`."""

import re
from collections.abc import Iterator
from functools import cache

from grader.names import Names, folded
from grader.notes import Unreadable
from grader.reading.node_words import node_spellings
from kiai_engine.keys.sets import SetKey
from templates.vocabulary import pattern, words

_NOTHING = ("∅", "ø", "⌀", "-", *words("empty"))
_EMPTY_BRACKETS = re.compile(r"\s*(\{\s*\}|\[\s*\]|\(\s*\))[\s.]*")
_EXCLAIMED = re.compile(r"!(?=\s*\w)")
_BULLET = re.compile(r"^[ \t]*[-*•] ", re.MULTILINE)
_TOKEN = re.compile(r"\w+|\S")
_STATE = re.compile(rf"\s*[=:]\s*(?:(?P<true>{pattern('true')}|t|1)|{pattern('false')}|f|0)\b", re.IGNORECASE)
_BEFORE_NOT = re.compile(rf"{pattern('before-not')}(?=\s+{pattern('not')})", re.IGNORECASE)
_ROLE = re.compile(rf"{pattern('parents', 'role')}\s*:", re.IGNORECASE)
_SEVERAL = re.compile(r"[)\]}].*[{\[]|[,;][^()]*\).*\([^()]*[,;]")
_LIST_LINE = re.compile(r"[,;].*[^\s,;][ \t]*\n\s*\w")

_NOT = ("¬", "~", *words("not"))
_OR = ("∨", "|", *words("or"))
_JOINING = (*",;&+∧()[]{}", "", *words("and", "member"))
_MOST_TOKENS_IN_A_NAME = 8


def read_subset(text: str, key: SetKey, names: Names) -> tuple[str, ...]:
    """The members that the text names, in the key's order. Raises Unreadable."""
    if "\n" in text:
        text = _BULLET.sub("", text)
    plain = _EXCLAIMED.sub("¬", _BEFORE_NOT.sub("", _ROLE.sub(",", text)))
    return key.in_order(_Reader(key, names).read(plain))


def member_spellings(key: SetKey, names: Names) -> dict[str, str]:
    """The member that each letter or name stands for."""
    return node_spellings(key.names, names) | {x: x for x in key.readable}


class _Reader:
    def __init__(self, key: SetKey, names: Names) -> None:
        self.key, self.names = key, names
        self.meaning = member_spellings(key, names)
        self.member = cache(self._member)

    def read(self, text: str) -> list[str]:
        bare = folded(text.strip().strip("()[]{}. "))
        if member := self.member(bare):
            return [member]
        if _EMPTY_BRACKETS.fullmatch(text) or bare in _NOTHING:
            return []
        if bare in words("all") or (bare in words("both") and len(self.key.members) == 2):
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

    def _member(self, text: str) -> str | None:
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
        between, done, denial, is_denying = "", 0, "", False
        for place, token in enumerate(tokens):
            if token.start() < done:
                continue
            if found := self._longest_name(text, tokens[place : place + _MOST_TOKENS_IN_A_NAME]):
                member, done = found
                state = _STATE.match(text, done)
                true = bool(denial) != (not state or bool(state["true"]))
                # Before a small letter, "not" may spell the ¬ of a value. Before a name it leaves that out,
                # and perhaps the names after it too.
                is_value = len(token[0]) == 1 and token[0].islower()
                is_printed = member in self.key.negated
                if (is_denying and not denial) or (denial.isalpha() and is_value and is_printed):
                    raise Unreadable("set-denial", member=self.names.shown(member))
                yield member, true or (is_printed and not denial.isalpha())
                is_denying = denial.isalpha() and not is_value
                done, denial = state.end() if state else done, ""
            elif denial or folded(token[0]) not in (*_NOT, *_OR, *_JOINING):
                raise self.names.unknown(token[0], self.key.members)
            else:
                between += token[0]
                denial = token[0] if folded(token[0]) in _NOT else ""
                if folded(token[0]) in _OR:
                    raise Unreadable("set-several")
        if denial:
            raise self.names.unknown(tokens[-1][0], self.key.members)
        if _SEVERAL.search(between) or _LIST_LINE.search(text):
            raise Unreadable("set-several")

    def _longest_name(self, text: str, tokens: list[re.Match[str]]) -> tuple[str, int] | None:
        for last in reversed(tokens):
            if member := self.member(text[tokens[0].start() : last.end()]):
                return member, last.end()
        return None
