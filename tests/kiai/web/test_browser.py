"""The pages in Chromium, served by the real command."""

import os
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from kiai.practice.rounds import practice_round
from kiai.spec import Item
from kiai_engine.learning.tree import Leaf, nodes

pytestmark = pytest.mark.xdist_group("browser")

PHONE = {"width": 360, "height": 740}
SAVED = "All answers are saved."

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def errors():
    """What the console has shown. A test that expects some takes them out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, errors, serve):  # noqa: ARG001 (a server must outlive its pages)
    """Opens an address in a browser of its own, or in a new tab `beside` a page."""

    def visit(address, beside=None, **options):
        page = (
            beside.context if beside else contexts.enter_context(browser.new_context(**options))
        ).new_page()
        page.on(
            "console", lambda message: message.type in ("error", "warning") and errors.append(message.text)
        )
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address)
        return page

    with ExitStack() as contexts:
        yield visit


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    assert [(x["id"], x["nodes"][0]["html"]) for x in found if x["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def find(exercise, fits):
    """A token, and the letter and the part that fit."""
    for token in map(str, range(60)):
        for letter, part in zip(
            "abcdefghij", practice_round(Item(exercise), token, "en").variant.parts, strict=False
        ):
            if fits(part):
                return token, letter, part
    pytest.fail(f"{exercise} has no such part")


def box(page, part):
    return page.locator(f'[data-part="{part}"]')


def field(page, part):
    return page.locator(f'[name="{part}"]')


def assert_verdict(page, letter, title):
    box(page, letter).locator("button.main").click()
    expect(box(page, letter).locator(".outcome .verdict")).to_contain_text(title)


def assert_saved(page):
    expect(page.locator("#status")).to_have_text(SAVED)


def test_a_round_with_a_slip_and_a_hint(visit, practice_address):
    token, letter, part = find("bellman", lambda part: part.mistakes and part.key.kind == "number")
    page = visit(f"{practice_address}en/bellman/{token}")
    own = box(page, letter)
    field(page, letter).fill("1,5/2")
    expect(own.locator(".reading")).to_contain_text("0.75")
    expect(own.locator(".outcome")).to_be_empty()
    field(page, letter).fill(part.mistakes[0].key.answer())
    field(page, letter).press("Enter")
    expect(own.locator(".outcome")).to_contain_text("A known mistake")
    own.get_by_role("button", name="Hint").click()
    expect(own.locator(".help")).to_contain_text("Hint 1 of")
    field(page, letter).fill(part.key.answer())
    assert_verdict(page, letter, "Correct")
    assert_accessible(page)

    page.reload()
    expect(own.locator(".outcome")).to_contain_text("Correct")
    with page.expect_download() as download:
        page.get_by_role("link", name="Questions as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    page.get_by_role("link", name="New variant").click()
    expect(field(page, "a")).to_have_value("")
    page.get_by_role("link", name="All exercises").click()
    expect(page.locator('[data-exercise="bellman"]')).to_have_text("0 of 1 right")
    assert_accessible(page)
    page.get_by_role("button", name="hardest").click()
    page.wait_for_url("**/en/bellman/*")


def test_a_tree_is_built_by_choosing(visit, practice_address):
    token, letter, part = find("id3", lambda part: part.key.kind == "tree")
    name = practice_round(Item("id3"), token, "nl").variant.name
    page = visit(f"{practice_address}nl/id3/{token}", viewport=PHONE)
    for path, node in nodes(part.key.tree):
        label = ", ".join(f"{name(attribute)} = {name(value)}" for attribute, value in path)
        chosen = node.label if isinstance(node, Leaf) else node.attribute
        page.get_by_label(label or "Wortel", exact=True).select_option(name(chosen))
    assert_verdict(page, letter, "✓ Goed")
    assert_accessible(page)
    field(page, letter).fill("no")
    expect(box(page, letter).locator("select")).to_have_count(1)
    expect(page.get_by_label("Wortel")).to_have_value("nee")


def click_policy(page, part, key):
    for decision in key.decisions:
        cell = box(page, part).get_by_role("radiogroup", name=decision.state, exact=True)
        cell.get_by_role("radio", name=decision.best[0], exact=True).click()
    expect(field(page, part)).to_have_value(key.answer())


def test_a_policy_is_entered_by_clicking(visit, practice_address):
    token, letter, part = find("optimal-policy", lambda part: part.key.kind == "policy")
    page = visit(f"{practice_address}en/optimal-policy/{token}", viewport=PHONE)
    click_policy(page, letter, part.key)
    assert_verdict(page, letter, "Correct")
    assert_accessible(page)


def test_a_set_is_ticked_with_the_keyboard(visit, practice_address):
    token, letter, part = find("markov-blanket", lambda part: part.key.kind == "set")
    page = visit(f"{practice_address}en/markov-blanket/{token}")
    box(page, letter).get_by_role("checkbox").first.focus()
    for member in part.key.members:
        if member in part.key.right[0]:
            page.keyboard.press("Space")
        page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(box(page, letter).locator(".outcome")).to_contain_text("Correct")
    box(page, letter).get_by_label("None").check()
    expect(field(page, letter)).to_have_value("{}")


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
    staff.get_by_text("Decide").click()
    assert_accessible(staff)
    staff.get_by_label("Points").first.fill("0,5")
    staff.get_by_label("Reason").first.fill("close enough")
    staff.get_by_role("button", name="Give points").first.click()
    expect(staff.locator("main")).to_contain_text("Waiting: 0")
    staff.get_by_role("link", name="Progress").click()
    staff.get_by_label("close their sheets now").check()
    staff.get_by_role("button", name="Release feedback").click()
    expect(staff.locator("main")).to_contain_text("Feedback was released")

    field(page, "1c").fill("0.1")
    expect(page.locator("#status")).to_contain_text("your last changes were not saved")
    page.reload()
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


def test_without_javascript(visit, serve, course, practice_address):
    token, letter, part = find("gain", lambda part: part.key.kind == "choice")
    page = visit(f"{practice_address}en/gain/{token}", java_script_enabled=False)
    field(page, letter).fill(part.key.answer())
    field(page, letter).press("Enter")
    expect(box(page, letter).locator(".outcome")).to_contain_text("Correct")

    serve(course.folder)
    page.goto(course.links()[0])
    page.get_by_label("Your link").fill(course.links()[0])
    page.get_by_role("button", name="Open").click()
    field(page, "1a").fill("3/8")
    page.get_by_role("button", name="Save").click()
    assert_saved(page)
    expect(box(page, "1a").locator(".reading")).to_contain_text("0.375")
