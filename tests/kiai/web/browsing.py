"""What the tests in a browser share."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
EVERY_IMPACT = ("minor", "moderate", "serious", "critical")

expect.set_options(timeout=20_000)


def assert_accessible(page, impacts=("serious", "critical")):
    found = Axe().run(page).response["violations"]
    faults = [(x["id"], node["html"]) for x in found if x["impact"] in impacts for node in x["nodes"]]
    # axe does not read MathML, and so takes a header that is a formula for an empty one.
    if all(map(str.strip, page.locator("th").all_text_contents())):
        faults = [x for x in faults if x[0] != "empty-table-header"]
    assert not faults, faults
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"


def box(page, part):
    return page.locator(f'[data-part="{part}"]')


def field(page, part):
    return page.locator(f'[name="{part}"]')


def click_policy(page, part, key):
    for decision in key.decisions:
        cell = box(page, part).get_by_role("radiogroup", name=decision.state, exact=True)
        cell.get_by_role("radio", name=decision.best[0], exact=True).click()
    expect(field(page, part)).to_have_value(key.answer())
