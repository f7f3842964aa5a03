"""What the heading of a column says that it holds, in English and Dutch."""

import re
from collections.abc import Sequence
from enum import Enum, auto


class ColumnRole(Enum):
    # The first five identify a student, the best one first.
    NUMBER = auto()
    INSTITUTION_ID = auto()
    LOGIN = auto()
    ID = auto()  # Also what Canvas calls its own number, and Microsoft Forms the number of the row
    EMAIL = auto()
    STUDENT = auto()  # A name or an id
    PARTICIPANT = auto()
    NAME = auto()
    FIRST_NAME = auto()
    INFIX = auto()
    LAST_NAME = auto()
    SHEET = auto()
    VERSION = auto()
    SUBMITTED = auto()
    TIME = auto()


_HEADINGS = {
    ColumnRole.NUMBER: r"(?:student(?:en)?|studie|s|registration|matriculation|collegekaart)"
    r"(?:number|nummer|num|nr|no|id|idnumber)|sid",
    ColumnRole.INSTITUTION_ID: r"orgdefinedid|(?:doorde)?organisatiegedefinieerdeid|sis(?:user)?id"
    r"|id(?:number|nummer)|emplid",
    ColumnRole.LOGIN: r"user(?:name|id)?|(?:sis)?login(?:id|name|naam)?|gebruikersnaam|ulcn|netid|account",
    ColumnRole.ID: r"ids?|number|nummer|nr",
    ColumnRole.EMAIL: r"(?:student)?[eu]?mail(?:address|adres)?",
    ColumnRole.STUDENT: r"students?|studenten|participants?|deelnemers?",
    ColumnRole.PARTICIPANT: r"identifier|identificatie",
    ColumnRole.NAME: r"(?:full|student|display|volledige)?(?:name|naam)(?:student)?",
    ColumnRole.FIRST_NAME: r"(?:first|given)names?|first|voornaam|voornamen|roepnaam",
    ColumnRole.INFIX: r"tussenvoegsels?|voorvoegsels?|infix|prefix",
    ColumnRole.LAST_NAME: r"(?:last|family|sur)name|last|achternaam|familienaam",
    ColumnRole.SHEET: r"(?:sheet|(?:opgaven|werk)?blad)(?:code|id)?|code",
    ColumnRole.VERSION: r"(?:exam)?version|(?:tentamen|toets)?versie",
    ColumnRole.SUBMITTED: r"timestamp|tijdstempel|completiontime|(?:tijdvan)?voltooi(?:en|d|ingstijd)"
    r"|completed|submitted(?:at|on)?|submi(?:t|ssion)(?:time|date)|datesubmitted|ingeleverd(?:op)?|enddate",
    ColumnRole.TIME: r"date|time|datetime|datum|tijd|tijdstip",
}
_HEADING = re.compile("|".join(f"(?P<{role.name}>{pattern})" for role, pattern in _HEADINGS.items()))
_QUESTION = re.compile(r"^(?:(?:what is|enter|type|wat is) )?(?:your|je|jouw|uw|the|de) |\([^()]*\)")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SUMMARY = re.compile(
    r"(?:(?:sub|grand )?tota+l|sum|average|mean|gemiddelde?|count|aantal|points possible):?", re.IGNORECASE
)
_UNIT = re.compile(r"-|\([^0-9()]*\)|\[[^0-9\[\]]*\]")
_IDENTIFYING = re.compile(r"@|[^\W\d_][0-9]")

MAX_TITLE_ROWS = 30


def role_of(heading: str) -> ColumnRole | None:
    found = _HEADING.fullmatch(squash(_QUESTION.sub("", heading.lower())))
    return ColumnRole[found.lastgroup] if found and found.lastgroup else None


def is_filler(cells: Sequence[str]) -> bool:
    """Whether a row below the header holds totals or units, and no student."""
    filled = [cell for cell in cells if cell]
    if _SUMMARY.fullmatch(filled[0]) or filled[-1].lower() == "points possible":
        return not any(map(_IDENTIFYING.search, filled))
    return all(map(_UNIT.fullmatch, filled))


def squash(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return _NOT_ALPHANUMERIC.sub("", text.casefold())
