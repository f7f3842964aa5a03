"""A simulated class of 300, from a Brightspace class list through a Brightspace zip to the gradebook."""

import csv
import json
import random
import zipfile
from collections import Counter

from bench import simulated_class
from kiai.store import open_store
from tests.kiai.course import run


def test_a_class_of_300(tmp_path):
    rng = random.Random(9)
    everyone = simulated_class.people(300, rng)
    week, spec, export, download = (tmp_path / x for x in ("week", "week.toml", "export.csv", "download.zip"))
    spec.write_text(simulated_class.SPEC, encoding="utf-8")
    export.write_bytes(simulated_class.export(everyone))
    run("sheet", spec, "--roster", export, "--out", week, "--format", "md", "--seed", 9)
    simulated_class.hand_in(week, everyone, download, rng)
    graded = json.loads(run("grade", week, download, "--json").stdout)
    run("gradebook", week, export)
    report = json.loads(run("report", week, "--json").stdout)

    def having(*roles):
        return {person.id[1:] for person in everyone if person.role in roles}

    def listed(reason):
        return {item["student"] for item in graded["review"] if item["reason"] == reason}

    assert all(map(having, simulated_class.ROLES))
    with open_store(week) as store:
        assert len({x.fingerprint for sheet in store.issued() for x in store.wordings(sheet.code)}) == 5 * 300
        keys = [store.sheet(sheet.code).variants[0].parts[-1].key for sheet in store.issued()]
    places = Counter(key.options.index(key.right[0]) for key in keys)
    assert max(places.values()) < 0.5 * 300, "the right option favours one place"

    with zipfile.ZipFile(download) as archive:
        files = {f"{download.as_posix()}/{name}" for name in archive.namelist() if name != "index.html"}
    assert sorted(attempt["file"] for attempt in graded["attempts"]) == sorted(files)
    marked = {result["student"]: result for result in graded["results"] if result["score"] is not None}
    unused = [x for x in graded["attempts"] if x["status"] == "unused"]
    assert {x["student"] for x in unused} == having("resubmitting")
    assert files == {x["file"] for x in [*marked.values(), *graded["review"], *unused]}

    assert marked.keys() == having("honest", "slipping", "resubmitting", "copying")
    assert {marked[student]["grade"] for student in having("honest", "resubmitting")} == {10}
    assert (listed("late"), listed("photo")) == (having("late"), having("photo"))
    pending = {item["student"] for item in graded["review"]}
    assert pending.isdisjoint(having("honest", "resubmitting", "absent"))

    ids = [person.id[1:] for person in everyone]
    assert {(x["student"], x["owner"]) for x in report["copying"]} == set(zip(ids[3:6], ids[:3], strict=True))

    _, *rows = csv.reader((week / "gradebook.csv").read_text(encoding="utf-8-sig").splitlines())
    released = {student: result["grade"] for student, result in marked.items() if student not in pending}
    assert [row[:2] for row in rows] == [[f"#{x}", f"#s{x}@example.org"] for x in ids if x in released]
    assert {row[0][1:]: float(row[2]) for row in rows} == released
    with zipfile.ZipFile(week / "feedback.zip") as archive:
        folders = {f"{download.as_posix()}/{name}".rpartition("/")[0] for name in archive.namelist()}
    assert folders == {marked[student]["file"].rpartition("/")[0] for student in released}
