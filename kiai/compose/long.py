"""Putting a long question into words: the setting once, and then what each exercise adds to it."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from exercises.settings import model_of
from kiai.compose.naming import glossary_of
from kiai.compose.roles import SIGNS, Role, recast, with_roles
from kiai.compose.sections import Section
from kiai.compose.voice import Markdown, Voice
from kiai.compose.words import Intro, PartWords, Wording
from kiai.render.document import Beside, Block
from kiai_engine.by_hand import Aids
from kiai_engine.exercise.long import LongDrawn
from kiai_engine.keys.factorisation import FactorisationKey


def setting_words(
    drawn: LongDrawn, kind: str, story: str, language: str, sections: Mapping[str, Section]
) -> Wording:
    """The title and opening of a long question. `story` is the instructor's, where there is no setting."""
    voice = Voice(language, sections, glossary_of([drawn.setting.scenario.words] if kind else [], language))
    blocks: list[Block] = [SIGNS.story + story]
    if kind:
        keys = (part.key for part in drawn.variant.parts)
        facts = {"setting": drawn.setting, "only_open": not drawn.members, "role": SIGNS, **drawn.numbers}
        facts["model"] = model_of(drawn.setting, drawn.numbers)
        hides_parents = any(isinstance(key, FactorisationKey) for key in keys)
        blocks = [*voice.passage(f"setting {kind}", hides_parents=hides_parents, **facts)]
    if kind and (aids := [x.aids for x in drawn.members.values() if x.aids]):
        blocks += [Markdown(SIGNS.aids), *voice.passage("by-hand", aids=Aids.of_all(aids))]
    question, roles = with_roles(blocks)
    return Wording(voice.plain("long-title", kind=kind), question, (), (), {}, roles)


def joined_words(
    opening: Wording, members: Sequence[Wording], slip_names: Sequence[Mapping[str, str]], shared: bool
) -> Wording:
    """Without a `shared` setting there is one exercise at most, whose question joins the opening."""
    slips = {
        new: member.slips[old]
        for member, names in zip(members, slip_names, strict=True)
        for old, new in names.items()
    }
    if not shared:
        filled = (block for x in (opening, *members) for block in recast(x.question, x.roles, _unchanged))
        question, roles = with_roles(filled)
        opening = replace(opening, question=question, roles=roles)
    printed = list(_single(opening.question))
    parts = (part for member in members for part in _parts(member, printed if shared else None))
    called = {thing: name for member in members for thing, name in member.names.items()}
    return replace(opening, parts=tuple(parts), slips=slips, names=called)


def _unchanged(_: Role, block: Block) -> Block:
    return block


def _single(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from block.items if isinstance(block, Beside) else [block]


def _parts(member: Wording, printed: Container[Block] | None) -> list[PartWords]:
    """The first part gets what the exercise adds to the `printed` setting, and the last its closing words."""

    def added(role: Role, block: Block) -> Block | None:
        if printed is None or role in (Role.STORY, Role.DATA) or block in printed:
            return None
        if isinstance(block, Beside):
            return Beside(tuple(item for item in block.items if item not in printed))
        return block

    parts = list(member.parts)
    passage, roles = with_roles(recast(member.question, member.roles, added))
    parts[0] = replace(parts[0], intro=Intro(passage, roles))
    parts[-1] = replace(parts[-1], solution=(*parts[-1].solution, *member.closing))
    return parts
