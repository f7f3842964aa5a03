"""What can be learned from episodes: direct estimates, a model, batch TD, and one pass of updates."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from kiai.compose.naming import glossary_of
from kiai.compose.voice import Markdown, Voice
from kiai.data.processes import COLUMNS
from kiai.data.source import Note, some
from kiai.render.document import Block, Passage
from kiai.solve.process import MOST_LISTED
from kiai.solve.solved import Solved, heading, shown
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.mdp import episodes as learning
from kiai_engine.mdp.conventions import Conventions
from kiai_engine.mdp.episodes import END, Episode
from kiai_engine.mdp.evaluation import MAX_STATES, EndlessError
from kiai_engine.rounding import decimal, decimals
from templates.words import labels

MOST_UPDATES, MOST_COMPARED = 5_000, 50_000
"""The steps of one pass, and those times the actions of a state. Each adds digits to the estimates."""

_MOST_STEPS_SHOWN, _MOST_EQUATIONS, _MOST_ACTIONS = 60, 20, 8


class Learner(NamedTuple):
    gamma: Rational
    alpha: Rational | None
    initial: Rational
    actions: Sequence[str]
    conventions: Conventions


def solve_episodes(
    episodes: Sequence[Episode[str]], learner: Learner, notes: tuple[Note, ...] = ()
) -> Solved:
    (gamma, alpha, initial, actions, _), steps = learner, learning.steps_of(episodes)
    if (states := len({step.state for step in steps})) > MAX_STATES:
        raise KiaiError(f"episodes are solved for at most {MAX_STATES} states, and these have {states:,}")
    widest = max(map(len, learning.start_table(episodes, actions=actions).values()))
    if alpha is not None and len(steps) > (most := min(MOST_UPDATES, MOST_COMPARED // widest)):
        raise KiaiError(f"--alpha takes at most {most:,} steps, and these episodes have {len(steps):,}")
    try:
        batch_td = learning.batch_td(episodes, gamma)
    except EndlessError as error:
        if alpha is None:
            raise
        batch_td, notes = None, (*notes, Note("no-batch", {"state": error.state}))
    facts: dict[str, Any] = {
        "batch_td": batch_td,
        "direct": learning.direct_values(episodes, gamma),
        "first_visit": learning.direct_values(episodes, gamma, first_visit=True),
        "model": [dict(zip(COLUMNS, row, strict=True)) for row in learning.estimated_process(episodes).rows],
    }
    if alpha is not None:
        facts["td"] = learning.td_values(episodes, gamma, alpha, initial)
    if alpha is not None and all(step.action for step in steps):
        facts["q_learning"] = learning.q_values(episodes, gamma, alpha, initial, actions=actions)
        facts["sarsa"] = learning.q_values(episodes, gamma, alpha, initial, sarsa=True, actions=actions)
    return Solved("episodes", facts, notes, partial(_explain, episodes, learner, facts))


def _explain(
    episodes: Sequence[Episode[str]], learner: Learner, facts: Mapping[str, Any], language: str
) -> Iterator[Block]:
    voice = Voice(language, glossary=glossary_of([labels("updates")], language))
    steps, states = learning.steps_of(episodes), list(facts["direct"])[:MOST_LISTED]

    def tell(section: str, **own: Any) -> Passage:
        return voice.passage(section, c=learner.conventions.for_tables, **learner._asdict(), **own)

    def column(name: str) -> list[tuple[str, Markdown]]:
        return [(state, shown(facts[name][state])) for state in states]

    yield from tell(
        "solve-episodes", episodes=episodes, steps=len(steps), is_shown=len(steps) <= _MOST_STEPS_SHOWN
    )
    yield from tell("solve-some-states", shown=len(states), every=len(facts["direct"]))
    yield heading(voice, "direct")
    samples = learning.returns(episodes, learner.gamma)
    rows = [
        (x, _listed(samples[x]), shown(facts["direct"][x]), shown(facts["first_visit"][x])) for x in states
    ]
    yield from tell("solve-direct", rows=rows)
    yield heading(voice, "model")
    outcomes = (
        (x["state"], x["action"], "end" if x["next"] == END else x["next"], x["probability"], x["reward"])
        for x in facts["model"]
        if x["state"] in states
    )
    yield from tell("solve-model", rows=outcomes)
    if facts["batch_td"]:
        yield heading(voice, "batch")
        process = learning.without_actions(episodes, learner.gamma)
        is_small = len(process.rows) <= _MOST_EQUATIONS
        yield from tell("solve-batch", process=process, is_small=is_small, rows=column("batch_td"))
    if "td" in facts:
        yield heading(voice, "updates")
        yield from tell("solve-td", rows=column("td"))
    if "sarsa" in facts and len({*learner.actions, *(step.action for step in steps)}) <= _MOST_ACTIONS:
        q, sarsa = (dict(islice(facts[name].items(), MOST_LISTED)) for name in ("q_learning", "sarsa"))
        yield from tell("solve-q", q=q, sarsa=sarsa)


def _listed(samples: Sequence[Rational]) -> Markdown:
    def text(sample: object) -> str:
        if not isinstance(sample, Rational):
            return str(sample)
        return decimal(sample).replace("-", "−") if decimals(sample) in range(5) else shown(sample)

    return Markdown(", ".join(map(text, some(samples))))
