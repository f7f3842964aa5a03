"""Typed records to bytes and back: compressed JSON, with a rational as text such as "4/5"."""

import zlib
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

import msgspec

from kiai_engine.exact import Rational

T = TypeVar("T")


@lru_cache(maxsize=1 << 14)
def _from_text(_: type, text: str) -> Rational:
    return Rational(text)


_ENCODER = msgspec.json.Encoder(enc_hook=str)


_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(
    partial(msgspec.json.Decoder, dec_hook=_from_text)
)


def encode(record: object) -> bytes:
    """The same bytes on every system, which compressing does not promise."""
    return _ENCODER.encode(record)


def pack(record: object) -> bytes:
    return zlib.compress(encode(record), 1)


def decode(data: bytes | msgspec.Raw, kind: type[T]) -> T:
    record: T = _decoder(kind).decode(data)
    return record


def unpack(data: bytes, kind: type[T]) -> T:
    return decode(zlib.decompress(data), kind)
