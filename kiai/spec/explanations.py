"""The bank of “explain why” questions, which a spec takes by name."""

from collections.abc import Sequence

from msgspec import Struct

from exercises.explanations import POINTS, TOPIC_OF, TOPICS
from kiai_engine.errors import KiaiError
from kiai_engine.messages import did_you_mean
from templates import ENGLISH
from templates.words import Words


class Statement(Struct, frozen=True):
    """One element of a model answer, with the bank's own points."""

    text: str
    points: int


class Explanation(Struct, frozen=True):
    """A question of the bank in one language. Its texts are Markdown."""

    id: str
    topic: str
    title: str
    points: int
    text: str
    elements: tuple[Statement, ...]


def explanation(name: str, language: str = ENGLISH) -> Explanation:
    known = name.strip().lower().replace("_", "-")
    if known not in TOPIC_OF:
        bank = " ".join(f"On {topic}: {', '.join(names)}." for topic, names in TOPICS.items())
        raise KiaiError(f"the bank has no question {name!r}.{did_you_mean(name, TOPIC_OF)} {bank}")
    words = Words("explanations", known)
    translation = words.translated(language)
    title, text = (translation[words.text(key)] for key in ("title", "text"))
    pairs = zip(words.names("elements"), POINTS[known], strict=True)
    elements = tuple(Statement(translation[english], points) for english, points in pairs)
    return Explanation(known, TOPIC_OF[known], title, sum(POINTS[known]), text, elements)


def listed(names: Sequence[str], language: str) -> list[Explanation]:
    """The questions of these names and topics; with no names, all of them."""
    ids = (x for name in names or TOPICS for x in TOPICS.get(name.lower(), (name,)))
    return [explanation(name, language) for name in dict.fromkeys(ids)]
