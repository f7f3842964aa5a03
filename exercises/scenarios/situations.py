"""Choices between lettered sentences, about situations that are drawn.

A family of situations is a function that draws one. Its words are the template's `@case <family>`, which
`@ask <family>` prints above the options, and `@why <family>`, which names the right one. An option's
sentence is `@option <family> <option>`, or `@option <family>` where the options are data and not names.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, TypeVar

from exercises.scenarios.base import Scenario
from kiai_engine.exercise import Draw
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.work import Work

S = TypeVar("S", bound=Scenario)
T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Situation:
    family: str
    options: Mapping[str, Any]
    """The options, by letter."""
    right: str
    slips: Mapping[str, str]
    """The slip behind each other letter."""
    facts: Mapping[str, Any]

    def section(self, letter: str) -> str:
        option = self.options[letter]
        return f"option {self.family} {option}" if isinstance(option, str) else f"option {self.family}"


@dataclass(frozen=True)
class Quiz:
    form: str
    scenario: Scenario
    situations: tuple[Situation, ...]


def situation(rng: Draw, family: str, right: T, slips: Mapping[T, str], **facts: Any) -> Situation:
    """The options in a drawn order. `slips` names what a student gets wrong who takes each of them.

    Wording gives nothing away if a family always has the same options, and draws from `rng.once` which of
    them is right before it builds a situation to match.
    """
    options = list(dict.fromkeys([right, *slips]))
    rng.shuffle(options)
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    wrong = {letter: slips[option] for letter, option in lettered.items() if option != right}
    return Situation(family, lettered, ascii_uppercase[options.index(right)], wrong, facts)


def draw_quiz(rng: Draw, form: str, scenario: S, families: Iterable[Callable[[Draw, S], Situation]]) -> Quiz:
    return Quiz(form, scenario, tuple(family(rng, scenario) for family in families))


def solve_quiz(p: Quiz, work: Work) -> None:
    """No part builds on another, so each is a final answer."""
    work.use(p.scenario.words)
    for each in p.situations:
        letters = tuple(each.options)
        mistakes = {
            slip: ChoiceKey(letters, tuple(letter for letter in each.slips if each.slips[letter] == slip))
            for slip in each.slips.values()
        }
        key = ChoiceKey(letters, (each.right,))
        work.ask(each.family, key, ask="final", slips=mistakes, situation=each, **each.facts)
