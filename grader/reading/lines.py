"""Line breaks in an answer."""

import re

_RUNS_ON = re.compile(r"(?<=[-=≈+*×·/(])[ \t]*+\n\s*|\n\s*+(?=[≈+×·)]|=(?!>))")


def joined_lines(text: str) -> str:
    """The text without the line breaks that stand in the middle of a calculation."""
    return _RUNS_ON.sub(" ", text)
