"""Which parts of a variant rest on which."""

from collections.abc import Iterable, Sequence

from kiai_engine.derivation import EXACT, Evaluation, Step, upstream
from kiai_engine.exact import is_same
from kiai_engine.expressions import steps_in
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.hypotheses import OWN_BOUNDARIES, HypothesesKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.latex import gain_label
from kiai_engine.learning.information import gain
from kiai_engine.variant import Part, Variant


def steps_of(key: Key | None) -> tuple[int, ...]:
    """The steps whose values decide an answer."""
    if isinstance(key, NumberKey | CountKey):
        return (key.step,)
    return key.scores if isinstance(key, ChoiceKey) else ()


def with_upstream(steps: Sequence[Step], ends: Iterable[int]) -> set[int]:
    """These steps, and all that feed them."""
    return {step for end in ends for step in (end, *upstream(steps, end))}


def asking(parts: Sequence[Part]) -> dict[int, int]:
    """Each step that is asked, with the place of its part."""
    return {x.key.step: place for place, x in enumerate(parts) if isinstance(x.key, NumberKey | CountKey)}


def bases(parts: Sequence[Part], place: int) -> list[int]:
    """The places of the earlier parts whose answer decides this one, without a calculation."""
    basis, earlier = parts[place].basis, parts[:place]
    if basis and basis.part == OWN_BOUNDARIES:
        keys = enumerate(part.key for part in earlier)
        latest = {key.role: x for x, key in keys if isinstance(key, HypothesesKey) and key.role != "between"}
        return list(latest.values())
    return [x for x, part in enumerate(earlier) if basis and part.name == basis.part][-1:]


def root_gains(key: TreeKey, steps: Sequence[Step]) -> dict[int, str]:
    """The steps of a long question that work out a gain at the root of an ID3 tree, with their attribute."""
    table, values = key.table, Evaluation(steps, EXACT)
    labelled = {gain_label(name): name for name in table.attributes if key.goal == "id3"}
    named = {index: labelled[step.label] for index, step in enumerate(steps) if step.label in labelled}
    return {index: x for index, x in named.items() if is_same(values[index], gain(table, x).approximation)}


def builds_on(variant: Variant, place: int) -> list[int]:
    """The places of the earlier parts whose answers go straight into this one."""
    asked = asking(variant.parts[:place])
    key = variant.parts[place].key
    reached = list(root_gains(key, variant.steps) if isinstance(key, TreeKey) else steps_of(key))
    for step in reached:
        if step not in asked:
            reached += steps_in(variant.steps[step].expr).difference(reached)
    return sorted({*(asked[step] for step in reached if step in asked), *bases(variant.parts, place)})
