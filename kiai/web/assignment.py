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
from kiai.web.pages import new_app, when, words
from kiai.web.saving import writing
from kiai.web.staff.presence import Presence
from kiai.workflows.correcting import MAX_TEXT
from kiai_engine.rounding import amount

_SHEETS_IN_MEMORY = 2048


@contextmanager
def open_app(folder: Path) -> Iterator[Flask]:
    with open_store(folder) as store:
        paper = store.spec.paper
    app = new_app(voice_of(paper), paper.templates)
    app.jinja_env.globals.update(
        assignment=title(paper), when=when, amount=amount, max_text=MAX_TEXT, sheet_language=paper.language
    )
    app.register_blueprint(student.pages)
    app.register_blueprint(staff.pages)

    @app.get("/")
    def home() -> str:
        return render_template("message.html", title=title(paper), message=words("front"))

    @app.get("/health")
    def health() -> ResponseReturnValue:
        access.store().last_run()  # fails if the store cannot be read
        return {"status": "ok"}

    with writing(folder) as writer, access.Stores(folder) as stores:
        app.teardown_request(stores.give_back)
        app.config.update(
            STORES=stores,
            WRITER=writer,
            OUTLINES=lru_cache(_SHEETS_IN_MEMORY)(student.load_outline),
            PRESENCE=Presence(),
            PER_LINK=limits.for_a_link(),
            PER_ADDRESS=limits.for_an_address(),
            COSTLY=limits.for_costly_pages(),
        )
        yield app
