"""Issuing sheets. They are frozen in the store first, and every file is then made from the store."""

import secrets
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from itertools import count as from_zero
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from kiai.classroom.codes import make_code
from kiai.classroom.students import Roster, Student
from kiai.files.codec import encode, pack
from kiai.spec import Paper, Rules, Spec, catalogue
from kiai.store import FILE, Store, change_store
from kiai.store.records import Issued
from kiai.store.spec_file import SpecFile
from kiai.workflows import own_templates
from kiai.workflows.enrolling import enrol, take_list
from kiai.workflows.fixed_data import cautions
from kiai.workflows.handouts import formats_of, write_for_printing, write_fragments, write_handouts
from kiai.workflows.log_words import rules_in_words
from kiai.workflows.workers import Workers
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.exercise import digest
from kiai_engine.messages import counted

if TYPE_CHECKING:
    from kiai.workflows.contents import Contents

MAX_SHEETS = 100_000

# Personal sheets differ in their number of parts, and must still be worth the same.
_POINTS_IN_A_CLASS = Rational(10)
_COMMIT_EVERY = 200


class Outcome(NamedTuple):
    sheets: list[Issued]
    new: int
    warnings: list[str]
    printed: Path | None
    fragments: Path | None
    minutes: int = 0
    """About how long the first sheet takes."""


class _Packed(NamedTuple):
    variants: bytes
    wordings: bytes
    fingerprints: list[bytes]
    gists: list[bytes]
    repeats: tuple[str, ...]


def seed_for(folder: Path, seed: str | None) -> str:
    """The seed given; else the one that the folder was issued with; else a fresh secret."""
    if seed is None and (folder / FILE).is_file():
        with change_store(folder, create=True) as store:
            seed = store.get("setting", "seed", str)
    return secrets.token_hex(16) if seed is None else seed


def issue(
    folder: Path,
    spec: Spec,
    *,
    seed: str | None = None,
    count: int | None = None,
    roster: Roster | None = None,
    formats: Sequence[str] = (),
    printing: bool = False,
    fragments: bool = False,
    spec_file: Path | None = None,
    workers: Workers | None = None,
) -> Outcome:
    """Adds the sheets and files that are missing. A sheet that has been issued never changes."""
    if max(count or 0, len(roster or ())) > MAX_SHEETS:
        raise KiaiError(f"an assignment holds at most {MAX_SHEETS:,} sheets")
    if count and spec.paper.exam:
        raise KiaiError("an exam has versions, not a count: set `versions` under [exam]")
    if count and roster:
        raise KiaiError("give a count or a roster, not both")
    catalogue.check_paper(spec.paper)
    notes = [*_skipped(spec.paper), *own_templates.checked(spec.paper)]
    with workers or Workers() as workers, change_store(folder, create=True) as store:
        issued = store.issued()
        personal = not spec.paper.exam and (roster is not None or any(x.student for x in issued))
        if issued and personal and (count or issued[0].student is None):
            raise KiaiError(
                f"{folder} cannot hold both personal sheets and numbered ones; choose another --out"
            )
        spec = replace(spec, paper=_equal_points(spec.paper)) if personal else spec
        spec, warnings = _with_rules(store, spec, spec_file)
        seed = _settle(store, spec, spec.seed if seed is None else seed)
        seed = _of_this_spec(store, spec, seed) if personal else seed
        warnings += take_list(store, roster) if roster else []
        store.put("setting", "formats", list(dict.fromkeys([*formats_of(store), *formats])) or ["pdf"])
        if not spec.paper.exam:
            wanted = (
                sorted(store.all("student", Student))
                if personal
                else [f"#{n + 1}" for n in range(count or 1)]
            )
            done = {sheet.owner for sheet in issued}
            missing = [x for x in wanted if x not in done]
            warnings += (_draw_all if personal else _draw_numbered)(store, spec.paper, seed, missing, workers)
        elif not issued:
            _draw_exam(store, spec.paper, seed)
        store.commit()
        warnings += write_handouts(store, workers)
        printed, problems = write_for_printing(store, workers) if printing else (None, [])
        latex = write_fragments(store) if fragments else None
        sheets = store.issued()
        variants = (store.sheet(sheet.code).variants for sheet in sheets)
        warnings = [*notes, *cautions(spec.paper, variants), *warnings, *problems]
        minutes = sum(wording.minutes for wording in store.wordings(sheets[0].code)) if sheets else 0
        return Outcome(sheets, len(sheets) - len(issued), warnings, printed, latex, minutes)


def _skipped(paper: Paper) -> list[str]:
    ids = [x.id for x in paper.items if paper.lecture and (x.open or not catalogue.of_item(x).lecture())]
    return [f"skipped, because the lectures have no example: {', '.join(ids)}"] if ids else []


def _equal_points(paper: Paper) -> Paper:
    return replace(paper, items=tuple(item.worth(_POINTS_IN_A_CLASS) for item in paper.items))


def _with_rules(store: Store, spec: Spec, file: Path | None) -> tuple[Spec, list[str]]:
    """A command that names no rules keeps those of the folder. One that changes them says so."""
    before = store.spec.rules if store.issued() else None
    stored = store.get("setting", "spec", Spec)
    if file:
        store.put("setting", "spec-file", SpecFile.of(file, store.folder))
    elif before and spec.rules == Rules():
        return replace(spec, rules=before), []
    else:
        store.remove("setting", "spec-file")
    if stored and before and stored.rules != spec.rules:
        return spec, [
            f"the rules were {rules_in_words(stored.rules)}; they are now {rules_in_words(spec.rules)}"
        ]
    return spec, []


def _of_this_spec(store: Store, spec: Spec, seed: str) -> str:
    """The seed of a class's sheets. A resit whose spec has the same seed must not get the same keys."""
    if not store.issued():
        marks = spec.paper.title, str(spec.rules.deadline), *(item.id for item in spec.paper.anywhere.items)
        store.put("setting", "class-seed", digest(seed, *marks).hex())
    return store.get("setting", "class-seed", str) or seed


def _settle(store: Store, spec: Spec, seed: str | None) -> str:
    """Store the spec and the seed, and return that seed."""
    stored_seed = store.get("setting", "seed", str)
    if stored_seed is not None and store.issued():
        _check_unchanged(store, spec.paper.anywhere, other_seed=seed not in (None, stored_seed))
    seed = next((x for x in (seed, stored_seed) if x is not None), None) or secrets.token_hex(16)
    store.put("setting", "seed", seed)
    store.put("setting", "spec", spec)
    return seed


def _check_unchanged(store: Store, now: Paper, other_seed: bool) -> None:
    """Only the rules of marking may differ from what the folder was issued with."""
    before = store.spec.paper.anywhere
    for number, (old, new) in enumerate(zip(before.items, now.items, strict=False), 1):
        if old.options == new.options and old.data != new.data:
            raise KiaiError(
                f"the data of exercise {number} ({new.id}) have changed since {store.folder} was issued, "
                "and its sheets never change: put the old file back, or choose another --out"
            )
    fields = [x for x in before.__struct_fields__ if getattr(before, x) != getattr(now, x)]
    changed = ["exercises or points" if field == "items" else field for field in fields]
    if other_seed:
        changed.append("seed")
    if what := " and ".join(changed):
        weigh = ". To change only the points, use `weigh` of `kiai override`" if "items" in fields else ""
        raise KiaiError(
            f"{store.folder} holds sheets that differ in {what}, and none may change: "
            f"choose another --out{weigh}"
        )


def add_students(store: Store, students: Iterable[Student], workers: Workers) -> tuple[int, list[str]]:
    """Puts them on an assignment's class list. Returns the number of sheets that this took, and warnings."""
    enrol(store, students)
    paper, done = store.spec.paper, {sheet.owner for sheet in store.issued()}
    missing = [] if paper.exam else sorted(store.all("student", Student).keys() - done)
    if not missing:
        return 0, []
    seed = store.get("setting", "class-seed", str) or store.get("setting", "seed", str)
    assert seed is not None
    warnings = _draw_all(store, paper, seed, missing, workers)
    store.commit()
    return len(missing), [*warnings, *write_handouts(store, workers)]


def _draw_numbered(
    store: Store, paper: Paper, seed: str, owners: Sequence[str], workers: Workers
) -> list[str]:
    """Each exercise is worth on every sheet what it is worth on the first."""
    warnings = []
    if not store.issued():
        warnings, owners = _draw_all(store, paper, seed, owners[:1], workers), owners[1:]
    if owners and not paper.lecture:
        first = store.sheet(store.issued()[0].code).variants
        totals = (sum((part.points for part in variant.parts), ZERO) for variant in first)
        items = tuple(replace(x, points=total) for x, total in zip(paper.items, totals, strict=True))
        paper = replace(paper, items=items)
    return [*warnings, *_draw_all(store, paper, seed, owners, workers)]


def _draw_all(store: Store, paper: Paper, seed: str, owners: Sequence[str], workers: Workers) -> list[str]:
    add = _adder(store, seed)
    repeats: Counter[str] = Counter()
    drawn = workers.map(partial(_draw, paper, seed), owners, len(owners), "Drawing")
    for number, (packed, owner) in enumerate(zip(drawn, owners, strict=True), 1):
        if not paper.lecture and any(fingerprint in store for fingerprint in packed.fingerprints):
            packed = _draw(paper, seed, owner, taken=store)
        repeats.update(packed.repeats)
        add(owner, packed)
        if number % _COMMIT_EVERY == 0:
            store.commit()
    return [
        f"{exercise} has run out of variants: {counted(times, 'sheet')} repeat one that was issued before"
        for exercise, times in repeats.items()
    ]


def _draw_exam(store: Store, paper: Paper, seed: str) -> None:
    from kiai.workflows.versions import draw_versions

    add = _adder(store, seed)
    for owner, contents in draw_versions(paper, seed).items():
        add(owner, _packed(contents))


def _adder(store: Store, seed: str) -> Callable[[str, _Packed], None]:
    """Gives a sheet its code, which differs between assignments, and stores it."""
    codes = {sheet.code for sheet in store.issued()}
    assignment = digest(seed, encode(store.spec.paper.anywhere))

    def add(owner: str, packed: _Packed) -> None:
        code = next(x for n in from_zero() if (x := make_code(digest(assignment, owner, n))) not in codes)
        codes.add(code)
        store.add_sheet(code, owner, packed.variants, packed.wordings, packed.fingerprints + packed.gists)

    return add


def _draw(paper: Paper, seed: str, owner: str, taken: Container[bytes] = ()) -> _Packed:
    from kiai.workflows.contents import draw_contents

    return _packed(draw_contents(paper, seed, owner, taken))


def _packed(contents: "Contents") -> _Packed:
    gists = [gist for wording in contents.wordings for gist in wording.gists]
    return _Packed(
        pack(contents.variants), pack(contents.wordings), contents.fingerprints, gists, contents.repeats
    )
