"""The marking scheme of an exam on paper: per part the answer, what else is right, and what errors earn."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader.marks import DEFAULT_CREDIT, Verdict
from kiai.compose.captions import captioned
from kiai.compose.figures import network, tree
from kiai.compose.mistakes import catalogued, mistake_names
from kiai.compose.voice import Markdown, Voice
from kiai.compose.words import PartWords, Wording
from kiai.documents.sheets import Place, document, places, points_text, voice_of
from kiai.documents.wrong_answers import Credits, Wrong, rounded_together, slips, small_flaws
from kiai.render.document import Beside, Block, Document, Equation, Figure, Passage, Question, escape
from kiai.spec import Paper
from kiai.store.sheet import Sheet, part_ids
from kiai_engine import latex
from kiai_engine.dependence import builds_on
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.id3 import choice_at, id3_trees
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Tree
from kiai_engine.learning.tree import Path as TreePath
from kiai_engine.margins import accepted
from kiai_engine.rounding import amount, decimals
from kiai_engine.variant import Part

_LONGEST_DENOMINATOR, _SMALL_DENOMINATOR = 9999, 20
_LONGEST_ANSWER = 80
_MOST_RIGHT_TREES = 4


def scheme(
    paper: Paper,
    sheet: Sheet,
    wordings: Sequence[Wording],
    version: str | None = None,
    credits: Credits = DEFAULT_CREDIT,
) -> Document:
    voice = voice_of(paper)
    percent = {verdict.name.lower(): amount(100 * credits[verdict]) for verdict in Verdict}
    blocks = [*voice.passage("scheme-rules", percent=percent)]
    for place in places(sheet, wordings):
        blocks += [place.heading(voice), *_Marking(place, voice, credits).blocks()]
    whole = document(paper, sheet, blocks, voice.plain("scheme-title"), version=version)
    # An instructor's own layout need not know how to set a document tight.
    has_own_look = bool(paper.templates) and Path(paper.templates, "layout", "sheet.typ").is_file()
    return replace(whole, compact=paper.is_compact or not has_own_look)


def right_answers(place: Place, part: Part, voice: Voice) -> str:
    """The key on one line. Of a choice, every option that is right."""
    if isinstance(part.key, ChoiceKey):
        return escape(f" {voice.plain('or')} ".join(map(place.variant.name, part.key.right)))
    return _on_a_line(part.key, place)


def _on_a_line(key: Key, place: Place) -> str:
    """A key as it would be typed, but a number with a true minus sign."""
    typed = key.answer(place.variant.name)
    return escape(typed.replace("-", "−") if isinstance(key, NumberKey | CountKey) else typed)


class _Marking:
    """The scheme of one question. Its slips are numbered, and named once at its end."""

    def __init__(self, place: Place, voice: Voice, credits: Credits) -> None:
        self.place, self.variant, self.credits = place, place.variant, credits
        self.voice = Voice(voice.language, voice.sections, place.variant.names)
        self.ids = part_ids(place.number, place.variant)
        self.numbers: dict[str, int] = {}
        self.criteria: dict[str, str] = {}
        """The part at which each criterion was first given."""

    def blocks(self) -> Iterator[Block]:
        if len(groups := rounded_together(self.variant)) > 1:
            ids = [[self.ids[place] for place in group] for group in groups]
            yield from self.voice.passage("scheme rounding", groups=ids)
        for index, (part_id, part, words) in enumerate(self.place.parts()):
            is_open = isinstance(part.key, OpenKey)
            body = (words.solution or words.prompt) if is_open else tuple(self._marked(index, part, words))
            yield Question(part_id, body, points_text(self.voice, part.points), "none")
        if self.numbers:
            named = [(number, Markdown(name)) for name, number in self.numbers.items()]
            yield from self.voice.passage("scheme slips", slips=named)

    def _marked(self, index: int, part: Part, words: PartWords) -> Iterator[Block]:
        wrong = slips(self.variant, index, self.credits)
        if isinstance(part.key, TreeKey | ParentsKey):
            right = self._right_figures(part.key)
            yield self._remarks(index, part, ())
            if len(right) > _MOST_RIGHT_TREES:
                yield self.voice.say("scheme more-trees", shown=_MOST_RIGHT_TREES)
            yield Beside(
                (*right[:_MOST_RIGHT_TREES], *(self._figure(x.key, self._caption(x)) for x in wrong))
            )
            return
        remarks, (*before, last) = self._remarks(index, part, wrong), self._answer(part, words)
        yield from before
        yield from [f"{last} {remarks}".rstrip()] if isinstance(last, str) else filter(None, [last, remarks])

    def _answer(self, part: Part, words: PartWords) -> Passage:
        key, said = part.key, f"**{right_answers(self.place, part, self.voice)}**."
        if words.result is not None and isinstance(equation := words.solution[words.result], Equation):
            return (_with_fraction(equation, key.value) if isinstance(key, NumberKey) else equation,)
        working = tuple(x for x in words.solution if isinstance(x, Equation))
        if isinstance(key, SymbolicKey) and working:
            return working
        if isinstance(key, PolicyKey) and (grids := [x for x in words.solution if isinstance(x, Figure)]):
            return (said, grids[-1])
        if isinstance(key, ChoiceKey) and len(self.variant.name(key.right[0])) == 1 and not key.scores:
            # A letter or a number says nothing to a marker who has no questions at hand.
            why = [x for x in words.solution[-1:] if isinstance(x, str) and "\n" not in x]
            return (" ".join([said, *why]),)
        return (said,)

    def _remarks(self, index: int, part: Part, wrong: Sequence[Wrong]) -> str:
        key, voice, said = part.key, self.voice, list[str]()
        if isinstance(key, NumberKey) and len(set(band := accepted(self.variant, part))) > 1:
            low, high = (Markdown(voice.inline(end)) for end in band)
            said.append(voice.say("scheme range", low=low, high=high))
        said.append(self._criterion(index, key))
        if earlier := builds_on(self.variant, index):
            said.append(voice.say("scheme follows", ids=[self.ids[place] for place in earlier]))
        for flaw, points in small_flaws(self.variant, index, self.credits).items():
            said.append(voice.say("scheme flaw", flaw=flaw, points=points_text(voice, points)))
        for points in sorted({x.points for x in wrong}, reverse=True):
            alike = (x for x in wrong if x.points == points)
            answers = [(self._if_short(x.key), self._number(x.slip)) for x in alike]
            said.append(voice.say("scheme wrong", answers=answers, points=points_text(voice, points)))
        return " ".join(filter(None, said))

    def _if_short(self, key: Key) -> Markdown:
        """A long wrong formula is easier to know by the name of its slip than by comparing it."""
        return Markdown(_on_a_line(key, self.place) if len(key.answer()) <= _LONGEST_ANSWER else "")

    def _criterion(self, index: int, key: Key) -> str:
        """What else is right, and what is partly right. It is written out once in a question."""
        section = f"criterion {key.kind}"
        rule = self.voice.say(section, key=key) if section in self.voice.sections else ""
        first = self.criteria.setdefault(rule, self.ids[index])
        return self.voice.say("scheme as-at", part=first) if rule and first != self.ids[index] else rule

    def _right_figures(self, key: TreeKey | ParentsKey) -> list[Figure]:
        """A marker cannot see that gains tie, so ID3 gets a figure for each of its first trees."""
        caption = self.voice.plain("scheme right")
        if not isinstance(key, TreeKey) or key.goal != "id3":
            return [self._figure(key, caption)]
        trees = [key.tree]
        with suppress(ModelError):  # there are too many to list
            trees = id3_trees(key.table)[: _MOST_RIGHT_TREES + 1]
        return [self._figure(replace(key, tree=self._with_ties(x, key.table)), caption) for x in trees]

    def _with_ties(self, node: Tree, table: Table, path: TreePath = ()) -> Tree:
        """The tree with every right class in each leaf."""
        if isinstance(node, Leaf):
            classes = choice_at(table, path).options
            return Leaf(" / ".join(map(self.variant.name, classes))) if classes[1:] else node
        below = (
            (x, self._with_ties(child, table, (*path, (node.attribute, x)))) for x, child in node.branches
        )
        return replace(node, branches=tuple(below))

    def _figure(self, key: Key, caption: str) -> Figure:
        """A tree or a network. The letters of a network are no names to translate."""
        if isinstance(key, TreeKey):
            return captioned(tree.depict(self.voice, key.tree), caption)
        assert isinstance(key, ParentsKey)
        graph = network.depict(Voice(self.voice.language), key.parents)
        assert isinstance(graph, Figure)
        return captioned(graph, caption)

    def _caption(self, wrong: Wrong) -> str:
        number, points = self._number(wrong.slip), points_text(self.voice, wrong.points)
        return self.voice.plain("scheme caption", number=number, points=points)

    def _number(self, slip: str) -> int:
        return self.numbers.setdefault(self._name(slip), len(self.numbers) + 1)

    def _name(self, slip: str) -> str:
        """A slip that has no name goes by the opening of its explanation."""
        if name := mistake_names(self.voice.language).get(catalogued(slip)):
            return escape(name)
        opening = next((x for x in self.place.wording.slips[slip] if isinstance(x, str)), "")
        return " ".join(opening.split()).rstrip(".")


def _with_fraction(equation: Equation, value: Rational) -> Equation:
    """The value as a fraction too, before its decimal. 23/50 would tell nobody more than 0.46 does."""
    places = decimals(value)
    longest = _LONGEST_DENOMINATOR if places is None else _SMALL_DENOMINATOR if places > 1 else 1
    *working, result = equation.sides
    fraction = f"= {latex.fraction(value)}"
    if not 1 < value.denominator <= longest or fraction in working:
        return equation
    return Equation(equation.left, (*working, fraction, result))
