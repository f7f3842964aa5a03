"""A typed text as the lines that matter to a form."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kiai.classroom.form import COMMENT_WIDTH, visible
from kiai.classroom.labels import SHEET, STUDENT, read_heading, read_label, read_letter

QUESTION = re.compile(r"#\s*([1-9][0-9]?[a-z])\.")
"""The start of the comment with a part's question."""

_MAIL_QUOTE = re.compile(r"^(?:> ?)+(?!=)", re.MULTILINE)
_PLAIN = re.compile(r"([1-9][0-9]?[a-z]):(?: ([^#:]*))?")
_AS_WE_WRITE = re.compile(rf"# .*#|{_PLAIN.pattern}")  # Most lines are, and they need no mending
_NEXT_LABEL = re.compile(r"(?<![\s,;])[,;]?\s+(?=(?:[1-9][0-9]?[a-z]|student):)", re.IGNORECASE)
_NEXT_LETTER = re.compile(r"(?<![\s,;])[,;]?\s+(?=[b-z]\) )")
_RULE = re.compile(r"[-_=*~`]{3,}|```\w+|\|[-:| ]+\|")
_TABLE_ROW = re.compile(r"\|([^|]+)\|(.*)\|")


class Line(NamedTuple):
    number: int
    text: str
    indent: str = ""
    after_gap: bool = False  # An empty line comes before it


def lines_of(text: str) -> Iterator[Line]:
    """The lines that hold something: a wrapped comment in one piece, and each label on a line of its own."""
    typed = _MAIL_QUOTE.sub("", visible(text)).splitlines()
    lines = [(number, line) for number, line in enumerate(map(str.strip, typed), 1) if line]
    index = 0
    while index < len(lines):
        number, line = lines[index]
        after_gap = index > 0 and lines[index - 1][0] < number - 1
        indent = typed[number - 1].partition(line)[0]
        index += 1
        if _AS_WE_WRITE.fullmatch(line):
            yield Line(number, line, indent, after_gap)
            continue
        line = _without_markdown(line)
        if line[0] == "#" and line.rfind("#") == 0:
            rest = _wrapped_rest(line, [following for _, following in lines[index : index + 3]])
            line, index = " ".join([line, *rest]), index + len(rest)
        if not _RULE.fullmatch(line):
            yield from (Line(number, piece, indent, after_gap) for piece in _pieces(line))


def _without_markdown(line: str) -> str:
    """A label in a heading or a table as a plain one. Behind a single #, a label with text is a comment."""
    if (row := _TABLE_ROW.fullmatch(line)) and read_label(row[1].strip()):
        return f"{row[1].strip()}\t{row[2].strip()}".strip()
    title = line.strip("# \t")
    if line[0] != "#" or not title or (line[-1] == "#" and line[1] != "#"):
        return line
    label = read_label(title) or read_letter(title)
    if label:
        is_part = label[0] not in (SHEET, STUDENT)
        return title if line[1] == "#" or (is_part and not label.text) else line
    heading = read_heading(title)
    return title if heading and (heading.is_named or line[1] == "#") else line


def _wrapped_rest(start: str, following: list[str]) -> list[str]:
    """The lines up to the closing # of a comment, if together they can be one line that we wrote."""
    heading = QUESTION.match(start)
    length = len(start)
    for count, line in enumerate(following, 1):
        before, closed, after = line.partition("#")
        length += 1 + len(before)
        own_label = heading and line.startswith(f"{heading[1]}:")
        if own_label or length > COMMENT_WIDTH or len(start) < COMMENT_WIDTH // 4:
            break
        if closed:
            return [] if after and (not before or read_label(line)) else following[:count]
        if _PLAIN.fullmatch(line):
            break
    return []


def _pieces(line: str) -> list[str]:
    """A line with several labels, such as "1a: 0.5, 1b: 0.3", cut in front of each."""
    typed, mark, remark = line.partition("#")
    is_lettered = typed.startswith("a) ") and "(" not in typed
    pieces = (_NEXT_LETTER if is_lettered else _NEXT_LABEL).split(typed)
    if len(pieces) == 1 or not (is_lettered or read_label(pieces[0])):
        return [line]
    return [*pieces[:-1], pieces[-1] + mark + remark]
