"""The one place where bytes become text."""

# What editors and spreadsheets save in Western Europe. Open-ended detection misreads short files.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def decode(data: bytes) -> str:
    """The text of a file. Never raises: a byte that fits no character becomes U+FFFD."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=max(len(data), 1))
    return data.decode(found["encoding"] or "utf-8", errors="replace")
