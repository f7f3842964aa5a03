import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from kiai.cli import kiai


@pytest.fixture
def solve(tmp_path, monkeypatch):
    """Runs `kiai solve` in a scratch folder, on a path or on the text of a file."""
    monkeypatch.chdir(tmp_path)

    def run(kind, source, *words, code=0):
        if isinstance(source, str):
            Path("own.txt").write_text(source, encoding="utf-8")
        path = "own.txt" if isinstance(source, str) else str(source)
        result = CliRunner().invoke(kiai, ["solve", kind, path, *words])
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in words else " ".join(result.output.split())

    return run
