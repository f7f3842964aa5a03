"""Variants and names as a sheet in some language has them."""

from grader.ladder import mark
from grader.names import Names
from kiai.compose.naming import named


def mark_in(language, variant, answers):
    return mark(named(variant, language), answers)


def names_in(language, dutch):
    return Names(dutch if language == "nl" else {}, synonyms(dutch))


def synonyms(dutch):
    return {thing: (name,) for thing, name in dutch.items()}
