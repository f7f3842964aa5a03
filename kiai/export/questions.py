"""Some parts of a variant as one question that needs no other."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from textwrap import indent

from kiai.compose.roles import Role
from kiai.compose.voice import Voice
from kiai.documents.sheets import labelled, worked
from kiai.export import Target
from kiai.export.model import Gap, Number, Question
from kiai.export.parts import Carried
from kiai.render.document import Block, Passage
from kiai.workflows.contents import Finished
from kiai_engine.dependence import steps_of, with_upstream
from kiai_engine.exact import Rational
from kiai_engine.keys.numbers import CountKey, NumberKey


def question(
    name: str, title: str, carried: Carried, points: Mapping[int, Rational], voice: Voice, target: Target
) -> Question:
    """The question that asks the parts whose places are in `points`. What they build on is done on paper."""
    labels = dict(zip(points, ascii_lowercase, strict=False)) if len(points) > 1 else {}
    on_paper = sorted({x for place in points for x in carried.leads[place]} - points.keys())
    gaps, before = [], -1
    unsaid = (Role.TYPING, Role.OVERVIEW) if target.one_box else (Role.TYPING,)
    intros = dict(carried.finished.wording.intros())
    for place, worth in points.items():
        due = [x for x in intros if any(y in x for y in (*carried.leads[place], place))]
        intro = [block for places in due for block in intros.pop(places).without(*unsaid)]
        steps = _on_paper([_prompt(carried, x) for x in on_paper if before < x < place], voice)
        label = labels.get(place) or (voice.say("bank-question") if steps else "")
        prompt = _prompt(carried, place)
        if carried.finished.variant.parts[place].key.wide:
            prompt += voice.passage("bank-choose")
        gaps.append(Gap((*intro, *steps, *_labelled(label, prompt)), worth, carried.answers[place]))
        before = place
    numbers = [gap.answer for gap in gaps if isinstance(gap.answer, Number)]
    section = "bank-counts" if all(x.is_count for x in numbers) else "bank-numbers"
    rule = voice.passage(section, mark=target.decimal_mark) if numbers else ()
    solution = _solution(carried, [*on_paper, *points], labels, voice)
    stem = carried.finished.wording.question_without(*unsaid)
    return Question(name, title, stem, tuple(gaps), rule, tuple(solution))


def _prompt(carried: Carried, place: int) -> Passage:
    return carried.finished.wording.parts[place].prompt_without(Role.TYPING)


def _on_paper(prompts: Sequence[Passage], voice: Voice) -> Passage:
    if not prompts:
        return ()
    texts = ("\n\n".join(x for x in prompt if isinstance(x, str)) for prompt in prompts)
    listed = "\n".join("- " + indent(text, "  ").lstrip() for text in texts)
    others = (x for prompt in prompts for x in prompt if not isinstance(x, str))
    return (*voice.passage("bank-on-paper"), listed, *others)


def _labelled(label: str, prompt: Passage) -> Passage:
    return labelled(f"**{label}.**", prompt) if label else prompt


def _solution(
    carried: Carried, shown: Sequence[int], labels: Mapping[int, str], voice: Voice
) -> Iterator[Block]:
    variant, wording = carried.finished
    places = sorted({*shown, *_hosts(carried.finished, shown)})
    for place in places:
        words = wording.parts[place]
        if places[1:]:
            yield from _labelled(labels.get(place, ""), words.prompt[:1])
        yield from worked(voice, variant, variant.parts[place], words)
    if places[-1] == len(variant.parts) - 1:
        yield from wording.closing


def _hosts(finished: Finished, shown: Sequence[int]) -> Iterator[int]:
    """The parts in whose working the steps behind these stand: a step comes with the next part after it."""
    variant, wording = finished
    ends = [step for place in shown for step in steps_of(variant.parts[place].key)]
    needed = with_upstream(variant.steps, ends)
    since, last = 0, -1
    for place, part in enumerate(variant.parts[: max(shown)]):
        since = place if wording.parts[place].intro else since
        if isinstance(part.key, NumberKey | CountKey):
            if any(last < step < part.key.step for step in needed):
                yield from range(since, place + 1)
            since, last = place + 1, part.key.step
