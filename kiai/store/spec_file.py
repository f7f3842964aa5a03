"""The spec that an assignment was issued from. Its rules hold as that file now has them."""

import hashlib
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from kiai.spec import Rules, Spec
from kiai_engine.errors import KiaiError


class SpecFile(Struct, frozen=True):
    relative: str
    """The path from the assignment's folder, so that the two can move together."""
    absolute: str
    printed: str
    """A digest of all in it that is not a rule, which tells when the file is reused for other sheets."""

    @classmethod
    def of(cls, path: Path, folder: Path) -> "SpecFile":
        path, home = path.resolve(), folder.resolve()
        relative = os.path.relpath(path, home) if path.anchor == home.anchor else str(path)
        return cls(relative, str(path), _read(str(path), path.read_bytes())[1])

    def find(self, folder: Path) -> Path | None:
        return next((x for x in (folder / self.relative, Path(self.absolute)) if x.is_file()), None)

    def has_other_sheets(self, folder: Path) -> bool:
        """Whether something in the file has changed that is not a rule."""
        path = self.find(folder)
        return path is not None and _read(os.path.normpath(path), path.read_bytes())[1] != self.printed

    def rules(self, folder: Path, stored: Rules) -> Rules:
        """The stored rules hold if the file is gone."""
        if (path := self.find(folder)) is None:
            return stored
        rules, printed = _read(os.path.normpath(path), path.read_bytes())
        if rules != stored and printed != self.printed:
            raise KiaiError(
                f"{os.path.normpath(path)} has other rules than {folder}, and describes other sheets too, "
                "so it may be for another assignment now. To take its rules, undo its other changes; "
                "to keep the stored rules, rename the file"
            )
        return rules


def check_specs_nearby(folder: Path, stored: Spec) -> None:
    """Format 1 did not keep the path of a spec. Stops if a file that seems to be it has other rules."""
    if not (stored.paper.title or stored.rules.deadline):
        return
    from kiai.spec.rules import read_rules

    found: dict[Path, Rules] = {}
    for path in (path for place in (Path(), folder.parent, folder) for path in sorted(place.glob("*.toml"))):
        with suppress(KiaiError, OSError):  # It may be any TOML file
            rules, rest = read_rules(str(path), path.read_bytes())
            exercises = rest.get("exercise")
            is_as_long = isinstance(exercises, list) and len(exercises) == len(stored.paper.items)
            if is_as_long and rest.get("title", "") == stored.paper.title:
                found[path] = rules
    if found and stored.rules not in found.values():
        path = next(iter(found))
        raise KiaiError(
            f"{path} seems to be the spec of {folder}, but has other rules than are stored there. To take "
            f"its rules, run `kiai sheet {path} --out {folder}`; to keep the stored ones, move that file"
        )


@lru_cache(256)
def _read(name: str, data: bytes) -> tuple[Rules, str]:
    from kiai.spec.rules import read_rules

    rules, rest = read_rules(name, data)
    return rules, hashlib.sha256(repr(sorted(rest.items())).encode()).hexdigest()
