import pytest

from tests.kiai.course import ANNA, FULL, PAST, Course


@pytest.fixture
def course(tmp_path):
    """Its deadline has passed. Anna's `poor` form has one part wrong, which is `worth` so many points."""
    course = Course(tmp_path, PAST)
    course.good, course.poor = course.form(ANNA), course.form(ANNA, {"1g": "77"})
    course.worth = course.points(ANNA, "1g")
    course.less = FULL - course.worth
    return course
