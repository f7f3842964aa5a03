"""Practice at a prompt: a round, a mock exam, and what the coach says of them."""

import math
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from time import time

import click
from msgspec.structs import replace

from kiai.compose.voice import Voice
from kiai.documents.sheets import Place, worked
from kiai.practice import coach, mock_exam, progress
from kiai.practice.coach import Advice, Habit
from kiai.practice.history import Round
from kiai.practice.rounds import (
    Standing,
    Turn,
    hint_callouts,
    new_token,
    practice_round,
    standings,
    summary,
    tally,
    token_showing,
    verdict,
)
from kiai.render import text
from kiai.render.document import Block, Callout, Heading, Question, escape
from kiai.spec import Item

HINT, SOLUTION, NEXT, QUIT = "?", "!", ":n", ":q"

_WIDEST = 100
_COLOURS = {"good": "green", "partly": "yellow", "bad": "red", "neutral": None}


class Skip(Exception):
    """The student wants another variant."""


def practise(items: Mapping[str, Item], seed: str | None, voice: Voice) -> None:
    """One round after another, as the coach advises, until the student stops."""
    show(voice.passage("practice-keys"))
    skipped: list[str] = []
    with suppress(click.Abort):
        while True:
            advice = next_step([x for x in items if x not in skipped] or list(items))
            item = items[advice.exercise]
            token, seed = seed or token_showing(item, advice.slip, new_token()), None
            place = Place(1, *practice_round(item, token, voice.language))
            click.echo(f"{item.id}, variant {token}")
            try:
                Sitting(place, token, voice).play()
                show([advice_callout(next_step(list(items)), voice)])
                prompt(voice.plain("practice-next"))
                skipped = []
            except Skip:
                skipped = [*skipped, item.id] if len(skipped) + 1 < len(items) else []


def next_step(among: Sequence[str]) -> Advice:
    """The terminal keeps no answers, so a round that was left halfway is not taken up again."""
    history = [replace(x, token="") if not x.is_complete else x for x in progress.load()]
    return coach.advice(history, among, int(time()))[0]


class Sitting:
    """The questions and answers about one variant. Each first try is recorded at once."""

    def __init__(self, place: Place, token: str, voice: Voice) -> None:
        self.place, self.token, self.voice = place, token, voice
        self.turns = [Turn() for _ in place.variant.parts]
        self.recorded: Round | None = None

    def play(self) -> None:
        """Ask each part in turn. Raises Skip, or click.Abort when the student stops."""
        place, voice = self.place, self.voice
        show([Heading(place.wording.title), *place.wording.question])
        for index, (part_id, _, words) in enumerate(place.parts()):
            show([Question(part_id[-1], words.prompt, box="none")])
            self._ask(index, part_id[-1])
        done = summary(place.variant, self.token, self.turns)
        show([*place.wording.closing, *tally(done, voice)])
        show(habit_blocks("coach-slips", coach.slips_made([done]), voice))

    def _ask(self, index: int, letter: str) -> None:
        place, voice, waiting = self.place, self.voice, hint_callouts(self.place, index, self.voice)
        while True:
            typed, turn = prompt(letter), self.turns[index]
            if not typed:
                show(voice.passage("practice-keys"))
            elif typed == HINT:
                self.turns[index] = replace(turn, hints=turn.hints + 1)
                show([waiting.pop(0)] if waiting else voice.passage("practice-no-hint"))
            elif typed == SOLUTION:
                self._take(index, replace(turn, solution=True))
                show(worked(voice, place.variant, place.variant.parts[index], place.wording.parts[index]))
                return
            else:
                standing = self._take(index, replace(turn, checked=typed))
                show([verdict(standing, place.wording, voice)])
                if standing.is_done:
                    return
                if standing.right is not None:
                    show(voice.passage("practice-again"))

    def _take(self, index: int, turn: Turn) -> Standing:
        self.turns[index] = turn
        parts = standings(self.place.variant, [x.checked for x in self.turns], self.turns, int(time()))
        for earlier, before, part in zip(range(index), self.turns, parts, strict=False):
            if part.turn.outcome != before.outcome:  # this answer shows that it was right after all
                label = [*self.place.parts()][earlier][0][-1]
                show([Question(label, (verdict(part, self.place.wording, self.voice),), box="none")])
        self.turns = [part.turn for part in parts]
        so_far = summary(self.place.variant, self.token, self.turns)
        if any(so_far.outcomes) and so_far != self.recorded:
            progress.record(so_far, replacing=self.recorded)
            self.recorded = so_far
        return parts[index]


def sit_exam(items: Mapping[str, Item], minutes: int, token: str, voice: Voice) -> None:
    """Ask everything against the clock, and then mark it and give the diagnosis."""
    places = [
        Place(number, *practice_round(item, token, voice.language))
        for number, item in enumerate(mock_exam.chosen(list(items.values()), minutes, token), 1)
    ]
    show(
        [Heading(voice.plain("mock-title")), voice.say("mock-rules", minutes=minutes), voice.say("mock-keys")]
    )
    typed: dict[str, str] = {}
    with suppress(click.Abort):
        for part_id, answer in _exam_answers(places, time() + 60 * minutes, voice):
            typed[part_id] = answer
    results = [
        mock_exam.marked(place, token, [typed.get(x, "") for x, _, _ in place.parts()], int(time()))
        for place in places
    ]
    rounds = [x.round for x in results if x.round]
    for one in rounds:
        progress.record(one)
    show(_diagnosis(results, voice))
    show(habit_blocks("coach-slips", coach.slips_made(rounds), voice))
    show([advice_callout(next_step(list(items)), voice)])


def _exam_answers(places: Sequence[Place], deadline: float, voice: Voice) -> Iterator[tuple[str, str]]:
    for place in places:
        show([place.heading(voice), *place.wording.question])
        with suppress(Skip):
            for part_id, _, words in place.parts():
                show([Question(part_id, words.prompt, box="none")])
                typed = prompt(
                    voice.plain("mock-prompt", part=part_id, minutes=math.ceil((deadline - time()) / 60))
                )
                if time() > deadline:
                    show(voice.passage("mock-too-late"))
                    return
                yield part_id, typed


def _diagnosis(results: Sequence[mock_exam.Marked], voice: Voice) -> Iterator[Block]:
    for result in results:
        place = result.place
        yield Heading(f"{place.number}. {place.wording.title}", mock_exam.points([result], voice))
        if result.round is None:
            yield voice.say("mock-skipped")
            continue
        for (part_id, part, words), standing in zip(place.parts(), result.parts, strict=True):
            working = () if standing.right else worked(voice, place.variant, part, words)
            yield Question(part_id, (verdict(standing, place.wording, voice), *working), box="none")
    yield Heading(voice.plain("mock-title"), mock_exam.points(results, voice))


def habit_blocks(heading: str, habits: Sequence[Habit], voice: Voice) -> Iterator[Block]:
    if habits:
        yield Heading(voice.plain(heading), level=2)
        yield "\n".join(
            f"- {escape(x.name(voice))} ({voice.say('coach-times', times=x.times)})" for x in habits
        )


def advice_callout(advice: Advice, voice: Voice) -> Callout:
    heading = f"{voice.plain('coach-next')}: {coach.title(advice.exercise, voice)}"
    return Callout("neutral", heading, (escape(advice.why(voice)),))


def prompt(label: str) -> str:
    typed: str = click.prompt(label, default="", show_default=False, prompt_suffix="> ").strip()
    if typed.lower() == QUIT:
        raise click.Abort
    if typed.lower() == NEXT:
        raise Skip
    return typed


def show(blocks: Iterable[Block]) -> None:
    width = min(_WIDEST, shutil.get_terminal_size().columns - 1)
    for block in blocks:
        click.secho(
            f"\n{text.text((block,), width)}", fg=_COLOURS[block.tone] if isinstance(block, Callout) else None
        )
    click.echo()
