"""Keeping what holds keys, links or marks from the other users of a machine."""

from contextlib import suppress
from pathlib import Path

OWNER_ONLY = 0o600

_PRIVATE = (
    "assignment.sqlite*",
    "course.sqlite*",
    "lti.sqlite*",
    "totals*.csv",
    "term*.html",
    "solutions",
    "feedback",
    "feedback*.zip",
    "latex",
    "links*.csv",
    "staff-link*.txt",
    "grades*.csv",
    "grades*.xlsx",
    "review*.csv",
    "attempts*.csv",
    "gradebook*.csv",
    "report*.html",
)


def make_private(folder: Path) -> None:
    """Also for a folder that an earlier release wrote, or that was restored from a backup."""
    for path in (path for pattern in _PRIVATE for path in folder.glob(pattern)):
        with suppress(OSError):  # it is another user's, or the disk has no permissions
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)
