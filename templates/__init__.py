"""Everything that a student reads: texts per language, page layouts and styles."""

from pathlib import Path

ROOT = Path(__file__).parent
LANGUAGES = ("en", "nl")
