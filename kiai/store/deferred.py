"""Stored sheets, decoded only as far as needed. Steps, slips and mistakes are read only after an error."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec import Raw
from msgspec.structs import astuple, replace

from kiai.compose.words import Wording
from kiai.files.codec import decode, unpack
from kiai.store.sheet import Sheet
from kiai_engine.derivation import Slip, Step
from kiai_engine.variant import Mistake, Part, Variant

T = TypeVar("T")

_STEPS, _SLIPS, _MISTAKES = tuple[Step, ...], tuple[Slip, ...], tuple[Mistake, ...]


class _Deferred(Sequence[T]):
    """Records that are decoded when they are first looked at."""

    def __init__(self, stored: Raw, kind: type[tuple[T, ...]]) -> None:
        self._stored, self._kind = stored, kind

    @cached_property
    def _records(self) -> tuple[T, ...]:
        return decode(self._stored, self._kind)

    def __iter__(self) -> Iterator[T]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: Any) -> Any:
        return self._records[index]


class _StoredPart(Part, frozen=True):
    mistakes: Raw = Raw()  # type: ignore[assignment]


class _StoredVariant(Variant, frozen=True):
    steps: Raw  # type: ignore[assignment]
    slips: Raw  # type: ignore[assignment]
    parts: tuple[_StoredPart, ...]


class PackedSheet(NamedTuple):
    """A sheet as it is stored, which is cheap to hand to another process."""

    code: str
    variants: bytes
    wordings: bytes

    def unpacked(self) -> tuple[Sheet, tuple[Wording, ...]]:
        return Sheet(self.code, deferred_variants(self.variants)), unpack(self.wordings, tuple[Wording, ...])


def deferred_variants(packed: bytes) -> tuple[Variant, ...]:
    """These are only for reading: they cannot be compared or stored again."""
    return tuple(map(_variant, unpack(packed, tuple[_StoredVariant, ...])))


def _variant(stored: _StoredVariant) -> Variant:
    steps, slips = _Deferred(stored.steps, _STEPS), _Deferred(stored.slips, _SLIPS)
    return Variant(*astuple(replace(stored, steps=steps, slips=slips, parts=tuple(map(_part, stored.parts)))))


def _part(stored: _StoredPart) -> Part:
    mistakes = _Deferred(stored.mistakes, _MISTAKES) if stored.mistakes else ()
    return Part(*astuple(replace(stored, mistakes=mistakes)))
