"""One round of practice at a prompt."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress

import click

from grader.ladder import mark
from grader.marks import RIGHT, Mark, Verdict
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords
from kiai.documents.sheets import Place, worked
from kiai.practice.rounds import hints, verdict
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
    """`first_try` hears of each part whether it was right without help."""

    def __init__(self, drawn: Finished, voice: Voice, first_try: Callable[[bool], None]) -> None:
        self.place, self.voice, self.first_try = Place(1, *drawn), voice, first_try
        self.answers = [""] * len(drawn.variant.parts)
        self.unaided = 0

    def play(self) -> None:
        """Raises click.Abort when the student stops."""
        place = self.place
        show([Heading(place.wording.title), *place.wording.question])
        with suppress(Skip):
            for index, (part_id, part, words) in enumerate(place.parts()):
                show([Question(part_id[-1], words.prompt, box="none")])
                self._ask(index, part_id[-1], part, words)
            tally = self.voice.passage("practice-tally", right=self.unaided, parts=len(self.answers))
            show([*place.wording.closing, *tally])
            prompt(self.voice.plain("practice-next"))

    def _ask(self, index: int, letter: str, part: Part, words: PartWords) -> None:
        waiting, counted = hints(words), False

        def count(right: bool) -> None:
            nonlocal counted
            if not counted:
                self.first_try(right)
                self.unaided += right
            counted = True

        while (typed := prompt(letter)) != SOLUTION:
            if typed == HINT:
                count(False)
                show(waiting.pop(0) if waiting else self.voice.passage("practice-no-hint"))
            elif not typed:
                show(self.voice.passage("practice-keys"))
            elif (result := self._marked(index, typed)).verdict is not Verdict.UNREADABLE:
                count(result.verdict in RIGHT)
                if result.verdict in RIGHT:
                    return
                show(self.voice.passage("practice-again"))
        count(False)
        self.answers[index] = part.key.answer()
        show(worked(self.voice, self.place.variant, part, words))

    def _marked(self, index: int, typed: str) -> Mark:
        self.answers[index] = typed
        result = mark(self.place.variant, self.answers)[index]
        show([verdict(result, self.place.wording, self.voice)])
        return result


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
