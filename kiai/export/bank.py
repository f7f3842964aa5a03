"""From a spec to the files of a bank."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from msgspec.structs import replace

from kiai.compose.voice import Voice
from kiai.documents.sheets import title, voice_of
from kiai.export import TARGETS, Target
from kiai.export.files import destination, slug
from kiai.export.model import Bank, Pool
from kiai.export.parts import Carried
from kiai.export.questions import question
from kiai.export.variants import Place, draw_places
from kiai.files.codec import encode
from kiai.spec import Paper
from kiai.workflows.folder import write_whole
from kiai.workflows.points import apportion
from kiai.workflows.workers import Progress
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO
from kiai_engine.exercise import digest
from kiai_engine.messages import counted

MAX_VARIANTS = 10_000
_OPEN = "it is an open question, which a person has to mark"


class Exported(NamedTuple):
    bank: Bank
    path: Path
    notes: list[str]


def export_bank(
    paper: Paper, seed: str, count: int, to: str, out: Path, progress: Progress[Place] | None = None
) -> Exported:
    """Write a bank with `count` variants of each exercise."""
    if count * len(paper.items) > MAX_VARIANTS:
        raise KiaiError(f"a bank holds at most {MAX_VARIANTS:,} variants in all; lower --count")
    target = TARGETS[to]
    # Its file has no notion of pools, so a folder gets a file for each.
    file_per_pool = to == "brightspace" and (out.is_dir() or not (out.suffix or out.exists()))
    path = out if file_per_pool else destination(out, f"{slug(title(paper))}-{to}", target.suffix)
    drawn = draw_places(paper, seed, count, target.one_box)
    places = list(progress(drawn, "Drawing", len(paper.items)) if progress else drawn)
    notes = [note for number, place in enumerate(places, 1) for note in _notes(number, place, count)]
    bank = bank_of(paper, seed, places, target)
    if not bank.pools:
        raise KiaiError(f"nothing here can be asked in a bank: {'; '.join(notes)}")
    write = resolve_name(target.writer)
    if file_per_pool:
        for pool in bank.pools:
            write_whole(path / f"{pool.name}{target.suffix}", write(replace(bank, pools=(pool,))))
    else:
        write_whole(path, write(bank))
    return Exported(bank, path, notes)


def bank_of(paper: Paper, seed: str, places: Sequence[Place], target: Target) -> Bank:
    voice, make = voice_of(paper), _pool_per_part if target.one_box else _one_pool
    name = f"kiai-{digest(seed, encode(paper.anywhere)).hex()[:8]}"
    pools = (
        pool
        for number, place in enumerate(places, 1)
        if place.variants
        for pool in make(_Pools(name, number, place, voice, target))
    )
    return Bank(name, title(paper), voice, tuple(pools))


class _Pools(NamedTuple):
    """What the pools of one exercise have in common."""

    bank: str
    number: int
    place: Place
    voice: Voice
    target: Target

    def names(self, part: str = "") -> tuple[str, str]:
        """The name and the title."""
        variant, wording = self.place.variants[0].finished
        name = slug(f"q{self.number:02} {variant.exercise} {part}")
        heading = f"{self.number}. {wording.title}"
        return name, f"{heading} ({part})" if part else heading


def _one_pool(of: _Pools) -> Iterator[Pool]:
    """One pool of whole variants. They differ in their parts, and must still be worth the same."""
    name, heading = of.names()
    asked = [[x.finished.variant.parts[place] for place in x.answers] for x in of.place.variants]
    points = of.place.item.points
    points = max(sum((part.points for part in parts), ZERO) for parts in asked) if points is None else points
    questions = []
    for number, (carried, parts) in enumerate(zip(of.place.variants, asked, strict=True), 1):
        shares = dict(zip(carried.answers, apportion(points, parts), strict=True))
        names = f"{of.bank}-{name}-v{number:03}", f"{heading} {number:03}"
        questions.append(question(*names, carried, shares, of.voice, of.target))
    yield Pool(name, heading, points, tuple(questions))


def _pool_per_part(of: _Pools) -> Iterator[Pool]:
    """A pool for each part. Each draws by itself, so a student's questions come from different variants."""
    members: dict[str, list[tuple[int, Carried, int]]] = {}
    for number, carried in enumerate(of.place.variants, 1):
        names = _part_names(carried)
        for place in carried.answers:
            members.setdefault(names[place], []).append((number, carried, place))
    members = dict(sorted(members.items(), key=lambda pair: max(place for _, _, place in pair[1])))
    typical = [carried.finished.variant.parts[place] for (_, carried, place), *_ in members.values()]
    points = of.place.item.points
    shares = [part.points for part in typical] if points is None else apportion(points, typical)
    for (part, asked), share in zip(members.items(), shares, strict=True):
        name, heading = of.names(part)
        made = [
            question(f"{of.bank}-{name}-v{n:03}", f"{heading} {n:03}", x, {place: share}, of.voice, of.target)
            for n, x, place in asked
        ]
        # Two variants may differ only in another part.
        different = {(x.stem, x.gaps[0].prompt): x for x in made}
        yield Pool(name, heading, share, tuple(different.values()))


def _part_names(carried: Carried) -> list[str]:
    """Names such as `gain` and `gain 2`. A repeated part gets harder, so its turns are not pooled."""
    names = [part.name for part in carried.finished.variant.parts]
    return [
        f"{name} {names[:place].count(name) + 1}" if name in names[:place] else name
        for place, name in enumerate(names)
    ]


def _notes(number: int, place: Place, wanted: int) -> Iterator[str]:
    item, found = place.item, len(place.variants)
    if not item.is_drawn:
        yield f"{number}. {item.title or item.name} is left out: {_OPEN}"
        return
    if item.by_hand:
        yield f"{number}. {item.name} is drawn without by_hand, because a platform reads no fractions"
    if found < wanted:
        yield f"{number}. {item.name} has run out of variants that can be asked: the bank has {found:,}"
    changes: Counter[str] = Counter()
    for carried in (*place.variants, *place.unusable):
        changes.update(list(dict.fromkeys(_changes(carried))))
    for change, times in changes.items():
        yield f"{number}. {item.name}, in {counted(times, 'variant')}: {change}"


def _changes(carried: Carried) -> Iterator[str]:
    for place, part in enumerate(carried.finished.variant.parts):
        if place in carried.left_out:
            stays = any(place in carried.leads[later] for later in carried.answers)
            on_paper = " (it stays as a step on paper)" if stays else ""
            yield f"part `{part.name}` is left out, because {carried.left_out[place]}{on_paper}"
        elif part.key.wide:
            yield f"part `{part.name}` has become a choice"
