"""What the words beside an answer hold: a negation, a correction, or names that an answer is made of."""

import re
from collections.abc import Collection

from grader.names import Names, folded
from templates.vocabulary import pattern

NEGATION = re.compile(rf"{pattern('not', 'no', 'denial')}|[¬≠✗❌]|[!/]=|[~!](?=[^\W\d])", re.IGNORECASE)
CORRECTION = re.compile(pattern("correction"), re.IGNORECASE)
DOUBT = re.compile(rf"{pattern('doubt')}|^\W*{pattern('or')}", re.IGNORECASE)

_ARTICLE = re.compile(rf"\ba (?!{pattern('and')})(?=[^\W\d]{{3}})")
_WORD = re.compile(r"\d+[.,]\d+|\w+(?:['’-]\w+)*|[←-↓⬅-⬇➡]")
_LONGEST_NAME = 3
"""The most words in a name."""


def named_in(text: str, among: Collection[str], names: Names) -> set[str]:
    """The things that a text names anywhere."""
    found = _WORD.findall(_ARTICLE.sub("", text))
    lengths = range(1, _LONGEST_NAME + 1)
    phrases = {" ".join(found[start : start + n]) for start in range(len(found)) for n in lengths}
    spellings = names.spellings(among)
    return {thing for phrase in phrases if (thing := spellings.get(folded(phrase)))}
