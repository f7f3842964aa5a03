"""One round of practice at a prompt."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress

import click

from kiai.compose.voice import Voice
from kiai.compose.words import PartWords
from kiai.documents.sheets import Place, worked
from kiai.practice.rounds import Standing, Turn, hints, standings, verdict
from kiai.render import text
from kiai.render.document import Block, Callout, Heading, Question
from kiai.workflows.contents import Finished
from kiai_engine.variant import Part

HINT, SOLUTION, NEXT, QUIT = "?", "!", ":n", ":q"

_WIDEST = 100
_COLOURS = {"good": "green", "partly": "yellow", "bad": "red", "neutral": None}


class Skip(Exception):
    """The student wants another variant."""


class Round:
    """The questions and answers about one variant. `first_try` hears how each part is scored."""

    def __init__(self, drawn: Finished, voice: Voice, first_try: Callable[[bool], None]) -> None:
        self.place, self.voice, self.first_try = Place(1, *drawn), voice, first_try
        self.turns = [Turn() for _ in drawn.variant.parts]
        self.scores: dict[int, bool] = {}

    def play(self) -> None:
        """Ask each part in turn. Raises click.Abort when the student stops."""
        place = self.place
        show([Heading(place.wording.title), *place.wording.question])
        with suppress(Skip):
            for index, (part_id, part, words) in enumerate(place.parts()):
                show([Question(part_id[-1], words.prompt, box="none")])
                self._ask(index, part_id[-1], part, words)
            tally = self.voice.passage(
                "practice-tally", right=sum(self.scores.values()), parts=len(self.turns)
            )
            show([*place.wording.closing, *tally])
            prompt(self.voice.plain("practice-next"))

    def _ask(self, index: int, letter: str, part: Part, words: PartWords) -> None:
        place, voice, waiting = self.place, self.voice, hints(words)
        while True:
            typed, turn = prompt(letter), self.turns[index]
            if not typed:
                show(voice.passage("practice-keys"))
            elif typed == HINT:
                self._take(index, turn._replace(hints=turn.hints + 1))
                show(waiting.pop(0) if waiting else voice.passage("practice-no-hint"))
            elif typed == SOLUTION:
                self._take(index, turn._replace(solution=True))
                show(worked(voice, place.variant, part, words))
                return
            else:
                standing = self._take(index, turn._replace(typed=typed, checked=typed))
                show([verdict(standing.mark, place.wording, voice)])
                if standing.is_done:
                    return
                if standing.right is not None:
                    show(voice.passage("practice-again"))

    def _take(self, index: int, turn: Turn) -> Standing:
        self.turns[index] = turn
        standing = standings(self.place, self.turns)[index]
        if index not in self.scores and standing.unaided is not None:
            self.scores[index] = standing.unaided
            self.first_try(standing.unaided)
        return standing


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
