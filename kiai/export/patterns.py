"""Regular expressions for the decimal numbers in a range, with either decimal mark."""

from collections.abc import Iterator

from kiai_engine.bands import Band
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import decimal, decimals, fixed, unit

_MARK = "[.,]"
_PLUS, _MINUS = r"\+?", r"[-−–]\s*"


def range_pattern(band: Band) -> str:
    """Matches a decimal, with however many digits, exactly if it lies in the band."""
    low, high = band
    signed = []
    if high >= 0:
        signed.append(_PLUS + _sizes(max(low, ZERO), high))
    if low <= 0:
        signed.append(_MINUS + _sizes(max(-high, ZERO), -low))
    return rf"^\s*{_either(signed)}\s*$"


def count_pattern(count: Rational) -> str:
    """A mark before three digits separates thousands, so 1.000 is never 1."""
    digits = f"{abs(int(count)):,}".replace(",", "[., ]?")
    return rf"^\s*{_MINUS if count < 0 else _PLUS}{digits}(?:{_MARK}0{{0,2}})?\s*$"


def _sizes(low: Rational, high: Rational) -> str:
    """A pattern for the numbers from low ≥ 0 to high. It asks for a digit, as a zero may go unwritten."""
    options = []
    for start, places, digits in _runs(low, high):
        options.append(_starting_with(start, places, digits))
        if places > 0 and (decimals(start) or 0) < places:  # 0.3 is 0.300, but has fewer digits
            options.append(_exactly(start))
    return f"(?={_MARK}?[0-9])0*" + _either([*options, _exactly(high)])


def _runs(low: Rational, high: Rational) -> Iterator[tuple[Rational, int, int]]:
    """Cuts the numbers from `low` up to `high` into runs in which only one decimal place counts up.

    Each is its start, that place (0 for the units, less for tens), and how many digits it goes through.
    """
    while low < high:
        places = -len(str(int(high)))
        while low % unit(places) or low + unit(places) > high:
            places += 1
        digits = min(10 - int(low / unit(places)) % 10, int((high - low) / unit(places)))
        yield low, places, digits
        low += digits * unit(places)


def _starting_with(start: Rational, places: int, digits: int) -> str:
    written = fixed(start, places) if places > 0 else str(int(start / unit(places)))
    first = int(written[-1])
    run = written[:-1] + (f"[{first}-{first + digits - 1}]" if digits > 1 else written[-1])
    if places > 0:
        return run.removeprefix("0").replace(".", _MARK) + "[0-9]*"
    # From zero, the leading digits may all be missing.
    rest = f"[0-9]{{{-places}}}" if places else ""
    whole = f"{run}?[0-9]{{0,{-places}}}" if start == 0 else run + rest
    return f"{whole}(?:{_MARK}[0-9]*)?"


def _exactly(value: Rational) -> str:
    whole, _, fraction = decimal(value).removeprefix("0").partition(".")
    return f"{whole}{_MARK}{fraction}0*" if fraction else f"{whole}(?:{_MARK}0*)?"


def _either(options: list[str]) -> str:
    return f"(?:{'|'.join(options)})" if options[1:] else options[0]
