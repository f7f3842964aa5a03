"""A round of practice, in the terminal and on the web alike: its variant, verdicts, hints and score."""

import re
import secrets
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

import exercises
from grader.ladder import mark
from grader.marks import Mark, Verdict
from kiai.compose.hints import hints
from kiai.compose.mistakes import mistake_names
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.words import Wording
from kiai.documents.feedback import answer_line, tone_of
from kiai.documents.sheets import Place
from kiai.practice.history import Outcome, Round, Seconds, SlipName
from kiai.render.document import Callout, Passage
from kiai.spec import Item, Paper, catalogue
from kiai.workflows.contents import Finished, finished, gist
from kiai_engine.errors import KiaiError
from kiai_engine.exercise import Drawn, example
from kiai_engine.variant import Variant

TOKEN = re.compile(r"[A-Za-z0-9]{1,32}")

_TRIES_FOR_A_SLIP = 60


class Turn(Struct, frozen=True, omit_defaults=True):
    """What a student has done at one part, and how that was scored."""

    checked: str = ""
    """The answer that was last checked."""
    hints: Annotated[int, Meta(ge=0, le=99)] = 0
    solution: bool = False
    first: str = ""
    """The answer of the first try."""
    was_hinted: bool = False
    """Whether a hint came before the first try."""
    outcome: Outcome = ""
    at: Seconds = 0
    slip: SlipName = ""


class Standing(NamedTuple):
    """How one part stands."""

    turn: Turn
    mark: Mark
    right: bool | None
    """Whether the answer earns full marks, or None if it has not been checked or cannot be read."""

    @property
    def is_done(self) -> bool:
        return bool(self.right) or self.turn.solution or self.turn.outcome in ("right", "hinted")


def standings(variant: Variant, typed: Sequence[str], turns: Sequence[Turn], now: int) -> list[Standing]:
    """Mark the parts as on a sheet, and score each first try. Own answers are followed through."""
    found = []
    for text, result, turn in zip(typed, mark(variant, typed), turns, strict=True):
        is_judged = turn.checked == text and result.verdict not in (Verdict.BLANK, Verdict.UNREADABLE)
        right = result.credit() == 1 if is_judged else None
        found.append(Standing(_scored(turn, result, right, now), result, right))
    return found


def _scored(turn: Turn, result: Mark, right: bool | None, now: int) -> Turn:
    """Later answers can show that a first try was right after all. They never take a score away."""
    if not turn.outcome and turn.solution:
        return replace(turn, outcome="missed", at=now)
    if right is None:
        return turn
    if not turn.outcome:
        turn = replace(turn, first=turn.checked, was_hinted=turn.hints > 0, outcome="missed", at=now)
    if turn.outcome != "missed":
        return turn
    if turn.checked != turn.first:
        return replace(turn, slip=turn.slip or result.slip or "")
    if right:
        return replace(turn, outcome="hinted" if turn.was_hinted else "right", slip="")
    return replace(turn, slip=result.slip or turn.slip)


def summary(variant: Variant, token: str, turns: Sequence[Turn]) -> Round:
    """What the history keeps of these turns."""
    unaided = (part for part, turn in zip(variant.parts, turns, strict=True) if turn.outcome == "right")
    return Round(
        variant.exercise,
        token,
        tuple(turn.outcome for turn in turns),
        max(turn.at for turn in turns),
        tuple(turn.slip for turn in turns if turn.slip),
        tuple(sorted({mistake.slip for part in unaided for mistake in part.mistakes})),
    )


def tally(one: Round, voice: Voice) -> Passage:
    right, hinted = one.outcomes.count("right"), one.outcomes.count("hinted")
    return voice.passage("practice-tally", right=right, hinted=hinted, parts=len(one.outcomes))


def new_token() -> str:
    return secrets.token_hex(4)


def practice_round(item: Item, token: str, language: str) -> Finished:
    """The variant that a token names. It holds no slash, so it cannot name that of an assignment."""
    if not TOKEN.fullmatch(token):
        raise KiaiError("a variant is named by 1 to 32 letters and digits")
    return finished(Paper((item,), language), item, catalogue.drawer(item)(_stream(token)))


def gists(exercise_id: str, token: str) -> set[bytes]:
    """What this variant gives away. An exercise may put its question otherwise when only that is asked."""
    drawn = catalogue.drawer(Item(exercise_id))(_stream(token))
    assert isinstance(drawn, Drawn)
    return {gist(drawn), gist(example(exercises.load(exercise_id), drawn.params, final_only=True))}


def token_showing(item: Item, slip: str, start: str) -> str:
    """A token after `start` whose variant would show this slip, or `start` if none turns up."""
    drawer = catalogue.drawer(item)
    for token in (f"{start}{number}" for number in range(_TRIES_FOR_A_SLIP if slip else 0)):
        if any(x.slip == slip for part in drawer(_stream(token)).variant.parts for x in part.mistakes):
            return token
    return start


def _stream(token: str) -> str:
    return f"practice {token}"


def hint_callouts(place: Place, index: int, voice: Voice) -> list[Callout]:
    known = hints(place.variant, index, place.wording.parts[index], voice)
    return [
        Callout("neutral", voice.plain("practice-hint", number=number, count=len(known)), hint)
        for number, hint in enumerate(known, 1)
    ]


def verdict(standing: Standing, wording: Wording, voice: Voice, quoting: bool = True) -> Callout:
    """What a student hears of an answer. It holds no solution, so that they can try again."""
    turn, result, right = standing
    if right is False and turn.checked == turn.first and turn.outcome != "missed":
        return Callout("neutral", "", voice.passage("practice-outdated"))
    section = f"practice {result.note.code if result.note else result.verdict}"
    is_our_own = section in voice.sections and not result.slip
    why = voice.passage(section) if is_our_own else reasons(result, wording, voice)
    heading = [voice.plain(f"verdict {result.verdict}"), mistake_names(voice.language).get(result.slip or "")]
    return Callout(
        tone_of(result, result.credit()),
        ": ".join(filter(None, heading)),
        (*answer_line(result, voice), *why) if quoting else why,
    )
