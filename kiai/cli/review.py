"""The review list on the terminal."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kiai.cli.common import show
from kiai.results.records import OPEN_QUESTION, Doubt, ReviewItem
from kiai.results.review import at_stake, remedy, settling
from kiai_engine.grouping import grouped
from kiai_engine.messages import counted

_LISTED = 40
_DOUBTS_LISTED = 6


def print_review(folder: Path, review: Sequence[ReviewItem], dry_run: bool) -> None:
    """Open questions take one line together. Of the rest, each reason gets its share of the list."""
    by_reason = grouped(review, lambda item: item.reason)
    only_unmarked = by_reason.pop(OPEN_QUESTION, ())
    if review:
        show("\nFor review:")
    room = max(_LISTED // len(by_reason), 1) if len(review) - len(only_unmarked) > _LISTED else _LISTED
    for reason, items in by_reason.items():
        for item in items[:room]:
            _print_item(folder, item)
        if items[room:]:
            show(
                f"  … and {len(items) - room:,} more of {reason}, in {'--json' if dry_run else 'review.csv'}."
            )
    if unmarked := Counter(x.part for item in review for x in item.doubts if x.reason == OPEN_QUESTION):
        parts = ", ".join(f"{part} of {counted(count, 'student')}" for part, count in unmarked.items())
        show(f"  Open questions without a mark: {parts}.")


def _print_item(folder: Path, item: ReviewItem) -> None:
    doubts = [x for x in item.doubts if x.reason != OPEN_QUESTION]
    show(f"  {item.id}  {(item.student or '')[:40] if item.who else item.attempt}: {at_stake(item)}")
    for doubt in doubts[:_DOUBTS_LISTED]:
        where = f" ({doubt.attempt})" if doubt.attempt else ""
        show(f"    {doubt.reason}{where}  {_placed(doubt)}\n      {remedy(doubt, folder)}")
    if more := doubts[_DOUBTS_LISTED:]:
        show(f"    … and {len(more):,} more.")
    show(f"    Or leave it as it is:  {settling(item, folder)}")


def _placed(doubt: Doubt) -> str:
    place = f"{doubt.file}:{doubt.line}" if doubt.line else doubt.file
    return ": ".join(filter(None, (place, str(doubt.message))))
