"""The history of practice in the terminal, in the student's own data folder."""

from pathlib import Path
from typing import TypeVar

import click
import msgspec

from kiai.practice.history import Round, faded, history
from kiai.workflows.folder import write_whole

_ROUNDS, _TALLIES = "rounds.json", "progress.json"

T = TypeVar("T")


def folder() -> Path:
    return Path(click.get_app_dir("kiai"))


def load() -> list[Round]:
    """The tallies that version 0.1.0 wrote count too, and their file is left as it is."""
    return history(_read(_ROUNDS, list[Round]) or [], _read(_TALLIES, dict[str, list[bool]]) or {})


def record(new: Round, replacing: Round | None = None) -> None:
    """The file is read anew each time, as another terminal may be practising too."""
    rounds = _read(_ROUNDS, list[Round]) or []
    if replacing in rounds:
        rounds.remove(replacing)
    rounds.append(new)
    for old in faded(rounds):
        rounds.remove(old)
    write_whole(folder() / _ROUNDS, msgspec.json.encode(rounds))


def _read(name: str, shape: type[T]) -> T | None:
    file = folder() / name
    try:
        return msgspec.json.decode(file.read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        file.replace(file.with_suffix(".damaged"))
        return None
