"""What skipping the filter costs a variant."""

from kiai_engine.bands import BandsOfAllRoutes, holds
from kiai_engine.derivation import EXACT, Evaluation
from kiai_engine.exact import Rational
from kiai_engine.expressions import givens_in
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, TIGHT
from kiai_engine.variant import Variant


def weakness(variant: Variant) -> int:
    """The slips that earn marks, the cut bands and the computed answers of 0 or 1, counted together."""
    keys = [part.key for part in variant.parts if not part.plain]
    trivial = sum(isinstance(key, NumberKey) and key.value in (0, 1) for key in keys)
    return len(earning_slips(variant)) + has_cut_band(variant) + trivial


def has_cut_band(variant: Variant) -> bool:
    """Whether a band was too wide to accept in full, so that honest rounding can end outside it."""
    bands = BandsOfAllRoutes(variant.steps, LOOSE)
    return any(
        isinstance(key := part.key, NumberKey) and key.loose != bands[key.step] for part in variant.parts
    )


def printed_answers(variant: Variant) -> list[str]:
    """The names of the computed parts for which one of the givens is accepted."""
    givens = {x for step in variant.steps for x in givens_in(step.expr)}
    keys = [(x.name, x.key) for x in variant.parts if isinstance(x.key, NumberKey) and not x.plain]
    return [name for name, key in keys if any(holds(key.loose, x) for x in givens)]


def earning_slips(variant: Variant) -> list[str]:
    """The slips that earn full marks at the first computed part that they reach, where the key wins."""
    keys = [(part.key, part.plain) for part in variant.parts if isinstance(part.key, NumberKey | CountKey)]
    right, earning = Evaluation(variant.steps, EXACT), []
    for slip in variant.slips:
        wrong, reached = Evaluation(variant.steps, EXACT, changes=slip.changes), set(slip.changes)
        for index, step in enumerate(variant.steps):
            if not reached.isdisjoint(step.uses):
                reached.add(index)
        try:
            shown = [
                x for x, plain in keys if x.step in reached and not (plain and wrong[x.step] == right[x.step])
            ]
            if shown and _accepts(shown[0], wrong[shown[0].step]):
                earning.append(slip.name)
        except ArithmeticError:
            continue
    return list(dict.fromkeys(earning))


def _accepts(key: NumberKey | CountKey, value: Rational) -> bool:
    return holds(key.loose, TIGHT.nearest(value)) if isinstance(key, NumberKey) else value == key.value
