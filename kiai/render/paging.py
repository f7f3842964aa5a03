"""What stays together on a page of a PDF, and what stands side by side. Heights are generous guesses."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from kiai.render import page
from kiai.render.document import Beside, Block, Equation, Figure, Heading, PageBreak, Question, Table

_LEAST_LAST_PAGE = 330.0
_WIDEST_ASIDE = 0.56
"""The share of the width that a table or figure may take with text at its side."""
_LOWEST_ASIDE = 100.0
_SMALLEST_FLANKED = 0.8
_TABLE_GAP = 7.0


class Wrap(NamedTuple):
    """Text with its one table or figure at the right."""

    blocks: tuple[Block, ...]
    item: page.Item


class Flanks(NamedTuple):
    """A figure between two columns of tables. Each table has its distance from the top of its column."""

    figure: Figure
    scale: float
    left: list[tuple[float, Table]]
    right: list[tuple[float, Table]]


def sections(blocks: Sequence[Block]) -> Iterator[Sequence[Block]]:
    """The blocks, cut before each main heading and on both sides of a page break."""
    cuts = {0, len(blocks)}
    for place, block in enumerate(blocks):
        if isinstance(block, PageBreak):
            cuts |= {place, place + 1}
        elif isinstance(block, Heading) and block.level == 1:
            cuts.add(place)
    return (blocks[start:end] for start, end in pairwise(sorted(cuts)))


def runs(section: Sequence[Block]) -> Iterator[Sequence[Block]]:
    """The blocks of an exercise, cut wherever words for later parts follow a part."""
    pairs = enumerate(pairwise(section), 1)
    cuts = [place for place, (x, y) in pairs if isinstance(x, Question) and not isinstance(y, Question)]
    return (section[start:end] for start, end in pairwise([0, *cuts, len(section)]))


def overruns(section: Sequence[Block]) -> bool:
    """Whether an exercise with room for working takes more than a page."""
    return any(map(has_room, section)) and page.height(section) > page.HEIGHT


def has_room(block: Block) -> bool:
    return isinstance(block, Question) and block.room > 0


def lead(run: Sequence[Block]) -> int:
    """How many blocks stand before the first part and stay on its page. Long data stays with nothing."""
    end = _first_part(run)
    return 0 if page.is_long(tuple(run[:end])) else end


def _first_part(blocks: Sequence[Block]) -> int:
    return next((place for place, block in enumerate(blocks) if isinstance(block, Question)), 0)


def ending(blocks: Sequence[Block]) -> int:
    """Where the last blocks start that go to a new page together, so that it is not nearly empty."""
    start = len(blocks)
    for total in accumulate(page.height([block]) for block in reversed(blocks)):
        if total > page.HEIGHT * 0.8 or isinstance(blocks[start - 1], PageBreak):
            break
        start -= 1
        if total > _LEAST_LAST_PAGE:
            break
    return start


def wrapped(section: Sequence[Block], with_parts: bool) -> tuple[Wrap | None, Sequence[Block]]:
    """The opening of a run beside its data, where that is narrow, and the blocks that follow.

    `with_parts` lets the first parts go on beside the data.
    """
    end = _first_part(section)
    items = [x for x in section[:end] if not isinstance(x, str | Equation)]
    if len(items) != 1 or not isinstance(item := items[0], Table | Figure) or end < 2:
        return None, section
    wide = page.width(item, page.WIDTH)
    suits = wide <= _WIDEST_ASIDE * page.WIDTH and page.height([item]) >= _LOWEST_ASIDE
    if not suits or page.is_long(tuple(section[:end])):
        return None, section
    text = [x for x in section[:end] if x is not item]
    narrowing = page.WIDTH / (page.WIDTH - wide)
    while with_parts and end < len(section) and page.height(text) * narrowing < page.height([item]) * 1.5:
        if not isinstance(part := section[end], Question) or page.height([part]) > page.height([item]) / 2:
            break
        text.append(part)
        end += 1
    return Wrap(tuple(text), item), section[end:]


def flanked(beside: Beside, room: float) -> Flanks | None:
    """Each table at the side and height of the point that it belongs to. None if there is no room."""
    if not beside.anchors or not isinstance(figure := beside.items[0], Figure):
        return None
    tables = beside.items[1:]
    sides: tuple[list[tuple[float, Table]], ...] = [], []
    anchored = [(x, y, t) for (x, y), t in zip(beside.anchors, tables, strict=True) if isinstance(t, Table)]
    # The outer ones choose first, and one in the middle goes where there is most room.
    for x, y, table in sorted(anchored, key=lambda found: -abs(found[0] - figure.width / 2)):
        taken = [sum(table_height(other) for _, other in side) for side in sides]
        is_central = abs(x - figure.width / 2) < figure.width / 8
        sides[taken[1] <= taken[0] if is_central else x > figure.width / 2].append((y, table))
    widths = [max((page.width(table, room) + page.GAP for _, table in side), default=0) for side in sides]
    scale = min(page.scale(figure, room), (room - sum(widths)) / figure.width)
    left, right = (_stacked(side, scale) for side in sides)
    tallest = max(top + table_height(table) for top, table in (*left, *right))
    fits = scale >= _SMALLEST_FLANKED and tallest <= page.HEIGHT / 2
    return Flanks(figure, scale, left, right) if fits else None


def table_height(table: Table) -> float:
    return page.ROW * (len(table.rows) + 1)


def _stacked(side: list[tuple[float, Table]], scale: float) -> list[tuple[float, Table]]:
    placed, free = [], 0.0
    for middle, table in sorted(side, key=lambda found: found[0]):
        top = max(free, middle * scale - table_height(table) / 2)
        placed.append((top, table))
        free = top + table_height(table) + _TABLE_GAP
    return placed
