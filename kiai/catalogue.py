"""From the names that people type to exercises with their options."""

import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

import exercises
from kiai.hints import did_you_mean
from kiai.spec import Item
from kiai_engine.errors import KiaiError, ModelError
from kiai_engine.exercise import Exercise, digest

DEFAULT = (
    Item("gain"),
    Item("inference", {"kind": "diagnostic"}),
    Item("noisy-or"),
    Item("bellman"),
    Item("q-update"),
)
MIXED_MINUTES = 45


def exercise(name: str) -> Exercise[Any]:
    exercise_id = name.lower().replace("_", "-")
    if exercise_id not in exercises.TOPIC_OF:
        hint = did_you_mean(name, [*exercises.TOPIC_OF, *exercises.TOPICS])
        raise KiaiError(f"there is no exercise {name!r}.{hint} `kiai list` shows them all.")
    return exercises.load(exercise_id)


def of_item(item: Item) -> Exercise[Any]:
    if not item.file:
        return exercise(item.id)
    from kiai import own

    return own.load(item.file)


def bare_item(name: str, home: Path = Path()) -> Item:
    """For an id, or for the path from `home` to an instructor's own exercise."""
    file = str((home / name).resolve()) if name.lower().endswith(".py") else ""
    return Item(of_item(Item(name, file=file)).id, file=file)


def pinned(chosen: Exercise[Any], options: Mapping[str, str]) -> dict[str, Any]:
    """The options' values, from how a person writes them."""
    values = {}
    for name, text in options.items():
        if name not in chosen.options:
            known = f"Its options are: {', '.join(chosen.options)}." if chosen.options else "It has none."
            raise KiaiError(
                f"{chosen.id} has no option {name!r}.{did_you_mean(name, chosen.options)} {known}"
            )
        try:
            values[name] = chosen.options[name].read(text)
        except ModelError as error:
            raise KiaiError(f"option {name} of {chosen.id}: {error}") from None
    return values


def item(text: str) -> Item:
    """From `bellman`, or `bellman:gamma=0.9:reward=-0.04`."""
    name, *settings = re.split(r":(?![\\/])", text)  # not at the colon of a Windows path
    bare = bare_item(name)
    options = {option: value for option, _, value in (setting.partition("=") for setting in settings)}
    pinned(of_item(bare), options)
    return replace(bare, options=options)


def items(
    names: Sequence[str], seed: str, minutes: int | None = None, whole_topics: bool = False
) -> tuple[Item, ...]:
    """The exercises that are named, and from the topics that are named a mix that fills the time."""
    if not names and minutes is None:
        return DEFAULT
    topics = [name.lower() for name in names if name.lower() in exercises.TOPICS]
    named = [item(name) for name in names if name.lower() not in exercises.TOPICS]
    if not topics and (names and minutes is None):
        return tuple(named)
    taken = {each.id for each in named}
    pools = [
        [x for x in exercises.TOPICS[topic] if x not in taken]
        for topic in dict.fromkeys(topics or exercises.TOPICS)
    ]
    time_left = (minutes or MIXED_MINUTES) - sum(of_item(each).minutes for each in named)
    mix = (
        {x for pool in pools for x in pool}
        if whole_topics
        else _mix(pools, time_left, random.Random(digest(seed)))
    )
    if not named and not mix:
        raise KiaiError(f"no exercise fits in {minutes} minutes; allow more time")
    return (*named, *(Item(exercise_id) for exercise_id in exercises.TOPIC_OF if exercise_id in mix))


def _mix(pools: list[list[str]], minutes: int, rng: random.Random) -> set[str]:
    """The topic that has had the least time goes next."""
    waiting = [rng.sample(pool, len(pool)) for pool in rng.sample(pools, len(pools))]
    spent = [0] * len(waiting)
    chosen = set()
    while open_topics := [topic for topic, pool in enumerate(waiting) if pool]:
        topic = min(open_topics, key=spent.__getitem__)
        candidate = exercise(waiting[topic].pop())
        if sum(spent) + candidate.minutes <= minutes:
            chosen.add(candidate.id)
            spent[topic] += candidate.minutes
    return chosen


def named(names: Sequence[str]) -> list[Exercise[Any]]:
    """The exercises of these names and topics; with no names, all of them."""
    ids = (x for name in names or exercises.TOPICS for x in exercises.TOPICS.get(name.lower(), (name,)))
    return [exercise(exercise_id) for exercise_id in dict.fromkeys(ids)]
