from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.classroom.origin import Origin, Platform, feedback_path, read_origin, safe_name

FOLDER = "48213-90417 - Anna de Vries - Sep 24, 2025 926 PM"


def origin(path):
    return read_origin(path.split("/"))


@pytest.mark.parametrize(
    ("path", "alias", "name", "back"),
    [
        (f"2025-2026 - AI - week 3/{FOLDER}/a.txt", "brightspace:48213", "Anna de Vries", f"{FOLDER}/f.pdf"),
        (f"{FOLDER} - my - notes.txt", "brightspace:48213", "Anna de Vries", f"{FOLDER} - f.pdf"),
        ("1-2 - A - B - 1 mei 2025 926/a", "brightspace:1", "A - B", "1-2 - A - B - 1 mei 2025 926/f.pdf"),
        (
            "vriesannade_2041_88310_a_12_345_b.txt",
            "canvas:2041",
            "vriesannade",
            "vriesannade_2041_88310_f.pdf",
        ),
        ("hofzoë_LATE_2042_88377_a.zip/a.txt", "canvas:2042", "hofzoë", "hofzoë_LATE_2042_88377_f.pdf"),
        ("jansenkim_2043_text.html", "canvas:2043", "jansenkim", "jansenkim_2043_f.pdf"),
        ("anon_Ab3xZ_88310_a.txt", "canvas:anon_Ab3xZ", None, "anon_Ab3xZ_88310_f.pdf"),
        ("A V_55_assignsubmission_file/a", "moodle:55", "A V", "A V_55_assignsubmission_file/f.pdf"),
        ("A V_55_assignsubmission_file_/a", "moodle:55", "A V", "A V_55_assignsubmission_file_/f.pdf"),
        ("A V_55_assignsubmission_file_a.txt", "moodle:55", "A V", "A V_55_assignsubmission_file_f.pdf"),
        (
            "Participant_5_assignsubmission_file/a",
            "moodle:5",
            None,
            "Participant_5_assignsubmission_file/f.pdf",
        ),
    ],
)
def test_platform_names(path, alias, name, back):
    found = origin(path)
    assert (found.alias, found.name, found.late) == (alias, name, "LATE" in path)
    assert feedback_path(found, "f.pdf") == back


def test_brightspace_number_and_time():
    flat = origin("48213-90417 - 1234567 - Anna de Vries- Sep 24, 2025 926 PM - a.txt")
    assert (flat.student_number, flat.name) == ("1234567", "Anna de Vries")
    assert flat.time == datetime(2025, 9, 24, 21, 26)
    for time in ["24 août 2025 2126", "gisteren", "3-9-2025 2126"]:
        found = origin(f"48213-90417 - Anna - {time}/a.txt")
        assert (found.name, found.time, found.unclear_time) == ("Anna", None, time)


def test_a_student_cannot_name_another_inside_their_own_folder():
    assert origin(f"{FOLDER}/a.zip/1-90417 - Tom - Sep 24, 2025 926 PM/a.txt").name == "Anna de Vries"


@pytest.mark.parametrize("path", ["answers_2025_10_24_a.txt", "week_3_1234567_a.txt", "2025-09 - AI - hw/a"])
def test_ordinary_names_tell_nothing(path):
    assert origin(path) is None


@given(st.text("./\\:aC\0 "), st.text("./\\:aC\0 ") | st.text())
def test_text_is_never_a_path(folder, name):
    path = feedback_path(Origin(Platform.MOODLE, "1", f"{folder}_1"), name)
    assert len(path.split("/")) == 2
    assert not any(part.startswith(".") or part[1:2] == ":" or "\\" in part for part in path.split("/"))


def test_safe_names_stay_apart():
    assert safe_name("s1234567@x.nl.html") == "s1234567@x.nl.html"
    assert len({safe_name(text) for text in ["a/b", "a:b", "a_b"]}) == 3
    assert safe_name("NUL.html") != "NUL.html"


def test_brightspace_with_the_number_before_a_surname():
    found = origin("27236-46025 - 23304308 Angood - 05 March 2026 612 PM/a.txt")
    assert (found.student_number, found.name, found.time) == (
        "23304308",
        "Angood",
        datetime(2026, 3, 5, 18, 12),
    )
