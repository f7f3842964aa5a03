"""The questions of the bank, as a spec takes them by name."""

from exercises.explanations import POINTS, TOPIC_OF, TOPICS
from kiai.spec import Item, Open
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.keys.open import Element
from kiai_engine.messages import did_you_mean
from kiai_engine.variant import OPEN
from templates.words import Words


def explanation(name: str, language: str) -> Item:
    """The open question of this name, with its own title and points."""
    known = name.strip().lower().replace("_", "-")
    if known not in TOPIC_OF:
        listed = " ".join(f"On {topic}: {', '.join(names)}." for topic, names in TOPICS.items())
        raise KiaiError(f"the bank has no question {name!r}.{did_you_mean(name, TOPIC_OF)} {listed}")
    words = Words("explanations", known)
    translation = words.translated(language)
    texts = (translation[text] for text in words.names("elements"))
    elements = tuple(Element(x, Rational(points)) for x, points in zip(texts, POINTS[known], strict=True))
    return Item(
        OPEN,
        points=Rational(sum(POINTS[known])),
        title=translation[words.text("title")],
        open=Open(translation[words.text("text")], elements=elements),
    )
