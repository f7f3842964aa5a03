"""Naive Bayes on any table as a derivation. Its words are in `common/naive-bayes.md`."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from exercises.working.counts import Tallies
from exercises.working.orders import roughest_orders
from kiai_engine.bayes import naive_bayes
from kiai_engine.expressions import Const, Expr, Ref, largest, product, ratio, smallest, total
from kiai_engine.latex import word
from kiai_engine.learning.information import MISSING
from kiai_engine.learning.table import Example, Table
from kiai_engine.work import Work


class Tally(NamedTuple):
    """The counts behind P(attribute = value | class)."""

    attribute: str
    value: str
    both: int
    in_class: int
    with_value: int
    values: int
    """How many values the attribute has."""


class Parts(NamedTuple):
    """What an exercise asks before the posterior. The class is asked only where every score is."""

    priors: Collection[str] = ()
    likelihoods: Collection[tuple[str, str]] = ()
    """The likelihoods, each named by (attribute, class)."""
    scores: Collection[str] = ()


def work_out_class(
    work: Work, table: Table, example: Example, smoothing: int = 0, parts: Parts | None = None
) -> Ref:
    """A score per class that has examples, the best class, and its posterior, which is asked and returned.

    `smoothing` is added to the counts of the likelihoods only. Raises ModelError for a value that the table
    does not have, or if every score is 0.
    """
    best = naive_bayes.classify(naive_bayes.fit(table, smoothing), example)[0]
    working, tallies = _Working(work, table, smoothing, parts or Parts()), _tallies(table, example)
    priors = {label: working.prior(label) for label in tallies}
    likelihoods = {label: [working.likelihood(label, x) for x in tallies[label]] for label in tallies}
    work.say("naive-plan", smoothing=smoothing)
    scores = {x: working.score(x, priors[x], likelihoods[x], tallies[x]) for x in tallies}
    every_score = all(label in working.parts.scores for label in scores)
    work.choose("naive-class", scores, ask=every_score and "final", target=table.target)
    return working.posterior(scores, best, every_score)


def _tallies(table: Table, example: Example) -> dict[str, list[Tally]]:
    """A missing value is not counted."""
    known = {x: {value: n for value, n in table.split(x).items() if value != MISSING} for x in example}
    sizes = {x: list(map(sum, zip(*split.values(), strict=True))) for x, split in known.items()}
    return {
        label: [
            Tally(x, value, known[x][value][index], sizes[x][index], sum(known[x][value]), len(known[x]))
            for x, value in example.items()
        ]
        for index, (label, size) in enumerate(zip(table.classes, table.counts(), strict=True))
        if size
    }


class _Working:
    """An estimate gets a line of its own only if it is asked."""

    def __init__(self, work: Work, table: Table, smoothing: int, parts: Parts) -> None:
        self.work, self.smoothing, self.parts = work, smoothing, parts
        self.target, self.rows = table.target, len(table.rows)
        self.sizes = dict(zip(table.classes, table.counts(), strict=True))
        self.counts = Tallies(table)
        self.asked_priors: dict[str, Ref] = {}

    def prior(self, label: str) -> Expr:
        share = ratio(self.counts.rows({self.target: label}), self.counts.rows({}))
        if label not in self.parts.priors:
            return share
        name = f"P({self._is(label)})"
        self.asked_priors[label] = self.work.chance("naive-prior", name, share, ask=True)
        return self.asked_priors[label]

    def likelihood(self, label: str, tally: Tally) -> Expr:
        share = self._counted_share(label, tally)
        if (tally.attribute, label) not in self.parts.likelihoods:
            return share
        return self.work.chance(
            "naive-likelihood",
            rf"P({word(tally.attribute)} = {word(tally.value)} \mid {self._is(label)})",
            share,
            ask=True,
            slips=self._wrong_shares(tally),
            tally=tally,
            target=self.target,
            of=label,
            smoothing=self.smoothing,
        )

    def score(self, label: str, prior: Expr, likelihoods: list[Expr], tallies: list[Tally]) -> Ref:
        wrong = [self._wrong_shares(tally) for tally in tallies]
        slips = {slip: product([prior, *(x[slip] for x in wrong)]) for first in wrong[:1] for slip in first}
        others = [step for other, step in self.asked_priors.items() if other != label]
        is_the_rest = 0 < len(others) == len(self.sizes) - 1
        return self.work.chance(
            "naive-score",
            rf"\mathrm{{score}}({word(label)})",
            product([prior, *likelihoods]),
            # Normalising cancels what tells the slips apart, so a score stays a part among final answers.
            ask=label in self.parts.scores and "final",
            slips={"class-prior-left-out": product(likelihoods), **slips},
            also=roughest_orders(self.work, [prior, *likelihoods]),
            via=[product([1 - total(others), *likelihoods])] if is_the_rest else (),
            rule="",
            tallies=tallies,
            target=self.target,
            of=label,
            size=self.sizes[label],
            rows=self.rows,
        )

    def posterior(self, scores: Mapping[str, Ref], best: str, by_own_scores: bool) -> Ref:
        """Where the student picks the class, the posterior is that of the student's highest score."""
        top = largest(scores.values()) if by_own_scores else scores[best]
        return self.work.chance(
            "naive-posterior",
            rf"P({self._is(best)} \mid x)",
            top / total(scores.values()),
            ask="final",
            slips={"score-as-probability": top},
            # By way of the odds, each score counts once, so that small own scores can still be followed.
            also=[1 / (1 + smallest(scores.values()) / top)] if len(scores) == 2 else (),
            rule="",
        )

    def _is(self, label: str) -> str:
        return f"{word(self.target)} = {word(label)}"

    def _counted_share(self, label: str, tally: Tally) -> Expr:
        both = self.counts.rows({tally.attribute: tally.value, self.target: label})
        of_class = self.counts.rows({self.target: label})
        # What is added to a count: the smoothing, less the examples whose value is missing.
        added = (self.smoothing, tally.values * self.smoothing + tally.in_class - self.sizes[label])
        pairs = zip((both, of_class), added, strict=True)
        return ratio(*(Const(x.value + more, origin=x + more) if more else x for x, more in pairs))

    def _share(self, tally: Tally, values: int) -> Expr:
        return ratio(tally.both + self.smoothing, tally.in_class + values * self.smoothing)

    def _wrong_shares(self, tally: Tally) -> dict[str, Expr]:
        if not self.smoothing:
            return {
                "share-of-value": ratio(tally.both, tally.with_value),
                "share-of-table": ratio(tally.both, self.rows),
            }
        return {
            "not-smoothed": ratio(tally.both, tally.in_class),
            "numerator-smoothed": self._share(tally, 0),
            "two-values-assumed": self._share(tally, 2),
        }
