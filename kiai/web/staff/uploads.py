"""Showing what a student handed in. A file can hold anything, so it is never served as a page."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from flask import Response, abort

from kiai.classroom.origin import safe_name
from kiai.classroom.submissions import text_in
from kiai.files.refusal import UnusableFile
from kiai.results.attempts import Attempt
from kiai.store.records import Submission
from kiai.web.access import store
from kiai.web.pages import download
from kiai.web.staff.frame import pages

_LONGEST_SHOWN = 50_000
_SAFE_TYPES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "application/pdf": rb"%PDF-",
}
"""What a browser shows without running any of it as our page, by how the file starts."""


class Preview(NamedTuple):
    """What a page shows of one file."""

    attempt: Attempt
    text: str
    is_cut: bool = False
    type: str = ""
    """One of the safe types, or nothing."""


def preview(attempt: Attempt) -> Preview:
    """A row of a table, or a sheet on the web, shows as its answers."""
    answers = "\n".join(f"{part}: {text}" for part, text in attempt.answers.items())
    if attempt.on_the_web or attempt.form.row:
        return Preview(attempt, answers)
    data, text = store().file(attempt.submission.digest), ""
    with suppress(UnusableFile):
        text = text_in(data)
    text = answers if _type_of(data) and answers else text  # the text of a PDF lacks what is in its boxes
    return Preview(attempt, text[:_LONGEST_SHOWN], len(text) > _LONGEST_SHOWN, _type_of(data))


@pages.get("/upload/<int:number>")
def upload(number: int) -> Response:
    submission = store().get("submission", str(number), Submission) or abort(404)
    data, name = store().file(submission.digest), safe_name(PurePosixPath(submission.path).name)
    if safe_type := _type_of(data):
        return Response(data, mimetype=safe_type)
    return download(data, f"F{number}-{name.encode('ascii', 'ignore').decode()}", "application/octet-stream")


def _type_of(data: bytes) -> str:
    return next((name for name, start in _SAFE_TYPES.items() if re.match(start, data, re.DOTALL)), "")
