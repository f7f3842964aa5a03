"""From the names that people type to exercises with their options."""

import random
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

import exercises
from exercises import syllabus
from kiai.files.codec import pack, unpack
from kiai.spec import Item, Paper
from kiai.spec.pinning import OptionError as OptionError
from kiai.spec.pinning import blaming, check_names, exercise_drawer, file_option
from kiai.spec.pinning import exercise as exercise
from kiai.spec.pinning import of_item as of_item
from kiai.spec.pinning import pinned as pinned
from kiai_engine.errors import KiaiError
from kiai_engine.exercise import Drawer, Exercise, digest

if TYPE_CHECKING:
    from kiai_engine.exercise.long import LongDrawer

DEFAULT = (
    Item("gain"),
    Item("inference", {"kind": "diagnostic"}),
    Item("noisy-or"),
    Item("bellman"),
    Item("q-update"),
)
MIXED_MINUTES = 45


def bare_item(name: str, home: Path = Path()) -> Item:
    """The item without options for an id, or for the path from `home` to an instructor's own exercise."""
    file = str((home / name).resolve()) if name.lower().endswith(".py") else ""
    return Item(of_item(Item(name, file=file)).id, file=file)


def with_options(
    bare: Item, options: Mapping[str, str], home: Path = Path(), issued: Sequence[Item] = ()
) -> Item:
    """The item with these options. A file is read from `home` or, if it is gone, taken from `issued`."""
    chosen, data = of_item(bare), None
    check_names(chosen, options)
    if kind := file_option(chosen, options):
        from kiai.spec.pinned_data import read_data

        path = home / options[kind]
        options = {**options, kind: path.name}
        with blaming(chosen, kind):
            same = (x for x in issued if _without_conventions(x.options) == _without_conventions(options))
            data = None if path.exists() else next((x.data for x in same), None)
            data = data or read_data(chosen.id, kind, path, options)
    pinned(chosen, options, data)
    return replace(bare, options=dict(options), data=data)


def with_conventions(item: Item, conventions: str | None) -> Item:
    """The item with these conventions, if any are named and it is about decision processes."""
    if conventions is None or item.open or "conventions" not in of_item(item).options:
        return item
    options = _without_conventions(item.options)
    return replace(
        item, options=options if conventions == "lecture" else options | {"conventions": conventions}
    )


def _without_conventions(options: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in options.items() if name != "conventions"}


def drawer(item: Item) -> "Drawer | LongDrawer":
    """The drawer of an item. What it finds out about fixed data is kept for the next sheet."""
    if item.parts:
        from kiai.spec import long_questions

        return long_questions.drawer(item)
    return plain_drawer(item)


def plain_drawer(item: Item) -> Drawer:
    """The drawer of an item that is one exercise."""
    return _kept_drawer(pack(item)) if item.options else exercise_drawer(item)


@lru_cache(maxsize=256)
def _kept_drawer(packed: bytes) -> Drawer:
    return exercise_drawer(unpack(packed, Item))


def check(item: Item) -> None:
    """Refuse now what would give no sheet: data that the exercise cannot use, or too much work by hand."""
    if item.parts:
        from kiai.spec import long_questions

        long_questions.check(item)
        return
    draws = plain_drawer(item)
    fixed = [name for name in item.options if draws.exercise.options[name].fixes]
    chosen = {"query": "query" in item.options, "points": item.shares, "ask": item.ask}
    suspects = [*filter(chosen.get, chosen), *fixed, *(["by_hand"] if item.by_hand else [])]
    if suspects:
        from kiai.spec.pinned_data import check_typing

        with blaming(draws.exercise, suspects[0]):
            check_typing(draws("trial").variant)


def check_paper(paper: Paper) -> None:
    """Refuse a paper of which an exercise would give no sheet."""
    if paper.lecture and any(
        item.by_hand or item.data or item.parts or item.ask or item.shares for item in paper.items
    ):
        raise KiaiError("the lectures' examples are fixed: not by hand, on your own data, or in chosen parts")
    if paper.lecture and any(item.options.get("conventions", "lecture") != "lecture" for item in paper.items):
        raise KiaiError("the lectures' examples follow the lectures' conventions; leave out one of the two")
    for item in paper.items:
        if not item.open:
            check(item)


def item(text: str, issued: Sequence[Item] = ()) -> Item:
    """The item for a text such as `bellman`, `bellman:gamma=0.9:reward=-0.04` or `gain:table=data.csv`."""
    name, *settings = re.split(r":(?![\\/ ])", text)  # not at the colon of a Windows path or a sentence
    options = {option: value for option, _, value in (setting.partition("=") for setting in settings)}
    return with_options(bare_item(name), options, issued=issued)


def items(
    names: Sequence[str],
    seed: str,
    minutes: int | None = None,
    whole_topics: bool = False,
    issued: Sequence[Item] = (),
) -> tuple[Item, ...]:
    """The exercises that are named, and from the topics that are named a mix that fills the time."""
    if not names and minutes is None:
        return DEFAULT
    topics = [name.lower() for name in names if name.lower() in exercises.TOPICS]
    named = [item(name, issued) for name in names if name.lower() not in exercises.TOPICS]
    if not topics and (names and minutes is None):
        return tuple(named)
    taken = {each.id for each in named}
    pools = [
        [x for x in exercises.TOPICS[topic] if x not in taken and (whole_topics or _is_taught(x))]
        for topic in dict.fromkeys(topics or exercises.TOPICS)
    ]
    time_left = (minutes or MIXED_MINUTES) - sum(of_item(each).minutes for each in named)
    mix = (
        {x for pool in pools for x in pool}
        if whole_topics
        else _mix(pools, time_left, random.Random(digest(seed)), any_topic=not topics)
    )
    if not named and not mix:
        raise KiaiError(f"no exercise fits in {minutes} minutes; allow more time")
    return (*named, *(Item(exercise_id) for exercise_id in exercises.TOPIC_OF if exercise_id in mix))


def _is_taught(exercise_id: str) -> bool:
    return not exercises.load(exercise_id).beyond_lectures


def _mix(pools: list[list[str]], minutes: int, rng: random.Random, any_topic: bool) -> set[str]:
    """The topic that has had the least time goes next, with its core exercises first.

    Where `any_topic` will do, an advanced one gets half as much time as the others.
    """
    shuffled = (rng.sample(pool, len(pool)) for pool in rng.sample(pools, len(pools)) if pool)
    waiting = [
        sorted(pool, key=lambda x: (x in syllabus.CORE, x not in syllabus.FURTHER)) for pool in shuffled
    ]
    advanced = [any_topic and exercises.TOPIC_OF[pool[0]] in syllabus.ADVANCED_TOPICS for pool in waiting]
    spent = [0] * len(waiting)
    chosen = set()
    while open_topics := [topic for topic, pool in enumerate(waiting) if pool]:
        topic = min(open_topics, key=lambda x: (spent[x] * (2 if advanced[x] else 1), advanced[x]))
        candidate = exercise(waiting[topic].pop())
        if sum(spent) + candidate.minutes <= minutes:
            chosen.add(candidate.id)
            spent[topic] += candidate.minutes
    return chosen


def named(names: Sequence[str]) -> list[Exercise[Any]]:
    """The exercises of these names and topics; with no names, all of them."""
    ids = (x for name in names or exercises.TOPICS for x in exercises.TOPICS.get(name.lower(), (name,)))
    return [exercise(exercise_id) for exercise_id in dict.fromkeys(ids)]
