"""Refusals that staff and students read on a page, and so have words in each language."""

from kiai.compose.voice import Voice
from kiai_engine.errors import KiaiError


class Refused(KiaiError):
    """Its words are the section `refused CODE`. As a string it is in English, like the commands."""

    def __init__(self, code: str, **facts: object) -> None:
        self.code, self.facts = code, facts
        super().__init__(self.said(Voice("en")))

    def said(self, voice: Voice) -> str:
        return voice.plain(f"refused {self.code}", **self.facts)


class Outdated(Refused):
    """What the request was about has changed since its page was shown."""
