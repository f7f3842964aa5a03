from hypothesis import given, settings
from hypothesis import strategies as st

from kiai.render import text
from kiai.render.formula.mathml import mathml
from kiai.render.formula.typst import typst
from kiai.render.skeleton import by_skeleton

NUMBER = st.sampled_from(["0", "7", "12", "0.5", "0.3735", "98000", "98001", "1.1234567", "12345678901"])
SHAPE = st.sampled_from(
    [
        r"x^{A}_{B}",
        r"x_A B",
        r"x^ A B",
        r"\frac{A} B",
        r"\sqrt[A]{B}",
        r"\mathbf{A} - B",
        r"\mathbb{A} + B",
        r"\text{A and} B",
        r"\overset{A}{B}",
        r"\{A B\}",
    ]
)
CACHED = {write: by_skeleton(write) for write in (mathml, typst)}


def test_texts_that_differ_in_their_numbers_are_written_once():
    seen = []
    write = by_skeleton(lambda source: seen.append(source) or f"{{{source}}}")
    assert [write("0.25 of 12 is 3"), write("0.5 of 8 is 4")] == ["{0.25 of 12 is 3}", "{0.5 of 8 is 4}"]
    assert len(seen) == 1


@settings(max_examples=300)
@given(SHAPE, NUMBER, NUMBER)
def test_every_number_lands_where_it_would_without_the_cache(shape, first, second):
    source = shape.replace("A", first).replace("B", second)
    for write, cached in CACHED.items():
        assert cached(source) == write(source)


def test_the_numbers_of_a_list_keep_their_meaning():
    write = by_skeleton(lambda source: text.text((source,)))
    assert write("Take 0.5:\n1. a\n1. b") == "Take 0.5:\n\n1. a\n2. b"
