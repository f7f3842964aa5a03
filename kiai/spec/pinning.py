"""From an item to its exercise, and from its options as a person writes them to their values."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import exercises
from kiai.spec import Data, Item
from kiai_engine.errors import KiaiError, ModelError, NoVariant
from kiai_engine.exercise import DataKind, Drawer, Exercise, SettingKind
from kiai_engine.messages import did_you_mean


class OptionError(KiaiError):
    """A fault in one option of an exercise. A spec reports it at the line of its option."""

    def __init__(self, option: str, message: str, place: int | None = None) -> None:
        """`place` is that of the part, if the fault is in one part of a long question."""
        super().__init__(option, message, place)
        self.option, self.message, self.place = option, message, place

    def __str__(self) -> str:
        return self.message


def exercise(name: str) -> Exercise[Any]:
    exercise_id = name.lower().replace("_", "-")
    if exercise_id not in exercises.TOPIC_OF:
        hint = did_you_mean(name, [*exercises.TOPIC_OF, *exercises.TOPICS])
        raise KiaiError(f"there is no exercise {name!r}.{hint} `kiai list` shows them all.")
    return exercises.load(exercise_id)


def of_item(item: Item) -> Exercise[Any]:
    """The item's exercise. For a long question that is its setting, which has options and asks nothing."""
    if item.parts:
        from exercises.settings import NO_SETTING, SETTINGS

        return SETTINGS.get(item.setting, NO_SETTING)
    if not item.file:
        return exercise(item.id)
    from kiai.spec import own_exercise

    return own_exercise.load(item.file)


def pinned(
    chosen: Exercise[Any],
    options: Mapping[str, str],
    data: Data | None = None,
    setting: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The options' values, from how a person writes them.

    `data` is what the file among them holds, and `setting` the values of the long question around it.
    """
    values = dict(setting or {})
    check_names(chosen, options, values)
    for name, text in options.items():
        with blaming(chosen, name):
            values[name] = chosen.options[name].read(text)
    if data or any(chosen.options[name].needs for name in options):
        from kiai.spec import pinned_data

        if data and (kind := file_option(chosen, options)):
            values[kind] = pinned_data.model(kind, data)
        for name in options:
            if chosen.options[name].needs:
                with blaming(chosen, name):
                    values[name] = pinned_data.meaning(name, values)
    return values


def check_names(chosen: Exercise[Any], options: Collection[str], beside: Collection[str] = ()) -> None:
    """`beside` are the options of the long question around it."""
    for name in options:
        if name not in chosen.options:
            known = f"Its options are: {', '.join(chosen.options)}." if chosen.options else "It has none."
            hint = did_you_mean(name, chosen.options)
            raise OptionError(name, f"{chosen.id} has no option {name!r}.{hint} {known}")
        with blaming(chosen, name):
            option = chosen.options[name]
            if option.needs and {*options, *beside}.isdisjoint(option.needs):
                raise ModelError(f"it needs the option {' or '.join(option.needs)} beside it")
            refusing = (x for x in beside if x in chosen.options and name in chosen.options[x].excludes)
            if clash := [*(x for x in option.excludes if x in options or x in beside), *refusing]:
                raise ModelError(f"it cannot be pinned together with {clash[0]}; leave one of them out")


@contextmanager
def blaming(chosen: Exercise[Any], option: str) -> Iterator[None]:
    try:
        yield
    except KiaiError as error:
        problem = error.problem if isinstance(error, NoVariant) else error
        raise OptionError(option, f"option {option} of {chosen.id}: {problem}") from None
    except OSError as error:
        raise OptionError(option, f"{error.filename}: {error.strerror}") from None


def file_option(chosen: Exercise[Any], options: Mapping[str, str]) -> DataKind | None:
    """The option that names a file, if one is pinned. It is called after its kind of data."""
    return next(filter(None, (chosen.options[name].data for name in options)), None)


def exercise_drawer(
    item: Item, setting: Mapping[str, Any] | None = None, shared: SettingKind | None = None
) -> Drawer:
    """In a long question, it gets the values of the `setting`'s options, and its kind."""
    chosen = of_item(item)
    values = pinned(chosen, item.options, item.data, setting)
    return Drawer(chosen, values, item.final_only, item.by_hand, item.ask, len(item.shares) or None, shared)
