"""The gain ratio and thresholds as derivations. The words that they share are in `common/splits.md`."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import sub

from exercises.working.branches import weighted_mean
from exercises.working.counts import Tallies
from exercises.working.entropy import Counts, entropy_before, entropy_step, gain_step, of_counts
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.exact import Rational
from kiai_engine.expressions import Expr, Operator, Ref, log2, op, product, ratio, total
from kiai_engine.latex import word
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import threshold_splits
from kiai_engine.rounding import decimal
from kiai_engine.work import Ask, Work


def remainder_step(work: Work, subject: str, branches: Sequence[Counts], general: Expr | None = None) -> Ref:
    """The entropy after a split, from the mixed branches alone. `subject` is LaTeX."""
    mixed = [counts for counts in branches if max(counts) < sum(counts)]
    entropies = {
        counts: entropy_step(work, "mixed", f"H({' : '.join(map(str, counts))})", counts)
        for counts in dict.fromkeys(mixed)
    }
    size = sum(map(sum, branches))
    weighted = weighted_mean((ratio(sum(x), size) for x in mixed), (entropies[x] for x in mixed))
    slips = {"unweighted-mean": total(map(entropies.__getitem__, mixed)) / len(branches) if mixed else None}
    label = rf"H_{{{word('after')}}}({subject})"
    return work.step(
        "remainder",
        label,
        weighted,
        slips=slips,
        general=general,
        rule="",
        within=NOT_NEGATIVE,
        has_pure=len(mixed) < len(branches),
    )


def split_information_step(work: Work, table: Table, attribute: str, ask: Ask) -> Ref:
    sizes = tuple(map(sum, table.branches(attribute).values()))
    slips = {
        "natural-log": _entropy_of_sizes(sizes, "ln"),
        "base-ten": _entropy_of_sizes(sizes, "log10"),
        "minus-dropped": -_entropy_of_sizes(sizes),
        "class-entropy": of_counts(table.counts())[0],
        "equal-branches": log2(len(sizes)) if min(sizes) < max(sizes) else None,
    }
    return work.step(
        "split-information",
        rf"\mathrm{{SplitInfo}}({word(attribute)})",
        _entropy_of_sizes(sizes),
        ask=ask,
        slips=slips,
        general=Tallies(table).split_entropy(attribute),
        within=NOT_NEGATIVE,
        attribute=attribute,
        sizes=sizes,
    )


def _entropy_of_sizes(sizes: Counts, log: Operator = "log2") -> Expr:
    """Branches of the same size share one term."""
    shares = [(times, ratio(size, sum(sizes))) for size, times in Counter(sizes).items()]
    first, *rest = (
        product([times, share, op(log, share)] if times > 1 else [share, op(log, share)])
        for times, share in shares
    )
    return reduce(sub, rest, -first)


def ratio_step(work: Work, table: Table, attribute: str, gain: Expr, information: Ref) -> Ref:
    slips = {
        "ratio-inverted": information / gain,
        "over-class-entropy": gain / of_counts(table.counts())[0],
        "over-branch-count": gain / len(table.branches(attribute)),
    }
    label = rf"\mathrm{{Ratio}}({word(attribute)})"
    return work.step(
        "ratio", label, gain / information, ask="final", slips=slips, within=NOT_NEGATIVE, attribute=attribute
    )


def compare_thresholds(work: Work, table: Table, thresholds: Sequence[Rational]) -> None:
    """The gain of some thresholds on the table's one attribute, which is numeric, and the best of them."""
    [attribute] = table.attributes
    splits = threshold_splits(table, attribute)
    before, gains = entropy_before(work, table, ask=True), {}
    for point in thresholds:
        below, above = splits[point]
        work.say("sides", attribute=attribute, threshold=point, below=below, above=above)
        after = remainder_step(work, word(decimal(point)), (below, above))
        gains[decimal(point)] = gain_step(work, decimal(point), before, after, ask="final")
    lowest = min(gains, key=lambda point: work.value(gains[point]))
    work.choose("best-threshold", gains, ask="final", slips={"lowest-gain": lowest})
