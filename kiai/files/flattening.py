"""How the readers of Word, HTML and PDF put into plain text what is more than text."""

import re
from collections.abc import Iterable

PICTURE = "[picture]"  # Where an answer should be, this is unreadable instead of blank
RAISED = "\ue000{}\ue001"
LOWERED = "{}\ue003"

_RAISED = re.compile("\ue000([^\ue000\ue001]*)\ue001")


def spell_powers(text: str) -> str:
    """10 with a raised -5 is 10^(-5), not 10-5, and log with a lowered 2 before 3 is not log23."""
    text = re.sub("\ue003(?=[0-9])", " ", text).replace("\ue003", "")
    return _RAISED.sub(_power, text.replace("\ue001\ue000", ""))


def _power(raised: re.Match[str]) -> str:
    # Word raises the e of the label 1e, which it takes for a Dutch ordinal.
    return raised[1] if raised[1].strip() in ("", "e") else f"^({raised[1].strip()})"


def join_cells(cells: Iterable[str]) -> str:
    return "\t".join(cell.strip() for cell in cells) + "\n"
