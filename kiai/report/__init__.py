"""How a class did, as statistics and as a page for staff. Nothing here changes a mark."""

from kiai.render import render
from kiai.report.document import document
from kiai.report.facts import Facts, study
from kiai.store import Store

__all__ = ["Facts", "page", "study"]


def page(store: Store, facts: Facts | None = None) -> str:
    """One offline HTML page. It has no scripts and no style attributes: only one `<style>` in its head."""
    return render(document(store, facts or study(store)), "html").decode()
