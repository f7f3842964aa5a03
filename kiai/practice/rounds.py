"""A round of practice, in the terminal and on the web alike: its variant, verdicts, hints and score."""

import random
import re
import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.ladder import mark
from grader.marks import RIGHT, Mark, Verdict
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords, Wording
from kiai.documents.feedback import answer_line, tone_of
from kiai.documents.sheets import Place
from kiai.render.document import Block, Callout, Equation, Passage
from kiai.spec import Item, Paper, catalogue
from kiai.workflows.contents import Finished, finished
from kiai_engine.errors import KiaiError

_TOKEN = re.compile(r"[A-Za-z0-9]{1,32}")


class Turn(NamedTuple):
    """What a student has done at one part."""

    typed: str = ""
    checked: str = ""
    """The answer that was last checked."""
    hints: int = 0
    solution: bool = False


class Standing(NamedTuple):
    """How one part stands."""

    mark: Mark
    right: bool | None
    """Whether the answer earns full marks, or None if it has not been checked or cannot be read."""
    unaided: bool | None
    """Whether it is right without help, or None if nothing has been tried. The first of these is scored."""
    is_done: bool


def standings(place: Place, turns: Sequence[Turn]) -> list[Standing]:
    """Mark the parts as on a sheet. A student's own answer is followed through, also after its solution."""
    marks = mark(place.variant, [turn.typed for turn in turns])
    return [_standing(*part) for part in zip(marks, turns, place.wording.parts, strict=True)]


def _standing(result: Mark, turn: Turn, words: PartWords) -> Standing:
    is_judged = turn.checked == turn.typed and result.verdict not in (Verdict.BLANK, Verdict.UNREADABLE)
    right = result.verdict in (*RIGHT, Verdict.FOLLOW_THROUGH) if is_judged else None
    is_helped = turn.solution or (turn.hints > 0 and bool(hints(words)))
    return Standing(result, right, False if is_helped else right, bool(right) or turn.solution)


def new_token() -> str:
    return secrets.token_hex(4)


def practice_round(item: Item, token: str, language: str) -> Finished:
    """The variant that a token names. It holds no slash, so it cannot name that of an assignment."""
    if not _TOKEN.fullmatch(token):
        raise KiaiError("a variant is named by 1 to 32 letters and digits")
    return finished(Paper((item,), language), item, catalogue.drawer(item)(f"practice {token}"))


def hints(words: PartWords) -> list[Passage]:
    """The working a piece at a time, the rule before the numbers, and never with its outcome."""
    # An answer that is no number stands in the last block.
    blocks = words.solution[:-1] if words.result is None else words.solution[: words.result + 1]
    pieces: list[Passage] = []
    words_so_far: list[Block] = []
    for place, block in enumerate(blocks):
        if not isinstance(block, Equation):
            words_so_far.append(block)
            continue
        sides = block.sides[:-1] if place == words.result else (*block.sides[:-2], " ".join(block.sides[-2:]))
        for side in sides:
            pieces.append((*words_so_far, Equation(block.left, (side,))))
            words_so_far = []
    return [*pieces, tuple(words_so_far)] if words_so_far else pieces


def verdict(mark: Mark, wording: Wording, voice: Voice) -> Callout:
    """What a student hears of an answer. It holds no solution, so that they can try again."""
    note = mark.note.code if mark.note else mark.verdict
    section = f"practice {note}"
    why = (
        voice.passage(section)
        if section in voice.sections and not mark.slip
        else reasons(mark, wording, voice)
    )
    return Callout(
        tone_of(mark, mark.credit()),
        voice.plain(f"verdict {mark.verdict}"),
        (*answer_line(mark, voice), *why),
    )


def weakest(tallies: Mapping[str, tuple[int, int]], among: Sequence[str], rng: random.Random) -> str:
    """The exercise with the lowest share of right parts. One that was never tried counts as two in three."""

    def share(exercise_id: str) -> float:
        right, tried = tallies.get(exercise_id, (0, 0))
        return (right + 2) / (tried + 3)

    return min(rng.sample(among, len(among)), key=share)
