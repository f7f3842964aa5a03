"""The practice pages in Chromium, served by the real command."""

import json
import re

import pytest
from playwright.sync_api import expect

import exercises
from kiai.practice import mock_exam
from kiai.practice.rounds import practice_round
from kiai.spec import Item
from kiai_engine.learning import formula
from kiai_engine.learning.tree import Leaf, nodes
from tests.kiai.web import browsing
from tests.kiai.web.browsing import PHONE, box, click_policy, field


def assert_accessible(page):
    browsing.assert_accessible(page, ("minor", "moderate", "serious", "critical"))


def find(exercise, fits):
    """A token, and the letter and the part that fit."""
    for token in map(str, range(60)):
        for letter, part in zip(
            "abcdefghij", practice_round(Item(exercise), token, "en").variant.parts, strict=False
        ):
            if fits(part):
                return token, letter, part
    pytest.fail(f"{exercise} has no such part")


def assert_verdict(page, letter, title):
    box(page, letter).locator("button.main").click()
    expect(box(page, letter).locator(".outcome .verdict")).to_contain_text(title)


def check(page, letter, typed):
    field(page, letter).fill(typed)
    field(page, letter).press("Enter")
    expect(box(page, letter).locator(".outcome")).not_to_be_empty()


def stored_rounds(page):
    kept = page.evaluate("Object.entries(localStorage)")
    return [json.loads(value) for name, value in kept if name.startswith("kiai round")]


def test_a_round_ends_with_its_result_and_the_coach_names_the_habit(visit, practice_address):
    parts = dict(zip("abcdefg", practice_round(Item("bellman"), "7", "en").variant.parts, strict=True))
    slipped = {x: y.key.answer() for x in "abc" for y in parts[x].mistakes if y.slip == "move-certain"}
    page = visit(f"{practice_address}en/bellman/7", viewport=PHONE)
    for letter, part in parts.items():
        if letter in slipped:
            check(page, letter, slipped[letter])
            expect(box(page, letter)).to_contain_text("A known mistake: Treating a move as certain")
        if letter == "d":
            box(page, letter).get_by_role("button", name="Hint d (costs half)").click()
            expect(box(page, letter).locator(".help")).to_contain_text("Hint 1 of")
        check(page, letter, part.key.answer())
    right = 6 - len(slipped)
    expect(page.locator("#ending")).to_contain_text(f"{right} of 7. Right after a hint, for half: 1.")
    assert_accessible(page)

    page.get_by_role("link", name="All exercises").click()
    expect(page.locator('[data-exercise="bellman"]')).to_contain_text(f"{right}.5 of 7")
    expect(page.locator("#habits")).to_contain_text("Treating a move as certain")
    expect(page.locator(".next")).to_contain_text("One mistake keeps coming back")
    assert_accessible(page)
    page.get_by_role("link", name="Start", exact=True).click()
    expect(field(page, "a")).to_have_value("")
    again = practice_round(Item("bellman"), page.url.rpartition("/")[2], "en").variant
    assert "move-certain" in [x.slip for part in again.parts for x in part.mistakes]


def test_work_survives_a_closed_tab_and_counts_once_in_two(visit, practice_address):
    first, second, *_ = practice_round(Item("bellman"), "7", "en").variant.parts
    one = visit(f"{practice_address}en/bellman/7")
    two = visit(one.url, beside=one)
    check(one, "a", "123")
    expect(box(two, "a").locator(".outcome")).to_contain_text("Not right")
    check(two, "a", first.key.answer())
    check(two, "b", second.key.answer())
    field(two, "c").fill("0.12")
    three = visit("about:blank", beside=one)
    one.close()
    two.close()
    three.goto(f"{practice_address}en/")
    three.get_by_role("link", name="Continue").click()
    expect(field(three, "c")).to_have_value("0.12")
    expect(box(three, "a").locator(".outcome")).to_contain_text("Correct")
    assert [x["outcomes"][:3] for x in stored_rounds(three)] == [["missed", "right", ""]]


def test_without_a_connection_a_verdict_goes_with_its_answer(visit, practice_address, errors):
    first, *_ = practice_round(Item("bellman"), "7", "en").variant.parts
    page = visit(f"{practice_address}en/bellman/7")
    check(page, "a", first.key.answer())
    page.context.set_offline(True)
    field(page, "a").fill("123")
    expect(box(page, "a").locator(".outcome")).to_be_empty()
    expect(page.locator("#status")).to_contain_text("cannot be reached")
    expect(box(page, "a").locator(".reading")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.locator("#status")).to_be_empty()
    expect(box(page, "a").locator(".reading")).to_be_visible()
    assert_verdict(page, "a", "Not right")
    errors[:] = [error for error in errors if "net::ERR_" not in error]


def test_old_tallies_count_and_forgetting_asks_first(visit, practice_address):
    page = visit(f"{practice_address}nl/")
    page.evaluate("localStorage['kiai progress'] = JSON.stringify({gain: [true, false, false]})")
    page.reload()
    page.get_by_text("Vergeet mijn voortgang").click()
    expect(page.locator('[data-exercise="gain"]')).to_contain_text("1 van de 3")
    page.get_by_role("button", name="Ja, wis alles").click()
    expect(page.locator(".level")).to_have_count(0)
    assert page.evaluate("localStorage.length") == 0


def test_a_mock_exam_is_handed_in_by_the_clock_also_without_a_connection(visit, practice_address, errors):
    page = visit("about:blank", viewport=PHONE)
    page.clock.install()
    page.goto(f"{practice_address}en/")
    page.get_by_label("Topic").select_option("mdp")
    page.get_by_role("button", name="Start the clock").click()
    expect(page.get_by_role("timer")).to_contain_text(":")
    token = page.url.rpartition("/")[2]
    item, *_ = mock_exam.chosen([*map(Item, exercises.TOPICS["mdp"])], 20, token)
    answer = practice_round(item, token, "en").variant.parts[0].key.answer()
    field(page, "1a").fill(answer)
    page.get_by_role("button", name="Hand in").dblclick()
    expect(page.locator("#status")).to_contain_text("no answer yet")
    assert_accessible(page)
    page.clock.fast_forward("10:00")
    page.get_by_role("link", name="All exercises").click()
    page.get_by_role("link", name="Back to your mock exam").click()
    expect(field(page, "1a")).to_have_value(answer)
    expect(page.get_by_role("timer")).to_contain_text("9:")

    page.context.set_offline(True)
    page.clock.fast_forward("10:00")
    expect(page.locator("#status")).to_contain_text("Your answers are fixed")
    page.context.set_offline(False)
    expect(page.locator("#exercise-1 .outcome").first).to_contain_text("Correct")
    assert_accessible(page)
    page.reload()
    expect(page.locator("#diagnosis")).to_contain_text("Next up")
    assert [x["outcomes"].count("right") for x in stored_rounds(page)] == [1]
    errors[:] = [error for error in errors if "net::ERR_" not in error]


def test_labels_and_the_class_column_are_legible_on_a_phone(visit, practice_address):
    page = visit(
        f"{practice_address}nl/tree-logic/{find('tree-logic', lambda x: x.key.kind == 'formula')[0]}",
        viewport=PHONE,
    )
    page.wait_for_function("""() => [...document.querySelectorAll("svg text")]
        .every((x) => x.getScreenCTM().a * x.getAttribute("font-size") > 10.9)""")
    for address in ("td-update/b2", "tree-evaluation/b2"):
        page.goto(f"{practice_address}nl/{address}")
        page.wait_for_function("() => !document.querySelector('.scrolls')")
    page.goto(f"{practice_address}nl/version-space/1")
    page.wait_for_function(
        "() => document.querySelector('td:last-child').getBoundingClientRect().right <= innerWidth"
    )


def test_a_tree_is_built_by_choosing(visit, practice_address):
    token, letter, part = find("id3", lambda part: part.key.kind == "tree")
    name = practice_round(Item("id3"), token, "nl").variant.name
    page = visit(f"{practice_address}nl/id3/{token}", viewport=PHONE)
    for path, node in nodes(part.key.tree):
        label = ", ".join(f"{name(attribute)} = {name(value)}" for attribute, value in path)
        chosen = node.label if isinstance(node, Leaf) else node.attribute
        expect(box(page, letter).locator(".reading")).not_to_contain_text("haakje")
        page.get_by_label(label or "Wortel", exact=True).select_option(name(chosen))
        if not path:
            page.reload()  # a root without branches cannot be read, and yet it stays
    assert_verdict(page, letter, "✓ Goed")
    assert_accessible(page)
    field(page, letter).fill("no")
    expect(box(page, letter).locator("select")).to_have_count(1)
    expect(page.get_by_label("Wortel")).to_have_value("nee")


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


def press(within, *labels):
    for label in labels:
        within.get_by_role("button", name=label, exact=True).click()


def click_parents(own, key):
    for node, parents in key.parents.items():
        for parent in parents:
            own.get_by_role("group", name=f"Parents of {node}").get_by_label(parent, exact=True).check()


def click_code(own, key):
    for symbol, word in key.words.items():
        press(own.get_by_role("group", name=symbol, exact=True), "1", "Erase the last", *word)


def rows(own, things):
    for place, thing in enumerate(things):
        if place:
            press(own, "+ Add another")
        yield own.locator("li.line").last, thing


def click_hypotheses(own, key):
    for row, hypothesis in rows(own, key.members):
        for menu, value in zip(row.locator("select").all(), hypothesis, strict=True):
            menu.select_option(value)


def click_factors(own, key):
    def spelt(node, true):
        return (
            node
            if key.kind == "factorisation" and key.false is None
            else f"{'' if true else '¬'}{node.lower()}"
        )

    for row, (asked, given) in rows(own, key.entries if key.kind == "entries" else key.factors):
        row.locator("select").select_option(spelt(*asked[0]))
        for literal in given:
            row.get_by_label(spelt(*literal), exact=True).check()


def click_formula(own, key):
    keys = []
    for term in key.formula.operands:
        for test in formula.atoms(term):
            keys += [formula.text(test, key.table.domains), "∧"]
        keys[-1] = "∨"
    press(own, *keys)
    expect(own.locator(".reading")).to_have_text("Not finished yet.")
    press(own, "Erase the last")


def click_symbols(own, key):
    press(own, *re.findall(r"P\(|¬?\S", key.answer()))


@pytest.mark.parametrize(
    ("exercise", "kind", "click"),
    [
        ("node-order", "parents", click_parents),
        ("prefix-code", "code", click_code),
        ("version-space", "hypotheses", click_hypotheses),
        ("joint", "factorisation", click_factors),
        ("network-building", "entries", click_factors),
        ("order-choice", "order", lambda own, key: press(own, *key.order)),
        ("tree-logic", "formula", click_formula),
        ("bayes-formulas", "symbolic", click_symbols),
    ],
)
def test_an_awkward_answer_is_clicked_together(visit, practice_address, exercise, kind, click):
    token, letter, part = find(exercise, lambda part: part.key.kind == kind)
    page = visit(f"{practice_address}en/{exercise}/{token}", viewport=PHONE)
    click(box(page, letter), part.key)
    assert_verdict(page, letter, "Correct")
    expect(box(page, letter).locator(".typing p")).to_be_hidden()
    assert_accessible(page)


def test_without_javascript(visit, practice_address):
    token, letter, part = find("gain", lambda part: part.key.kind == "choice")
    page = visit(f"{practice_address}en/gain/{token}", java_script_enabled=False)
    field(page, letter).fill(part.key.answer())
    field(page, letter).press("Enter")
    expect(box(page, letter).locator(".outcome")).to_contain_text("Correct")
