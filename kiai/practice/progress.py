"""What a student has got right so far, in their own data folder."""

from pathlib import Path

import click
import msgspec

from kiai.workflows.folder import write_whole

# Older parts fade, so that an exercise that has since been mastered stops coming back.
_REMEMBERED_PARTS = 24


def progress_file() -> Path:
    return Path(click.get_app_dir("kiai"), "progress.json")


def tallies(file: Path) -> dict[str, tuple[int, int]]:
    """How many parts of each exercise were right at the first try, and how many were tried."""
    return {name: (sum(parts), len(parts)) for name, parts in _read(file).items()}


def record(file: Path, exercise_id: str, right: bool) -> None:
    """Add one part. The file is read anew each time, as another terminal may be practising too."""
    history = _read(file)
    history[exercise_id] = [*history.get(exercise_id, []), right][-_REMEMBERED_PARTS:]
    write_whole(file, msgspec.json.encode(history))


def _read(file: Path) -> dict[str, list[bool]]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, list[bool]])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError:
        file.replace(file.with_suffix(".damaged"))
        return {}
