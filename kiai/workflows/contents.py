"""Drawing what stands on one sheet."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from exercises import syllabus
from kiai.compose import sections
from kiai.compose.checking import check_math
from kiai.compose.long import joined_words, setting_words
from kiai.compose.naming import named
from kiai.compose.roles import Role
from kiai.compose.voice import Voice
from kiai.compose.wording import with_sentences, word
from kiai.compose.words import PartWords, Wording
from kiai.documents.sheets import model_answer
from kiai.spec import Item, Paper, catalogue, overlaps, own_text
from kiai.spec.explanations import Explanation, explanation
from kiai.workflows.minutes import OPEN_MINUTES, minutes_of
from kiai.workflows.points import apportion
from kiai_engine.by_hand import Aids
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.exercise import Drawn, lecture_examples
from kiai_engine.exercise.joining import OPEN_VARIANT, join
from kiai_engine.exercise.long import LongDrawn
from kiai_engine.exercise.stream import digest
from kiai_engine.keys.open import Element, OpenKey
from kiai_engine.variant import OPEN, Part, Variant

# How often a place is drawn again when its variant has been handed out already.
_TRIES_FOR_A_NEW_ONE = 20
# Tries that keep giving each other's variants show that there are few.
_MOST_RECURRING = 3
_TRIES_FOR_A_NEW_STORY = 12


Candidate = Drawn | LongDrawn


class Finished(NamedTuple):
    variant: Variant
    wording: Wording


class Contents(NamedTuple):
    places: list[Finished]
    repeats: tuple[str, ...] = ()
    """The exercises that had no new variant left."""

    @property
    def variants(self) -> tuple[Variant, ...]:
        return tuple(place.variant for place in self.places)

    @property
    def wordings(self) -> tuple[Wording, ...]:
        return tuple(place.wording for place in self.places)

    @property
    def fingerprints(self) -> list[bytes]:
        """The fingerprints of what was drawn. An open question is the same for everyone."""
        return [
            wording.fingerprint
            for variant, wording in self.places
            if any(variant.exercise_of(part) != OPEN for part in variant.parts)
        ]

    @property
    def minutes(self) -> int:
        return sum(place.wording.minutes for place in self.places)


def draw_contents(paper: Paper, seed: str, owner: str, taken: Container[bytes] = ()) -> Contents:
    """The exercises of one sheet. `taken` holds the fingerprints of variants to avoid."""
    if paper.lecture:
        return _from_lectures(paper)
    places: list[Finished] = []
    here: set[bytes] = set()
    repeats = []
    for item, stream in streams(paper, f"{seed}/{owner}"):
        if not item.is_drawn:
            places.append(open_question(paper, item))
            continue
        for place in _tries(paper, item, stream, stories(paper, places)):
            fingerprint = place.wording.fingerprint
            if fingerprint not in taken and fingerprint not in here:
                break
        else:
            repeats.append(item.name)
        here.add(fingerprint)
        places.append(place)
    return Contents(places, tuple(repeats))


def _tries(paper: Paper, item: Item, stream: str, told: Container[str]) -> Iterator[Finished]:
    seen = set()
    for tried, drawn in enumerate(islice(candidates(item, stream, told=told), _TRIES_FOR_A_NEW_ONE), 1):
        place = finished(paper, item, drawn)
        yield place
        seen.add(place.wording.fingerprint)
        if tried - len(seen) == _MOST_RECURRING:
            return


def streams(paper: Paper, seed: str) -> Iterator[tuple[Item, str]]:
    """Each place has a stream of its own, which adding, moving or redrawing another exercise leaves alone."""
    earlier: Counter[tuple[str, ...]] = Counter()
    for item in paper.items:
        inside = [part.id for part in item.parts if not part.open]
        yield item, "/".join([seed, *inside, str(earlier[item.id, *inside]), str(item.variant)])
        earlier[item.id, *inside] += 1


def candidates(
    item: Item, stream: str, like: Mapping[str, Any] | None = None, told: Container[str] = ()
) -> Iterator[Candidate]:
    """The endless series of variants that a stream gives. `like` takes the `options` of another variant.

    Variants in a story that has been `told` are passed over, unless the exercise keeps coming back to those.
    """
    drawer, passed = catalogue.drawer(item), 0
    is_pinned = item.data or any("scenario" in x.options for x in (item, *item.parts))
    patience = 0 if is_pinned else _TRIES_FOR_A_NEW_STORY
    for number in count():
        drawn = drawer(f"{stream}/{number}", like)
        if like and item.parts:
            like = drawn.options  # A long question that gave up a rare form keeps to its new one.
        passed = passed + 1 if _story(drawn) in told else 0
        if passed > patience:
            patience = 0
        if not passed or not patience:
            yield drawn


def stories(paper: Paper, places: Iterable[Finished]) -> set[str]:
    """The stories that a sheet has so far, and those that the spec has pinned anywhere on it."""
    pinned = (x.options.get("scenario", "").lower() for item in paper.items for x in (item, *item.parts))
    return {*pinned, *(place.wording.story for place in places)} - {""}


def _story(drawn: Candidate) -> str:
    if isinstance(drawn, LongDrawn) and drawn.members:
        return _story(next(iter(drawn.members.values())))
    holder = drawn.setting if isinstance(drawn, LongDrawn) else drawn.params
    return str(getattr(getattr(holder, "scenario", None), "id", ""))


def finished(paper: Paper, item: Item, drawn: Candidate) -> Finished:
    """A drawn variant with its points and its words."""
    variant, wording = _long(paper, item, drawn) if isinstance(drawn, LongDrawn) else _one(paper, item, drawn)
    gists = tuple(map(gist, drawn.members.values() if isinstance(drawn, LongDrawn) else [drawn]))
    title = item.title or wording.title
    return Finished(variant, replace(wording, title=title, story=_story(drawn), gists=gists))


def gist(drawn: Drawn) -> bytes:
    """A digest of the story and all answers. It is the same in any words, and whichever parts are asked."""
    work = drawn.work
    values = (work.values[step] for step in range(len(work.steps)))
    answers = (line.key.answer(str) for line in work.lines if line.key)
    return digest(drawn.variant.exercise, _story(drawn), *values, *answers)[:8]


def _one(paper: Paper, item: Item, drawn: Drawn) -> Finished:
    variant = named(drawn, paper.language)
    own = sections.of_exercise(paper.language, variant.exercise, drawn.file, paper.templates)
    wording = word(drawn, paper.language, own)
    variant = with_sentences(variant, drawn, paper.language, own)
    if drawn.file or paper.templates:
        check_math(wording, [drawn.file, *(section.path for section in own.values())])
    if item.shares or item.points is not None:
        variant = _with_points(variant, item.shares or apportion(item.points or ZERO, variant.parts))
    if not _has_definitions(paper, item):
        wording = wording.without(Role.DEFINITION)
    return Finished(variant, replace(wording, aids=drawn.aids, minutes=minutes_of(item, drawn)))


def _has_definitions(paper: Paper, item: Item) -> bool:
    if paper.definitions is not None:
        return paper.definitions
    if overlaps.asks_definitions_of(paper, item.id):
        return False
    return not paper.exam or item.id in syllabus.FURTHER or catalogue.of_item(item).beyond_lectures


def _with_points(variant: Variant, points: Iterable[Rational]) -> Variant:
    shares = zip(variant.parts, points, strict=True)
    return replace(variant, parts=tuple(replace(part, points=share) for part, share in shares))


def _long(paper: Paper, item: Item, drawn: LongDrawn) -> Finished:
    members = [
        open_question(paper, part) if part.open else _one(paper, part, drawn.members[place])
        for place, part in enumerate(item.parts)
    ]
    variant, slip_names = join([member.variant for member in members])
    if item.points is not None:
        chosen = [
            x.points is not None for x, y in zip(item.parts, members, strict=True) for _ in y.variant.parts
        ]
        variant = _with_points(variant, _rest_spread(item.points, variant.parts, chosen))
    common = sections.common(paper.language, paper.templates)
    story = own_text.with_prices(item.options.get("story", ""))
    opening = setting_words(drawn, item.setting, story, paper.language, common)
    wordings = [member.wording for member in members]
    joined = joined_words(opening, wordings, slip_names, bool(item.setting))
    aids = [wording.aids for wording in wordings if wording.aids]
    minutes = sum(wording.minutes for wording in wordings)
    return Finished(variant, replace(joined, aids=Aids.of_all(aids) if aids else None, minutes=minutes))


def _rest_spread(total: Rational, parts: Sequence[Part], chosen: Sequence[bool]) -> list[Rational]:
    """The points that have been chosen stay, and the other parts share what is left of the total."""
    pairs = list(zip(parts, chosen, strict=True))
    others = [part for part, is_chosen in pairs if not is_chosen]
    left = total - sum(part.points for part, is_chosen in pairs if is_chosen)
    shares = iter(apportion(left, others) if others else ())
    return [part.points if is_chosen else next(shares) for part, is_chosen in pairs]


def open_question(paper: Paper, item: Item) -> Finished:
    """It is the same for everyone, also where it has a setting, since its solution is."""
    if item.open is None:
        return finished(paper, item, catalogue.drawer(item)(f"{OPEN}/{item.variant}"))
    variant = OPEN_VARIANT if item.points is None else _with_points(OPEN_VARIANT, [item.points])
    if item.open.explain:
        return _from_bank(paper, explanation(item.open.explain, paper.language), variant, item.title)
    prompt, solution = (own_text.passage(x, item.open.pictures) for x in (item.open.text, item.open.solution))
    return Finished(
        variant, Wording(item.title, (), (PartWords(prompt, solution),), (), {}, minutes=OPEN_MINUTES)
    )


def _from_bank(paper: Paper, question: Explanation, variant: Variant, title: str) -> Finished:
    """The points of the variant's one part are spread over the elements of the model answer."""
    (part,), texts = variant.parts, [element.text for element in question.elements]
    shares = apportion(part.points, [replace(part, points=Rational(x.points)) for x in question.elements])
    key = OpenKey(tuple(map(Element, texts, shares)))
    voice = Voice(paper.language, sections.common(paper.language, paper.templates))
    words = PartWords((question.text,), model_answer(voice, key))
    wording = Wording(title or question.title, (), (words,), (), {}, minutes=OPEN_MINUTES)
    return Finished(replace(variant, parts=(replace(part, key=key),)), wording)


def _from_lectures(paper: Paper) -> Contents:
    places = [
        finished(paper, item, drawn)
        for item in paper.items
        if not item.open
        for drawn in lecture_examples(catalogue.of_item(item), item.final_only)
    ]
    if not places:
        raise KiaiError(f"the lectures have no example of {', '.join(item.id for item in paper.items)}")
    return Contents(places)
