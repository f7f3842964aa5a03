"""What skipping the filter costs a variant."""

from kiai_engine.bands import holds
from kiai_engine.derivation import EXACT, Evaluation
from kiai_engine.exact import Rational
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import TIGHT
from kiai_engine.variant import Variant


def weakness(variant: Variant) -> int:
    """The slips that earn marks, and the computed answers that are 0 or 1, counted together."""
    keys = [part.key for part in variant.parts if not part.plain]
    return len(earning_slips(variant)) + sum(isinstance(x, NumberKey) and x.value in (0, 1) for x in keys)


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
