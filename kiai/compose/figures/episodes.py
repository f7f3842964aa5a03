"""Episodes as a table, with a row per step."""

from collections.abc import Sequence

from kiai.compose.figures.grid import signed
from kiai.compose.voice import Voice
from kiai.render.document import Table, escape
from kiai_engine.mdp.episodes import END, Episode, steps_of


def depict(voice: Voice, episodes: Sequence[Episode[str]]) -> Table:
    """The steps are numbered on through the episodes. Without any action, that column is left out."""
    has_actions = any(step.action for step in steps_of(episodes))
    rows: list[tuple[str, ...]] = []
    for number, episode in enumerate(episodes, 1):
        for place, (state, action, after, reward) in enumerate(episode):
            names = [state, action] if has_actions else [state]
            end = voice.say("episodes-end") if after == END else voice.inline(after)
            counts = "" if place else str(number), str(len(rows) + 1)
            rows.append((*counts, *map(voice.inline, names), end, escape(signed(reward))))
    symbols = ["$s$", "$a$"] if has_actions else ["$s$"]
    return Table(
        (voice.say("episodes-episode"), voice.say("episodes-step"), *symbols, "$s'$", "$r$"), tuple(rows)
    )
