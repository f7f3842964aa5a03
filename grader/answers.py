"""Reading one typed answer, of any kind."""

from grader.kinds import kind
from grader.limits import check_size
from grader.marks import Reading
from grader.names import Names
from kiai_engine.keys import Key


def is_blank(text: str) -> bool:
    return not text.strip()


def read(text: str, key: Key, names: Names) -> Reading:
    """What an answer means, whether or not it is right. Raises Unreadable."""
    check_size(text)
    return kind(key.kind).read(text, key, names)
