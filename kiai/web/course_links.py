"""The links of a course: one per student and one for staff. Each leads on to those of the assignments."""

import secrets
from pathlib import Path

from kiai.course.members import Members, bring_up_to_date, change_course
from kiai.course.plan import Plan, read_plan
from kiai.files.spreadsheets import write_csv
from kiai.store import Store, change_store
from kiai.web import links
from kiai.web.links import STAFF, Files, Link
from kiai_engine.errors import KiaiError


def paths_in(store: Store) -> dict[str, str]:
    """The path of each student's page, by their key. That of staff is under the empty key."""
    return {link.owner: path for path, link in store.all("link", Link).items()}


def publish(store: Store, plan: Plan, members: Members, address: str) -> Files:
    """Gives a link to whoever has none, in the course and in each assignment that is on the web."""
    for assignment in (x for x in plan.assignments.values() if x.on_the_web):
        with change_store(assignment.folder) as own:
            if any(sheet.student for sheet in own.issued()):
                own.share()
                links.publish(own, f"{address}{assignment.slug}/")
    store.put("setting", "address", address)
    paths = paths_in(store)
    for key in ("", *members.students):
        if key not in paths:
            store.put("link", f"student/{secrets.token_hex(6)}" if key else STAFF, Link.new(key))
    return links.write(store, table(store, members))


def table(store: Store, members: Members) -> bytes:
    paths = paths_in(store)
    linked = ((x, paths[key]) for key, x in members.students.items() if key in paths)
    rows = ((x.id, x.name, x.email, links.link(store, path)) for x, path in linked)
    return write_csv([("student", "name", "email", "link"), *rows])


def find(store: Store, whose: str) -> tuple[str, str]:
    """The key and the path of staff, or of a student."""
    paths, student = paths_in(store), store.roster().find(whose)
    key = "" if whose.lower() == STAFF else student.key if student else None
    if not paths:
        raise KiaiError(f"{store.folder} has no links yet; `kiai serve {store.folder}` makes them")
    if key is None or key not in paths:
        raise KiaiError(f"{whose!r} has no link in {store.folder}; give a student's id, or staff")
    return key, paths[key]


def replace(folder: Path, whose: str) -> Path:
    """The old link gave the cookies of the assignments, so their links go too. Returns the new one's file."""
    plan = read_plan(folder)
    with change_course(folder) as store:
        members, (key, path) = bring_up_to_date(plan, store), find(store, whose)
        for assignment in plan.assignments.values():
            with change_store(assignment.folder) as own:
                code = own.code_of(members.key_in(own, key)) if key else STAFF
                if code and own.get("setting", "address", str):
                    links.replace(own, code)
        store.put("link", path, Link.new(key))
        files = links.write(store, table(store, members))
        return files.students if key else files.staff
