"""What a printed sheet changes in the stored words: it says things once, and an exam is written by hand."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kiai.compose.roles import Role, recast, with_roles
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords, Wording
from kiai.render.document import Block, Passage
from kiai.spec import Paper
from kiai.store.sheet import Sheet
from kiai_engine.by_hand import Aids
from kiai_engine.dependence import asking
from kiai_engine.derivation import upstream
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.variant import OPEN, Part, Variant

DRAWINGS = ("tree", "parents", "policy")
"""The kinds of answer that are pictures on paper."""

_POINTS_PER_CM = 72 / 2.54
_MANY_STEPS = 3
_LEAST_ROOM = {"tree": 9, "open": 6, "parents": 5, "policy": 4, "symbolic": 3, "code": 3}
"""The cm that an answer of a kind takes, with its working."""

_LONG_STORY = 1.5
"""How many times the length of a reference to it makes a story long."""


def rules(paper: Paper, sheet: Sheet, voice: Voice) -> Passage:
    """What stands above the first exercise. The rule on decimals is there only where some are asked."""
    has_decimals = any(isinstance(part.key, NumberKey) for _, _, part in sheet.parts())
    general = voice.passage("sheet-rules", has_decimals=has_decimals)
    return (*filter(None, [paper.instructions.strip()]), *general)


def shared_aids(sheet: Sheet, wordings: Sequence[Wording]) -> Aids | None:
    """What stands in for the calculator, if every exercise but the open ones is done without one."""
    pairs = zip(sheet.variants, wordings, strict=True)
    each = [
        words.aids for variant, words in pairs if any(variant.exercise_of(x) != OPEN for x in variant.parts)
    ]
    return Aids.of_all(list(filter(None, each))) if each and all(each) else None


def told_once(wordings: Sequence[Wording], voice: Voice) -> Iterator[Wording]:
    """An exercise with the very story of an earlier one refers to that, if the story is long.

    So the one line above an instructor's own data does not suggest that two files have to do with each other.
    """
    told: dict[str, int] = {}
    for number, wording in enumerate(wordings, 1):

        def once(role: Role, block: Block, number: int = number) -> Block:
            if role is not Role.STORY or not isinstance(block, str) or not (story := block.strip()):
                return block
            first = told.setdefault(story, number)
            reference = voice.say("same-story", number=first)
            is_long = len(story) > _LONG_STORY * len(reference)
            return block.replace(story, reference) if is_long and first != number else block

        question, roles = with_roles(recast(wording.question, wording.roles, once))
        yield replace(wording, question=question, roles=roles) if wording.roles else wording


def helped_once(wording: Wording) -> Wording:
    """Help with typing stands at the first part of the exercise that needs it."""
    given, parts = set[Passage](), []
    for words in wording.parts:
        help_only = words.prompt_without(*(role for role in Role if role is not Role.TYPING))
        is_repeated = words.roles and help_only in given
        parts.append(
            replace(words, prompt=words.prompt_without(Role.TYPING), roles=()) if is_repeated else words
        )
        given.add(help_only)
    return replace(wording, parts=tuple(parts))


def for_paper(part: Part, words: PartWords, voice: Voice) -> PartWords:
    """The prompt with what to draw or write, in place of how to type it."""
    if not words.roles:
        return words
    prompt, section = list(words.prompt_without(Role.TYPING)), f"on-paper {part.key.kind}"
    if section in voice.sections and (said := voice.say(section, key=part.key)):
        is_running = prompt and isinstance(prompt[-1], str) and "\n" not in prompt[-1]
        prompt.append(f"{prompt.pop()} {said}" if is_running else said)
    return replace(words, prompt=tuple(prompt), roles=())


def room_for(paper: Paper, number: int, variant: Variant, part: Part) -> float:
    """The blank space below a part, in points."""
    own = paper.items[number - 1].room if number <= len(paper.items) and not paper.lecture else None
    usual = _by_kind(paper.exam.room if paper.exam else ZERO, part)
    if usual and _unasked_steps(variant, part) >= _MANY_STEPS:
        usual *= 2
    return float(usual if own is None else own) * _POINTS_PER_CM


def _unasked_steps(variant: Variant, part: Part) -> int:
    """The steps towards a number that no part asks for."""
    if not isinstance(part.key, NumberKey):
        return 0
    asked = set(asking(variant.parts))
    return len(upstream(variant.steps, part.key.step, asked) - asked)


def _by_kind(room: Rational, part: Part) -> Rational:
    if not room or part.plain or isinstance(part.key, ChoiceKey):
        return ZERO
    if isinstance(part.key, CountKey):
        return room / 2
    return max(room, Rational(_LEAST_ROOM.get(part.key.kind, 0)))
