import gc

from hypothesis import given, settings
from hypothesis.strategies import none

from kiai.workflows.workers import collect_seldom

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")
collect_seldom()


def pytest_collection_finish():
    """The tests and all that they import stay to the end, so there is no garbage to find among them."""
    given(none())(lambda _: None)()  # Hypothesis first looks for references, which freezing would hide.
    gc.freeze()
