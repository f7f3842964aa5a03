import pytest

from kiai.classroom.roster import read_roster
from kiai_engine.errors import KiaiError


def read(text):
    return read_roster("class.csv", text.encode())


def test_excel_in_dutch():
    (student,) = read("\ufeffid;naam\r\ns01;Zoë van 't Hof\r\n")
    assert (student.id, student.name) == ("s01", "Zoë van 't Hof")


@pytest.mark.parametrize(
    "text",
    [
        "s1234567\ns7654321",
        "Studentnummer\n\n1234567\n  \n7654321.0\n",
        "AI, week 3\n\nS1234567\n#s7654321@leidenuniv.nl\nTotal\n",
        "# the class of 2025\ns1234567\ns 7654321",
        "s1234567, s7654321",
        "id;group\n-;-\n1.234567E+06;A\n7.654.321;B",
        "Email\ns1234567@umail.leidenuniv.nl\ns7654321@umail.leidenuniv.nl",
    ],
)
def test_lists_of_ids(text):
    assert [student.key for student in read(text)] == ["1234567", "7654321"]


@pytest.mark.parametrize(
    "text",
    [
        "s1234567 Anna de Vries\ns7654321 Tom Bakker",
        "s1234567,Anna de Vries,Informatica\ns7654321,Tom Bakker,Informatica",
        "1\tAnna\tde Vries\t1234567\n2\tTom\tBakker\t7654321",
        "wie;kaart\nAnna de Vries;1234567\nTom Bakker;7654321",
        "Name:,AI\nYear:,2025\n\nNAME ,Student No.\nAnna de Vries,1234567\n,\nTom Bakker,7654321\nTotal,2",
        "Nr;Achternaam;Tussenvoegsel;Voornaam;Studentnr\n1;Vries;de;Anna;1234567\n2;Bakker;;Tom;7654321",
        "Naam;Voornaam;Pas\nde Vries;Anna;1234567\nBakker;Tom;7654321",
        "Student,Name\ns1234567,Anna de Vries\ns7654321,Tom Bakker",
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#1234567,#s1234567@leidenuniv.nl,de Vries,Anna,a@x.nl,#\n#,#s7654321,Bakker,Tom,t@x.nl,#",
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (4711)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10\n"Vries, Anna de",2041,1234567,s1234567,AI-1,7.5\n'
        '"Bakker, Tom",2042,,s7654321,AI-1,\n"Student, Test",2099,,8f2c1,AI-1,',
        '"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"\n'
        'Anna,"de Vries",1234567,,,a@x.nl,-\nTom,Bakker,,,,s7654321@x.nl,-',
    ],
)
def test_tables_and_exports(text):
    students = [(student.key, student.name) for student in read(text)]
    assert students == [("1234567", "Anna de Vries"), ("7654321", "Tom Bakker")]


def test_a_workbook(workbook):
    data = workbook(Notes=[["Read me"]], Class=[["AI 2025"], [], ["Student ID", "Name"], [1234567, "李 明"]])
    roster = read_roster("class.xlsx", data)
    assert [(student.id, student.name) for student in roster] == [("1234567", "李 明")]
    assert roster.notes == ('class.xlsx: only the worksheet "Class" was read',)


def test_ids_are_text():
    assert [student.id for student in read("alice\nbob\n007\n7\n1e5")] == ["alice", "bob", "007", "7", "1e5"]
    assert [student.id for student in read("Name\nAnna de Vries\nTom")] == ["Anna de Vries", "Tom"]


def test_spellings_are_one_student():
    roster = read("s1234567\n1234567\nS1234567@leidenuniv.nl\ns2")
    assert [student.key for student in roster] == ["1234567", "2"]
    assert roster.notes == ("class.csv: rows 1, 2 and 3 are one student, s1234567",)
    for typed in ["1234567", " S1234567", "#s1234567@umail.leidenuniv.nl", "s 123 4567", "01234567"]:
        assert roster.find(typed).id == "s1234567"
    assert [roster.find(typed) for typed in ["", "s123456", "x1234567"]] == [None] * 3


def test_spellings_that_the_list_holds_as_two_people():
    rows = ["s1234567,Anna", "1234567,Tom", "s2,Kim"]
    roster = read("\n".join(["id,name", *rows]))
    keys = {student.name: student.key for student in roster}
    assert len(set(keys.values())) == 3
    assert keys["Kim"] == "2"
    assert keys == {student.name: student.key for student in read("\n".join(["id,name", *rows[::-1]]))}
    assert [roster.find(text).name for text in ["S1234567", "1234567", "s1234567@x.nl"]] == [
        "Anna",
        "Tom",
        "Anna",
    ]
    assert roster.find("01234567") is None


def test_a_platforms_own_number_is_no_student_number():
    roster = read('Student,ID,SIS User ID,Section\n"V, A",2041,77,x\n"B, T",77,2041,x')
    assert (roster.find("2041").name, roster.find("canvas:2041").name) == ("T B", "A V")


def test_names_as_downloads_spell_them():
    roster = read("id,name,email\ns1,Anna de Vries,A@x.nl\ns2,Zoë van 't Hof,\ns3,Li Wang,\ns4,Wang Li,")
    for name in ["Anna de Vries", "Vries, Anna de", "de Vries, Anna", "vriesannade", "devriesanna"]:
        assert roster.named(name) == (roster.find("a@X.nl"),) == (roster.find("s1"),)
    for name in ["Zoe\u0308 van _t Hof", "hofzoëvant", "ZOE VAN ’T HOF"]:
        assert roster.named(name) == (roster.find("s2"),)
    assert [student.id for student in roster.named("Li Wang")] == ["s3", "s4"]
    assert roster.named("Anna") == roster.named("") == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "found no students"),
        ("id,name\ns1,Anna\n,Tom", 'row 3: "Tom" has no id'),
        ("id,name\ns1,Anna\nS1,Tom", "rows 2 and 3: different people"),
        ("id,name\n1.23457E+11,Anna", "row 2: .* is not an id"),
        ("id,name\ns1,Anna\nwas s2,Tom", "row 3: .* is not an id"),
        ("id,name\ns1,Anna\nn/a,Tom", "row 3: .* has no id"),
        ("id,name\ns1,Anna\n#N/A,Tom", "row 3: .* is not an id"),
    ],
)
def test_bad_lists(text, message):
    with pytest.raises(KiaiError, match=f"^class.csv.*{message}"):
        read(text)
