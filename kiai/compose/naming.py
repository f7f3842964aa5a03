"""The names that a sheet in one language prints."""

from collections.abc import Iterable

from msgspec.structs import replace

from kiai_engine.exercise import Drawn
from kiai_engine.glossary import Glossary, synonyms_of, things_in
from kiai_engine.variant import Variant
from kiai_engine.work import Work
from templates.words import check_lists, labels

_TRUTH = labels("truth")
"""Every exercise has these names."""


def glossary(work: Work, language: str) -> dict[str, str]:
    """Each name and story of the work that is not the same in this language as in English."""
    return glossary_of(work.glossaries, language)


def glossary_of(glossaries: Iterable[Glossary], language: str) -> dict[str, str]:
    names = {x: y for words in (_TRUTH, *glossaries) for x, y in words.translated(language).items()}
    return {thing: name for thing, name in names.items() if name != thing}


def named(drawn: Drawn, language: str) -> Variant:
    """The variant with the names that its sheet prints, and the others that it accepts."""
    check_lists(language)
    things, names = things_in(drawn.variant.parts), glossary(drawn.work, language)
    synonyms = synonyms_of(things, (_TRUTH, *drawn.work.glossaries))
    return replace(drawn.variant, names={x: names[x] for x in things if x in names}, synonyms=synonyms)
