from datetime import datetime

import pytest

from kiai.files.times import read_time, read_times


@pytest.mark.parametrize(
    "text",
    [
        *["Oct 24, 2025 926 PM", "Oct 24, 2025 9_26 PM", "October 24, 2025 9:26\u202fp.m."],
        *["24 oktober 2025 2126", "24 okt. 2025 21.26", "24 Oct, 2025 926 PM", "vr 24 okt 2025 om 21:26"],
        *["2025-10-24T21:26:00+02:00", "2025/10/24 9:26:00 PM GMT+2", "2025/10/24 9:26:00 PM CEST"],
        *["24-10-2025 21:26", "10/24/25 21:26:00", "24.10.2025 21:26", "[date 24 Oct 2025 21:26:00]"],
        "45954.8930555556",
        "Friday, 24 October 2025, 9:26 PM",
    ],
)
def test_spellings(text):
    assert read_time(text) == datetime(2025, 10, 24, 21, 26)


def test_noon_and_midnight():
    texts = ["Mar 1, 2025 1205 AM", "1 mrt 2025 005", "Mar 1, 2025 1205 PM"]
    assert [(time.month, time.hour, time.minute) for time in map(read_time, texts)] == [
        (3, 0, 5),
        (3, 0, 5),
        (3, 12, 5),
    ]


@pytest.mark.parametrize(
    "text",
    [
        *["", "3/9/2025 10:00", "24 Oct 2025", "31 feb 2025 1000", "24 août 2025 1000", "45924"],
        *["2025-10-24T21:26:00Z", "2025-10-24 21:26 UTC", "2025-10-24T21:26:00+00:00", "1 mei 2025 2500"],
    ],
)
def test_what_is_not_guessed(text):
    assert read_time(text) is None


def test_a_column_shows_its_order():
    assert read_times(["3/9/2025 10:00", "24/9/2025 10:00"])[0].month == 9
    assert read_times(["3/9/2025 10:00", "3/24/2025 10:00"])[0].month == 3
    assert read_times(["3/9/2025 10:00", "4/4/2025 10:00"]) == [None, datetime(2025, 4, 4, 10)]
    assert read_times(["3/9/2025 10:00", "3/24/2025 10:00", "24/3/2025 10:00"])[0] is None
