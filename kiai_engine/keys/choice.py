"""The key of a choice between named options."""

from kiai_engine.keys.base import BaseKey, Namer


class ChoiceKey(BaseKey, frozen=True, tag="choice"):
    options: tuple[str, ...]
    right: tuple[str, ...]
    """Every tied winner."""
    scores: tuple[int, ...] = ()
    """The step that scores each option, where the best one is asked."""
    lowest: bool = False
    sentences: tuple[str, ...] = ()
    """What the sheet prints beside each option, where the options are letters."""
    if_equal: str = ""
    """The option that says that numbers are equal. Its score is only the gap that rounding may leave."""

    def answer(self, name: Namer = str) -> str:
        return name(self.right[0])
