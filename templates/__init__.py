"""Everything that a student reads: texts per language, page layouts and styles."""

from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent
ENGLISH = "en"
"""The language that the others translate."""
LANGUAGES = (ENGLISH, *sorted({folder.parent.name for folder in ROOT.glob("*/common")} - {ENGLISH}))


@cache
def layout(name: str, own: str = "") -> str:
    """A page layout: from the instructor's own folder of templates if that has it."""
    theirs = Path(own, "layout", name)
    return (theirs if own and theirs.is_file() else ROOT / "layout" / name).read_text(encoding="utf-8-sig")
