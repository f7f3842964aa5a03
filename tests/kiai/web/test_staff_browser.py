"""The marking screen and appeals in Chromium, served by the real command."""

from playwright.sync_api import expect

from tests.kiai.web.browsing import EVERY_IMPACT, PHONE, assert_accessible
from tests.kiai.web.visiting import graded, hand_in


def open_screen(visit, course, **options):
    page = visit(course.staff_link(), **options)
    page.get_by_role("link", name="Marking").click()
    expect(page.locator("#model")).to_contain_text("prefers the simplest")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def assert_shows(page, name, text):
    expect(page.locator(f"#{name}")).to_contain_text(text)


def test_two_markers_by_keyboard_with_a_cut_connection(visit, serve, essays, errors):
    hand_in(essays)
    serve(essays.folder)
    one = open_screen(visit, essays)
    one.evaluate("window.isFirstLoad = true")
    other = open_screen(visit, essays, viewport=PHONE)
    assert_shows(one, "place", "Answer 1 of 4")
    assert_shows(other, "place", "Answer 2 of 4")
    assert_accessible(other, EVERY_IMPACT)

    one.locator("h1").click()
    press(one, "1", "Enter")
    assert_shows(one, "place", "Answer 3 of 4")
    press(one, "h")
    expect(one.locator("#names")).to_be_empty()
    press(one, "n")
    one.keyboard.type("Half an idea")
    press(one, "Tab", "1", "Enter")
    assert_shows(one, "total", "1 / 6")
    assert_accessible(one, EVERY_IMPACT)
    one.context.set_offline(True)
    press(one, "Enter")
    assert_shows(one, "status", "Not saved")
    one.context.set_offline(False)
    press(one, "Enter")
    assert_shows(one, "place", "Answer 2 of 4")
    assert_shows(one, "taken", "Someone else has this answer open")

    press(other, "f")
    press(one, "4", "Enter")
    assert_shows(one, "status", "Every answer on this page has a mark")
    press(other, "Enter")
    assert_shows(other, "status", "someone else has just marked")
    assert_shows(other, "standing", "Marked 1")
    one.get_by_role("button", name="Edit 4").click()
    one.get_by_label("Its points").fill("2")
    press(one, "Enter")
    assert_shows(one, "total", "2 / 6")
    assert one.evaluate("window.isFirstLoad")
    outcome = graded(essays)
    points = [x["parts"][-1]["points"] for x in outcome["results"]]
    assert (set(points[:4]), points[4:], points[1]) == ({2, 3}, [0, 0], points[2])
    assert outcome["review"] == []
    errors[:] = [error for error in errors if "net::ERR_" not in error]


def test_a_student_queries_a_mark_and_reads_the_answer(visit, serve, essays):
    hand_in(essays)
    serve(essays.folder)
    staff = visit(essays.staff_link())
    staff.get_by_label("close their sheets now").check()
    staff.get_by_role("button", name="Release feedback").click()
    expect(staff.locator("main")).to_contain_text("Feedback was released")
    student = visit(essays.links()[0], viewport=PHONE)
    student.get_by_label("Why the mark is not right").fill("I rounded.")
    student.reload()
    student.get_by_role("combobox").select_option("1a")
    student.get_by_role("button", name="Send").dblclick()
    expect(student.locator("main")).to_contain_text("A teacher has yet to answer")
    expect(student.get_by_label("Why the mark is not right")).to_have_value("")
    assert_accessible(student, EVERY_IMPACT)

    staff.get_by_role("link", name="Appeals").click()
    expect(staff.locator("main")).to_contain_text("I rounded.")
    assert_accessible(staff, EVERY_IMPACT)
    staff.get_by_label("Your answer").fill("That is too far off.")
    staff.get_by_role("button", name="Send the answer").click()
    expect(staff.locator("main")).to_contain_text("Waiting: 0")
    student.reload()
    expect(student.locator("main")).to_contain_text("That is too far off.")


def test_the_door_fits_a_phone(visit, serve, essays):
    serve(essays.folder)
    page = visit(essays.links()[0].partition("#")[0], viewport=PHONE)
    expect(page.locator("#door")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
