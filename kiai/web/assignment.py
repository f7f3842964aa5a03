"""The application that serves one assignment. It has no practice pages: those would show solutions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from flask import Flask, render_template
from flask.typing import ResponseReturnValue

from kiai.documents.sheets import title, voice_of
from kiai.store import open_store
from kiai.web import access, limits, staff, student
from kiai.web.pages import new_app, words
from kiai.web.saving import writing
from kiai.web.staff.presence import Presence
from kiai.workflows.correcting import MAX_TEXT
from kiai.workflows.essays import outline

_SHEETS_IN_MEMORY = 2048


@contextmanager
def open_app(folder: Path) -> Iterator[Flask]:
    with open_store(folder) as store:
        paper = store.spec.paper
    app = new_app(voice_of(paper), paper.templates)
    app.jinja_env.globals.update(assignment=title(paper), max_text=MAX_TEXT, sheet_language=paper.language)
    app.register_blueprint(student.pages)
    app.register_blueprint(staff.pages)

    @app.get("/")
    def home() -> str:
        return render_template("message.html", title=title(paper), message=words("front"))

    @app.get("/health")
    def health() -> ResponseReturnValue:
        access.store().last_run()  # fails if the store cannot be read
        return {"status": "ok"}

    with writing(folder) as save, access.Stores(folder) as stores:
        access.prepare(app, stores)
        app.config.update(
            SAVE=save,
            OUTLINES=lru_cache(_SHEETS_IN_MEMORY)(lambda code: outline(access.store().sheet_to_mark(code))),
            PRESENCE=Presence(),
            COSTLY=limits.Allowance(limits.COSTLY_PAGES),
        )
        yield app
