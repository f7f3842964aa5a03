"""What practice in the terminal and on the web share: a variant, hints, a verdict, and what is next."""

import random
import re
import secrets
from collections.abc import Mapping, Sequence

from grader.marks import Mark
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords, Wording
from kiai.documents.feedback import answer_line, tone_of
from kiai.render.document import Block, Callout, Equation, Passage
from kiai.spec import Item, Paper
from kiai.workflows.contents import Finished, draw_item, finished
from kiai_engine.errors import KiaiError

_TOKEN = re.compile(r"[A-Za-z0-9]{1,32}")


def new_token() -> str:
    return secrets.token_hex(4)


def practice_round(item: Item, token: str, language: str) -> Finished:
    """An assignment's streams hold slashes and this one does not, so no token gives their variants."""
    if not _TOKEN.fullmatch(token):
        raise KiaiError("a variant is named by 1 to 32 letters and digits")
    return finished(Paper((item,), language), item, draw_item(item, f"practice {token}"))


def hints(words: PartWords) -> list[Passage]:
    """The working a piece at a time, the rule before the numbers, and never with its outcome."""
    blocks = words.solution
    equations = [place for place, block in enumerate(blocks) if isinstance(block, Equation)]
    # The result is the last side of the last line, or for an answer that is no number the last block.
    bold = [place for place in equations if r"\mathbf" in _sides(blocks[place])[-1]]
    last = bold[-1] if bold else len(blocks) - 1
    pieces: list[Passage] = []
    words_so_far: list[Block] = []
    for place, block in enumerate(blocks[: last + bool(bold)]):
        if not isinstance(block, Equation):
            words_so_far.append(block)
            continue
        *rule, numbers = block.sides[:-1] or block.sides
        shown = [*rule, numbers] if place == last else [*rule, " ".join(block.sides[len(rule) :])]
        for side in shown if place != last or len(block.sides) > 1 else ():
            pieces.append((*words_so_far, Equation(block.left, (side,))))
            words_so_far = []
    return [*pieces, *([tuple(words_so_far)] if words_so_far else [])]


def _sides(block: Block) -> tuple[str, ...]:
    return block.sides if isinstance(block, Equation) and block.sides else ("",)


def verdict(mark: Mark, wording: Wording, voice: Voice) -> Callout:
    """Without the solution, so that the student can try again. No teacher looks at practice."""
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
