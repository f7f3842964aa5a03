"""An assignment as a Gradescope autograder. The zip carries kiai itself, and `autograder` is what runs."""

import json
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

import templates
from kiai.documents.sheets import title, voice_of
from kiai.export.autograder import ASSIGNMENT, SHEETS, Assignment, SheetToGrade, refusal
from kiai.export.files import destination, slug, zipped
from kiai.files.codec import pack
from kiai.results.corrections import Corrections, in_force, selectors
from kiai.results.records import number_of
from kiai.spec import Spec
from kiai.store import Store, open_store
from kiai.store.records import Accept, Extend, Void, Weigh
from kiai.store.sheet import Sheet
from kiai.workflows.folder import write_whole
from kiai.workflows.withholding import shared_solutions
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.open import OpenKey
from kiai_engine.messages import counted
from kiai_engine.rounding import amount

_PACKAGES = ("kiai", "kiai_engine", "exercises", "grader", "templates")
_SCRIPTS = ("setup.sh", "run_autograder")


class Exported(NamedTuple):
    path: Path
    points: str
    notes: list[str]


def export_autograder(folder: Path, out: Path) -> Exported:
    with open_store(folder) as store:
        assignment = _assignment(store)
        path = destination(out, f"{slug(title(assignment.spec.paper))}-gradescope", ".zip")
        files: dict[str, str | bytes] = {ASSIGNMENT: pack(assignment)}
        corrections, totals = Corrections(assignment.overrides), set()
        for code, withheld in _withheld(store, assignment).items():
            sheet = store.sheet(code)
            files[f"{SHEETS}/{code}"] = pack(SheetToGrade(sheet, store.wordings(code), withheld))
            totals.add(_points(sheet, corrections))
    files |= {name: (templates.ROOT / "gradescope" / name).read_text(encoding="utf-8") for name in _SCRIPTS}
    files |= {
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": "".join(_requirements()),
        "failed.json": json.dumps(refusal(voice_of(assignment.spec.paper).plain("autograder failed"))),
    }
    write_whole(path, zipped(files | dict(_our_files()), executable=_SCRIPTS))
    return Exported(path, amount(max(totals)), list(_notes(assignment, totals)))


def _assignment(store: Store) -> Assignment:
    """The assignment without its seed, its submissions, and what staff decided about single students."""
    spec, issued = store.spec, store.issued()
    if not issued:
        raise KiaiError(f"{store.folder} holds no sheets yet; run `kiai sheet --out {store.folder}` again")
    personal = any(sheet.student for sheet in issued)
    return Assignment(
        Spec(replace(spec.paper.anywhere, templates=""), spec.rules),
        tuple(issued),
        store.roster().students if personal else (),
        tuple(
            x for x in in_force(store.overrides()) if isinstance(x.correction, Accept | Void | Weigh | Extend)
        ),
    )


def _withheld(store: Store, assignment: Assignment) -> dict[str, tuple[int | str, ...]]:
    """By sheet. With a late rule or an extension, grades may be published while others can still hand in."""
    spec, codes = assignment.spec, [issued.code for issued in assignment.issued]
    if spec.rules.late.rule == "refuse" and not Corrections(assignment.overrides).deadlines:
        return dict.fromkeys(codes, ())
    in_play = None
    if all(issued.student for issued in assignment.issued):
        counts = Counter(wording.fingerprint for code in codes for wording in store.wordings(code))
        in_play = {fingerprint for fingerprint, count in counts.items() if count > 1}
    return {code: shared_solutions(store, spec.paper, code, in_play) for code in codes}


def _points(sheet: Sheet, corrections: Corrections) -> Rational:
    """What the autograder can give."""
    counting = (
        part.points * (corrections.weight(number_of(part_id), variant) or 1)
        for part_id, variant, part in sheet.parts()
        if not isinstance(part.key, OpenKey)
        and corrections.voided.keys().isdisjoint(selectors(part_id, part.name))
    )
    return sum(counting, ZERO)


def _requirements() -> Iterator[str]:
    """The versions that are installed here, so that Gradescope marks as this computer does."""
    project = templates.ROOT.with_name("pyproject.toml")
    checkout = tomllib.loads(project.read_text("utf-8")).get("project", {}) if project.is_file() else {}
    if checkout.get("name") == "kiai":  # there, the metadata is only as new as the last install
        listed = checkout["dependencies"]
    else:
        listed = [x for x in metadata.requires("kiai") or () if "extra ==" not in x]
    for requirement in listed:
        name = re.split(r"[^\w.-]", requirement)[0]
        yield f"{name}=={metadata.version(name)}\n"


def _our_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        root = Path(import_module(package).__path__[0])
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()):
            if "__pycache__" not in name and "/." not in f"/{name}":
                yield f"packages/{package}/{name}", (root / name).read_bytes()


def _notes(assignment: Assignment, totals: set[Rational]) -> Iterator[str]:
    paper, rules = assignment.spec.paper, assignment.spec.rules
    if without := [student.id for student in assignment.students if not any("@" in x for x in student.ids)]:
        yield (
            f"the class list has no e-mail address for {counted(len(without), 'student')}, such as"
            f" {without[0]}; Gradescope knows students by address, so add theirs and export again"
        )
    if not assignment.students and assignment.issued[1:]:
        yield "a student may hand in any of these sheets; only with --roster is each held to their own"
    if len(totals) > 1:
        worth = f"{amount(min(totals))} to {amount(max(totals))}"
        yield f"the sheets are worth {worth} points; `points` for each exercise in a spec makes them equal"
    for number, item in enumerate(paper.items, 1):
        if item.has_open:
            what = f"{item.title or item.name} {'is an open question' if item.open else 'has an open part'}"
            yield f"{number}. {what}: mark it in Gradescope, with manual grading"
    if rules.deadline:
        penalty = ", and the late penalty counts from it" if rules.late.rule == "penalty" else ""
        yield f"Gradescope's due date takes the place of the spec's deadline{penalty}"
