"""A sheet: variants under one code, and the ids of their parts."""

from collections.abc import Iterator
from string import ascii_lowercase

from msgspec import Struct

from kiai_engine.exact import ZERO, Rational
from kiai_engine.variant import Part, Variant


class Sheet(Struct, frozen=True):
    code: str
    variants: tuple[Variant, ...]

    @property
    def points(self) -> Rational:
        return sum((part.points for variant in self.variants for part in variant.parts), ZERO)

    def parts(self) -> Iterator[tuple[str, Variant, Part]]:
        for number, variant in enumerate(self.variants, 1):
            for part_id, part in zip(part_ids(number, variant), variant.parts, strict=True):
                yield part_id, variant, part


def part_ids(number: int, variant: Variant) -> list[str]:
    return [f"{number}{letter}" for letter in ascii_lowercase[: len(variant.parts)]]
