"""A simulated class: its Brightspace export, and the zip of what it hands in."""

import random
import re
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import pikepdf
from pikepdf.form import DefaultAppearanceStreamGenerator, Form, TextField

from kiai.audit.students import SimulatedStudent, wrong_operation
from kiai.classroom.students import plain_id
from kiai.files.spreadsheets import join_rows
from kiai.store import open_store
from kiai.store.sheet import Sheet, part_ids
from kiai.workflows.folder import HANDOUT, form_name
from kiai_engine.variant import Variant

COLUMN = "Week 9"
DEADLINE = datetime(2025, 11, 14, 23, 59)
SPEC = f"""title = "{COLUMN}"
scale = "dutch"
deadline = {DEADLINE:%Y-%m-%d %H:%M:%S}
""" + "".join(f'[[exercise]]\nid = "{x}"\n' for x in ("gain", "inference", "noisy-or", "bellman", "q-update"))

ROLES = {"honest": 25, "slipping": 57, "resubmitting": 8, "late": 3, "absent": 6, "photo": 1}
COPIERS = 3
_KNOWN_SLIPS = 0.7
"""Their share of the mistakes. The others are wrong operations."""

_FIRST = "Anna Bram Chloë Daan Emre Fenna Gijs Hana Ilse Joris Kim Lot Mees Noor Omar Puck Ruben Sam Yara Zoë"
_STEMS = "Berg Beek Dijk Veld Hof Meer Eik Kam Es Dal Aar Haag Mol Ven Wijk Zand Duin Hoef Laar Rijs Bos Dam"
_ENDS = "man sma stra ink huis hof ema inga ers kens ze land oord ga hove kerk rode ing wold aar donk loo en"


class Person(NamedTuple):
    id: str
    first: str
    last: str
    role: str


def people(count: int, rng: random.Random, shares: Mapping[str, int] = ROLES) -> list[Person]:
    names = rng.sample(list(product(_FIRST.split(), _STEMS.split(), _ENDS.split())), count)
    roles = (
        ["honest"] * COPIERS
        + ["copying"] * COPIERS
        + rng.choices(*zip(*shares.items(), strict=True), k=count)
    )
    return [
        Person(f"s{3_000_000 + 7 * n}", first, stem + end, roles[n])
        for n, (first, stem, end) in enumerate(names)
    ]


def export(everyone: list[Person]) -> bytes:
    grade = f"{COLUMN} Points Grade <Numeric MaxPoints:10>"
    header = ("OrgDefinedId", "Username", "Last Name", "First Name", grade, "End-of-Line Indicator")
    rows = [(f"#{x.id[1:]}", f"#{x.id}@example.org", x.last, x.first, "", "#") for x in everyone]
    return join_rows([header, *rows]).encode("utf-8-sig")


def hand_in(
    folder: Path, everyone: list[Person], download: Path, rng: random.Random, as_pdf: bool = False
) -> None:
    """The first three students' answers are copied by the next three, each on their own form."""
    with open_store(folder) as store, ZipFile(download, "w", ZIP_DEFLATED) as archive:
        codes = {sheet.owner: sheet.code for sheet in store.issued()}
        archive.writestr("index.html", "<html><body>Submissions</body></html>")
        for n, person in enumerate(everyone):
            code = codes[plain_id(person.id)]
            worked = codes[plain_id(everyone[n - COPIERS].id)] if person.role == "copying" else code
            blank = folder / HANDOUT / f"{code}.pdf" if as_pdf else folder / form_name(code)
            for time, name, data in _uploads(person, blank, store.sheet(worked), rng):
                stamp = f"{time:%b} {time.day}, {time.year} {int(f'{time:%I%M}')} {time:%p}"
                archive.writestr(f"{40_000 + n}-90417 - {person.first} {person.last} - {stamp}/{name}", data)


def _uploads(
    person: Person, form: Path, sheet: Sheet, rng: random.Random
) -> Iterator[tuple[datetime, str, bytes]]:
    time = DEADLINE - timedelta(minutes=rng.randrange(5000))
    if person.role == "photo":
        yield time, "IMG_0412.jpg", b"\xff\xd8\xff\xe0" + rng.randbytes(2000)
    elif person.role != "absent":
        if person.role == "resubmitting":
            first = _answers(sheet, 0.3, _KNOWN_SLIPS, rng)
            yield time - timedelta(hours=13), f"answers{form.suffix}", _filled(form, person, first)
        skill = rng.betavariate(2, 1.5) if person.role == "slipping" else 1
        skill, known = (0, 0) if person.role == "blundering" else (skill, _KNOWN_SLIPS)
        late = timedelta(days=4 if person.role == "late" else 0)
        yield time + late, f"answers{form.suffix}", _filled(form, person, _answers(sheet, skill, known, rng))


def _answers(sheet: Sheet, skill: float, known: float, rng: random.Random) -> dict[str, str]:
    answers: dict[str, str] = {}
    for number, variant in enumerate(sheet.variants, 1):
        answers |= zip(part_ids(number, variant), _worked(variant, skill, known, rng), strict=True)
    return answers


def _worked(variant: Variant, skill: float, known: float, rng: random.Random) -> list[str]:
    if rng.random() < skill:
        return SimulatedStudent(variant, rng).answers()
    changes = rng.choice(variant.slips).changes if rng.random() < known else wrong_operation(variant, rng)
    return SimulatedStudent(variant, rng, changes).answers()


def _filled(form: Path, person: Person, answers: Mapping[str, str]) -> bytes:
    typed = {"student": person.id, **answers}
    if form.suffix == ".pdf":
        return _filled_pdf(form, typed)
    blank = form.read_text(encoding="utf-8")
    return re.sub(r"(?m)^(\w+): ?$", lambda label: f"{label[1]}: {typed.get(label[1], '')}", blank).encode()


def _filled_pdf(handout: Path, typed: Mapping[str, str]) -> bytes:
    """As a viewer saves it: each field has its text, and a drawing of that text."""
    with pikepdf.open(handout) as pdf:
        fields = Form(pdf, DefaultAppearanceStreamGenerator)
        for name, field in fields.items():
            assert isinstance(field, TextField)
            field.value = typed.get(name, "")
        pdf.save(saved := BytesIO())
    return saved.getvalue()
