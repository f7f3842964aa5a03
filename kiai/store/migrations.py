"""Bringing a store of an earlier format version up to date."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from kiai.files.codec import pack, unpack


def _name_variants(connection: sqlite3.Connection) -> None:
    """Version 1 kept the Dutch for each English name, whatever the language of the sheet."""
    specs = connection.execute("SELECT record FROM records WHERE shelf = 'setting' AND name = 'spec'")
    is_dutch = any(unpack(spec, dict[str, Any])["paper"].get("language") == "nl" for (spec,) in specs)
    for code, packed in connection.execute("SELECT code, variants FROM sheets").fetchall():
        variants = unpack(packed, list[dict[str, Any]])
        for variant in variants:
            dutch = variant.pop("dutch")
            variant["names"] = dutch if is_dutch else {}
            variant["synonyms"] = {thing: [name] for thing, name in dutch.items()}
        connection.execute("UPDATE sheets SET variants = ? WHERE code = ?", (pack(variants), code))


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _name_variants}
"""The migrations, by the version that each starts from."""

FORMAT_VERSION = len(MIGRATIONS) + 1


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def up_to_date(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """The store in today's format. An old one that is read-only gives an upgraded, read-only copy."""
    if version_of(connection) == FORMAT_VERSION or _upgraded_in_place(connection):
        yield connection
        return
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as copy:
        connection.backup(copy)
        _migrate(copy)
        copy.execute("PRAGMA query_only = ON")
        yield copy


def _upgraded_in_place(connection: sqlite3.Connection) -> bool:
    try:
        _migrate(connection)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith("SQLITE_READONLY"):
            return False
        raise
    return True


def _migrate(connection: sqlite3.Connection) -> None:
    """Upgrades the store in one transaction, so that a run that is killed leaves it as it was."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for version in range(version_of(connection), FORMAT_VERSION):
            MIGRATIONS[version](connection)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
