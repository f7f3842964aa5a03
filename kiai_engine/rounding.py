"""All rounding: the grids that students round to, and printing a rational as a decimal."""

from functools import cache, lru_cache
from math import ceil, floor

from kiai_engine.exact import HALF, Rational

_TINY = Rational(1, 10**20)


class Precision:
    """So many decimals, and more where a small number needs them for its significant digits."""

    def __init__(self, decimals: int, digits: int) -> None:
        self.decimals, self.digits = decimals, digits
        self._scale = unit(-decimals)
        self._small = unit(decimals - digits + 1)

    def places(self, value: Rational) -> int:
        """How many decimals this value keeps."""
        places, size = self.decimals, abs(value)
        if size < _TINY and size:  # a student can type 1e-900, so pass most of its zeros at once
            zeros = (size.denominator.bit_length() - size.numerator.bit_length()) * 3 // 10 - places - 2
            places, size = places + zeros, size * unit(-zeros)
        while size < self._small and size:
            places, size = places + 1, size * 10
        return places

    def down(self, value: Rational) -> Rational:
        """The nearest point of the grid that is not above the value."""
        scale = self._scale if abs(value) >= self._small else unit(-self.places(value))
        return floor(value * scale) / scale

    def up(self, value: Rational) -> Rational:
        scale = self._scale if abs(value) >= self._small else unit(-self.places(value))
        return ceil(value * scale) / scale

    def nearest(self, value: Rational) -> Rational:
        return rounded(value, self.places(value))

    def text(self, value: Rational) -> str:
        """The value in full if it lies on this grid, and otherwise rounded to it."""
        places = self.places(value)
        return decimal(value) if rounded(value, places) == value else fixed(value, places)


@cache
def unit(places: int) -> Rational:
    """One unit in the given decimal place."""
    return Rational(10) ** -places


TIGHT = Precision(decimals=4, digits=3)
LOOSE = Precision(decimals=3, digits=2)
ONE_DIGIT = Precision(decimals=0, digits=1)


def rounded(value: Rational, places: int) -> Rational:
    """Rounded as by hand: a half goes away from zero."""
    return _units(value, places) * unit(places)


def _units(value: Rational, places: int) -> int:
    size = floor(abs(value) * unit(-places) + HALF)
    return -size if value < 0 else size


def decimals(value: Rational) -> int | None:
    """How many decimals write the value exactly, or None if they never end."""
    return _decimals(value.denominator)


@lru_cache(maxsize=1 << 10)
def _decimals(denominator: int) -> int | None:
    if 10 ** denominator.bit_length() % denominator:
        return None
    return next(places for places in range(denominator.bit_length() + 1) if 10**places % denominator == 0)


def fixed(value: Rational, places: int) -> str:
    """The value rounded to exactly so many decimals."""
    units = _units(value, places)
    digits = str(abs(units)).zfill(places + 1)
    sign = "-" if units < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits


@lru_cache(maxsize=1 << 12)
def decimal(value: Rational) -> str:
    """The value without loss: as a decimal if that ends, and otherwise as a fraction."""
    places = decimals(value)
    return str(value) if places is None else fixed(value, places)


def amount(points: Rational) -> str:
    """Points as people read them: to two decimals at most."""
    return decimal(rounded(points, 2))
