"""The marking screen: one open question across the class. Each request is answered with what is new."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import abort, current_app, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiai.documents.feedback import line_text, signed
from kiai.documents.sheets import places, voice_of
from kiai.results.corrections import Corrections
from kiai.results.grading import Marker
from kiai.results.records import RubricLine, number_of
from kiai.results.rubric import as_it_stands, rubric_of
from kiai.store import Store
from kiai.store.records import Correction, Override, SetMark
from kiai.web.access import store
from kiai.web.pages import fragment
from kiai.web.refusal import said
from kiai.web.staff.frame import author_of, log_once, pages
from kiai.web.student import outline_of
from kiai.workflows import correcting, essays
from kiai.workflows.essays import Asked, Essay, Pile, Seen, open_questions
from kiai.workflows.refusals import Outdated
from kiai_engine.errors import KiaiError
from kiai_engine.rounding import amount

_ADDRESS = "/marking/<question>"


def _questions() -> dict[str, Asked]:
    """The open questions, which every sheet has."""
    return open_questions(outline_of(store().issued()[0].code))


def _asked(question: str) -> Asked:
    return _questions().get(question) or abort(404)


@pages.get("/marking")
def marking() -> ResponseReturnValue:
    if first := next(iter(_questions()), None):
        return redirect(url_for(".screen", question=first))
    return render_template("staff/nothing-open.html")


@pages.get(_ADDRESS)
def screen(question: str) -> str:
    asked, marker = _asked(question), Marker(store())
    pile = list(Pile(marker, question, outline_of))
    numbers = essays.groups(pile, lambda x: _setting(x.work.sheet, number_of(x.asked.id)))
    titles = [wording.title for wording in store().wordings(store().issued()[0].code)]
    return render_template(
        "staff/marking.html",
        asked=asked,
        questions=[(x, titles[number_of(x.id) - 1]) for x in _questions().values()],
        is_reweighed=number_of(asked.id) in marker.corrections.weights,
        is_void=not marker.corrections.voided.keys().isdisjoint({asked.id, question, asked.id[:-1]}),
        max_remark=essays.MAX_REMARK,
        start={"answers": list(map(_answer, pile, numbers)), "news": _news(asked, 0)},
    )


def _setting(code: str, number: int) -> bytes:
    return store().wordings(code)[number - 1].fingerprint


def _answer(essay: Essay, group: int) -> dict[str, Any]:
    work = essay.work
    student = work.student
    return {
        "who": work.who,
        "name": " · ".join(filter(None, [student.name, student.id])) if student else work.attempts[-1].id,
        "sheet": work.sheet,
        "text": essay.text,
        "seen": essay.seen,
        "group": group,
        "isBlank": essay.is_blank,
        "isWhole": essay.is_whole,
        "files": url_for(".case", who=work.who),
    }


@pages.post(f"{_ADDRESS}/look")
def look(question: str) -> ResponseReturnValue:
    """Says which answer this tab has open. With `sheet` it asks for the question as that sheet has it."""
    asked, form = _asked(question), request.form
    taken = current_app.config["PRESENCE"].sit(form["tab"][:64], question, form["who"][:500])
    shown = _on_sheet(form["sheet"], question) if "sheet" in form else None
    return jsonify(news=_news(asked, form.get("since", 0, type=int)), taken=taken, shown=shown)


def _on_sheet(code: str, question: str) -> dict[str, str]:
    if code not in (sheet.code for sheet in store().issued()):
        abort(404)
    asked = open_questions(outline_of(code)).get(question) or abort(404)
    place = places(*store().contents(code))[number_of(asked.id) - 1]
    words = next(words for name, _, words in place.parts() if name == asked.id)
    intro = place.intros(voice_of(store().spec.paper)).get(asked.id, ())
    return {
        "setting": fragment(place.wording.question),
        "question": fragment((*intro, *words.prompt)),
        "model": fragment(words.solution),
    }


@pages.post(f"{_ADDRESS}/mark")
def mark(question: str) -> ResponseReturnValue:
    """`who`, `seen` and `version` come once for each answer that gets this mark."""
    form = request.form
    whos, answers, versions = form.getlist("who"), form.getlist("seen"), form.getlist("version", type=int)
    if not len(whos) == len(answers) == len(versions):
        abort(400)

    def marks(changing: Store) -> list[SetMark]:
        comment = correcting.checked_text(form["comment"], correcting.MAX_TEXT)
        pile = Pile(Marker(changing), question, outline_of)
        seen = map(Seen, whos, answers, versions)
        return pile.marks(seen, form["own"], form.getlist("remark", type=int), comment)

    return _act(_asked(question), marks, form["comment"])


@pages.post(f"{_ADDRESS}/remark")
def remark(question: str) -> ResponseReturnValue:
    """With `number` it changes a remark, if that still reads as `was`."""
    asked, form = _asked(question), request.form
    number = form.get("number", type=int)

    def changes(changing: Store) -> Sequence[Correction]:
        corrections = Corrections(changing.overrides())
        made = essays.remark(corrections, asked, number, form["text"], form["points"], "retired" in form)
        if (
            made
            and number
            and form["was"] != _state(rubric_of(asked.key, corrections.remarks[question])[number])
        ):
            raise Outdated("remark-changed")
        return made

    return _act(asked, changes)


def _act(
    asked: Asked, make: Callable[[Store], Sequence[Correction]], reason: str = ""
) -> ResponseReturnValue:
    refused, is_outdated = None, False
    try:
        log_once(make, reason)
    except KiaiError as error:
        refused, is_outdated = said(error)[0], isinstance(error, Outdated)
    news = _news(asked, request.form.get("since", 0, type=int))
    return jsonify(news=news, refused=refused, isOutdated=is_outdated)


def _news(asked: Asked, since: int) -> dict[str, Any]:
    """The rubric and the marks that have changed since the log had so many entries."""
    log = store().overrides()
    if since and since == len(log):
        return {"since": since}
    corrections, recent = Corrections(log), [x.correction for x in log[since:]]
    rubric = rubric_of(asked.key, corrections.remarks[asked.question])
    touched = {x.who for x in recent if isinstance(x, SetMark)}
    is_whole = not since or not all(isinstance(x, SetMark) for x in recent)
    marks = {
        who: _mark(given, log[corrections.numbers[who, part] - 1], asked, rubric)
        for who in (corrections.marks if is_whole else touched)
        for part, (given, _) in corrections.marks[who].items()
        if outline_of(given.sheet)[part].question == asked.question
    }
    return {
        "since": len(log),
        "rubric": list(map(_line, rubric.values())),
        "marks": marks,
        "isWhole": is_whole,
    }


def _mark(given: SetMark, entry: Override, asked: Asked, rubric: dict[int, RubricLine]) -> dict[str, Any]:
    points, lines = as_it_stands(given, rubric, asked.points)
    follows_rubric = bool(lines) and len(lines) == len(given.remarks)
    own = given.own if follows_rubric else points
    return {
        "seen": essays.fingerprint(given.sheet, given.typed),
        "version": entry.number,
        "by": author_of(entry),
        "points": amount(points),
        "own": amount(own) if own or not follows_rubric else "",
        "remarks": given.remarks if follows_rubric else (),
        "comment": entry.reason,
    }


def _line(line: RubricLine) -> dict[str, Any]:
    return {
        "number": line.number,
        "text": " ".join(line.text.split()),
        "html": fragment((line_text(line),)),
        "points": signed(line.points),
        "value": float(line.points),
        "isRetired": line.is_retired,
        "state": _state(line),
    }


def _state(line: RubricLine) -> str:
    return f"{line.points} {line.is_retired} {' '.join(line.text.split())}"
