"""Writes docs/catalogue.md from the exercises and their templates: `python docs/make_catalogue.py`."""

import inspect
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import exercises
from exercises import syllabus
from kiai.compose.sections import of_exercise
from kiai.compose.wording import word
from kiai.render import render
from kiai.render.document import Block, Document, Heading, escape
from kiai.spec.explanations import listed
from kiai_engine.exercise import Drawn, Exercise, Option, draw

PAGE = Path(__file__).with_name("catalogue.md")

ENOUGH = 1000
# Of 200 draws from fewer than 1,000 variants, about 19 or more are repeats.
_TRIAL, _REPEATS_IN_TRIAL = 200, 4
_PATIENCE = 3000
_DRAWS, _DRAWS_PER_VALUE = 200, 20

_INTRODUCTION = f"""\
Every exercise, with its options and the slips that it recognises. `python docs/make_catalogue.py` writes \
this page.

An option is drawn unless you pin it, as in `kiai sheet gain:node=below`. Values *on request* are never \
drawn; most of them go beyond the lectures. `--lecture` gives the lecture examples. A slip is a wrong method \
that the feedback names and explains; where the explanation depends on the variant, one instance is shown. \
With no option pinned, an exercise has at least {ENOUGH:,} distinct variants unless its entry gives a number.\
"""

_ABOUT_THE_BANK = """\
A spec takes one as in `explain = "id3-greedy"`, and `kiai list explain id3-greedy` shows its model answer.\
"""


def page() -> bytes:
    blocks: list[Block] = [_INTRODUCTION]
    for topic, ids in exercises.TOPICS.items():
        blocks.append(Heading(f"Topic: {topic}"))
        for exercise_id in ids:
            blocks += entry(exercises.load(exercise_id))
    blocks += [Heading("The bank of open questions"), _ABOUT_THE_BANK]
    blocks.append("\n".join(f"- `{x.id}` ({x.topic}, {x.points} points): {x.text}" for x in listed((), "en")))
    return render(Document("en", "The catalogue", tuple(blocks)), "md")


def entry(exercise: Exercise[Any]) -> Iterator[Block]:
    title = of_exercise("en", exercise.id)["title"].source
    yield Heading(f"{exercise.id}: {title}", f"{exercise.minutes} minutes", level=2)
    about = inspect.getdoc(inspect.getmodule(exercise.draw)) or ""
    yield about.partition("\n\n")[0]
    if exercise.beyond_lectures:
        yield "It goes beyond the lectures, so a mixed sheet has it only if you name it."
    if exercise.id in syllabus.CORE:
        yield "It is a core exercise, which a mixed sheet takes first."
    if exercise.id in syllabus.FURTHER:
        yield f"It goes further than the lectures. {syllabus.FURTHER[exercise.id]}"
    examples = ", ".join(f"`{name}`" for name in exercise.lecture())
    yield f"Lecture examples: {examples or 'none'}."
    fingerprints = (word(draw(exercise, seed), "en").fingerprint for seed in count())
    if variants := few_variants(fingerprints):
        yield f"Distinct variants: {variants}, after which {_PATIENCE:,} more draws gave no new one."
    options = [f"- `{name}`: {_described(option)}" for name, option in exercise.options.items()]
    slips = [f"- `{name}`: {text}" for name, text in _slips(exercise).items()]
    for heading, items in (("Options", options), ("Slips", slips)):
        if items:
            yield from (f"**{heading}**", "\n".join(items))


def few_variants(fingerprints: Iterator[bytes]) -> int | None:
    """How many different questions an endless stream holds, or None if that is `ENOUGH` or more."""
    seen: set[bytes] = set()
    drawn = last_new = 0
    while drawn - last_new < _PATIENCE:
        fingerprint, drawn = next(fingerprints), drawn + 1
        if fingerprint not in seen:
            seen.add(fingerprint)
            last_new = drawn
        if len(seen) == ENOUGH or (drawn == _TRIAL and drawn - len(seen) <= _REPEATS_IN_TRIAL):
            return None
    return len(seen)


def _described(option: Option) -> str:
    spelt = [f"`{spelling}`" for spelling in option.spellings]
    drawn, on_request = ", ".join(spelt[: len(option.values)]), ", ".join(spelt[len(option.values) :])
    text = f"{escape(option.about)}." + f" Drawn: {drawn}." * bool(drawn)
    if on_request:
        text += f" On request: {on_request}."
    return text + " Other numbers can be pinned too." * bool(option.within)


def _slips(exercise: Exercise[Any]) -> dict[str, str]:
    """Slips are shared between exercises, so only drawing shows which ones an exercise has."""
    found: dict[str, str] = {}
    for drawn in _samples(exercise):
        names = {mistake.slip for part in drawn.variant.parts for mistake in part.mistakes}
        if not names <= found.keys():
            passages = word(drawn, "en").slips
            found |= {name: " ".join(str(passages[name][0]).split()) for name in names - found.keys()}
    return dict(sorted(found.items()))


def _samples(exercise: Exercise[Any]) -> Iterator[Drawn]:
    for seed in range(_DRAWS):
        yield draw(exercise, seed)
    for name, option in exercise.options.items():
        for value in option.on_request:
            yield from (draw(exercise, seed, {name: value}) for seed in range(_DRAWS_PER_VALUE))


if __name__ == "__main__":
    PAGE.write_bytes(page())
