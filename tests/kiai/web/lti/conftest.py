import re
from contextlib import ExitStack
from html import unescape

import pytest
import requests
from flask import Flask, request
from werkzeug.test import Client

from kiai.store import open_store
from kiai.web import lti, terms
from kiai.web.course import open_course
from tests.kiai.term import ANNA, BRAM, CAS, run
from tests.kiai.web.lti.platform_side import INSTRUCTOR, LEARNER, Platform, listening


class Tool:
    """A course's server, and what people do with it at a platform."""

    def __init__(self, term, platform):
        self.term, self.platform, self.running = term, platform, ExitStack()

    def __call__(self, environ, start_response):
        return self.served(environ, start_response)

    def restart(self):
        self.running.close()
        self.served = self.running.enter_context(open_course(self.term.home, f"{self.address}/"))
        self.running.enter_context(lti.attached(self.served.app, self.served.site))
        self.exchange = self.served.app.config["EXCHANGE"]

    def run(self, command, *words, code=0):
        return run("lti", command, self.term.home, *words, code=code)

    def register(self, invitation, at=None):
        asked = f"openid_configuration={at or self.platform.address}/configuration&registration_token=leave"
        return Client(self).get(f"{invitation}&{asked}")

    def invite(self):
        return self.run("invite", self.platform.address).stdout.strip()

    def connect(self):
        page = self.launch("teacher", roles=[INSTRUCTOR])[1].text
        self.run("connect", re.search(r"connect DIR (\w+)", page)[1])

    def signed(self, user, **launch):
        """A browser that has begun a login, and the form that the platform then gives it."""
        browser = Client(self)
        login = browser.get(self.platform.login_url(user, **launch))
        return browser, fields(requests.get(login.location).text)

    def post(self, browser, form):
        return browser.post(f"{self.address}/lti/launch", data=form, headers={"Sec-Fetch-Site": "cross-site"})

    def launch(self, user, **launch):
        """The browser, and the page where it ends up."""
        browser, form = self.signed(user, **launch)
        page = self.post(browser, form)
        onward = page.headers.get("Refresh", "").partition("url=")[2]
        return browser, browser.get(self.address + onward, follow_redirects=True) if onward else page

    def staff_page(self, language="en"):
        browser, _ = self.launch("teacher", roles=[INSTRUCTOR])
        return unescape(browser.get(f"{self.address}/staff/platform?language={language}").text)

    def release(self, week, is_released=True):
        with open_store(self.term.home / week) as store:
            terms.release(store, is_released)


def fields(page):
    return dict(re.findall(r'name="(\w+)" value="([^"]*)"', page))


@pytest.fixture
def platform():
    side = Platform()
    people = {"anna": ANNA, "bram": BRAM, "cas": CAS}
    side.members += [{"user_id": x, "roles": [LEARNER], "lis_person_sourcedid": y} for x, y in people.items()]
    side.members.append({"user_id": "teacher", "roles": [INSTRUCTOR]})
    with listening(side.app()) as address:
        side.is_at(address)
        yield side


@pytest.fixture
def foreign():
    """Another server on the loopback address, which staff did not name. No test may reach it."""
    app, calls = Flask("foreign"), []
    app.before_request(lambda: calls.append(request.path))
    with listening(app) as address:
        yield address
    assert calls == []


@pytest.fixture
def unregistered(term, platform, monkeypatch):
    """Its rounds happen only when a test asks."""
    monkeypatch.setattr("kiai.web.lti.exchange.SECONDS_BETWEEN_LOOKS", 3600)
    tool = Tool(term, platform)
    with listening(tool) as address, tool.running:
        # To a browser this is another site than the platform's 127.0.0.1.
        tool.address = address.replace("127.0.0.1", "localhost")
        tool.restart()
        yield tool


@pytest.fixture
def tool(unregistered):
    assert unregistered.register(unregistered.invite()).status_code == 200
    unregistered.connect()
    unregistered.exchange.round()
    return unregistered
