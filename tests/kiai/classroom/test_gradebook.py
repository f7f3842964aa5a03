from decimal import Decimal

import pytest

from kiai.classroom.gradebook import fill_gradebook, read_export
from kiai.classroom.students import Student
from kiai_engine.errors import KiaiError

ANNA, TOM, GONE = Student("s1234567"), Student("s7654321"), Student("s9")
GRADES = {ANNA: Decimal("7.50"), TOM: None, GONE: 10}
WEEK_3 = "Week 3 Points Grade <Numeric MaxPoints:10 Weight:5>"
BRIGHTSPACE = f"""OrgDefinedId,Username,Last Name,Email,Week 2 Points Grade,{WEEK_3},End-of-Line Indicator
#01234567,#s1234567@leidenuniv.nl,de Vries,a@x.nl,6,,#
#7654321,#S7654321,Bakker,t@x.nl,7,4,#
#5,#s5,Jansen,k@x.nl,8,9,#
"""
CANVAS = """Student;ID;SIS User ID;SIS Login ID;Section;Week 2 (4710);Week 3 (4711);Current Score
;;;;;Manual Posting;;
    Points Possible;;;;;5,00;10,00;(read only)
Hof, Zoë van 't;2041;1234567;s1234567;AI-1;4,5;;90
Bakker, Tom;2042;;s7654321;AI-1;;;
Student, Test;2099;;8f2c1;AI-1;;;
"""


def read(text, column="week 3"):
    return read_export("export.csv", text.encode(), column)


def fill(text, column="week 3", grades=GRADES, maximum=10):
    return fill_gradebook(read(text, column), grades, maximum)


def lines(filled):
    return filled.data.decode().splitlines()


def test_brightspace():
    filled = fill(BRIGHTSPACE)
    assert lines(filled) == [
        f"OrgDefinedId,Username,{WEEK_3},End-of-Line Indicator",
        "#01234567,#s1234567@leidenuniv.nl,7.5,#",
    ]
    assert (read(BRIGHTSPACE).platform, read(BRIGHTSPACE).is_new, filled.filled) == ("brightspace", False, 1)
    assert (filled.missing, filled.replaced, filled.kept) == ((GONE,), (), ((TOM, "4"),))
    assert [student.name for student in filled.unknown] == ["Jansen"]


def test_canvas():
    assert lines(fill(CANVAS)) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (4711)",
        "Points Possible,,,,,10",
        '"Hof, Zoë van \'t",2041,1234567,s1234567,AI-1,7.5',
    ]


def test_moodle():
    export = "First name,ID number,Department,Email address,Assignment: Week 3 (Real),Course total (Real)\n"
    filled = fill(export + "Anna,1234567,,Anna@x.nl,-,3\nTom,,,s7654321@x.nl,-,-")
    assert lines(filled) == [
        "First name,ID number,Department,Email address,Assignment: Week 3 (Real)",
        "Anna,1234567,,Anna@x.nl,7.5",
    ]
    assert filled.replaced == ()


def test_moodles_grading_worksheet_goes_back_whole():
    header = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)"
    filled = fill(f"{header}\nParticipant 5512,Anna,s1234567@x.nl,,10.00,-")
    assert lines(filled) == [header, "Participant 5512,Anna,s1234567@x.nl,7.5,10.00,-"]


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [("Grade can be changed", "Yes", "No"), ("Het cijfer kan gewijzigd worden", "Ja", "Nee")],
)
def test_a_row_that_the_worksheet_cannot_change_is_not_counted_as_filled(heading, yes, no):
    rows = f"Participant 1,s1234567@x.nl,,{no}\nParticipant 2,s7654321@x.nl,,{yes}"
    filled = fill(f"Identifier,Email address,Grade,{heading}\n{rows}", grades={ANNA: 1, TOM: 2})
    assert (lines(filled)[1:], filled.locked) == ([f"Participant 2,s7654321@x.nl,2,{yes}"], (ANNA,))


def test_a_new_column():
    filled = fill(BRIGHTSPACE, "Week 4", {ANNA: 0}, 23)
    assert lines(filled) == [
        "OrgDefinedId,Username,Week 4 Points Grade,End-of-Line Indicator",
        "#01234567,#s1234567@leidenuniv.nl,0,#",
    ]
    assert lines(fill(CANVAS, "Week 4", maximum=23))[1] == "Points Possible,,,,,23"


def test_two_people_with_like_ids_get_their_own_grades():
    export = "ID number,Name\ns1234567,Anna\n1234567,Tom"
    assert lines(fill(export, grades={ANNA: 8}))[1:] == ["s1234567,Anna,8"]
    grades = {Student("s1234567", distinct=True): 8, Student("1234567", distinct=True): 3}
    filled = fill("ID number,Name\n1234567,Tom", grades=grades)
    assert (lines(filled)[1], [student.id for student in filled.missing]) == ("1234567,Tom,3", ["s1234567"])


@pytest.mark.parametrize("cell", ["7.5", "EX", ""])
def test_only_those_who_get_a_grade_have_a_row(cell):
    export = CANVAS.replace("s7654321;AI-1;;", f"s7654321;AI-1;;{cell}").replace("4,5;;", "4,5;3,25;")
    filled = fill(export)
    assert "Bakker" not in filled.data.decode()
    assert (filled.replaced, filled.kept) == (((ANNA, "3.25"),), ((TOM, cell),) if cell else ())


@pytest.mark.parametrize(
    ("details", "maximum"),
    [
        ("<Numeric MaxPoints:20 Weight:5 Category:Max CategoryWeight:30>", 20),
        ("<Numeriek MaxAantalPunten:20>", 20),
        ("<Numeriek MaxAantalPunten:27,5 Gewicht:10>", Decimal("27.5")),
        ("<Numeric MaxPoints:1,000>", None),
        ("<Numeric MaxPoints:1 000>", None),
        ("<Numeric MaxPoints:0>", None),
        ("<Numeric Weight:5 Category:Max:3>", None),
        ("", None),
    ],
)
def test_a_maximum_is_read_only_where_it_is_beyond_doubt(details, maximum):
    assert read(BRIGHTSPACE.replace(WEEK_3, f'"Week 3 Points Grade {details}"')).maximum == maximum


def test_the_maximum_of_canvas_and_of_moodles_worksheet():
    assert (read(CANVAS, "Week 2").maximum, read(CANVAS, "Week 4").maximum) == (5, None)
    worksheet = 'Identificatie,E-mailadres,Cijfer,"Maximaal cijfer"\nDeelnemer4,a@x.nl,,"12,50"'
    assert read(worksheet).maximum == Decimal("12.5")


def test_what_would_put_wrong_grades_in():
    with pytest.raises(KiaiError, match=r"\(4710\).* or .*\(4711\)"):
        fill(CANVAS.replace("Week 2", "Week 3"))
    with pytest.raises(KiaiError, match="identifies the students"):
        fill(BRIGHTSPACE, "Username")
    with pytest.raises(KiaiError, match="none of the students"):
        fill(BRIGHTSPACE, grades={GONE: 1})
