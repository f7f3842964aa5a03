"""Reading one `[[exercise]]` of a spec: an exercise, an open question, or a long question with its parts."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from kiai.files.toml import Settings
from kiai.render import text
from kiai.spec import Item, Open, Picture, catalogue, long_questions, part_names
from kiai.spec.explanations import explanation
from kiai.spec.own_text import picture_files, with_prices
from kiai_engine.exact import ZERO, Rational
from kiai_engine.exercise.long import MOST_PARTS
from kiai_engine.variant import LONG, OPEN

MOST_ROOM = 20
_MOST_POINTS = 1000

_PART = ("id", "ask", "points", "final_only", "options")
_PLACE = ("title", "by_hand", "variant", "room")
_LONG = (*_PLACE, "points", "final_only", "part")
_OPEN_PART = ("text", "solution", "points")
_EXPLAIN_PART = ("explain", "points")


@dataclass(frozen=True)
class Source:
    """The spec that an entry stands in."""

    top: Settings
    home: Path
    issued: Sequence[Item]


def read_entry(entry: Settings, source: Source) -> Item:
    if "part" in entry.values:
        return _long(entry, source)
    if "explain" in entry.values:
        entry.allow((*_EXPLAIN_PART, "title", "room"))
        return replace(_explanation(entry), title=entry.get("title", str) or "", room=_room(entry))
    if "text" in entry.values:
        entry.allow((*_OPEN_PART, "title", "room"))
        if not entry.get("title", str) or "points" not in entry.values:
            entry.refuse("text", "an open question also needs a title and points")
        return replace(_open(entry, source), title=entry.values["title"], room=_room(entry))
    item = _placed(_exercise(entry, source), entry, source)
    entry.allow([*_PART, *_PLACE, *catalogue.of_item(item).options])
    with _at(entry):
        item = catalogue.with_options(item, _options(entry, (*_PART, *_PLACE)), source.home, source.issued)
        catalogue.check(item)
    return item


def markdown(settings: Settings, name: str) -> str:
    """A text without pictures, as it is printed."""
    if picture_files(written := _checked(settings, name)):
        settings.refuse(name, "only an open question or part can show a picture; move it to a `text`")
    return with_prices(written)


def _checked(settings: Settings, name: str) -> str:
    written = (settings.get(name, str) or "").strip()
    if re.search(r"[\x08\f\r]|\$[^$]*(?:\t(?:imes|ext|o)|\n(?:eg|e))\b[^$]*\$", written):
        settings.refuse(name, "in \"double quotes\" a backslash is an escape; put LaTeX in 'single quotes'")
    with settings.blaming(name):
        text.text((with_prices(written),))
    return written


@contextmanager
def _at(entry: Settings, parts: Sequence[Settings] = ()) -> Iterator[None]:
    """Report a fault at the line of its option, in the entry or in one of its parts."""
    try:
        yield
    except catalogue.OptionError as error:
        table = entry if error.place is None else parts[error.place]
        table.refuse(next((x for x in (error.option, "id") if x in table.values), None), str(error))


def _open(entry: Settings, source: Source) -> Item:
    question = Open(_checked(entry, "text"), _checked(entry, "solution"), _pictures(entry, source))
    if not question.text:
        entry.refuse("text", "this is empty; write the question here")
    return Item(OPEN, points=entry.number("points", 0, _MOST_POINTS), open=question)


def _explanation(entry: Settings) -> Item:
    name, points = entry.get("explain", str) or "", entry.number("points", 0, _MOST_POINTS)
    with entry.blaming("explain"):
        found = explanation(name)
    return Item(
        OPEN, points=Rational(found.points) if points is None else points, open=Open("", explain=found.id)
    )


def _pictures(entry: Settings, source: Source) -> dict[str, Picture]:
    shown = {
        file: name for name in ("text", "solution") for file in picture_files(entry.get(name, str) or "")
    }
    pictures: dict[str, Picture] = {}
    for file, name in shown.items():
        from kiai.spec.pictures import MOST_PICTURES, read_picture

        if len(pictures) == MOST_PICTURES:
            entry.refuse(name, f"it may show at most {MOST_PICTURES} pictures, with those of its solution")
        with entry.blaming(name):
            pictures[file] = read_picture(file, source.home, source.issued)
    return pictures


def _exercise(entry: Settings, source: Source) -> Item:
    """An exercise with what it asks and earns, but without its options."""
    name = entry.get("id", str)
    if name is None:
        entry.refuse(None, 'it needs an id from `kiai list`, such as id = "gain", or a text of your own')
    with entry.blaming("id"):
        bare = catalogue.bare_item(name, source.home)
    shares = _shares(entry)
    return replace(
        bare,
        points=sum(shares, ZERO) if shares else entry.number("points", 0, _MOST_POINTS),
        shares=shares,
        final_only=_switch("final_only", entry, source.top),
        ask=_ask(entry, bare),
    )


def _shares(entry: Settings) -> tuple[Rational, ...]:
    listed = entry.values.get("points")
    if not isinstance(listed, list):
        return ()
    if not 0 < len(listed) <= MOST_PARTS:
        entry.refuse("points", f"a list has a number for each part, so 1 to {MOST_PARTS}")
    return tuple(entry.holding("points", x).number("points", 0, _MOST_POINTS) or ZERO for x in listed)


def _ask(entry: Settings, bare: Item) -> tuple[str, ...]:
    written = entry.values.get("ask")
    if written is None:
        return ()
    names = [written] if isinstance(written, str) else written
    if not isinstance(names, list) or not names or not all(isinstance(name, str) for name in names):
        entry.refuse("ask", f'this must be a list of names from `kiai list {bare.id}`, each in "quotes"')
    with entry.blaming("ask"):
        return part_names.meant(catalogue.of_item(bare), names)


def _placed(item: Item, entry: Settings, source: Source) -> Item:
    """The item with what a place on the sheet has, and a part has not."""
    entry.get("variant", int)
    return replace(
        item,
        by_hand=_switch("by_hand", entry, source.top),
        title=entry.get("title", str) or "",
        variant=int(entry.number("variant", 1, 10_000) or 1),
        room=_room(entry),
    )


def _room(entry: Settings) -> Rational | None:
    return entry.number("room", 0, MOST_ROOM)


def _switch(name: str, *inner_first: Settings) -> bool:
    """An exercise's own setting goes before that at the top."""
    values = [settings.get(name, bool) for settings in inner_first]
    return next((value for value in values if value is not None), False)


def _options(entry: Settings, others: Collection[str]) -> dict[str, str]:
    if "story" in entry.values:
        markdown(entry, "story")
    written = entry.table("options").values | {x: y for x, y in entry.values.items() if x not in others}
    return {
        x: ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        for x, value in written.items()
    }


def _long(entry: Settings, source: Source) -> Item:
    for name in ("explain", "text", "id"):
        if name in entry.values:
            entry.refuse(name, "in a question with parts, this goes under a line [[exercise.part]]")
    entry.allow([*_LONG, *long_questions.SETTING_OPTIONS])
    tables = list(entry.tables("part", within="exercise"))
    if not 0 < len(tables) <= MOST_PARTS:
        entry.refuse("part", f"a question has 1 to {MOST_PARTS} parts, each under a line [[exercise.part]]")
    parts = tuple(_part(table, entry, source) for table in tables)
    item = _placed(Item(LONG, points=entry.number("points", 0, _MOST_POINTS), parts=parts), entry, source)
    options = _options(entry, _LONG)
    with _at(entry, tables):
        item = replace(item, setting=long_questions.kind_of(parts, options))
        item = catalogue.with_options(item, options, source.home, source.issued)
        catalogue.check(item)
    return item


def _part(table: Settings, entry: Settings, source: Source) -> Item:
    if "explain" in table.values:
        table.allow(_EXPLAIN_PART)
        return _explanation(table)
    if "text" in table.values:
        table.allow(_OPEN_PART)
        if "points" not in table.values:
            table.refuse("text", "an open part also needs points")
        return _open(table, source)
    item = _exercise(table, source)
    options, known = _options(table, _PART), catalogue.of_item(item).options
    for name in options:
        if name in (*_PLACE, *long_questions.SETTING_OPTIONS):
            table.refuse(
                name, "this holds for the whole question; put it under [[exercise]], above the parts"
            )
    table.allow([*_PART, *(name for name in known if name not in long_questions.SETTING_OPTIONS)])
    return replace(item, options=options, final_only=_switch("final_only", table, entry, source.top))
