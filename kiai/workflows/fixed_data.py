"""What an instructor has to hear about exercises whose data they have fixed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kiai.spec import Item, Paper, catalogue
from kiai.store import FILE, open_store
from kiai.store.sheet import part_ids
from kiai_engine.messages import counted
from kiai_engine.unfiltered import earning_slips, has_cut_band, printed_answers
from kiai_engine.variant import Variant


def issued_items(folder: Path) -> tuple[Item, ...]:
    if not (folder / FILE).is_file():
        return ()
    with open_store(folder, create=True) as store:
        return store.spec.paper.anywhere.items if store.issued() else ()


def cautions(paper: Paper, sheets: Iterable[Sequence[Variant]]) -> Iterator[str]:
    """The notes on each exercise with fixed data. `sheets` is read only if there is such an exercise."""
    items = enumerate(() if paper.lecture else paper.items, 1)
    fixed = {number: item for number, item in items if item.options and catalogue.drawer(item).is_fixed}
    sheets = list(sheets) if fixed else []
    for number, item in fixed.items():
        variants = [sheet[number - 1] for sheet in sheets]
        notes = [note.rstrip(".") for note in item.data.notes] if item.data else []
        notes += _about_marking(item, variants)
        notes += _about_versions(number, variants) if paper.exam else []
        yield from (f"exercise {number} ({item.name}): {note}" for note in notes)


def _about_marking(item: Item, variants: Sequence[Variant]) -> Iterator[str]:
    slips = Counter(slip for variant in variants for slip in earning_slips(variant))
    if slips:
        named = ", ".join(
            f"{slip} (on {times} of {len(variants)} sheets)" if times < len(variants) else slip
            for slip, times in slips.items()
        )
        yield f"with these data a wrong method gives an accepted answer, and earns that part's marks: {named}"
    elif not catalogue.drawer(item).filters:
        yield "these data give no variant that passes the filter; no known slip earns marks, but a guess may"
    if printed := dict.fromkeys(f"`{name}`" for variant in variants for name in printed_answers(variant)):
        yield f"a number in the question earns the marks of {', '.join(printed)}; leave that out with ask"
    if cut := sum(map(has_cut_band, variants)):
        yield (
            f"on {counted(cut, 'sheet')} rounding to 3 decimals on the way can cost marks, because the "
            "numbers are small; ask for more decimals in the instructions"
        )


def _about_versions(number: int, variants: Sequence[Variant]) -> Iterator[str]:
    from kiai.workflows.versions import shared_parts

    ids = part_ids(number, variants[0])
    if shared := [ids[place] for place in shared_parts(variants)]:
        yield f"these data allow too few variants, so versions share the answer to {', '.join(shared)}"
