from msgspec.structs import replace

from kiai.files.codec import pack
from kiai.store.deferred import deferred_variants
from kiai_engine.derivation import Slip, Step
from kiai_engine.exact import HALF, ONE, ZERO
from kiai_engine.expressions import Const
from kiai_engine.keys.numbers import CountKey
from kiai_engine.variant import Mistake, Part, Variant


def test_a_deferred_variant_holds_all_that_was_stored():
    parts = (
        Part("with", CountKey(0, ONE), HALF, (Mistake("none", CountKey(0, ZERO)),), exercise="other"),
        Part("without", CountKey(0, ONE), ONE, plain=True),
    )
    variant = Variant("count", (Step("n", Const(ONE)),), (Slip("none", {0: Const(ZERO)}),), parts, {"a": "b"})

    [read] = deferred_variants(pack([variant]))

    assert (len(read.slips), read.slips[0]) == (1, variant.slips[0])
    read_parts = tuple(replace(x, mistakes=tuple(x.mistakes)) for x in read.parts)
    assert replace(read, steps=tuple(read.steps), slips=tuple(read.slips), parts=read_parts) == variant
