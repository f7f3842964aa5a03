"""The words that students type around their answers, and what a line without a label is."""

import re

from templates.words import word_lists


def words(kind: str) -> str:
    """A pattern for these words in any language. A space in one may be left out, or be a dash."""
    phrases = sorted(set().union(*word_lists("form-words", kind)), key=lambda x: (-len(x), x))
    return "(?i:" + "|".join("[ -]?".join(map(re.escape, phrase.split())) for phrase in phrases) + ")"


_WORD = r"[^\W\d_][^\W\d_'’]*+(?:['’][a-z])?"
_PROSE = re.compile(rf"(?<!\w){_WORD},? {_WORD},? {_WORD}(?![\w(])")
_NAME = r"(?:i?[A-ZÀ-Þ][^\W\d_]*+[.-]?|van|de[nr]?|te[nr]?|el|al|[(s]{0,2}[0-9]{5,}\)?)"
_NAMES = rf"(?:[ ,:]*+{_NAME}(?![a-z])){{0,6}}[.!]*"
_CLOSING = re.compile(rf"(?:{words('closing')}\b[,.!]*+ *+){{1,2}}{_NAMES}")
_SIGNATURE = re.compile(_NAMES)
_HANDING_IN = rf"{words('handing_in')} {words('work')}(?: {words('of_week')} [0-9]{{1,2}})?"
_ATTACHED = re.compile(rf"(?:{words('attached')}|{_HANDING_IN})[.!:]*")
_GREETING = re.compile(rf"{words('greeting')}\b(?: {_WORD}){{0,3}}[,.!]*")
_CLAUSE_END = re.compile(r"(?<=[,.!])\s+")
_CORRECTION = re.compile(
    rf"\b{words('correcting')}\b|(?:^|[,;] ){words('rival')}\b[,:]? *+(?:[-−]?[.,]?[0-9]|\S+$)"
)
_NO_ANSWER = re.compile(rf"{words('no_answer')}?[ ?!.…-]*")
_QUESTION = re.compile(rf"(?=[A-Z]){words('asking')} (?=[^\W\d_])")
_SENTENCE = re.compile(r"[A-Z][a-z]* ")
_SENTENCE_END = re.compile(r"(?<=[.?])\s+")
_LONGEST_COURTESY = 200


def is_prose(text: str) -> bool:
    """Whether three plain words stand in a row."""
    return bool(_PROSE.search(text))


def is_courtesy(line: str) -> bool:
    """Whether this is a line such as "Kind regards, Anna" or "Zie bijlage"."""
    return len(line) <= _LONGEST_COURTESY and bool(_CLOSING.fullmatch(line) or _ATTACHED.fullmatch(line))


def points_elsewhere(line: str) -> bool:
    return bool(_ATTACHED.fullmatch(line))


def is_signature(line: str) -> bool:
    return len(line) <= _LONGEST_COURTESY and bool(_SIGNATURE.fullmatch(line))


def is_cover_note(text: str) -> bool:
    """Whether a whole text only greets, points at an attachment and signs off."""
    rest = " ".join(text.split())
    if not rest or len(rest) > _LONGEST_COURTESY:
        return False
    clauses = [clause for line in text.splitlines() for clause in _CLAUSE_END.split(line.strip()) if clause]
    while clauses and (_GREETING.fullmatch(clauses[0]) or _ATTACHED.fullmatch(clauses[0].rstrip(","))):
        del clauses[0]
    return not clauses or is_courtesy(" ".join(clauses))


def is_correction(remark: str) -> bool:
    return bool(_CORRECTION.search(remark)) and not says_nothing(remark)


def says_nothing(remark: str) -> bool:
    """Whether a remark is empty, or only says that there is no answer."""
    return bool(_NO_ANSWER.fullmatch(remark))


def after_question(text: str) -> str | None:
    """What follows the question that a text starts with; None if it starts with none."""
    if not _SENTENCE.match(text):
        return None
    starts = [0, *(gap.end() for gap in _SENTENCE_END.finditer(text))]
    asked = [index for index, start in enumerate(starts) if _QUESTION.match(text, start)]
    if not asked:
        return None
    if asked[-1] + 1 < len(starts):
        return text[starts[asked[-1] + 1] :]
    last = text[starts[asked[-1]] :]
    if last.endswith((".", "?")):
        return ""
    _, *rest = re.split("[:\n]", last, maxsplit=1)
    return rest[0].strip() if rest else None
