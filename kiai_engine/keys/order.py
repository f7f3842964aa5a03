"""The key of an order in which the nodes of a network are added."""

from kiai_engine.keys.base import BaseKey, Namer


class OrderKey(BaseKey, frozen=True, tag="order"):
    """Any order is right that has the given start, and forces a network with one of these sizes."""

    wide = True

    graph: dict[str, tuple[str, ...]]
    """The true network, whose arrows decide what is independent."""
    names: dict[str, str]
    """The English name of each letter."""
    order: tuple[str, ...]
    """One of the right orders."""
    numbers: tuple[int, ...]
    """How many numbers the forced network may need."""
    start: tuple[str, ...] = ()

    def answer(self, name: Namer = str) -> str:
        return ", ".join(self.order)
