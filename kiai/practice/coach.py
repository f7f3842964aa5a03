"""What a history says: what is mastered, which mistakes keep coming back, and what to do next."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

import exercises
from kiai.compose import sections
from kiai.compose.mistakes import explanation, mistake_name
from kiai.compose.voice import Voice
from kiai.practice.history import Round, by_exercise, score
from kiai.render.document import Passage

DAY = 24 * 60 * 60

_GOOD_SHARE = 0.8
_ROUNDS_TO_MASTER = 2
_FIRST_REST, _REST_GROWTH, _LONGEST_REST = 2 * DAY, 3, 60 * DAY
_SCORED_PARTS = 24
_TIMES_FOR_A_HABIT = 2
_ROUNDS_TO_BREAK_A_HABIT = 2
_MOST_IN_A_ROW = 3


class Mastery(NamedTuple):
    """How one exercise stands. The score is over its latest parts."""

    level: Literal["new", "learning", "mastered", "due"]
    score: float
    parts: int
    streak: int
    """The number of good rounds since the last one that was not."""
    last_at: int

    def score_text(self, voice: Voice) -> str:
        return voice.plain("practice-count", score=f"{self.score:g}", parts=self.parts)


class Habit(NamedTuple):
    """A slip, with how often it was made and in which exercise last."""

    slip: str
    times: int
    exercise: str

    def name(self, voice: Voice) -> str:
        return mistake_name(self.slip, voice.language)

    def explanation(self, voice: Voice) -> Passage:
        return explanation(self.slip, self.exercise, voice.language)


class Advice(NamedTuple):
    reason: Literal["habit", "unfinished", "due", "weak", "almost", "new", "fresh"]
    exercise: str
    slip: str = ""
    """The slip that the variant has to be able to show."""
    token: str = ""
    """The variant to go on with."""

    def why(self, voice: Voice) -> str:
        mistake = self.slip and mistake_name(self.slip, voice.language)
        return voice.plain(f"coach-because {self.reason}", mistake=mistake)


def title(exercise_id: str, voice: Voice) -> str:
    """An instructor's own exercise goes by its id."""
    found = sections.of_exercise(voice.language, exercise_id).get("title")
    return found.source if found else exercise_id


def masteries(history: Sequence[Round], among: Iterable[str], now: int) -> dict[str, Mastery]:
    rounds = by_exercise(history)
    return {x: _mastery(rounds.get(x, []), now) for x in among}


def _mastery(rounds: Sequence[Round], now: int) -> Mastery:
    if not rounds:
        return Mastery("new", 0, 0, 0, 0)
    latest = [outcome for x in rounds for outcome in x.outcomes if outcome][-_SCORED_PARTS:]
    streak = [x for x in takewhile(_can_be_good, reversed(rounds)) if x.is_complete]
    mastery = Mastery("learning", score(latest), len(latest), len(streak), rounds[-1].at)
    if len(streak) < _ROUNDS_TO_MASTER:
        return mastery
    # Each further day on which it went well makes the rest longer.
    rest = min(_LONGEST_REST, _FIRST_REST * _REST_GROWTH ** (len({x.at // DAY for x in streak if x.at}) - 1))
    return mastery._replace(level="due" if now >= streak[0].at + rest else "mastered")


def _can_be_good(one: Round) -> bool:
    return score(outcome or "right" for outcome in one.outcomes) / len(one.outcomes) >= _GOOD_SHARE


def slips_made(history: Sequence[Round]) -> list[Habit]:
    """The most frequent first. A slip is forgotten once it has been avoided in enough rounds in a row."""
    made: dict[str, Habit] = {}
    avoided: Counter[str] = Counter()
    for one in history:
        for slip in one.slips:
            made[slip] = Habit(slip, made[slip].times + 1 if slip in made else 1, one.exercise)
            avoided[slip] = 0
        for slip in set(one.avoided).difference(one.slips):
            avoided[slip] += 1
            if avoided[slip] >= _ROUNDS_TO_BREAK_A_HABIT:
                made.pop(slip, None)
    return sorted(made.values(), key=lambda habit: -habit.times)


def habits(history: Sequence[Round]) -> list[Habit]:
    return [habit for habit in slips_made(history) if habit.times >= _TIMES_FOR_A_HABIT]


def advice(history: Sequence[Round], among: Sequence[str], now: int) -> list[Advice]:
    """Each of these exercises with a reason to do it, the most useful first.

    One that has filled the last few rounds gives way to the next, so that nobody is stuck with it.
    """
    best: dict[str, Advice] = {}
    for one in _reasons(history, among, now):
        if one.exercise in among:
            best.setdefault(one.exercise, one)
    found = list(best.values())
    latest = [x.exercise for x in history[-_MOST_IN_A_ROW:] if x.token]
    if latest == [found[0].exercise] * _MOST_IN_A_ROW and found[0].reason != "unfinished":
        found[:2] = reversed(found[:2])
    return found


def _reasons(history: Sequence[Round], among: Sequence[str], now: int) -> Iterator[Advice]:
    known = masteries(history, among, now)
    if history and history[-1].token and not history[-1].is_complete:
        yield Advice("unfinished", history[-1].exercise, token=history[-1].token)
    yield from (Advice("habit", habit.exercise, habit.slip) for habit in habits(history))
    longest_ago = sorted(known, key=lambda x: known[x].last_at)
    yield from (Advice("due", x) for x in longest_ago if known[x].level == "due")
    learning = [x for x in known if known[x].level == "learning"]
    for x in sorted(learning, key=lambda x: (known[x].streak, known[x].score / known[x].parts)):
        yield Advice("almost" if known[x].streak else "weak", x)
    topic = exercises.TOPIC_OF.get(history[-1].exercise) if history else None
    new = [x for x in known if known[x].level == "new"]
    new.sort(key=lambda x: (_is_beyond_lectures(x), exercises.TOPIC_OF.get(x) != topic))
    yield from (Advice("new", x) for x in new)
    yield from (Advice("fresh", x) for x in longest_ago)


def _is_beyond_lectures(exercise_id: str) -> bool:
    return exercise_id in exercises.TOPIC_OF and exercises.load(exercise_id).beyond_lectures
