import subprocess
import sys

import pytest

from kiai.workflows.workers import Workers

ISSUE = """
import sys, threading
from pathlib import Path
from kiai.spec import Paper, Spec, catalogue
from kiai.workflows import workers
from kiai.workflows.issuing import issue

folder, cores, has_thread = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "True"
if has_thread:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
print(workers._can_fork())
spec = Spec(Paper(catalogue.items(["noisy-or"], "1")))
issue(folder, spec, seed="1", count=40, formats=["txt"], workers=workers.Workers(cores))
"""


def issued(folder, cores, has_thread=False):
    said = subprocess.check_output(
        [sys.executable, "-c", ISSUE, folder, str(cores), str(has_thread)], text=True
    )
    return said.strip(), {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_and_spawned_workers_write_what_one_process_does(tmp_path):
    _, alone = issued(tmp_path / "alone", 1)
    assert len(alone) == 3 * 40
    assert issued(tmp_path / "forked", 2) == ("True", alone)
    assert issued(tmp_path / "spawned", 2, has_thread=True) == ("False", alone)


def test_results_come_in_order_and_jobs_are_fetched_as_they_are_needed():
    jobs = iter(range(0, -1000, -1))
    with Workers(2) as workers:
        results = iter(workers.map(abs, jobs, 1000, ""))
        assert [next(results) for _ in range(100)] == list(range(100))
        assert next(jobs) > -200
