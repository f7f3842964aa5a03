"""An optimal prefix code, and its mean length against a plain plan of questions and against the entropy."""

from dataclasses import dataclass

from exercises.scenarios.sources import LECTURE_WEIGHTS, LETTERS, SCENARIOS, SourceScenario, draw_parts
from exercises.working.sources import Distribution, Notation, mean_length_of, source_entropy
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import mean, total
from kiai_engine.freezing import require
from kiai_engine.keys.code import CodeKey
from kiai_engine.learning.codes import blind_length, huffman, is_optimal, mean_length, merges, one_by_one
from kiai_engine.variant import Basis
from kiai_engine.work import Work

_NOTATIONS: dict[str, Notation] = {"probabilities": "decimals", "counts": "counts", "halves": "fractions"}


@dataclass(frozen=True)
class Params:
    scenario: SourceScenario
    source: Distribution


def draw(rng: Draw) -> Params:
    scenario, form, count = rng.option("scenario"), rng.option("form"), rng.randint(5, 6)
    if form == "halves":
        parts = [32]
        while len(parts) < count:
            parts += [parts.pop(rng.randrange(len(parts))) // 2] * 2
        rng.shuffle(parts)
    elif rng.by_hand:
        parts = draw_parts(rng, rng.randint(11, 20) if form == "counts" else 10, count)
    else:
        parts = draw_parts(rng, rng.randint(24, 60) if form == "counts" else 50, count)
        require(len(set(parts)) == count, "outcomes that are equally likely")
    weights = dict(zip(rng.sample(scenario.outcomes, count), parts, strict=True))
    require(mean_length(huffman(weights), weights) < blind_length(weights), "a blind guess is optimal")
    return Params(scenario, Distribution(weights, _NOTATIONS[form]))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    source, weights = p.source, dict(p.source.weights)
    code, in_turn = huffman(weights), one_by_one(list(weights))
    last = list(weights)[-1]
    slips = {"last-question-asked": mean_length_of(source, in_turn | {last: in_turn[last] + "1"})}
    slips["lengths-averaged"] = mean(map(len, in_turn.values()))
    work.step("in-turn", "Q", mean_length_of(source, in_turn), ask=True, slips=slips, within=NOT_NEGATIVE)
    work.ask(
        "code",
        CodeKey(weights, code),
        ask="final",
        slips=_wrong_codes(weights),
        points=2,
        code=code,
        merges=merges(weights),
    )
    slips = {"lengths-averaged": mean(map(len, code.values()))}
    if source.notation == "counts":
        slips["total-bits"] = total(weight * len(code[symbol]) for symbol, weight in weights.items())
    length = work.step(
        "length",
        "L",
        mean_length_of(source, code),
        ask="final",
        slips=slips,
        within=NOT_NEGATIVE,
        basis=Basis("code"),
    )
    entropy = source_entropy(work, "whole", "H(X)", source, ask="final")
    if source.notation != "fractions":
        work.step("excess", "L - H(X)", length - entropy, ask=True, within=NOT_NEGATIVE)
    work.say("bound")


def _wrong_codes(weights: dict[str, int]) -> dict[str, CodeKey]:
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    width = (len(weights) - 1).bit_length()
    words = sorted(huffman(weights).values(), key=len, reverse=True)
    codes = {
        "fixed-length": {symbol: f"{place:0{width}b}" for place, symbol in enumerate(weights)},
        "one-by-one": one_by_one(ranked),
        "rarest-shortest": dict(zip(ranked, words, strict=True)),
        "shortest-words": {symbol: f"{place:b}"[1:] for place, symbol in enumerate(ranked, 2)},
    }
    return {
        slip: CodeKey(weights, x, by_lengths=True) for slip, x in codes.items() if not is_optimal(x, weights)
    }


def lecture() -> dict[str, Params]:
    return {"letters": Params(LETTERS, Distribution(LECTURE_WEIGHTS, "fractions"))}


EXERCISE = Exercise(
    "prefix-code",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "form": Option("How the distribution is given", tuple(_NOTATIONS)),
    },
)
