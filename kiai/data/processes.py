"""A decision process from a table with a row per outcome, and a policy from one with a row per choice."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from kiai.data.records import Record, check_actions, distribution, read_records
from kiai.data.source import LineError, Note, find, listed, plain, quoted, reading, some
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ONE, Exact, Rational
from kiai_engine.grouping import grouped
from kiai_engine.mdp.evaluation import EndlessError
from kiai_engine.mdp.process import Process, State

COLUMNS = ("state", "action", "next", "probability", "reward")
MAX_STATES = 10_000
_MOST_NOTES = 3
_SHORTEST_MISTYPED = 4


class ProcessFile(NamedTuple):
    process: Process[str]
    notes: tuple[Note, ...]
    lines: Mapping[str, int]
    """The first row of each state that has any."""


def read_process(name: str, data: bytes, discount: Exact = 1) -> ProcessFile:
    """A row with nothing but a state says that it is a terminal, as is any state without rows."""
    with reading(name):
        records, notes = read_records(name, data, COLUMNS, optional=["probability"])
        steps = list(_unmerged(x for x in records if any(x.cells.get(column) for column in COLUMNS[1:])))
        if not steps:
            raise LineError(
                records[0].line, "no row has an action; give a row for each outcome of each action"
            )
        check_actions(steps)
        rounded: list[Note] = []
        outcomes = grouped(steps, lambda x: (x.name("state"), x.name("action")))
        rows = [
            (state, action, record.name("next"), chance, record.number("reward"))
            for (state, action), group in outcomes.items()
            for record, chance in zip(
                group, distribution(group, f"{action} in {state}", rounded), strict=True
            )
        ]
        lines = first_lines(steps)
        if len(lines) > MAX_STATES:
            raise LineError(
                sorted(lines.values())[MAX_STATES], f"a process has at most {MAX_STATES:,} states"
            )
        check_terminals(steps, {record.cells["state"] for record in records}, "add a row with only its name")
    process = Process.of_rows(rows, discount)
    if process.terminals:
        notes.append(Note("terminals", {"names": some(list(process.terminals))}))
    return ProcessFile(process, (*notes, *rounded[:_MOST_NOTES]), lines)


def _unmerged(steps: Iterable[Record]) -> Iterator[Record]:
    """A row without a state has that of the row above, as under a merged cell, and if need be its action."""
    above: Mapping[str, str] = {}
    for line, cells in steps:
        if above and not cells["state"]:
            above = {**cells, "state": above["state"], "action": cells["action"] or above["action"]}
        else:
            above = cells
        yield Record(line, above)


def first_lines(records: Sequence[Record]) -> dict[str, int]:
    return {record.cells["state"]: record.line for record in reversed(records)}


@contextmanager
def at_its_row(name: str, lines: Mapping[str, int]) -> Iterator[None]:
    """Where a state turns out to have no finite utility, say at which row of the file it starts."""
    with reading(name):
        try:
            yield
        except EndlessError as error:
            raise LineError(lines[str(error.state)], str(error)) from None


def check_terminals(steps: Sequence[Record], known: Collection[str], remedy: str) -> None:
    """A slip of the keyboard would otherwise pass for a terminal."""
    reached = Counter(record.cells["next"] for record in steps)
    suspects = {after for after, times in reached.items() if times == 1 and after not in known}
    slips = {slip: x for x in known for slip in _slips(x) if slip in suspects} if suspects else {}
    for record in steps:
        if meant := slips.get(after := record.cells["next"]):
            problem = f"{quoted(after)} is not a state that has rows; write {quoted(meant)} if you mean that"
            raise LineError(record.line, f"{problem}, or if it is a terminal, {remedy}")


def _slips(name: str) -> Iterator[str]:
    """The name with one letter dropped, doubled or swapped with the next."""
    for place, letter in enumerate(name if len(name) >= _SHORTEST_MISTYPED else ""):
        start, rest = name[:place], name[place + 1 :]
        if letter.islower():
            yield from (start + rest, start + letter + letter + rest)
            if rest[:1].islower():
                yield start + rest[0] + letter + rest[1:]


def read_policy(name: str, data: bytes, process: Process[State]) -> dict[State, dict[str, Rational]]:
    """From the columns `state` and `action`, and `probability` where a state has several rows.

    A cell of a grid is written as column,row.
    """
    states = {_bare(state): state for state in process.states}
    alike = grouped(states, plain)

    def state_of(record: Record) -> State:
        typed = _bare(record.name("state"))
        return states[find(typed, alike.get(plain(typed), ())) or _one_of(record, typed, states, "a state")]

    with reading(name):
        records, _ = read_records(name, data, ("state", "action", "probability"), optional=["probability"])
        policy = {
            state: _choices(group, process.actions(state), str(state))
            for state, group in grouped(records, state_of).items()
            if process.actions(state) or any(record.cells["action"] for record in group)
        }
    if missing := [state for state in process.free if state not in policy]:
        raise KiaiError(f"{name}: there is no row for {listed(missing)}; only a terminal may be left out")
    return policy


def _bare(state: object) -> str:
    return str(state).strip("()[]").replace(", ", ",")


def _one_of(record: Record, typed: str, names: Collection[str], what: str) -> str:
    if (found := find(typed, names)) is None:
        raise LineError(record.line, f"{quoted(typed)} is not {what}; there are {listed(names) or 'none'}")
    return found


def _choices(group: Sequence[Record], actions: Collection[str], state: str) -> dict[str, Rational]:
    chosen = [_one_of(record, record.name("action"), actions, f"an action in {state}") for record in group]
    has_numbers = any(record.cells.get("probability") for record in group)
    if len(set(chosen)) < len(chosen) or (group[1:] and not has_numbers):
        problem = f"{state} has several rows; give each another action, and its probability"
        raise LineError(group[-1].line, problem)
    shares = distribution(group, f"the actions in {state}", []) if has_numbers else [ONE]
    return dict(zip(chosen, shares, strict=True))
