"""Variants and names as a sheet in English or Dutch has them."""

from msgspec.structs import replace

from grader.ladder import mark
from grader.names import Names
from templates.words import labels


def mark_in(language, variant, answers):
    """For a test that has only the variant. With English and Dutch shipped, its one synonym is the Dutch."""
    dutch = labels("truth").translated("nl") | {thing: name for thing, (name,) in variant.synonyms.items()}
    return mark(replace(variant, names=dutch if language == "nl" else {}, synonyms=synonyms(dutch)), answers)


def names_in(language, dutch):
    return Names(dutch if language == "nl" else {}, synonyms(dutch))


def synonyms(dutch):
    return {thing: (name,) for thing, name in dutch.items()}
