"""The hints of a part, from a nudge to the numbers. They follow from what is stored with a variant."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from zlib import crc32

from kiai.compose.mistakes import catalogued, mistake_names
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords
from kiai.render.document import Block, Equation, Passage, Table
from kiai_engine.dependence import builds_on
from kiai_engine.exercise.joining import unnumbered
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.code import CodeKey
from kiai_engine.keys.entries import EntriesKey
from kiai_engine.keys.factorisation import FactorisationKey
from kiai_engine.keys.formula import FormulaKey
from kiai_engine.keys.hypotheses import HypothesesKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning import formula, tree
from kiai_engine.symbolic import terms
from kiai_engine.variant import Part, Variant

_FEWEST = 2
_NUMBER = re.compile(
    r"frac\{(\d+)\}\{(\d+)\}|(?<![\d._])(?<!_\{)(\d+(?:\.\d+)?)(?: ?/ ?([1-9]\d*)(?![\d.]))?"
)


def hints(variant: Variant, place: int, words: PartWords, voice: Voice) -> list[Passage]:
    """The hints of the part at this place, in order. An open question has none."""
    part = variant.parts[place]
    if isinstance(part.key, OpenKey):
        return []
    bearings = (*_builds_on(variant, place, voice), *_pitfall(part, voice))
    concrete = [x for x in _concrete(variant, part, words, voice) if x]
    written = _written(variant, part, voice)
    first, *method = written or _general(part.key, voice)
    # A general nudge alone is not worth what a hint costs.
    nudges = [first, *method, bearings] if written or not concrete else [(*first, *bearings), *method]
    found = [*filter(None, nudges), *concrete]
    return found if len(found) >= _FEWEST else [*_paragraphs("hint-for anything", voice), *found]


def _written(variant: Variant, part: Part, voice: Voice) -> list[Passage]:
    return _paragraphs(f"hint {variant.exercise_of(part)} {unnumbered(part.name)}", voice)


def _general(key: Key, voice: Voice) -> list[Passage]:
    if isinstance(key, ChoiceKey) and key.scores:
        return [voice.passage("hint-compare", lowest=key.lowest)]
    return _paragraphs(f"hint-for {key.kind}", voice) or [voice.passage("hint-for choice")]


def _paragraphs(section: str, voice: Voice) -> list[Passage]:
    return [(x,) for x in voice.say(section).split("\n\n")] if section in voice.sections else []


def _builds_on(variant: Variant, place: int, voice: Voice) -> Passage:
    letters = [f"({ascii_lowercase[x]})" for x in builds_on(variant, place)]
    return voice.passage("hint-builds-on", parts=letters) if letters else ()


def _pitfall(part: Part, voice: Voice) -> Passage:
    """A choice gets none, as the name of its slip may tell which option is wrong."""
    names = mistake_names(voice.language)
    name = next(filter(None, (names.get(catalogued(x.slip)) for x in part.mistakes)), None)
    if name is None or isinstance(part.key, ChoiceKey):
        return ()
    return voice.passage("hint-pitfall", name=name[0].lower() + name[1:])


def _concrete(variant: Variant, part: Part, words: PartWords, voice: Voice) -> Iterator[Passage]:
    key = part.key
    if isinstance(key, NumberKey | CountKey):
        for piece in _working(words):
            yield tuple(block for block in piece if not _may_tell(block, abs(float(key.value))))
        return
    if isinstance(key, ChoiceKey | TreeKey | PolicyKey):
        # The words of such a solution draw conclusions, and later equations follow from those.
        first = next((x for x in words.solution if isinstance(x, Equation)), None)
        yield from ((Equation(first.left, (side,)),) for side in first.sides[:-1]) if first else ()
    if isinstance(key, ChoiceKey) and len(wrong := [x for x in key.options if x not in key.right]) > 1:
        # By a fixed rule, such as the last wrong one, the option that is named would tell which is right.
        option = wrong[crc32(repr((variant.steps, words.solution)).encode()) % len(wrong)]
        yield voice.passage("hint-rule-out", option=variant.name(option))
    if size := _size(key):
        yield voice.passage(f"hint-size {key.kind}", size=size)


def _working(words: PartWords) -> list[Passage]:
    """What leads up to the result, its rule, and the numbers put in. Other steps come after the rule."""
    if words.result is None or not isinstance(result := words.solution[words.result], Equation):
        return []
    before = words.solution[: words.result]
    rule, numbers = (
        tuple(Equation(result.left, (x,)) for x in y) for y in (result.sides[:-2], result.sides[-2:-1])
    )
    has_steps = any(isinstance(block, Equation) for block in before)
    return [rule, before, numbers] if has_steps else [before, rule, numbers]


def _may_tell(block: Block, answer: float) -> bool:
    """Whether the answer may stand in it. An author's words can hold any number, so they are searched."""
    match block:
        case str():
            source = block
        case Equation():
            source = " ".join(block.sides)
        case Table():
            source = " ".join(cell for row in block.rows for cell in row)
        case _:
            return True
    numbers = (
        float(top or alone) / float(bottom or under or 1)
        for top, bottom, alone, under in _NUMBER.findall(source)
    )
    return any(abs(number - answer) <= min(0.001, answer / 50) for number in numbers)


def _size(key: Key) -> int:
    """How large the answer is, or 0 where that would tell all of it."""
    match key:
        case SetKey():
            return len(key.right[0]) % len(key.members)
        case TreeKey():
            return len(list(tree.leaves(key.tree)))
        case FormulaKey():
            return len(formula.atoms(key.formula))
        case CodeKey():
            return max(map(len, key.words.values()))
        case HypothesesKey():
            return len(key.members)
        case ParentsKey() | FactorisationKey():
            return sum(map(len, key.parents.values()))
        case EntriesKey():
            return len(key.entries)
        case SymbolicKey():
            return len(terms.leaves(key.formula))
        case PolicyKey():
            return len({decision.best[0] for decision in key.decisions})
    return 0
