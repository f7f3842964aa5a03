"""A long question of a spec: which kind of setting its parts share, and the drawer of it all."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

from msgspec.structs import replace

import exercises
from exercises.settings import SETTINGS
from kiai.files.codec import pack, unpack
from kiai.spec import Item, pinning
from kiai.spec.pinning import OptionError
from kiai_engine.exact import ZERO
from kiai_engine.exercise import Drawer, SettingKind
from kiai_engine.exercise.long import LongDrawer, NoLongVariant
from kiai_engine.messages import did_you_mean
from kiai_engine.rounding import amount

SETTING_OPTIONS = tuple(dict.fromkeys(name for kind in SETTINGS.values() for name in kind.options))
"""The options that hold for a whole question."""


def kind_of(parts: Sequence[Item], options: Mapping[str, str]) -> str:
    """The kind of setting that the options and all the exercises allow, or "" where none is needed."""
    taken = {place: pinning.of_item(part) for place, part in enumerate(parts) if not part.open}
    is_named = bool(options.keys() - {"story"})
    if not is_named and len(taken) <= 1 and not any(exercise.settings for exercise in taken.values()):
        return ""
    kinds = _named_kinds(options)
    for place, exercise in taken.items():
        fitting: list[str] = [kind for kind in kinds if kind in exercise.settings]
        if not fitting:
            if kinds == list(SETTINGS):  # nothing has settled it yet
                kinds = next(([*map(str, x.settings)] for x in taken.values() if x.settings), kinds)
            raise OptionError("id", _misfit(exercise.id, exercise.settings, kinds), place)
        kinds = fitting
    wants_diagram = any(part.options.get("world") == "diagram" for part in parts)
    return "process" if wants_diagram and "process" in kinds else kinds[0]


def _named_kinds(options: Mapping[str, str]) -> list[str]:
    """The kinds that have these options, and this story."""
    kinds = list(SETTINGS)
    for name in options:
        if not (fitting := [kind for kind in kinds if name in SETTINGS[kind].options]):
            raise OptionError(name, f"a question has one setting, and a {kinds[0]} has no {name}")
        kinds = fitting
    if (story := options.get("scenario")) is None:
        return kinds
    stories = {kind: SETTINGS[kind].options["scenario"].spellings for kind in kinds}
    if fitting := [kind for kind in kinds if story.lower() in stories[kind]]:
        return fitting
    listed = " ".join(f"With a {kind}: {', '.join(names)}." for kind, names in stories.items())
    hint = did_you_mean(story, [name for names in stories.values() for name in names])
    raise OptionError("scenario", f"there is no story {story!r}.{hint} {listed}")


def _misfit(name: str, own: Sequence[str], kinds: Sequence[str]) -> str:
    needs = f"works on a {' or '.join(own)}" if own else "has data of its own"
    suited = [x for x in exercises.TOPIC_OF if not set(kinds).isdisjoint(exercises.load(x).settings)]
    setting = f"this question's {' or '.join(kinds)}" if len(kinds) < len(SETTINGS) else "a shared setting"
    return (
        f"{name} {needs}, and cannot go with {setting}. Give it a question of its own, or take one of: "
        + (", ".join(suited))
    )


def drawer(item: Item) -> LongDrawer:
    """What it finds out about fixed data is kept for the next sheet."""
    return _kept_drawer(pack(replace(item, title="", points=None, variant=1)))


@lru_cache(maxsize=256)
def _kept_drawer(packed: bytes) -> LongDrawer:
    item = unpack(packed, Item)
    setting, kind = pinning.of_item(item), cast(SettingKind | None, item.setting or None)
    given = pinning.pinned(setting, item.options, item.data)
    members = {}
    for place, part in enumerate(item.parts):
        if not part.open:
            own = replace(part, by_hand=item.by_hand, final_only=part.final_only or item.final_only)
            try:
                members[place] = pinning.exercise_drawer(own, given if kind else {}, kind)
            except OptionError as error:
                raise OptionError(error.option, error.message, place) from None
    leads = _leads(members, item)
    return LongDrawer(
        Drawer(setting, given, by_hand=item.by_hand, shared=kind), members, len(item.parts), leads
    )


def _leads(members: Mapping[int, Drawer], item: Item) -> tuple[int, ...]:
    """A part that says how the data are drawn, as with the number of rows, has to draw them."""
    shaping: dict[int, str] = {}
    for place, member in members.items():
        file: Any = member.exercise.options.get(item.setting)
        if item.setting == "table" and (
            names := [x for x in item.parts[place].options if x in file.excludes]
        ):
            shaping[place] = names[0]
    if len(shaping) > 1:
        (_, first), (place, second), *_ = shaping.items()
        raise OptionError(second, f"only one part can shape the table; leave out {first} or {second}", place)
    return tuple(shaping or members)


def check(item: Item) -> None:
    """Refuse a long question that would give no sheet."""
    from kiai.spec.pinned_data import check_typing

    _check_points(item)
    try:
        trial = drawer(item).trial
    except NoLongVariant as error:
        part = item.parts[error.place]
        option = "points" if error.blames_points else "ask" if part.ask else "id"
        problem = f"{error.exercise} cannot be asked here: {error.problem}"
        raise OptionError(option, problem, error.place) from None
    if item.data:
        with pinning.blaming(pinning.of_item(item), item.setting):
            check_typing(trial.variant)
            if item.setting == "network" and not trial.members:
                trial.setting.network  # noqa: B018 (refuses tables that are too large)


def _check_points(item: Item) -> None:
    chosen = [part.points for part in item.parts if part.points is not None]
    total = sum(chosen, ZERO)
    if item.points is not None and (
        item.points != total if len(chosen) == len(item.parts) else item.points <= total
    ):
        raise OptionError("points", f"its parts have {amount(total)} points already; leave this line out")
