"""Episodes from a table with a row per step."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from kiai.data.processes import check_terminals, first_lines
from kiai.data.records import Record, check_actions, read_records
from kiai.data.source import LineError, Note, plain, reading, some
from kiai_engine.mdp.episodes import END, Transition

COLUMNS = ("episode", "state", "action", "next", "reward")
MAX_STEPS = 2_000
"""In one episode. Each step adds digits to the returns of all the steps before it."""


class EpisodesFile(NamedTuple):
    episodes: tuple[tuple[Transition[str], ...], ...]
    notes: tuple[Note, ...]
    lines: Mapping[str, int]
    """The first row of each state that has any."""


def read_episodes(name: str, data: bytes) -> EpisodesFile:
    """An episode ends with its last row, in which `next` may be empty. `action` may be empty throughout.

    Either of the columns `episode` and `next` follows from the other.
    """
    with reading(name):
        records, notes = read_records(name, data, COLUMNS, optional=["episode", "action", "next"])
        check_actions(records)
        lines, columns = first_lines(records), records[0].cells
        groups = _by_episode(records) if "episode" in columns else _by_jump(records)
        episodes = {label: _steps(group) for label, group in groups.items()}
        if "next" in columns:
            check_terminals(records, lines, "give it a name that differs more")
    if "episode" not in columns:
        notes.append(Note("episodes-found", {"lines": some([group[0].line for group in groups.values()])}))
    if short := [label for label, steps in episodes.items() if steps[-1].after in lines]:
        notes.append(Note("stops-short", {"episodes": some(short)}))
    return EpisodesFile(tuple(episodes.values()), tuple(notes), lines)


def _by_episode(records: Sequence[Record]) -> dict[str, list[Record]]:
    """A row without an episode belongs to that of the row above it, as under a merged cell."""
    groups: dict[str, list[Record]] = {}
    label = plain(records[0].name("episode"))
    for record in records:
        label = plain(record.cells["episode"]) or label
        groups.setdefault(label, []).append(record)
    return groups


def _by_jump(records: Sequence[Record]) -> dict[str, list[Record]]:
    """Samples as exams give them. An episode goes on while each step starts where the last one ended."""
    groups = [[records[0]]]
    for before, record in pairwise(records):
        if before.cells.get("next") not in (None, record.cells["state"]):
            groups.append([])
        groups[-1].append(record)
    return {str(number): group for number, group in enumerate(groups, 1)}


def _steps(records: Sequence[Record]) -> tuple[Transition[str], ...]:
    if len(records) > MAX_STEPS:
        raise LineError(records[MAX_STEPS].line, f"an episode has at most {MAX_STEPS:,} steps")
    for before, record in pairwise(records):
        if "next" in before.cells and (state := record.name("state")) != (after := before.name("next")):
            problem = (
                f"the episode jumps: this step starts in {state}, but line {before.line} ends in {after}"
            )
            raise LineError(record.line, f"{problem}; correct one of them, or start another episode here")
    states = [*(record.name("state") for record in records), records[-1].cells.get("next") or END]
    return tuple(
        Transition(state, record.cells.get("action", ""), after, record.number("reward"))
        for record, (state, after) in zip(records, pairwise(states), strict=True)
    )
