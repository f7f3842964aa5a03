"""Where an export goes, and the zips that several targets take."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Container, Mapping
from pathlib import Path

from kiai_engine.errors import KiaiError

XML = '<?xml version="1.0" encoding="UTF-8"?>\n'

_LONGEST_SLUG = 60
_UNIX, _REGULAR_FILE = 3, 0o100000


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[:_LONGEST_SLUG] or "kiai"


def destination(out: Path, stem: str, suffix: str) -> Path:
    """In a folder the file gets a name. Only a file of the same kind is replaced, so never a spec."""
    if out.is_dir():
        return out / f"{stem}{suffix}"
    if out.exists() and out.suffix.lower() not in (suffix, ""):
        raise KiaiError(f"{out} exists, and is no {suffix} file; choose another --out")
    return out


def zipped(files: Mapping[str, str | bytes], executable: Container[str] = ()) -> bytes:
    """The same bytes for the same files, at any time and on any system."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = (_REGULAR_FILE | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
