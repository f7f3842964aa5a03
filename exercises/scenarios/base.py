"""What every scenario has: its entry among the stories of each language."""

from dataclasses import dataclass, field

from templates.words import Words


@dataclass(frozen=True)
class Scenario:
    words: Words
    own_story: str | None = field(default=None, kw_only=True)
    """An instructor's words, which go before those of the entry."""

    @property
    def id(self) -> str:
        return self.words.entry

    @property
    def story(self) -> str:
        return self.words.text("story") if self.own_story is None else self.own_story
