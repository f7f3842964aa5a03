"""`kiai gradebook` for a course."""

from tests.kiai.term import ANNA, BRAM, CAS, WEEKS, run

EXPORT = f"""Username,Week 1 Points Grade <Numeric MaxPoints:10>,Week 2 Points Grade <Numeric MaxPoints:40>,End-of-Line Indicator
#{ANNA},,,#
#{BRAM},6.5,,#
#{CAS},,3,#
"""  # noqa: E501


def filled(term, *options, export=EXPORT, code=0):
    (term.home / "export.csv").write_text(export)
    said = run("gradebook", term.home, term.home / "export.csv", *options, code=code).stderr
    return said if code else ((term.home / "gradebook.csv").read_text().splitlines(), said)


def test_all_columns_are_filled_and_a_cell_without_a_grade_stays(term):
    for week in WEEKS:
        term.answer(week, ANNA)
    term.answer("week1", BRAM, typed={"1a": "0..3"})
    term.answer("week2", BRAM, 1)
    rows, said = filled(term, "--column", "Total", "--accept-pending")
    assert rows[0].endswith(">,Week 3 Points Grade,Total Points Grade,End-of-Line Indicator")
    assert rows[1:] == [f"#{ANNA},10,40,10,10,#", f"#{BRAM},6.5,20,,,#", f"#{CAS},,3,,1,#"]
    assert f"review items are settled (1): {BRAM}" in said


def test_nothing_goes_out_while_it_can_be_changed(term):
    term.rules("week2", days=1)
    term.plan(f'[[student]]\nid = "{BRAM}"\nextra_days = 11', weeks=WEEKS[:2])
    for student in (ANNA, BRAM):
        term.answer("week1", student)
        term.answer("week2", student)
    rows, said = filled(term, "--column", "Total")
    assert rows[1:] == [f"#{ANNA},10,#"]
    assert "week2 is left out" in said
    assert "the total of 3 students is left out" in said


def test_an_item_that_does_not_fit_is_refused(term):
    term.answer("week1", ANNA)
    term.answer("week2", ANNA)
    assert "the totals are left out, as week3 has no work" in filled(term, "--column", "Total")[1]
    term.answer("week3", ANNA)
    assert "is out of 40" in filled(term, "--column", "Week 2", code=1)
    term.plan(week2='column = "week 1"')
    assert "two grades would go in" in filled(term, code=1)


def test_canvas_gets_the_maximum_of_each_column(term):
    term.plan(weeks=WEEKS[:2])
    term.answer("week1", ANNA, 1)
    term.answer("week2", ANNA, 1)
    header = "Student,ID,SIS User ID,SIS Login ID,Section"
    export = f"{header},Week 1 (7),AI (8)\n    Points Possible,,,,,30,10\nAnna Berg,5,{ANNA},a,A,,\n"
    assert filled(term, export=export)[0] == [
        f"{header},Week 1 (7),Week 2,AI (8)",
        "Points Possible,,,,,30,10,10",
        f"Anna Berg,5,{ANNA},a,A,15,5.5,5.5",
    ]
