"""Bayes' rule, and normalising to avoid its denominator."""

from collections.abc import Mapping
from math import prod

from kiai_engine.errors import ModelError
from kiai_engine.exact import Exact, Rational, probability, rational
from kiai_engine.rounding import decimal


def bayes(likelihood: Exact, prior: Exact, evidence: Exact) -> Rational:
    """P(h | e) = P(e | h) P(h) / P(e). With one more condition in all three, this is the extended rule."""
    both, total = probability(likelihood) * probability(prior), probability(evidence)
    if not total:
        raise ModelError("the evidence is impossible: its probability is 0")
    if both > total:
        raise ModelError(f"P(e) = {decimal(total)} cannot be less than P(e | h) P(h) = {decimal(both)}")
    return both / total


def relative_likelihood(
    likelihood: Exact, prior: Exact, rival_likelihood: Exact, rival_prior: Exact
) -> Rational:
    """P(h | e) / P(rival | e), for which P(e) is not needed."""
    rival = probability(rival_likelihood) * probability(rival_prior)
    if not rival:
        raise ModelError("the rival hypothesis is impossible given the evidence, so there is no ratio")
    return probability(likelihood) * probability(prior) / rival


def normalise(weights: Mapping[str, Exact]) -> dict[str, Rational]:
    """The weights times the one α that makes them sum to 1."""
    exact = {name: rational(weight) for name, weight in weights.items()}
    total = sum(exact.values())
    if not total or min(exact.values()) < 0:
        listed = ", ".join(f"{name}: {decimal(weight)}" for name, weight in exact.items())
        raise ModelError(f"cannot normalise ({listed}): one weight must be above 0, and none below")
    return {name: weight / total for name, weight in exact.items()}


def update(priors: Mapping[str, Exact], *likelihoods: Mapping[str, Exact]) -> dict[str, Rational]:
    """Each hypothesis's posterior, after pieces of evidence that are independent given the hypothesis."""
    if sum(map(probability, priors.values())) != 1:
        raise ModelError(f"the priors of {', '.join(priors)} must sum to 1")
    if any(piece.keys() != priors.keys() for piece in likelihoods):
        raise ModelError(f"each piece of evidence needs a likelihood for exactly {', '.join(priors)}")
    terms = (priors, *likelihoods)
    return normalise({name: prod(probability(term[name]) for term in terms) for name in priors})
