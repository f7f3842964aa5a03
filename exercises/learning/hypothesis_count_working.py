"""Counting hypotheses as derivations, with their slips. The rows of a table are its training examples."""

from collections.abc import Sequence

from exercises.working.counts import Tallies
from kiai_engine.expressions import Expr, Ref, op, product, total
from kiai_engine.latex import word
from kiai_engine.learning.table import Example, Table
from kiai_engine.work import Work


def shared_attributes(table: Table, rows: Sequence[Example]) -> list[str]:
    """The attributes on which these examples all have the same value."""
    return [name for name in table.attributes if len({row[name] for row in rows}) == 1]


def free_leaves(table: Table) -> dict[str, int]:
    """How many leaves no example reaches, for each attribute on which a stump can fit the examples."""
    splits = {name: list(table.split(name).values()) for name in table.attributes}
    return {name: split.count((0, 0)) for name, split in splits.items() if not any(map(all, split))}


def functions(work: Work, table: Table) -> None:
    sizes = _sizes(table)
    two_each, is_boolean = op("^", 2, len(sizes)), set(sizes) == {2}
    examples = work.count(
        "examples",
        "N",
        two_each if is_boolean else product(sizes),
        # With Booleans, adding the values here and squaring in the next step end in the same number.
        ask="final" if is_boolean else True,
        slips={"values-added": total(sizes), "two-values-each": two_each},
    )
    slips = {"examples-counted": examples, "power-reversed": examples**2, "power-as-product": 2 * examples}
    everything = work.count("functions", "F", 2**examples, ask="final", slips=slips)
    if table.rows:
        _fitting_functions(work, table, examples, everything)


def _fitting_functions(work: Work, table: Table, examples: Ref, everything: Ref) -> None:
    seen = len({tuple(row.values()) for row in table.rows})
    counted = Tallies(table).distinct()
    slips = {
        "examples-subtracted": everything - seen,
        "seen-examples-free": op("^", 2, seen),
        "repeat-counted": 2 ** (examples - len(table.rows)),
    }
    fitting = work.count(
        "fitting-functions",
        _label("F", "consistent"),
        2 ** (examples - seen),
        general=2 ** (examples - counted),
        ask="final",
        also=[everything / op("^", 2, seen)],
        slips=slips,
        seen=seen,
    )
    work.count(
        "new-example",
        _label("F", "yes"),
        2 ** (examples - seen - 1),
        general=2 ** (examples - counted - 1),
        ask=True,
        also=[fitting / 2],
        slips={"new-example-decided": fitting, "one-function-less": fitting - 1},
    )


def stumps(work: Work, table: Table) -> None:
    sizes, free = _sizes(table), free_leaves(table)
    slips = {
        "leaves-unlabelled": total([1] * len(sizes)),
        "leaves-added": total(op("*", 2, size) for size in sizes) if max(sizes) > 2 else None,
        "stumps-multiplied": product(_two_to(sizes)),
    }
    drawn = work.count("stumps", "S", total(_two_to(sizes)), ask="final", slips=slips)
    constant = op("*", 2, len(sizes))
    slips = {"constants-repeated": drawn, "constants-dropped": drawn - constant}
    work.count("stump-functions", _label("S", "different"), drawn - constant + 2, ask=True, slips=slips)
    slips = {"free-leaf-fixed": total([1] * len(free)) if any(free.values()) else None}
    fitting = total(_two_to(list(free.values())))
    work.count("fitting-stumps", _label("S", "consistent"), fitting, ask="final", slips=slips, free=free)


def conjunctions(work: Work, table: Table) -> None:
    """Counts the conjunctions that fit two positive examples and then a negative one."""
    sizes = _sizes(table)
    with_one_more, with_two_more = ([op("+", size, more) for size in sizes] for more in (1, 2))
    slips = {"wildcard-forgotten": product(with_one_more), "choices-added": total(with_two_more)}
    work.count("written", _label("C", "written"), product(with_two_more), ask=True, slips=slips)
    slips = {
        "wildcard-forgotten": product(sizes) + 1,
        "empty-forgotten": product(with_one_more),
        "spellings-counted": product(with_two_more),
    }
    work.count("conjunctions", _label("C", "different"), product(with_one_more) + 1, ask="final", slips=slips)
    _fitting_conjunctions(work, table)


def _fitting_conjunctions(work: Work, table: Table) -> None:
    both, all_three = shared_attributes(table, table.rows[:2]), shared_attributes(table, table.rows)
    one, two, three = _two_to([len(table.attributes), len(both), len(all_three)])
    work.count("covering", "C_1", one, ask=True, slips={"most-specific-only": 1, "extreme-left-out": one - 1})
    slips = {
        "negative-ignored": two,
        "one-conjunction-less": two - 1 if all_three else None,
        "one-example-only": one - three,
    }
    label = _label("C", "consistent")
    work.count("fitting-conjunctions", label, two - three, ask="final", slips=slips, both=both, all=all_three)


def _sizes(table: Table) -> list[int]:
    return [len(values) for values in table.inputs.values()]


def _two_to(exponents: Sequence[int]) -> list[Expr]:
    return [op("^", 2, exponent) for exponent in exponents]


def _label(letter: str, subscript: str) -> str:
    return f"{letter}_{{{word(subscript)}}}"
