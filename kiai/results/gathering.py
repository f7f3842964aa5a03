"""Adding a student's uploads up: for each part, the latest answer that came in on time."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from kiai.files.findings import finding
from kiai.results.attempts import Attempt, Proof
from kiai.results.corrections import Corrections
from kiai.results.fitting import Fitter
from kiai.results.timing import Deadlines, download_of, is_after, last_of
from kiai.results.work import CountedWork, Stake, parts_in


class Gatherer:
    def __init__(self, deadlines: Deadlines, corrections: Corrections, fitter: Fitter) -> None:
        self.deadlines, self.corrections, self.fitter = deadlines, corrections, fitter

    def gather(self, work: CountedWork, uploads: Sequence[Attempt]) -> None:
        """Fills in the work."""
        uploads = self._with_copies(work, uploads)
        forms = self._from_one_sender(work, [x for x in uploads if not x.doubt])
        forms = self._for_one_sheet(work, self._in_time(work, forms))
        if forms:
            self._add_up(work, forms)
        replaced = {original for x in uploads for original in x.originals}
        takes_late = self.deadlines.rules.late.rule != "refuse" and (work.days_late or not forms)
        for upload in (x for x in uploads if x.doubt and x not in replaced):
            if upload.submission.refusal and self.deadlines.days_late(upload) and not takes_late:
                parts = self.fitter.part_ids(work.sheet)
                work.stakes.append(self._late(upload, counts=False)._replace(gains=parts, rival=None))
            else:
                work.unread.append(upload)

    def without(self, work: CountedWork, dropped: Container[Attempt]) -> CountedWork:
        """What would be left of the work."""
        rest = CountedWork(work.who, work.student, work.sheet)
        forms = [x for x in (*work.earlier, *work.attempts) if x not in dropped]
        self._add_up(rest, self._in_time(rest, forms))
        return rest

    def _with_copies(self, work: CountedWork, uploads: Sequence[Attempt]) -> Sequence[Attempt]:
        """A file that staff bring by hand is a typed copy, if the student has an upload that needs one."""
        if len(uploads) < 2:
            return uploads
        by_id, told = {x.id: x for x in uploads}, self.corrections.copies
        sent = sorted((x for x in uploads if x.who and (x.account or x.time)), key=_moment)
        wanting = self._in_need_of_a_copy(sent) if any(map(_is_by_hand, uploads)) else []

        def placed(upload: Attempt) -> Attempt:
            if original := by_id.get(told.get(upload.id, "")):
                along = (x for x in wanting if x is not original and _moment(x) == _moment(original))
                return replace(upload, originals=(*along, original))
            if not sent or not _is_by_hand(upload):
                return upload
            if not wanting:  # it replaces nothing, and is no way to make late work on time
                is_late = all(map(self.deadlines.days_late, sent))
                return replace(upload, as_late_as=sent[-1]) if is_late else upload
            first, last = wanting[0], wanting[-1]
            if self.deadlines.days_late(first) != self.deadlines.days_late(last):
                doubt = upload.doubt_for("copy-unclear", first=first.id, last=last.id)
                work.stakes.append(Stake(doubt, losses=upload.answers))
            return replace(upload, originals=tuple(x for x in wanting if _moment(x) == _moment(first)))

        return list(map(placed, uploads))

    def _in_need_of_a_copy(self, sent: Sequence[Attempt]) -> list[Attempt]:
        return [x for x in sent if not x.on_the_web and self.fitter.is_partly_unread(x)]

    def _from_one_sender(self, work: CountedWork, forms: list[Attempt]) -> list[Attempt]:
        """Work from elsewhere never displaces the student's own."""
        if len(forms) < 2:
            return forms
        first = min(forms, key=lambda x: (*self._rank(x, "two-senders")[:3], x.time or datetime.max, x.id))

        def is_foreign(form: Attempt) -> bool:
            if form.proof is Proof.VOUCHED or form.originals or form.id in self.corrections.used:
                return False
            senders = [x.account or (x.form.email or "").lower() for x in (form, first)]
            is_later = first.proof is Proof.VOUCHED and is_after(form, first)
            return is_later or (all(senders) and senders[0] != senders[1])

        for form in filter(is_foreign, forms):
            doubt = form.doubt_for("two-senders", first=first.id)
            work.stakes.append(Stake(doubt, rival=form, rival_may_cost=True, is_stray=True))
        return [form for form in forms if not is_foreign(form)]

    def _in_time(self, work: CountedWork, forms: list[Attempt]) -> list[Attempt]:
        """Late work counts if staff chose it, or under the late rule if there is none on time."""
        used, days_late = self.corrections.used, self.deadlines.days_late
        on_time = [x for x in forms if not days_late(x)]
        takes_late = self.deadlines.rules.late.rule != "refuse" and not any(map(self.fitter.given, on_time))
        counting = [x for x in forms if takes_late or x.id in used or not days_late(x)]
        chosen = max((x for x in forms if x.id in used), key=lambda x: used[x.id], default=None)
        if chosen and used[chosen.id].alone:
            counting = [chosen]
        # A later state of a sheet on the web replaces an earlier one, with the answers that were cleared.
        pages = [x for x in counting if x.on_the_web]
        work.earlier = [x for x in pages[:-1] if x.id not in used]
        counting = [x for x in counting if x not in work.earlier]
        for form in forms:
            if chosen and form is not chosen:
                if came_after(form, used[chosen.id].run, used[chosen.id].time):
                    message = finding("after-a-choice", chosen=chosen.id)
                    doubt = form.doubt_about("after-override", message)
                    work.stakes.append(Stake(doubt, rival=form, rival_may_cost=True))
            elif not chosen and days_late(form):
                work.stakes.append(self._late(form, form in counting))
        return counting

    def _late(self, upload: Attempt, counts: bool) -> Stake:
        time, days = upload.time, self.deadlines.days_late(upload)
        when = finding("handed-in-at", time=f"{time:%Y-%m-%d %H:%M}") if time else finding("called-late")
        when = finding("as-late-as", other=upload.as_late_as.id) if upload.as_late_as else when
        late = finding("one-day" if days == 1 else "days", count=days)
        doubt = upload.doubt_about("late", finding("late-counts" if counts else "late", when=when, days=late))
        return Stake(doubt, on_penalty=True) if counts else Stake(doubt, rival=upload)

    def _for_one_sheet(self, work: CountedWork, forms: list[Attempt]) -> list[Attempt]:
        """Answers that do not seem to be for their sheet count only if there are no others."""
        if not forms:
            return forms
        misfits = {form: doubt for form in forms if (doubt := self.fitter.misfit(form))}
        forms = [form for form in forms if form not in misfits] or forms
        work.sheet = self._first_choice(forms).sheet or ""
        for form in forms:
            if form.sheet != work.sheet:
                misfits[form] = form.doubt_for("two-sheets", sheet=form.sheet, other=work.sheet)
        work.stakes += (Stake(doubt, self.fitter.part_ids(work.sheet)) for doubt in misfits.values())
        return [form for form in forms if form.sheet == work.sheet]

    def _add_up(self, work: CountedWork, forms: list[Attempt]) -> None:
        answering: defaultdict[str, list[Attempt]] = defaultdict(list)
        for form in forms:
            for part in self.fitter.given(form) if forms[1:] else form.answers:
                answering[part].append(form)
        ordered = sorted(forms, key=lambda x: (*_moment(x), bool(x.originals), x.submission.source))
        sources = {part: form for form in ordered for part in parts_in(form)}
        sources |= {part: self._first_choice(rivals) for part, rivals in answering.items()}
        work.attempts, work.sources = ordered, sources
        if any(map(self.deadlines.days_late, forms)):  # to send the same answers again costs nothing
            days = (
                min(self.deadlines.days_late(x) for x in rivals if x.answers[part] == work.typed(part))
                for part, rivals in answering.items()
            )
            work.days_late = max(days, default=0)
        if forms[1:]:
            work.stakes += self._unclear_order(work)

    def _first_choice(self, forms: Sequence[Attempt]) -> Attempt:
        """What staff chose, or else the latest. A tie does not go by the order of grading."""
        if len(forms) == 1:
            return forms[0]
        used = self.corrections.used
        if chosen := [x for x in forms if x.id in used]:
            return max(chosen, key=lambda x: used[x.id])
        return min(last_of(forms), key=lambda form: self._rank(form, "order-unclear"))

    def _rank(self, form: Attempt, reason: str) -> tuple[bool, int, int, list[tuple[str, str]]]:
        """The surest to be theirs goes first, then the fullest. One that staff left aside stays there."""
        has_lost = form.doubt_about(reason, "").id in self.corrections.settled
        return has_lost, -form.proof, -len(form.answers), sorted(form.answers.items())

    def _unclear_order(self, work: CountedWork) -> Iterator[Stake]:
        for form in work.attempts:
            lost = {
                part: winner
                for part, text in self.fitter.given(form).items()
                if text != work.typed(part) and (winner := work.sources[part]).id not in self.corrections.used
            }
            unclear = {part: winner for part, winner in lost.items() if not is_after(winner, form)}
            # A zip's times are not always those of the download, so their order is only likely.
            likely = {x: y for x, y in lost.items() if download_of(form) and form not in y.originals}
            if contested := unclear or likely:
                part, winner = next(iter(contested.items()))
                own, other = repr(form.answers[part][:40]), repr(work.typed(part)[:40])
                doubt = form.doubt_for("order-unclear", part=part, own=own, other=other, winner=winner.id)
                yield Stake(doubt, rival=form, rival_may_cost=bool(unclear))


def came_after(attempt: Attempt, run: int, time: datetime) -> bool:
    """Whether staff could not have seen it, when they decided something after this run and at this time."""
    return attempt.time > time if attempt.on_the_web and attempt.time else attempt.run > run


def _is_by_hand(upload: Attempt) -> bool:
    """Whether it came from no platform, page or form tool."""
    return not (upload.doubt or upload.account or upload.time or upload.form.email) and bool(upload.answers)


def _moment(upload: Attempt) -> tuple[datetime, float]:
    """The same for the files of one upload."""
    return upload.time or datetime.min, download_of(upload)
