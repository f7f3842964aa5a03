"""The pages through which a learning platform opens a course, and the staff page about that."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask

from kiai.lti.launch import Door
from kiai.web.course.site import Site
from kiai.web.lti import entrance, staff
from kiai.web.lti.exchange import Exchange


@contextmanager
def attached(app: Flask, site: Site) -> Iterator[None]:
    """Until staff register a platform, these pages refuse everyone and nothing is called."""
    exchange = Exchange(site)
    app.config.update(DOOR=Door(), EXCHANGE=exchange, FOR_OTHER_SITES=(entrance.pages.name,))
    app.register_blueprint(entrance.pages)
    staff.add_to(app)
    with exchange.running():
        yield
