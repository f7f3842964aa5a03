"""Networks without a story, for questions that are about the arrows alone."""

import random
from collections.abc import Container, Sequence

_LETTERS = "ABCDEGHJKMNQRSUVWXYZ"


def draw_shape(
    rng: random.Random, parent_counts: Sequence[int], taken: Container[str] = ()
) -> dict[str, tuple[str, ...]]:
    """The first node has no parent, the second has one, and the rest have these counts.

    Their letters are not `taken`. Parents are near in the order, which keeps the figure clear.
    """
    size = len(parent_counts) + 2
    nodes = rng.sample([letter for letter in _LETTERS if letter not in taken][-size:], size)
    counts = [0, 1, *rng.sample(parent_counts, len(parent_counts))]
    return {
        node: tuple(rng.sample(nodes[max(0, place - 3) : place], count))
        for place, (node, count) in enumerate(zip(nodes, counts, strict=True))
    }
