"""Giving a variant the names of one language."""

from msgspec.structs import replace

from kiai_engine.variant import Variant


def named(variant: Variant, language: str) -> Variant:
    """The variant with the names that a sheet in this language prints."""
    dutch = {thing: name for thing, (name,) in variant.synonyms.items()}
    return replace(variant, names=dutch if language == "nl" else {})
