"""Naive Bayes: the attributes are taken to be independent given the class.

Smoothing with strength k adds k imagined examples to every count. The likelihoods and the prior each have
their own k, because courses differ on whether the prior is smoothed.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod

from kiai_engine.bayes.rule import normalise
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.learning.information import MISSING, winners
from kiai_engine.learning.table import Domains, Example, Table, check_value

PerClass = dict[str, Rational]


@dataclass(frozen=True)
class NaiveBayes:
    domains: Domains
    priors: PerClass
    likelihoods: Mapping[str, Mapping[str, PerClass]]
    """P(value | class), as `likelihoods[attribute][value][class]`."""


def fit(table: Table, smoothing: Exact = 0, prior_smoothing: Exact = 0) -> NaiveBayes:
    """The estimates, by counting. A missing value is not counted."""
    if not table.rows:
        raise ModelError("naive Bayes needs a table with at least one example")
    likelihoods = {}
    for attribute in table.attributes:
        split = table.split(attribute)
        unknown = split.pop(MISSING, (0,) * len(table.classes))
        columns = {}
        for index, label in enumerate(table.classes):
            counts = {value: per_class[index] for value, per_class in split.items()}
            # A class that never has a known value has no reason to prefer one.
            is_blank = unknown[index] and not any(counts.values())
            columns[label] = _shares(counts, 1 if is_blank else smoothing)
        likelihoods[attribute] = {
            value: {label: columns[label][value] for label in columns} for value in split
        }
    priors = _shares(dict(zip(table.classes, table.counts(), strict=True)), prior_smoothing)
    return NaiveBayes({name: tuple(values) for name, values in likelihoods.items()}, priors, likelihoods)


def scores(model: NaiveBayes, example: Example) -> PerClass:
    """Each class's prior times its likelihoods. An attribute that the example leaves out plays no part."""
    for attribute, value in example.items():
        check_value(model.domains, attribute, value)
    terms = [model.likelihoods[attribute][value] for attribute, value in example.items()]
    return {
        label: prod((term[label] for term in terms), start=prior) for label, prior in model.priors.items()
    }


def posterior(model: NaiveBayes, example: Example) -> PerClass:
    weights = scores(model, example)
    if not any(weights.values()):
        raise ModelError(
            "every class scores 0, because each lacks one of the example's values; use smoothing"
        )
    return normalise(weights)


def classify(model: NaiveBayes, example: Example) -> tuple[str, ...]:
    """Every class of maximal score."""
    return winners(posterior(model, example))


def _shares(counts: Mapping[str, int], smoothing: Exact) -> dict[str, Rational]:
    """The shares of the counts. Without examples and without smoothing, every share is 0."""
    extra = rational(smoothing)
    if extra < 0:
        raise ModelError(f"the smoothing is {smoothing}; it must be 0 or more")
    weights = {name: count + extra for name, count in counts.items()}
    return normalise(weights) if any(weights.values()) else dict.fromkeys(counts, ZERO)
