"""Times as platforms and form tools write them: on the wall clock, without a zone."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

_MONTH_NAMES = (
    "january januari",
    "february februari",
    "march maart mrt",
    "april",
    "may mei",
    "june juni",
    "july juli",
    "august augustus",
    "september",
    "october oktober",
    "november",
    "december",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
# A time in UTC does not match: how far that is from the clock of the deadline is not known here.
_CLOCK = r"""(?:,?\ (?:at\ |om\ )?|t|_)
    (?P<hour>\d\d?)[:._hu]?(?P<minute>\d\d)(?:[:._](?P<second>\d\d)(?:[.,]\d+)?)?
    (?:\ ?(?P<half>[ap])\.?\ ?m\.?|\ uur)?
    (?:\ ?(?:gmt|utc)?[-+](?!0+:?0*$)\d\d?(?::?\d\d)?|\ (?!utc|gmt)[a-z]{2,3}t)?"""
_WEEKDAY = r"(?:[a-z]+[.,]?\ )??"
_DATES = (
    r"(?P<year>\d{4})[-/._](?P<month>\d\d?)[-/._](?P<day>\d\d?)",
    r"(?P<month>[a-z]+)\.?\ (?P<day>\d\d?)(?:st|nd|rd|th)?,?\ (?P<year>\d{4})",
    r"(?P<day>\d\d?)\.?[-\ ](?P<month>[a-z]+)\.?,?[-\ ](?P<year>\d{4}|\d\d)",
    r"(?P<first>\d\d?)[-/._](?P<other>\d\d?)[-/._](?P<year>\d{4}|\d\d)",
)
_PATTERNS = [re.compile(_WEEKDAY + date + _CLOCK, re.VERBOSE) for date in _DATES]
_SERIAL = re.compile(r"[45][0-9]{4}[.,][0-9]+")  # Days since the epoch of spreadsheets
_CELL_MARKS = re.compile(r"\[(?:date|time) |\]")

_Readings = tuple[datetime | None, datetime | None]  # With the day first, and with the month first


def read_time(text: str) -> datetime | None:
    """None for a text that is no date with a time, or that can mean two."""
    return read_times([text])[0]


def read_times(texts: Sequence[str]) -> list[datetime | None]:
    """The times of one column. One like 24/09/2025 shows the order of day and month for all."""
    readings = [_readings(text) for text in texts]
    orders = {bool(by_day) for by_day, by_month in readings if bool(by_day) != bool(by_month)}
    if len(orders) == 1:
        return [by_day if True in orders else by_month for by_day, by_month in readings]
    return [_only(*pair) for pair in readings]


def _only(one: datetime | None, other: datetime | None) -> datetime | None:
    return None if one and other and one != other else one or other


def _readings(text: str) -> _Readings:
    text = " ".join(_CELL_MARKS.sub("", text).lower().split())
    if _SERIAL.fullmatch(text):
        serial = datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        return serial, serial
    for pattern in _PATTERNS:
        if found := pattern.fullmatch(text):
            if "first" in pattern.groupindex:
                first, other = found["first"], found["other"]
                return _moment(found, first, other), _moment(found, other, first)
            moment = _moment(found, found["day"], found["month"])
            return moment, moment
    return None, None


def _moment(found: re.Match[str], day: str, month: str) -> datetime | None:
    hour, year = int(found["hour"]), int(found["year"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    elif found["half"] == "a":
        return None
    with suppress(ValueError):
        date = (year + 2000 if year < 100 else year, _MONTHS.get(month) or int(month), int(day))
        return datetime(*date, hour, int(found["minute"]), int(found["second"] or 0))
    return None
