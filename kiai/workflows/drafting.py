"""Looking at an exam before it is issued. The folder keeps only the seed, so the spec may still change."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from kiai.documents import schemes, sheets
from kiai.documents.candidates import candidates
from kiai.render import render
from kiai.render.document import Document
from kiai.spec import Paper, Spec, catalogue
from kiai.store import change_store
from kiai.store.sheet import Sheet
from kiai.workflows import own_templates
from kiai.workflows.contents import Contents, draw_contents, streams
from kiai.workflows.fixed_data import cautions
from kiai.workflows.folder import update
from kiai.workflows.versions import draw_question, draw_versions
from kiai_engine.errors import KiaiError

CANDIDATES = 6


class Draft(NamedTuple):
    paths: list[Path]
    notes: list[str]
    minutes: int
    """About how long the whole paper takes, or 0 for candidates."""


def draft(folder: Path, spec: Spec, seed: str, formats: Sequence[str], question: int | None = None) -> Draft:
    """Write the versions with their schemes, or one question's candidates."""
    paper = spec.paper
    catalogue.check_paper(paper)
    notes = own_templates.checked(paper)
    if question is None:
        drawn = _drawn(paper, seed)
        drafts = _versions(spec, drawn)
        notes += cautions(paper, (x.variants for x in drawn.values()))
        minutes = max(contents.minutes for contents in drawn.values())
    else:
        drafts, minutes = _candidates(paper, seed, question), 0
    with change_store(folder, create=True) as store:
        if not store.issued():
            store.put("setting", "seed", seed)
        paths = [
            update(store, f"draft/{name}.{format}", render(document, format))
            for name, document in drafts.items()
            for format in formats or ["pdf"]
        ]
        store.commit()
    return Draft(paths, notes, minutes)


def _drawn(paper: Paper, seed: str) -> dict[str, Contents]:
    return draw_versions(paper, seed) if paper.exam else {"#1": draw_contents(paper, seed, "#1")}


def _versions(spec: Spec, drawn: dict[str, Contents]) -> dict[str, Document]:
    paper, drafts = spec.paper, {}
    for owner, contents in drawn.items():
        version = owner[1:] if paper.exam else None
        given = paper, Sheet(sheets.voice_of(paper).plain("draft"), contents.variants), contents.wordings
        drafts[owner[1:]] = sheets.questions(*given, version=version)
        drafts[f"{owner[1:]}-scheme"] = schemes.scheme(*given, version, spec.rules.credits)
    return drafts


def _candidates(paper: Paper, seed: str, question: int) -> dict[str, Document]:
    if not 1 <= question <= len(paper.items) or not paper.items[question - 1].is_drawn:
        drawn = [str(number) for number, item in enumerate(paper.items, 1) if item.is_drawn]
        raise KiaiError(f"question {question} is not one that is drawn; those are {', '.join(drawn)}")
    items, places = list(paper.items), []
    current = items[question - 1].variant
    versions = draw_versions(paper, seed, question - 1).values() if paper.exam else ()
    for variant in range(current, current + CANDIDATES):
        items[question - 1] = replace(items[question - 1], variant=variant)
        trial = replace(paper, items=tuple(items))
        if paper.exam:
            place = draw_question(trial, *list(streams(trial, seed))[question - 1], list(versions))[0]
        else:
            place = draw_contents(trial, seed, "#1").places[question - 1]
        places.append(place._replace(wording=replace(place.wording, title=f"variant = {variant}")))
    contents = Contents(places)
    return {f"candidates-{question}": candidates(paper, Sheet("", contents.variants), contents.wordings)}
