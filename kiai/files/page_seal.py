"""The seal on each page of a handout PDF. While it is whole, the text of that page need not be read."""

import zlib

SEAL = "/KiaiSeal"
"""Its key in the page's dictionary. It holds the sheet code, the page's number and count, and a checksum."""


def checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"
