"""Who may open what. A link's secret is behind a #, so a browser puts it in no request line or Referer."""

import hmac
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from kiai.files.spreadsheets import write_csv
from kiai.store import Store
from kiai.workflows.folder import update
from kiai.workflows.handouts import to_hand_out
from kiai.workflows.lookup import find_sheet
from kiai_engine.errors import KiaiError

STAFF = "staff"
LINKS, STAFF_LINK = "links.csv", "staff-link.txt"

_SECRET = re.compile(r"[0-9a-f]{32}(?![0-9a-f])")


class Link(Struct, frozen=True):
    """It is stored under the path that it opens."""

    secret: str
    owner: str
    """That of the sheet, or in a course the key of the student."""

    @classmethod
    def new(cls, owner: str) -> "Link":
        return cls(secrets.token_hex(16), owner)


class Files(NamedTuple):
    students: Path
    staff: Path


def path_of(code: str) -> str:
    return f"sheet/{code}"


def exists(store: Store, path: str) -> bool:
    return store.get("link", path, Link) is not None


def admitted(store: Store, path: str, text: str) -> Link | None:
    """`text` is the secret, or a whole link as a person pastes it."""
    known, given = store.get("link", path, Link), _SECRET.search(text[:2000])
    return known if known and given and hmac.compare_digest(known.secret, given[0]) else None


def link(store: Store, path: str) -> str:
    known = store.get("link", path, Link)
    assert known is not None
    return f"{store.get('setting', 'address', str)}{path}/#{known.secret}"


def publish(store: Store, address: str | None = None) -> Files:
    """Gives a link to whoever has none, and writes them all. Without `address`, that stays as it was."""
    if store.spec.paper.exam:
        raise KiaiError(
            f"{store.folder} is an exam, whose versions belong to nobody; "
            "to serve its questions, issue them without [exam] and with --roster"
        )
    if address:
        store.put("setting", "address", address)
    elif store.get("setting", "address", str) is None:
        raise KiaiError(f"{store.folder} has no links yet; `kiai serve {store.folder}` makes them")
    known = store.all("link", Link)
    for path, owner in {STAFF: "", **{path_of(x.code): x.owner for x in store.issued()}}.items():
        if path not in known:
            store.put("link", path, Link.new(owner))
    return write(store, write_csv(_rows(store)))


def write(store: Store, students: bytes) -> Files:
    table = update(store, LINKS, students)
    return Files(table, update(store, STAFF_LINK, f"{link(store, STAFF)}\n".encode()))


def path_for(store: Store, whose: str) -> str:
    """The path of staff, or of a sheet by its code or its student."""
    return STAFF if whose.lower() == STAFF else path_of(find_sheet(store, whose))


def replace(store: Store, whose: str) -> tuple[str, Path]:
    """A new link and its file."""
    path = path_for(store, whose)
    store.remove("link", path)
    files = publish(store)
    return link(store, path), files.staff if path == STAFF else files.students


def _rows(store: Store) -> list[tuple[str, ...]]:
    people = to_hand_out(store).items()
    rows = ((x.id, x.name, x.email, sheet.code, link(store, path_of(sheet.code))) for sheet, x in people)
    return [("student", "name", "email", "sheet", "link"), *rows]
