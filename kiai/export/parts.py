"""How each part of a variant is asked in a bank, or why it is not."""

from collections.abc import Mapping
from typing import NamedTuple

from grader.kinds import kind
from grader.marks import Reading
from kiai.compose.voice import Voice
from kiai.export.choices import options_from_slips, own_options
from kiai.export.model import Choice, Number
from kiai.export.numbers import number
from kiai.workflows.contents import Finished
from kiai_engine.dependence import asking, bases, steps_of, with_upstream
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.formula import FormulaKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.tree import ASKS, TreeKey
from kiai_engine.learning.id3 import id3_trees
from kiai_engine.variant import Part, Variant

FEW_SLIPS = "its slips give too few wrong options for a choice"
GIVES_AWAY = "as a choice it would give away a later part"
BY_A_PERSON = "it is an open part, which a person has to mark"
OWN_ANSWER = "its key depends on which right answer a student gave before"


class Carried(NamedTuple):
    """A variant with what a platform can do with its parts, each by its place."""

    finished: Finished
    answers: dict[int, Number | Choice]
    left_out: dict[int, str]
    leads: list[set[int]]
    """The earlier parts that each part builds on."""


def carry(finished: Finished, unfit: Mapping[int, str], voice: Voice, one_box: bool) -> Carried:
    """Decide how each part is asked. `unfit` holds the reasons to leave numbers out."""
    variant = finished.variant
    voice = Voice(voice.language, voice.sections, variant.names)
    carried = Carried(finished, {}, dict(unfit), _leads(variant))
    for place in range(len(variant.parts)):
        if place not in unfit:
            answer = _answer(carried, place, voice, one_box)
            if isinstance(answer, str):
                carried.left_out[place] = answer
            else:
                carried.answers[place] = answer
    return carried


def _answer(carried: Carried, place: int, voice: Voice, one_box: bool) -> Number | Choice | str:
    finished, parts = carried.finished, carried.finished.variant.parts
    part = parts[place]
    if isinstance(part.key, OpenKey):
        return BY_A_PERSON
    if not all(
        _is_settled(parts[x], parts[y].key) for x in (*carried.leads[place], place) for y in bases(parts, x)
    ):
        return OWN_ANSWER
    if isinstance(part.key, NumberKey | CountKey):
        return number(finished.variant, part, finished.wording.slips)
    if isinstance(part.key, ChoiceKey):
        return own_options(finished, part, voice)
    if not one_box and any(place in leads for leads in carried.leads):
        return GIVES_AWAY
    return options_from_slips(finished, place, voice, one_box) or FEW_SLIPS


def _leads(variant: Variant) -> list[set[int]]:
    parts = variant.parts
    asked = asking(parts)
    leads: list[set[int]] = []
    for place, part in enumerate(parts):
        used = with_upstream(variant.steps, steps_of(part.key))
        direct = {asked[step] for step in used if asked.get(step, place) < place}.union(bases(parts, place))
        leads.append(direct.union(*(leads[earlier] for earlier in direct)))
    return leads


def _is_settled(part: Part, base: Key) -> bool:
    """Whether every right answer to the base leads to this part's key."""
    assert part.basis is not None
    match base:
        case FormulaKey():
            return base.revision is None
        case SetKey():
            return len(base.right) == 1
        case TreeKey(goal="id3"):
            trees, imply = id3_trees(base.table, class_ties=True), kind(base.kind).imply
            implied = (imply(Reading(tree, ""), base, part.key, part.basis.facts) for tree in trees)
            return all(key in (None, part.key) for key in implied)
        case TreeKey():
            return part.basis.facts.get(ASKS) == "at-least"
    return True
