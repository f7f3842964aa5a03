"""Where a question of the bank and the rest of a paper repeat each other, or give each other away."""

from collections.abc import Iterator, Sequence

from exercises.explanations import ANSWERED_BY, DEFINED_BY, GIVES_AWAY
from kiai.files.toml import Settings
from kiai.spec import Item, Paper


def asks_definitions_of(paper: Paper, exercise_id: str) -> bool:
    """Whether the paper asks students to explain what this exercise would define."""
    return any(exercise_id in DEFINED_BY.get(_bank_name(x), ()) for x in _members(paper.items))


def check(paper: Paper, entries: Sequence[Settings]) -> None:
    """Refuse such a question at its line. `entries` are the tables that the items were read from."""
    members, seen = list(_members(paper.items)), set()
    tables = [x for entry in entries for x in list(entry.tables("part", within="exercise")) or [entry]]
    for member, table in zip(members, tables, strict=True):
        if not (name := _bank_name(member)):
            continue
        if name in seen:
            table.refuse("explain", f"{name} is asked twice; take another from `kiai list explain`")
        seen.add(name)
        for other in members:
            if problem := _problem(name, other, bool(paper.definitions)):
                table.refuse("explain", problem)


def _members(items: Sequence[Item]) -> Iterator[Item]:
    return (member for item in items for member in item.parts or (item,))


def _bank_name(item: Item) -> str:
    return item.open.explain if item.open else ""


def _problem(name: str, other: Item, prints_definitions: bool) -> str | None:
    if prints_definitions and other.id in DEFINED_BY.get(name, ()):
        return f"the definitions of {other.id} give away {name}; leave out the line definitions = true"
    if (forms := ANSWERED_BY.get(name, {}).get(other.id)) is not None and other.options.get(
        "form"
    ) not in forms:
        choice = f"give {other.id} form = {' or '.join(map(_quoted, forms))}, or " if forms else ""
        return f"the question of {other.id} gives away {name}; {choice}leave out one of the two"
    shown = GIVES_AWAY.get(name, {}).get(other.id, ())
    if asked := [x for x in shown if x in (other.ask or shown)]:
        return (
            f"{name} gives away {', '.join(map(_quoted, asked))} of {other.id}; "
            f"set its `ask` to other parts from `kiai list {other.id}`, or leave out one of the two"
        )
    return None


def _quoted(name: str) -> str:
    return f'"{name}"'
