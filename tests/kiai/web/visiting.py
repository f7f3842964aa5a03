"""What the tests of an assignment's server share: a visitor without a browser."""

import json
import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from kiai.store import change_store
from kiai.store.records import Saved
from kiai.web import links

ANNA, BRAM = "s1000001", "s1000002"
SCRIPT = {"Accept": "application/json"}


class Visitor:
    def __init__(self, app, link):
        self.client, self.home, self.secret = app.test_client(), urlsplit(link).path, urlsplit(link).fragment
        page = self.client.post(f"{self.home}enter", data={"link": link}, follow_redirects=True)
        self.token = re.search(r'name="token" value="(\w+)"', page.text)[1]

    def get(self, page=""):
        return self.client.get(self.home + page)

    def post(self, page="", headers=None, **data):
        return self.client.post(self.home + page, data={"token": self.token, **data}, headers=headers)

    def save(self, part, typed, was=""):
        return self.post(headers=SCRIPT, **{part: typed, f"was-{part}": was}).json

    def is_saved(self, part, typed, was=""):
        return self.save(part, typed, was)["parts"][part]["saved"] == typed


def publish(folder, address="http://localhost/"):
    with change_store(folder) as store:
        links.publish(store, address)


def graded(course, *paths):
    return json.loads(course.run("grade", course.folder, *paths, "--json", "--no-feedback").stdout)


def reasons(course, *paths):
    return [item["reason"] for item in graded(course, *paths)["review"]]


def in_minutes(minutes):
    return datetime.now().replace(microsecond=0) + timedelta(minutes=minutes)


ESSAYS = [
    "One paragraph.\n\nAnd <b>another</b>. " + "More. " * 100,
    "No bias",
    " No  bias",
    "no bias",
    "",
    "-",
]


def hand_in(course):
    """Each student of the `essays` course saves a number and one of these texts."""
    with change_store(course.folder) as store:
        for sheet, text in zip(store.issued(), ESSAYS, strict=True):
            store.put("web", sheet.code, Saved(in_minutes(-60), {"1a": "0.123", "2a": text}))
        store.commit()
