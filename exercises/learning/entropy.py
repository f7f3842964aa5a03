"""The entropy of distributions and of counts, which is highest, and what news about an outcome does to it."""

from collections.abc import Mapping
from dataclasses import dataclass

from exercises.scenarios.sources import COINS, LECTURE_WEIGHTS, LETTERS, SCENARIOS, SourceScenario, draw_parts
from exercises.working.entropy import entropy_of
from exercises.working.sources import Distribution, source_entropy
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import expression, log2, mean, op, total
from kiai_engine.freezing import require
from kiai_engine.latex import word
from kiai_engine.learning.information import entropy
from kiai_engine.work import Work
from templates.words import labels


@dataclass(frozen=True)
class Comparison:
    scenario: SourceScenario
    sources: Mapping[str, Distribution]

    @property
    def rows(self) -> list[list[str]]:
        return [[place, *source.shown] for place, source in self.sources.items()]


@dataclass(frozen=True)
class News:
    scenario: SourceScenario
    source: Distribution
    surprising: str
    ruled_out: str

    @property
    def rest(self) -> Distribution:
        return Distribution({x: n for x, n in self.source.weights.items() if x != self.ruled_out}, "counts")


def draw(rng: Draw) -> Comparison | News:
    scenario, form = rng.option("scenario"), rng.option("form")
    if form == "news":
        return _draw_news(rng, scenario, rises=rng.once.choice((True, False)))
    outcomes = rng.sample(scenario.outcomes, rng.randint(3, 4 if form == "counts" else 5))
    sources, sizes = {}, (5, 7) if rng.by_hand else (9, 24)
    for place in rng.sample(scenario.places, 3):
        seen = rng.sample(outcomes, rng.randint(max(2, len(outcomes) - 2), min(4, len(outcomes))))
        parts = draw_parts(rng, rng.randint(*sizes) if form == "counts" else _whole(rng), len(seen))
        weights = dict.fromkeys(outcomes, 0) | dict(zip(seen, parts, strict=True))
        sources[place] = Distribution(weights, "counts" if form == "counts" else "decimals")
    require(all(any(source.weights[x] for source in sources.values()) for x in outcomes), "an empty column")
    require(len({entropy(source.weights.values()) for source in sources.values()}) == 3, "equal entropies")
    return Comparison(scenario, sources)


def _whole(rng: Draw) -> int:
    """Probabilities are twentieths, or by hand tenths."""
    return 10 if rng.by_hand else 20


def _draw_news(rng: Draw, scenario: SourceScenario, rises: bool) -> News:
    """The entropy rises only if the outcome that is ruled out was far likelier than the others."""
    surprising, *others, ruled_out = rng.sample(scenario.outcomes, rng.randint(4, 5))
    whole = _whole(rng)
    weight = rng.randint(whole // 2 + 1, whole * 3 // 4) if rises else rng.randint(2, whole * 2 // 3)
    require(whole - weight > len(others), "too little is left for the other outcomes")
    weights = zip(
        (ruled_out, surprising, *others),
        (weight, *draw_parts(rng, whole - weight, len(others) + 1)),
        strict=True,
    )
    source = Distribution(
        {x: 100 // whole * n for x, n in rng.sample(list(weights), len(others) + 2)}, "decimals"
    )
    news = News(scenario, source, surprising, ruled_out)
    require((entropy(news.rest.weights.values()) > entropy(source.weights.values())) == rises)
    return news


def solve(p: Comparison | News, work: Work) -> None:
    work.use(p.scenario.words, labels("entropy"))
    if isinstance(p, News):
        _solve_news(p, work)
        return
    entropies = {
        place: source_entropy(
            work,
            "entropy",
            f"H({word(place)})",
            source,
            ask="final",
            general=source.general_entropy(place),
            place=place,
        )
        for place, source in p.sources.items()
    }
    lowest = min(entropies, key=lambda place: work.value(entropies[place]))
    work.choose("highest", entropies, ask="final", slips={"lowest-entropy": lowest})
    first = next(iter(p.sources.values()))
    if first.notation == "counts":
        pooled = Distribution(
            {x: sum(y.weights[x] for y in p.sources.values()) for x in first.weights}, "counts"
        )
        slips = {"entropies-averaged": mean(entropies.values())}
        rows = [source.givens(place) for place, source in p.sources.items()]
        general = op("entropy", *(total(row[x] for row in rows if x in row) for x in pooled.outcomes))
        source_entropy(work, "pooled", f"H({word('together')})", pooled, slips, ask=True, general=general)
    else:
        count = len(first.weights)
        slips = {"natural-log": op("ln", count), "base-ten": op("log10", count)}
        work.step("most", r"H_{\max}", log2(count), ask=True, slips=slips, within=NOT_NEGATIVE, count=count)


def _solve_news(p: News, work: Work) -> None:
    shares = p.source.shares
    share = shares[p.surprising]
    slips = {"natural-log": -op("ln", share), "base-ten": -op("log10", share), "minus-dropped": log2(share)}
    slips["surprise-weighted"] = -(share * log2(share))
    givens = p.source.givens()
    size = total(givens.values()) if p.source.notation == "counts" else expression(1)
    label, general = f"I({word(p.surprising)})", -log2(givens[p.surprising] / size)
    work.step("surprise", label, -log2(share), ask=True, slips=slips, general=general, within=NOT_NEGATIVE)
    before = source_entropy(work, "whole", "H(X)", p.source, ask="final", general=p.source.general_entropy())
    rest, left = [givens[x] for x in p.rest.shares], size - givens[p.ruled_out]
    routes = {"general": op("entropy", *rest), "via": [entropy_of([x / left for x in rest])]}
    unscaled = {"not-rescaled": entropy_of([shares[x] for x in p.rest.weights])}
    after = source_entropy(
        work, "rest", rf"H(X \mid X \ne {word(p.ruled_out)})", p.rest, unscaled, ask="final", **routes
    )
    work.choose(
        "change", {"higher": after, "lower": before}, ask="final", slips={"news-always-lowers": "lower"}
    )


def lecture() -> dict[str, Comparison | News]:
    coins = {"Fair": {"heads": 1, "tails": 1}, "Biased": {"heads": 99, "tails": 1}}
    return {
        "coins": Comparison(COINS, {coin: Distribution(sides, "decimals") for coin, sides in coins.items()}),
        "letters": News(LETTERS, Distribution(LECTURE_WEIGHTS, "fractions"), "D", "A"),
    }


EXERCISE = Exercise(
    "entropy",
    minutes=8,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "form": Option("What is asked", ("probabilities", "counts", "news")),
    },
)
