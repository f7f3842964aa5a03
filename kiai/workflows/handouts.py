"""The files that go with issued sheets: questions, forms, solutions, and who gets which."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from kiai.formats.spreadsheets import write_csv
from kiai.formats.students import Student
from kiai.render import render
from kiai.store import Store, open_store
from kiai.workflows.files import HANDOUT, SOLUTIONS, Written, digest_of, form_name, update, write_whole
from kiai.workflows.workers import Workers

DISTRIBUTION = "distribution.csv"
PRINT = "print.pdf"


def names_of(code: str, formats: Iterable[str], folders: Sequence[str] = (HANDOUT, SOLUTIONS)) -> list[str]:
    return [*(f"{folder}/{code}.{format}" for folder in folders for format in formats), form_name(code)]


def write_handouts(store: Store, formats: Sequence[str], workers: Workers) -> list[str]:
    """A file that is there is left alone, whoever wrote it. Returns warnings."""
    present = {f"{x}/{path.name}" for x in (HANDOUT, SOLUTIONS) for path in (store.folder / x).glob("*")}
    missing = (
        (x.code, [name for name in names_of(x.code, formats) if name not in present]) for x in store.issued()
    )
    jobs = [(code, names) for code, names in missing if names]
    done = [pair for pairs in workers.map(partial(_write, store.folder), jobs, "Writing") for pair in pairs]
    for name, written in done:
        store.put("written", name, written)
    path = update(store, DISTRIBUTION, write_csv(_distribution(store, formats)))
    return [] if path.name == DISTRIBUTION else [f"{DISTRIBUTION} has been edited, so the new one is {path}"]


def write_for_printing(store: Store, workers: Workers) -> Path:
    """All questions in one PDF, with each student's name, for printing on both sides."""
    from kiai.formats.pdf import merge_for_printing

    students = store.all("student", Student)
    order = {key: place for place, key in enumerate(students)}
    sheets = sorted(store.issued(), key=lambda sheet: order.get(sheet.owner, 0))
    jobs = [(x.code, _reader(students[x.owner]) if x.student else "") for x in sheets]
    return update(
        store, PRINT, merge_for_printing(workers.map(partial(_named, store.folder), jobs, "Merging"))
    )


def _reader(student: Student) -> str:
    return " · ".join(filter(None, (student.name, student.id)))


def _distribution(store: Store, formats: Sequence[str]) -> Iterable[Sequence[str]]:
    yield ("student", "name", "email", "sheet", *(f"questions_{format}" for format in formats), "form")
    students = store.all("student", Student)
    for sheet in store.issued():
        student = students.get(sheet.owner, Student(""))
        yield (student.id, student.name, student.email, sheet.code, *names_of(sheet.code, formats, [HANDOUT]))


def _write(folder: Path, jobs: Sequence[tuple[str, list[str]]]) -> list[list[tuple[str, Written]]]:
    from kiai.texts import documents

    done: list[list[tuple[str, Written]]] = []
    with open_store(folder) as store:
        paper = store.spec.paper
        for code, names in jobs:
            contents = paper, store.sheet(code), store.wordings(code)
            pages = {HANDOUT: documents.questions(*contents), SOLUTIONS: documents.solutions(*contents)}
            done.append([])
            for name in names:
                if name == form_name(code):
                    data = documents.form(*contents).encode()
                else:
                    data = render(pages[name.partition("/")[0]], name.rpartition(".")[2])
                write_whole(folder / name, data)
                done[-1].append((name, Written(digest_of(data))))
    return done


def _named(folder: Path, jobs: Sequence[tuple[str, str]]) -> list[bytes]:
    from kiai.texts.documents import questions

    with open_store(folder) as store:
        paper = store.spec.paper
        return [
            render(questions(paper, store.sheet(code), store.wordings(code), name), "pdf")
            for code, name in jobs
        ]
