"""The files that go with issued sheets: questions, forms, solutions, and who gets which."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from kiai.classroom.students import Student
from kiai.files.spreadsheets import write_csv
from kiai.render import render
from kiai.results.corrections import Corrections
from kiai.spec import Paper, Spec
from kiai.store import Store
from kiai.store.deferred import PackedSheet
from kiai.store.records import Issued
from kiai.workflows.folder import (
    HANDOUT,
    SOLUTIONS,
    Written,
    digest_at,
    digest_of,
    form_name,
    update,
    update_all,
    write_whole,
)
from kiai.workflows.workers import Workers
from kiai_engine.errors import KiaiError

DISTRIBUTION = "distribution.csv"
PRINT = "print.pdf"
TRIED = "tried"
FRAGMENTS = "latex"


def formats_of(store: Store) -> list[str]:
    return store.get("setting", "formats", list[str]) or []


def write_handouts(store: Store, workers: Workers) -> list[str]:
    """A file that is there is left alone, whoever wrote it. Returns warnings."""
    notes, formats = set_aside_tried(store), formats_of(store)
    present = {f"{x}/{path.name}" for x in (HANDOUT, SOLUTIONS) for path in (store.folder / x).glob("*")}
    missing = ((x, [name for name in _names(x, formats) if name not in present]) for x in store.issued())
    due = [(issued, names) for issued, names in missing if names]
    jobs = ((issued, store.packed(issued.code), names) for issued, names in due)
    done = list(workers.map(partial(_write, store.folder, store.spec), jobs, len(due), "Writing"))
    for name, written in chain.from_iterable(done):
        store.put("written", name, written)
    return [*notes, *write_distribution(store)]


def write_distribution(store: Store) -> list[str]:
    """Returns warnings."""
    return update_all(store, {DISTRIBUTION: write_csv(_distribution(store, formats_of(store)))})[1]


def to_hand_out(store: Store) -> dict[Issued, Student]:
    """The sheets with their students, without those who dropped out."""
    removed = Corrections(store.overrides()).removed
    return {sheet: student for sheet, student in store.holders().items() if sheet.student not in removed}


def set_aside_tried(store: Store) -> list[str]:
    """Moves each form that someone tried out away from a class's handouts. Returns notes."""
    notes = []
    for name, written in store.all("written", Written).items() if len(store.roster()) else ():
        path = store.folder / name
        digest = digest_at(path) if name.startswith(f"{HANDOUT}/") else None
        if digest and digest != written.digest and _is_filled(path):
            kept = store.folder / TRIED / f"{path.stem}-{digest.hex()[:6]}{path.suffix}"
            kept.parent.mkdir(0o700, exist_ok=True)
            path.replace(kept)
            notes.append(
                f"{name} had answers in it; it is blank again, and they are in {kept}, counting for nobody"
            )
    return notes


def _is_filled(path: Path) -> bool:
    from kiai.classroom.submissions import read_upload
    from kiai.classroom.uploads import walk

    is_form = path.name.endswith(("-answers.txt", ".pdf"))
    contents = map(read_upload, walk([path]) if is_form else ())
    return any(form.answers for content in contents if isinstance(content, list) for form in content)


def write_for_printing(store: Store, workers: Workers) -> tuple[Path, list[str]]:
    """All questions in one PDF, with each student's name, to print on both sides; and warnings."""
    from kiai.classroom.pdf import merge_for_printing

    order = {key: place for place, key in enumerate(store.all("student", Student))}
    due = sorted(to_hand_out(store).items(), key=lambda x: order.get(x[0].owner, 0))
    jobs = ((sheet, store.packed(sheet.code), student) for sheet, student in due)
    warnings: list[str] = []

    def pdfs() -> Iterator[bytes]:
        for pdf, problems in workers.map(partial(_named, store.spec.paper), jobs, len(due), "Merging"):
            warnings.extend(problems)
            yield pdf

    return update(store, PRINT, merge_for_printing(pdfs())), warnings


def write_fragments(store: Store) -> Path:
    """Each exercise and each solution as a file to `\\input`, with the preamble that they need."""
    from kiai.documents import sheets
    from kiai.render import tex

    paper = store.spec.paper
    voice = sheets.voice_of(paper)
    update(store, f"{FRAGMENTS}/preamble.tex", tex.preamble(paper.templates).encode())
    for issued in store.issued():
        for place in sheets.places(*store.contents(issued.code)):
            stem = f"{FRAGMENTS}/{issued.version or issued.code}-{place.number}"
            asked = sheets.printed(paper, place, voice)
            for name, blocks in ((stem, asked), (f"{stem}-solution", place.solved(voice))):
                update(store, f"{name}.tex", f"{tex.fragment(tuple(blocks))}\n".encode())
    return store.folder / FRAGMENTS


def _handed_out(code: str, formats: Iterable[str]) -> list[str]:
    return [*(f"{HANDOUT}/{code}.{format}" for format in formats), form_name(code)]


def _names(issued: Issued, formats: Sequence[str]) -> list[str]:
    stems = [issued.code, *([f"{issued.code}-scheme"] if issued.version else [])]
    return [
        *_handed_out(issued.code, formats),
        *(f"{SOLUTIONS}/{x}.{format}" for x in stems for format in formats),
    ]


def _distribution(store: Store, formats: Sequence[str]) -> Iterable[Sequence[str]]:
    files = (*(f"questions_{format}" for format in formats), "form")
    if store.spec.paper.exam:
        yield ("version", "sheet", *files)
        yield from ((x.version or "", x.code, *_handed_out(x.code, formats)) for x in store.issued())
        return
    yield ("student", "name", "email", "sheet", *files)
    for sheet, student in to_hand_out(store).items():
        yield (student.id, student.name, student.email, sheet.code, *_handed_out(sheet.code, formats))


def _write(folder: Path, spec: Spec, job: tuple[Issued, PackedSheet, list[str]]) -> list[tuple[str, Written]]:
    """Writes the files with these names."""
    from kiai.documents import sheets

    issued, packed, names = job
    contents, done = (spec.paper, *packed.unpacked()), []
    for name in names:
        format = name.rpartition(".")[2]
        if name == form_name(issued.code):
            data = sheets.form(*contents).encode()
        elif name.startswith(HANDOUT):
            asked = sheets.questions(*contents, version=issued.version, fillable=format == "pdf")
            data = render(asked, format)
        elif "-scheme." in name:
            from kiai.documents.schemes import scheme  # It brings in the whole grader.

            data = render(scheme(*contents, version=issued.version, credits=spec.rules.credits), format)
        else:
            data = render(sheets.solutions(*contents, version=issued.version), format)
        write_whole(folder / name, data)
        done.append((name, Written(digest_of(data))))
    return done


def _named(paper: Paper, job: tuple[Issued, PackedSheet, Student]) -> tuple[bytes, list[str]]:
    """The questions as a PDF with the student's name on it, and warnings."""
    from kiai.documents.sheets import questions

    issued, packed, student = job
    sheet = partial(questions, paper, *packed.unpacked(), version=issued.version)
    try:
        return render(sheet(" · ".join(filter(None, (student.name, student.id)))), "pdf"), []
    except KiaiError as error:  # one name without a font does not stop the class
        return render(sheet(student.id), "pdf"), [f"{student.id} is printed without a name: {error}"]
