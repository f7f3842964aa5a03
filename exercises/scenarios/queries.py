"""A query that an instructor has pinned, in the letters and states of the sheet."""

from exercises.scenarios.settings import NetworkSetting
from kiai_engine.bayes.network import Event
from kiai_engine.exercise import Draw, Option

QUERY = Option.text("The query, as in P(b|j)", "network", "scenario")


def own_letters(rng: Draw, setting: NetworkSetting) -> dict[str, str]:
    """The letter for each name that an option may hold: those of the file, or the letters of a story."""
    return dict(zip(rng.pinned.get("network", setting.states), setting.states, strict=True))


def pinned_query(rng: Draw, setting: NetworkSetting) -> tuple[Event, Event] | None:
    """What is asked, and the evidence."""
    if "query" not in rng.pinned:
        return None
    letters, typed = own_letters(rng, setting), rng.pinned.get("network")

    def on_sheet(name: str, state: str) -> str:
        return setting.states[letters[name]][typed[name].states.index(state)] if typed else state

    (name, state), *seen = ((letters[x], on_sheet(x, y)) for x, y in rng.pinned["query"])
    return {name: state}, dict(seen)
