"""Sheet codes such as K7Q2-9XMD: seven characters and a check character.

A code starts with a letter, a digit from 2 to 9 and a letter. So no spreadsheet takes it for a number
or a date, and neither a student number (s1234567) nor an ordinary word is ever a code.
"""

import re

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U
_CONSONANTS = "BCDFGHJKMNPQRSTVWXYZ"  # Drawn without vowels, a code spells no word
_DRAWN = (_CONSONANTS, "23456789", _CONSONANTS, *["0123456789" + _CONSONANTS] * 4)
_LOOK_ALIKES = str.maketrans("OIL", "011")
_SHAPE = re.compile(rf"[{_CONSONANTS}][2-9][{_CONSONANTS}][{_ALPHABET}]{{5}}")
_IN_TEXT = re.compile(r"(?<![A-Z0-9])[A-Z][2-9][A-Z][A-Z0-9][\W_]{0,3}[A-Z0-9]{4}(?![A-Z0-9])")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_START = 22  # Any value would do, but issued codes depend on it


def _check_character(body: str) -> str:
    """Horner's rule in the field of 32 elements, modulo x^5 + x^2 + 1.

    Each place has a weight of its own, and none is zero: one wrong character or one swap always shows.
    """
    total = _START
    for character in body:
        total = (total ^ _ALPHABET.index(character)) << 1
        if total & 0b100000:
            total ^= 0b100101
    return _ALPHABET[total]


def _spell(body: str) -> str:
    return f"{body[:4]}-{body[4:]}{_check_character(body)}"


def make_code(digest: bytes) -> str:
    """One of 2.6 billion codes. Two digests can share one, so a caller checks for a repeat."""
    number = int.from_bytes(digest)
    body = ""
    for choices in _DRAWN:
        number, index = divmod(number, len(choices))
        body += choices[index]
    return _spell(body)


def read_code(text: str) -> str | None:
    """The code as it was issued, however it was typed; None for a mistyped one."""
    bare = _NOT_ALPHANUMERIC.sub("", text).upper().translate(_LOOK_ALIKES)
    if not _SHAPE.fullmatch(bare):
        return None
    code = _spell(bare[:-1])
    return code if code[-1] == bare[-1] else None


def find_codes(text: str) -> tuple[str, ...]:
    """The valid codes in a text such as a file name, in order, each once."""
    codes = map(read_code, _IN_TEXT.findall(text.upper()))
    return tuple(dict.fromkeys(code for code in codes if code))
