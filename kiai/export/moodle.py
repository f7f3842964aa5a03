"""Moodle XML: a category per pool, and a cloze question per variant."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from math import gcd, lcm

from kiai.export.files import XML
from kiai.export.model import Bank, Choice, Gap, Number, Question, centred
from kiai.export.pages import Page, as_tex, attribute, unmarked
from kiai.export.pictures import pictures_in
from kiai.render.document import Passage
from kiai_engine.exact import Rational
from kiai_engine.rounding import decimal

_PAGE = Page(as_tex, "@@PLUGINFILE@@/{}.svg")
_SHORT_OPTION = 12
_LOOKS_LIKE_A_GAP = re.compile(r"\{(?=[0-9]*:[A-Z_]+:|#[0-9])")
# Moodle decodes entities once after it has split a gap, so the HTML in it is escaped once more.
_IN_A_GAP = str.maketrans({"&": "&amp;"} | {character: f"&#{ord(character)};" for character in "}~#\\"})
# What Moodle's emoticon filter, which is on by default, turns into pictures: P(y) would show a thumb.
_EMOTICONS = (
    *("(y)", "(n)", "(h)", "(heart)", "(grr)", "(martin)", "( )", ":)", ":(", ":o)", "-)", ":-(", ":-/"),
    *(":-D", ":-P", ":-p", ":-I", ":-X", "V-.", "8-.", "8-o", "8-[", "P-|", "xx-P", "|-.", "}-]"),
)
_EMOTICON_END = re.compile("|".join(f"{re.escape(x[-1])}(?<={re.escape(x)})" for x in _EMOTICONS))


def write(bank: Bank) -> bytes:
    pieces = [XML, "<quiz>\n"]
    for pool in bank.pools:
        path = "/".join(attribute(name.replace("/", "∕")) for name in (bank.title, pool.title))
        pieces.append(
            f'<question type="category"><category><text>$course$/top/{path}</text></category></question>\n'
        )
        pieces += map(_question, pool.questions)
    return "".join([*pieces, "</quiz>\n"]).encode()


def _question(question: Question) -> str:
    gaps = zip(question.gaps, _weights(question), strict=True)
    asked = "".join(_text(gap.prompt) + _gap(gap, weight) for gap, weight in gaps)
    return (
        f'<question type="cloze">\n<name><text>{attribute(question.title)}</text></name>\n'
        + _field("questiontext", _text(question.stem) + asked + _text(question.rule), question.asked)
        + _field("generalfeedback", _unfiltered(_PAGE.blocks(question.solution)), question.solution)
        + "<penalty>0.3333333</penalty>\n</question>\n"
    )


def _field(tag: str, html: str, shown: Passage) -> str:
    files = "".join(
        f'<file name="{x.name}.svg" path="/" encoding="base64">{b64encode(x.svg).decode()}</file>'
        for x in pictures_in(shown)
    )
    return f'<{tag} format="html"><text><![CDATA[{html}]]></text>{files}</{tag}>\n'


def _text(passage: Passage) -> str:
    return _LOOKS_LIKE_A_GAP.sub("&#123;", _unfiltered(_PAGE.blocks(passage)))


def _unfiltered(html: str) -> str:
    """An entity hides an emoticon from the filter, also in a formula or a picture's description."""
    return _EMOTICON_END.sub(lambda end: f"&#{ord(end[0])};", html)


def _in_a_gap(html: str) -> str:
    return _unfiltered(html).translate(_IN_A_GAP)


def _weights(question: Question) -> list[int]:
    """A weight is digits only, and Moodle divides by their sum."""
    points = [gap.points for gap in question.gaps]
    if not any(points):
        return [1] * len(points)
    scale = lcm(*(int(x.denominator) for x in points))
    weights = [int(x * scale) for x in points]
    return weights if scale == 1 else [weight // gcd(*weights) for weight in weights]


def _gap(gap: Gap, weight: int) -> str:
    if isinstance(gap.answer, Number):
        return f"<p>{{{weight}:NUMERICAL:{'~'.join(_ranges(gap.answer))}}}</p>"
    # A drop-down shows no markup, so these are buttons.
    is_short = all(len(_PAGE.inline(option.shown)) <= _SHORT_OPTION for option in gap.answer.options)
    return f"<div>{{{weight}:MULTICHOICE_{'H' if is_short else 'V'}:{'~'.join(_options(gap.answer))}}}</div>"


def _ranges(number: Number) -> Iterator[str]:
    """The first range that holds an answer decides, and Moodle shows the first right one as the key."""
    low, high = number.band
    around_the_key = number.key, min(number.key - low, high - number.key)
    yield from (f"={_range(*x)}" for x in dict.fromkeys([around_the_key, centred(number.band)]))
    yield from (f"%0%{_range(*centred(slip.band))}{_feedback(slip.feedback)}" for slip in number.slips)


def _range(middle: Rational, tolerance: Rational) -> str:
    return f"{decimal(middle)}:{decimal(tolerance)}"


def _options(choice: Choice) -> Iterator[str]:
    for option in choice.options:
        shown = _in_a_gap(_PAGE.inline(option.shown))
        yield ("=" if option.is_right else "%0%") + shown + _feedback(option.feedback)


def _feedback(passage: Passage) -> str:
    """Formulas are spelt out: it stands in a pop-up that is made after MathJax has run."""
    return "#" + _in_a_gap(escape(unmarked(passage), quote=False)) if passage else ""
