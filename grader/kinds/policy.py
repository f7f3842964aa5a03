"""An action for every state. It is right if each of them is a best one."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict
from grader.names import Names
from grader.notes import Note
from grader.reading.mentions import named_in
from grader.reading.policies import read_policy
from grader.trail import Candidate, Trail, highest
from kiai_engine.bands import Band
from kiai_engine.derivation import Evaluation
from kiai_engine.exact import ZERO, Rational
from kiai_engine.expressions import Ref, leaves
from kiai_engine.keys.policy import Decision, PolicyKey

_CELL = re.compile(r"\d ?[,;] ?\d")


def read(text: str, key: PolicyKey, names: Names) -> Reading:
    policy = read_policy(text, key, names)
    return Reading(policy, key.written(policy, names.shown))


def rivals(text: str, reading: Reading, key: PolicyKey, names: Names) -> bool:
    return bool(_CELL.search(text) or named_in(text, (*key.states, *key.actions), names))


def check(reading: Reading, key: PolicyKey, names: Names) -> Fit:
    """Credit starts above what the same action in every state would get right."""
    policy: Mapping[str, tuple[str, ...]] = reading.value
    missing = [state for state in key.states if not policy.get(state)]
    wrong = [x.state for x in key.decisions if not set(policy.get(x.state, ())) <= set(x.best)]
    if not missing and not wrong:
        return Fit(Verdict.CORRECT)
    note = Note("policy-states", {"wrong": names.listed(wrong), "missing": names.listed(missing)})
    lazy = max(sum(action in x.best for x in key.decisions) for action in key.actions)
    to_earn, lost = len(key.decisions) - lazy, len(missing) + len(wrong)
    if lost >= to_earn:
        return Fit(Verdict.WRONG, ZERO, note)
    return Fit(Verdict.PARTIAL, 1 - Rational(lost, to_earn), note)


def follow(reading: Reading, key: PolicyKey, trail: Trail) -> Iterator[Candidate]:
    """In each state, an action that is best by the student's own numbers will do too."""
    scores = (score for decision in key.decisions for score in decision.scores)
    steps = sorted({leaf.step for score in scores for leaf in leaves(score) if isinstance(leaf, Ref)})
    for bands in trail.own_workings(steps):
        with suppress(ArithmeticError):
            decisions = tuple(_by_own_numbers(decision, key, bands) for decision in key.decisions)
            yield Candidate(replace(key, decisions=decisions), trail.earns(steps))


def _by_own_numbers(decision: Decision, key: PolicyKey, bands: Evaluation[Band]) -> Decision:
    if not decision.scores:
        return decision
    own = dict(zip(key.actions, map(bands.of, decision.scores), strict=True))
    return replace(decision, best=(*decision.best, *highest(own)))
