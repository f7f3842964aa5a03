"""Choices: those that a sheet has, and those that stand in for an answer that only kiai can read."""

import random
from collections.abc import Iterator
from functools import partial

from grader import ladder
from grader.marks import RIGHT, Verdict
from kiai.compose.figures import grid, tree
from kiai.compose.voice import Voice
from kiai.export.model import Choice, Option
from kiai.render.document import Passage, Table, escape
from kiai.workflows.contents import Finished
from kiai_engine.exact import Rational
from kiai_engine.exercise import digest
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.policy import FREE, WALL, PolicyKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.tree import Leaf
from kiai_engine.mdp.grid import ARROWS
from kiai_engine.variant import Mistake, Part, Variant

_FEWEST_DISTRACTORS, _MOST_DISTRACTORS = 2, 4


def own_options(finished: Finished, part: Part, voice: Voice) -> Choice:
    """A choice's own options, in the order of the prompt, which may refer to them by letter."""
    assert isinstance(part.key, ChoiceKey)
    why = {
        option: finished.wording.slips[mistake.slip]
        for mistake in reversed(part.mistakes)
        if isinstance(mistake.key, ChoiceKey)
        for option in mistake.key.right
        if option not in part.key.right
    }
    options = (Option((voice.inline(x),), x in part.key.right, why.get(x, ())) for x in part.key.options)
    return Choice(tuple(options))


def options_from_slips(finished: Finished, place: int, voice: Voice, one_box: bool) -> Choice | None:
    """The key among what its slips give. None if those are too few."""
    variant, wording = finished
    key = variant.parts[place].key
    wrong = {_shown(x.key, voice): wording.slips[x.slip] for x in _distractors(variant, place, one_box)}
    if len(wrong) < _FEWEST_DISTRACTORS:
        return None
    rng = random.Random(digest(wording.fingerprint, place))
    picked = rng.sample(list(wrong), min(len(wrong), _MOST_DISTRACTORS))
    options = [Option(_shown(key, voice), True), *(Option(shown, False, wrong[shown]) for shown in picked)]
    rng.shuffle(options)
    return Choice(tuple(options))


def _distractors(variant: Variant, place: int, one_box: bool) -> Iterator[Mistake]:
    """The grader says what is wrong. Beside other parts, an option may not be the answer to one of them."""
    part = variant.parts[place]
    alike = [x for x, other in enumerate(variant.parts) if other.key.kind == part.key.kind and not one_box]
    for mistake in part.mistakes:
        if isinstance(mistake.key, TreeKey) and isinstance(mistake.key.tree, Leaf):
            continue  # as an option, a lone leaf is not recognised as a tree
        verdict = partial(_verdict, variant, mistake.key.answer())
        if verdict(place) in (Verdict.SLIP, Verdict.PARTIAL, Verdict.WRONG) and not any(
            verdict(other) in RIGHT for other in alike if other != place
        ):
            yield mistake


def _verdict(variant: Variant, answer: str, place: int) -> Verdict:
    answers = [answer if other == place else "" for other in range(len(variant.parts))]
    return ladder.mark(variant, answers)[place].verdict


def _shown(key: Key, voice: Voice) -> Passage:
    """A tree or a grid on one line is for typing, and hard to read."""
    if isinstance(key, TreeKey):
        return tree.depict(voice, key.tree).as_text
    if isinstance(key, PolicyKey) and key.layout:
        arrows = (ARROWS[decision.best[0]] for decision in key.decisions)
        rows = ([next(arrows) if x == FREE else _fixed_cell(x, voice) for x in row] for row in key.layout)
        return (Table((), tuple(map(tuple, rows))),)
    return (escape(key.answer(voice.name)),)


def _fixed_cell(cell: str, voice: Voice) -> str:
    return voice.say("grid-wall") if cell == WALL else escape(grid.signed(Rational(cell)))
