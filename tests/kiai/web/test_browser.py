"""The pages in Chromium, served by the real command."""

from playwright.sync_api import expect

from tests.kiai.web.browsing import EVERY_IMPACT, PHONE, assert_accessible, box, click_policy, field

SAVED = "All answers are saved."


def assert_saved(page):
    expect(page.locator("#status")).to_have_text(SAVED)


def test_an_assignment_from_link_to_feedback(visit, serve, course):
    serve(course.folder)
    parts, link = course.parts(), course.links()[0]
    choice = next(name for name, part in parts.items() if part.key.kind == "choice")
    policy = next(name for name, part in parts.items() if part.key.kind == "policy")
    page = visit("about:blank", viewport=PHONE)
    requests = []
    page.on("request", lambda request: requests.append(f"{request.url} {request.headers.get('referer')}"))
    page.goto(link)
    field(page, "1a").fill(parts["1a"].key.answer())
    field(page, "1b").fill("about a half")
    box(page, choice).get_by_label(parts[choice].key.answer(), exact=True).check()
    click_policy(page, policy, parts[policy].key)
    assert_saved(page)
    expect(box(page, "1b").locator(".reading")).to_contain_text("Cannot be read yet")
    assert link.partition("#")[2] not in " ".join([page.url, *requests])
    page.reload()
    expect(box(page, choice).get_by_label(parts[choice].key.answer(), exact=True)).to_be_checked()
    assert_accessible(page)

    staff = visit(course.staff_link())
    expect(staff.locator("main")).to_contain_text("1 of 2 have saved")
    assert_accessible(staff)
    staff.get_by_role("link", name="Review").click()
    assert_accessible(staff)
    staff.get_by_role("link", name="Anna Berg").click()
    assert_accessible(staff)
    staff.get_by_label("Points").first.fill("0,5")
    staff.get_by_label("Reason").first.fill("close enough")
    staff.get_by_role("button", name="Give points").first.click()
    expect(staff.locator("main")).to_contain_text("Anna Berg (s1000001) gets 0.5 for 1b (was 0)")
    staff.get_by_role("link", name="Next in the list").click()
    expect(staff.locator("main")).to_contain_text("Waiting: 0")
    staff.get_by_role("link", name="Progress").click()
    staff.get_by_label("close their sheets now").check()
    staff.get_by_role("button", name="Release feedback").click()
    expect(staff.locator("main")).to_contain_text("Feedback was released")

    field(page, "1c").fill("0.1")
    expect(page.locator("#status")).to_contain_text("your last changes were not saved")
    page.reload()
    expect(page.locator("#leftovers")).to_contain_text("1c 0.1")
    for text in (
        "1a. Correct",
        f"{choice}. Correct",
        f"{policy}. Correct",
        "close enough",
        "1c. Not answered",
    ):
        expect(page.locator("main")).to_contain_text(text)
    assert_accessible(page)
    staff.get_by_role("link", name="Report").click()
    expect(staff.locator("svg").first).to_be_visible()


def test_a_lost_connection_loses_nothing(visit, serve, course, errors):
    serve(course.folder)
    page = visit(course.links()[0])
    assert_saved(page)
    page.context.set_offline(True)
    field(page, "1a").fill("0.11")
    expect(page.locator("#status")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    assert_saved(page)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/sheet/*/", lose_the_answer)
    field(page, "1a").fill("0.12")
    expect(page.locator("#status")).to_contain_text("cannot be reached")
    page.unroute_all(behavior="wait")
    field(page, "1a").fill("0.13")
    assert_saved(page)

    page.route("**/sheet/*/", lambda route: route.abort())
    field(page, "1b").fill("0.22")
    again = visit(course.links()[0], beside=page)
    page.close()
    expect(field(again, "1b")).to_have_value("0.22")
    assert_saved(again)
    elsewhere = visit(course.links()[0])
    expect(field(elsewhere, "1a")).to_have_value("0.13")
    expect(field(elsewhere, "1b")).to_have_value("0.22")
    errors[:] = [error for error in errors if "net::ERR_" not in error]


def test_a_stale_tab_asks_before_it_overwrites(visit, serve, course):
    serve(course.folder)
    phone, laptop = visit(course.links()[0]), visit(course.links()[0])
    assert_saved(laptop)
    for part in ("1a", "1b", "1c"):
        field(phone, part).fill("0.1")
    assert_saved(phone)
    with laptop.expect_response("**/sheet/*/"):
        laptop.evaluate("""for (const name of ["1a", "1b"]) {
            const field = document.getElementsByName(name)[0];
            field.value = "0.2";
            field.dispatchEvent(new Event("input"));
        }""")
    expect(laptop.locator("#status")).to_contain_text("Not everything is saved")
    expect(field(laptop, "1c")).to_have_value("0.1")
    box(laptop, "1a").get_by_role("button", name="Keep what is here").click()
    box(laptop, "1b").get_by_role("button", name="Use that answer").click()
    assert_saved(laptop)
    expect(laptop.locator(".conflict:visible")).to_have_count(0)
    phone.reload()
    assert [field(phone, part).input_value() for part in ("1a", "1b", "1c")] == ["0.2", "0.1", "0.1"]


def test_text_of_a_closed_tab_is_offered_and_too_long_a_text_is_said(visit, serve, course, errors):
    serve(course.folder)
    first = visit(course.links()[0])
    assert_saved(first)
    second = visit(course.links()[0], beside=first)
    field(first, "1b").fill("0.5")
    expect(field(second, "1b")).to_have_value("0.5")
    first.context.set_offline(True)
    # A tab that closes leaves the emulated network, so its last save would sometimes arrive after all.
    first.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('offline')); }")
    field(first, "1a").fill("0.11")
    first.close()
    field(second, "1a").fill("0.22")
    second.context.set_offline(False)
    expect(second.locator("#status")).to_contain_text("Not everything is saved")
    expect(second.locator("#leftovers")).to_contain_text("1a 0.11")
    assert_accessible(second, EVERY_IMPACT)
    second.get_by_role("button", name="Make this my answer").click()
    assert_saved(second)

    field(second, "1c").focus()
    second.keyboard.insert_text("1" * 10_403)
    expect(second.locator("#status")).to_contain_text("an answer is too long")
    expect(box(second, "1c")).to_contain_text("more than 10,000 characters")
    course.run("serve", course.folder, "--replace-link", "s1000001")
    field(second, "1c").fill("0.33")
    expect(second.locator("#status")).to_contain_text("your link has been replaced")
    second.evaluate("link => (location.href = link)", course.links()[0])
    assert_saved(second)
    elsewhere = visit(course.links()[0])
    expect(field(elsewhere, "1a")).to_have_value("0.11")
    expect(field(elsewhere, "1c")).to_have_value("0.33")
    errors[:] = [error for error in errors if "net::ERR_" not in error and "403" not in error]


def test_without_javascript(visit, serve, course):
    serve(course.folder)
    page = visit(course.links()[0], java_script_enabled=False)
    page.get_by_label("Your link").fill(course.links()[0])
    page.get_by_role("button", name="Open").click()
    field(page, "1a").fill("3/8")
    page.get_by_role("button", name="Save").click()
    assert_saved(page)
    expect(box(page, "1a").locator(".reading")).to_contain_text("0.375")
