import doctest
from pathlib import Path


def test_the_examples_in_the_manual_run():
    page = Path(__file__).parents[3] / "docs" / "library-bayes.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed
