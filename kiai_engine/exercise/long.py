"""Drawing a long question: settings are drawn until every exercise has a variant on one, and none clash.

The exercises take turns at leading. The one that leads draws a setting that suits it, and the others are
handed that setting.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile
from string import ascii_lowercase
from typing import Any, NamedTuple

from kiai_engine.errors import ModelError, NoVariant
from kiai_engine.exercise.clashes import Member, clash
from kiai_engine.exercise.drawer import Drawer, Drawn, OtherCount, Unmet
from kiai_engine.exercise.joining import OPEN_VARIANT, join, structure
from kiai_engine.freezing import Flaw, require
from kiai_engine.unfiltered import weakness
from kiai_engine.variant import Variant

MOST_PARTS = len(ascii_lowercase)

# A question is tried on fewer settings than a sheet may take, so one that is accepted does not fail later.
_TRIAL_SETTINGS, _MOST_SETTINGS = 250, 2500
# A trial ends sooner if an exercise has been refused this often, or two have clashed, without exception.
_HOPELESS_REFUSALS, _HOPELESS_CLASHES, _HOPELESS_FIXED_CLASHES = 400, 60, 160
_FIXED_SETTINGS = 16
_TRIES_ON_A_SETTING, _TRIES_ON_FIXED_DATA = 6, 40
# What an exercise has drawn once may not go with the others, and is then given up.
_FAILURES_PER_SHAPE, _SETTINGS_PER_SHAPE = 5, 20
_SETTINGS_FOR_A_LIKE_ONE = 40
_UNFILTERED_COMPARED = 4


class NoLongVariant(NoVariant):
    """A long question whose draws were all refused. `place` is that of the member which is most to blame."""

    def __init__(self, exercise: str, problem: str, place: int = 0, blames_points: bool = False) -> None:
        super().__init__(exercise, problem)
        self.place, self.blames_points = place, blames_points


class _Clash(Flaw):
    """Two exercises that do not go together as they were drawn."""


class LongDrawn(NamedTuple):
    variant: Variant
    members: Mapping[int, Drawn]
    """The exercises, by their place among the members. The other places hold an open part."""
    setting: Any
    numbers: Mapping[str, Any]
    """What holds for the whole question besides the setting, such as the discount."""
    options: Mapping[str, Any]
    """What another variant takes as `like`, to get the same form."""


@dataclass(frozen=True)
class LongDrawer:
    """Draws the variants of one long question."""

    setting: Drawer
    """The setting's own options. It draws a setting only where there is no exercise to lead."""
    members: Mapping[int, Drawer]
    size: int
    """The number of members, open parts included."""
    leads: tuple[int, ...]
    """The places of the exercises that may lead."""

    @property
    def is_fixed(self) -> bool:
        return self.setting.is_fixed

    @cached_property
    def filters(self) -> bool:
        """False if fixed data leave some exercise no variant that the filter keeps."""
        return not self.is_fixed or (self._goes_filtered and all(self._filtering.values()))

    @cached_property
    def trial(self) -> LongDrawn:
        """One variant. Raises NoLongVariant if the parts go together never, or too seldom."""
        return self._drawn("trial", {}, _TRIAL_SETTINGS, gives_up=True)

    def __call__(self, seed: object, like: Mapping[str, Any] | None = None) -> LongDrawn:
        return self._drawn(seed, like or {}, _MOST_SETTINGS)

    @cached_property
    def _filtering(self) -> dict[int, bool]:
        filtering = dict.fromkeys(self.members, True)
        for place, drawer in self.members.items():
            with suppress(ModelError):  # the search says so, with its place
                filtering[place] = drawer.filters
        return filtering

    @cached_property
    def _goes_filtered(self) -> bool:
        return self._is_found(by_chance=False)

    @cached_property
    def _avoids_chance(self) -> bool:
        """Whether fixed data let all answers differ. Otherwise only the same quantity counts as a repeat."""
        return self._is_found(by_chance=True)

    def _is_found(self, by_chance: bool) -> bool:
        search = _Search(self, "survey", {}, self._filtering, by_chance)
        return search.first(_FIXED_SETTINGS, gives_up=True) is not None

    def _demands(self) -> Iterator[tuple[Mapping[int, bool], bool]]:
        """What a search asks for, strictest first. Only fixed data make us settle for less."""
        if not self.is_fixed or self._avoids_chance:
            yield self._filtering, True
        if self.is_fixed and self._goes_filtered:
            yield self._filtering, False
        if self.is_fixed:
            yield dict.fromkeys(self.members, False), False

    def _drawn(self, seed: object, like: Mapping[str, Any], most: int, gives_up: bool = False) -> LongDrawn:
        for filtering, by_chance in self._demands():
            search = _Search(self, seed, like, filtering, by_chance)
            if found := search.first(2 * _FIXED_SETTINGS if self.is_fixed else most, gives_up):
                return found
        raise search.failure()


@dataclass
class _Search:
    """The search for one variant, with what has gone wrong so far."""

    question: LongDrawer
    seed: object
    like: Mapping[str, Any]
    filtering: Mapping[int, bool]
    by_chance: bool
    """Whether it also refuses different quantities that happen to have the same value."""
    failures: Counter[int] = field(default_factory=Counter)
    passed: set[int] = field(default_factory=set)
    reasons: defaultdict[int, Counter[tuple[type, str]]] = field(default_factory=lambda: defaultdict(Counter))
    clashes: defaultdict[tuple[int, int], Counter[bool]] = field(default_factory=lambda: defaultdict(Counter))
    """How often each two exercises did and did not clash."""
    drawn: set[int] = field(default_factory=set)
    """The exercises that have had a variant at all."""

    def first(self, most: int, gives_up: bool) -> LongDrawn | None:
        attempts = takewhile(lambda _: not (gives_up and self._is_hopeless()), range(most))
        return next(filter(None, map(self._on_a_setting, attempts)), None)

    def _is_hopeless(self) -> bool:
        refusals = (x.total() for place, x in self.reasons.items() if place not in self.drawn)
        clashes = (x[True] for x in self.clashes.values() if not x[False])
        most = _HOPELESS_FIXED_CLASHES if self.question.is_fixed else _HOPELESS_CLASHES
        return max(refusals, default=0) >= _HOPELESS_REFUSALS or max(clashes, default=0) >= most

    def failure(self) -> NoLongVariant:
        """Why an exercise never passed: a clash, else why it cannot use the setting, else its flaw."""

        def weight(found: tuple[int, tuple[type, str]]) -> tuple[int, ...]:
            place, (kind, _) = found
            is_stuck, times = place not in self.passed, self.reasons[place][found[1]]
            is_unmet = issubclass(kind, Unmet)
            return is_stuck, kind is _Clash, kind is ModelError, is_unmet, self.failures[place], times

        place, (kind, reason) = max(((x, y) for x in self.failures for y in self.reasons[x]), key=weight)
        if kind is Flaw:
            reason = f"mostly, {reason}. Pin less of it, or give it a question of its own"
        elif kind is ModelError and not self.question.members[place].ask:
            reason += ". Change that, or give it a question of its own"
        return NoLongVariant(self.question.members[place].exercise.id, reason, place, kind is OtherCount)

    def _on_a_setting(self, attempt: int) -> LongDrawn | None:
        question, seed = self.question, f"{self.seed}/{attempt}"
        like = self.like if attempt < _SETTINGS_FOR_A_LIKE_ONE else {}
        rng = question.setting.stream(seed, seed, {}, filtered=True)
        options = question.setting.exercise.options
        numbers = {name: rng.option(name) for name, x in options.items() if x.within and x.values}
        numbers |= {name: x for name, x in question.setting.pinned.items() if options[name].on_request}
        if not question.members:
            return self._joined({}, question.setting.exercise.draw(rng), numbers, None)
        lead = like.get("lead", question.leads[attempt % len(question.leads)])
        # After the lead comes the exercise that is hardest to please, so that little work is lost.
        order = sorted(question.members, key=lambda place: (place != lead, -self.failures[place]))
        found: dict[int, Member] = {}
        setting = None
        for place in order:
            usable = self._usable(place, attempt, setting, numbers, found, like.get(str(place)))
            some = list(islice(usable, 1 if self.filtering[place] else _UNFILTERED_COMPARED))
            if not some:
                self.failures[place] += 1
                return None
            found[place], setting = min(some, key=lambda x: weakness(x[0].drawn.variant) if some[1:] else 0)
            if place != lead:
                self.passed.add(place)
        return self._joined(found, setting, numbers, lead)

    def _usable(
        self,
        place: int,
        attempt: int,
        setting: Any,
        numbers: Mapping[str, Any],
        found: Mapping[int, Member],
        like: tuple[Mapping[str, Any], object] | None,
    ) -> Iterator[tuple[Member, Any]]:
        """The variants of one exercise that go with those found so far, each with its setting."""
        drawer, fixed = self.question.members[place], self.question.is_fixed
        steady, wanted = like or ({}, None)
        stream = f"{self.seed}/{list(self.question.members).index(place)}"  # an open part moves nothing
        shape = f"{attempt // _SETTINGS_PER_SHAPE}/{self.failures[place] // _FAILURES_PER_SHAPE}"
        for number in range(_TRIES_ON_FIXED_DATA if fixed else _TRIES_ON_A_SETTING):
            once = f"{attempt}/{number // 2}" if fixed else shape
            rng = drawer.stream(
                f"{stream}/{attempt}/{number}", f"{stream}/{once}", steady, self.filtering[place]
            )
            rng.pinned, rng.setting = {**numbers, **drawer.pinned}, setting
            try:
                member = Member(drawer.exercise, drawer.attempt(rng, Counter()))
                self.drawn.add(place)
                require(fixed or wanted in (None, structure(member.drawn.variant)), "it has another form")
                self._check(place, member, found)
            except (Flaw, ModelError) as error:
                self.reasons[place][type(error), str(error)] += 1
                if isinstance(error, ModelError):
                    return
            else:
                yield member, rng.setting

    def _check(self, place: int, member: Member, found: Mapping[int, Member]) -> None:
        question = self.question
        parts = sum(len(x.drawn.variant.parts) for x in (member, *found.values()))
        if parts + question.size - len(question.members) > MOST_PARTS:
            raise _Clash(f"a question has at most {MOST_PARTS} parts; leave some out with ask")
        for other, theirs in found.items():
            pair = (theirs, member) if other < place else (member, theirs)
            problem = clash(*pair, self.by_chance)
            self.clashes[min(place, other), max(place, other)][bool(problem)] += 1
            if problem:
                if other > place:  # it is said of the later one
                    self.reasons[other][_Clash, problem] += 1
                    self.failures[other] += 1
                    raise Flaw("it clashes with a later part")
                raise _Clash(problem)

    def _joined(
        self, found: Mapping[int, Member], setting: Any, numbers: Mapping[str, Any], lead: int | None
    ) -> LongDrawn:
        members = {place: found[place].drawn for place in sorted(found)}
        variants = [members[x].variant if x in members else OPEN_VARIANT for x in range(self.question.size)]
        forms = {str(place): (x.options, structure(x.variant)) for place, x in members.items()}
        return LongDrawn(join(variants).variant, members, setting, numbers, {"lead": lead, **forms})
