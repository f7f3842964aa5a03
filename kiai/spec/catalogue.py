"""From the names that people type to exercises with their options."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

import exercises
from kiai.files.codec import pack, unpack
from kiai.spec import Data, Item, Paper
from kiai_engine.errors import KiaiError, ModelError, NoVariant
from kiai_engine.exercise import DataKind, Drawer, Exercise, digest
from kiai_engine.messages import did_you_mean

DEFAULT = (
    Item("gain"),
    Item("inference", {"kind": "diagnostic"}),
    Item("noisy-or"),
    Item("bellman"),
    Item("q-update"),
)
MIXED_MINUTES = 45


class OptionError(KiaiError):
    """A fault in one option of an exercise. A spec reports it at the line of its option."""

    def __init__(self, option: str, message: str) -> None:
        super().__init__(option, message)
        self.option, self.message = option, message

    def __str__(self) -> str:
        return self.message


def exercise(name: str) -> Exercise[Any]:
    exercise_id = name.lower().replace("_", "-")
    if exercise_id not in exercises.TOPIC_OF:
        hint = did_you_mean(name, [*exercises.TOPIC_OF, *exercises.TOPICS])
        raise KiaiError(f"there is no exercise {name!r}.{hint} `kiai list` shows them all.")
    return exercises.load(exercise_id)


def of_item(item: Item) -> Exercise[Any]:
    if not item.file:
        return exercise(item.id)
    from kiai.spec import own_exercise

    return own_exercise.load(item.file)


def bare_item(name: str, home: Path = Path()) -> Item:
    """The item without options for an id, or for the path from `home` to an instructor's own exercise."""
    file = str((home / name).resolve()) if name.lower().endswith(".py") else ""
    return Item(of_item(Item(name, file=file)).id, file=file)


def pinned(chosen: Exercise[Any], options: Mapping[str, str], data: Data | None = None) -> dict[str, Any]:
    """The options' values, from how a person writes them. `data` is what the file among them holds."""
    _check_names(chosen, options)
    values = {}
    for name, text in options.items():
        with _blaming(chosen, name):
            values[name] = chosen.options[name].read(text)
    if data or any(chosen.options[name].needs for name in options):
        from kiai.spec import pinned_data

        if data and (kind := _file_option(chosen, options)):
            values[kind] = pinned_data.model(kind, data)
        for name in options:
            with _blaming(chosen, name):
                values[name] = (
                    pinned_data.meaning(name, values) if chosen.options[name].needs else values[name]
                )
    return values


def _check_names(chosen: Exercise[Any], options: Mapping[str, str]) -> None:
    for name in options:
        if name not in chosen.options:
            known = f"Its options are: {', '.join(chosen.options)}." if chosen.options else "It has none."
            hint = did_you_mean(name, chosen.options)
            raise OptionError(name, f"{chosen.id} has no option {name!r}.{hint} {known}")
        with _blaming(chosen, name):
            option = chosen.options[name]
            if option.needs and options.keys().isdisjoint(option.needs):
                raise ModelError(f"it needs the option {' or '.join(option.needs)} beside it")
            if clash := [other for other in option.excludes if other in options]:
                raise ModelError(f"it cannot be pinned together with {clash[0]}; leave one of them out")


@contextmanager
def _blaming(chosen: Exercise[Any], option: str) -> Iterator[None]:
    try:
        yield
    except KiaiError as error:
        problem = error.problem if isinstance(error, NoVariant) else error
        raise OptionError(option, f"option {option} of {chosen.id}: {problem}") from None
    except OSError as error:
        raise OptionError(option, f"{error.filename}: {error.strerror}") from None


def _file_option(chosen: Exercise[Any], options: Mapping[str, str]) -> DataKind | None:
    """The option that names a file, if one is pinned. It is called after its kind of data."""
    return next(filter(None, (chosen.options[name].data for name in options)), None)


def with_options(
    bare: Item, options: Mapping[str, str], home: Path = Path(), issued: Sequence[Item] = ()
) -> Item:
    """The item with these options. A file is read from `home` or, if it is gone, taken from `issued`."""
    chosen, data = of_item(bare), None
    _check_names(chosen, options)
    if kind := _file_option(chosen, options):
        from kiai.spec.pinned_data import read_data

        path = home / options[kind]
        options = {**options, kind: path.name}
        with _blaming(chosen, kind):
            data = None if path.exists() else next((x.data for x in issued if x.options == options), None)
            data = data or read_data(kind, path, options)
    pinned(chosen, options, data)
    return replace(bare, options=dict(options), data=data)


def drawer(item: Item) -> Drawer:
    """The drawer of an item. What it finds out about fixed data is kept for the next sheet."""
    return _kept_drawer(pack(item)) if item.options else _drawer(item)


@lru_cache(maxsize=256)
def _kept_drawer(packed: bytes) -> Drawer:
    return _drawer(unpack(packed, Item))


def _drawer(item: Item) -> Drawer:
    chosen = of_item(item)
    return Drawer(chosen, pinned(chosen, item.options, item.data), item.final_only, item.by_hand)


def check(item: Item) -> None:
    """Refuse now what would give no sheet: data that the exercise cannot use, or too much work by hand."""
    draws = drawer(item)
    if not (draws.is_fixed or item.by_hand or "query" in item.options):
        return
    from kiai.spec.pinned_data import check_typing

    fixed = [name for name in item.options if draws.exercise.options[name].fixes]
    with _blaming(draws.exercise, "query" if "query" in item.options else [*fixed, "by_hand"][0]):
        check_typing(draws("trial").variant)


def check_paper(paper: Paper) -> None:
    """Refuse a paper of which an exercise would give no sheet."""
    if paper.lecture and any(item.by_hand or item.data for item in paper.items):
        raise KiaiError("the lectures' examples are fixed: they are not by hand, or on your own data")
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
        else _mix(pools, time_left, random.Random(digest(seed)))
    )
    if not named and not mix:
        raise KiaiError(f"no exercise fits in {minutes} minutes; allow more time")
    return (*named, *(Item(exercise_id) for exercise_id in exercises.TOPIC_OF if exercise_id in mix))


def _is_taught(exercise_id: str) -> bool:
    return not exercises.load(exercise_id).beyond_lectures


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
