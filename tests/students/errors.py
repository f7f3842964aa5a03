"""The ways to get one thing wrong. Each takes what is right, and returns what is used or else None."""

import operator

from tests.students.calculator import divide, typed

WRONG_OPERATIONS = {
    operator.add: (operator.sub, operator.mul),
    operator.sub: (operator.add, lambda left, right: right - left),
    operator.mul: (operator.add, divide),
    divide: (operator.mul, lambda top, bottom: divide(bottom, top)),
}


def swapped_digits(value, rng):
    text = typed(value)
    pairs = [n for n in range(len(text) - 1) if text[n : n + 2].isdigit() and text[n] != text[n + 1]]
    if not pairs:
        return None
    n = rng.choice(pairs)
    return float(text[:n] + text[n + 1] + text[n] + text[n + 2 :])


def one_digit_off(value, rng):
    """Another digit in place of a significant one."""
    text = typed(value)
    places = [n for n in range(len(text) - len(text.lstrip("-0.")), len(text)) if text[n].isdigit()]
    if not places:
        return None
    n = rng.choice(places)
    return float(text[:n] + rng.choice([digit for digit in "0123456789" if digit != text[n]]) + text[n + 1 :])


def other_sign(value, _rng):
    return -value


def wrong_operation(operation, rng):
    return rng.choice(WRONG_OPERATIONS[operation])


def miscounted(counts, rng):
    """One example on the wrong pile, so that the total still checks."""
    if len(counts) < 2:
        return None
    source, target = rng.sample(range(len(counts)), 2)
    moved = list(counts)
    moved[source] -= 1
    moved[target] += 1
    return tuple(moved) if counts[source] else None


def off_by_one(number, rng):
    return number + rng.choice((-1, 1)) or None


def miscopied(value, rng):
    """Swapped digits, another digit or a lost minus sign. Nobody copies a number as 0."""
    ways = [swapped_digits, one_digit_off, other_sign] if value < 0 else [swapped_digits, one_digit_off]
    return rng.choice(ways)(value, rng) or None


def misread_row(rows, rng):
    """The table with one row skipped or counted twice, or with one cell taken for another of its column."""
    n = rng.randrange(len(rows))
    column = rng.choice([None, *rows[n]])
    if column is None:
        return rows[:n] + rows[n : n + 1] * rng.choice((0, 2)) + rows[n + 1 :]
    others = sorted({row[column] for row in rows} - {rows[n][column]})
    return [*rows[:n], rows[n] | {column: rng.choice(others)}, *rows[n + 1 :]] if others else None
