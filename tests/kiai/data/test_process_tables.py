import pytest

from kiai.data.processes import read_process

HEADER = "state,action,next,probability,reward\n"
ROWS = "high,search,high,0.7,3\nhigh,search,low,0.3,3\nhigh,wait,high,1,1\nlow,wait,low,1,1\n"


def read(text):
    return read_process("p.csv", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "s;a;s';T(s,a,s');R(s,a,s')\n" + ROWS.replace(",", ";"),
        "s;a;s′;p(s′ | s, a);r(s, a)\n" + ROWS.replace(",", ";"),
        HEADER + "high,search,high,0.7,3\n,,low,0.3,3\n,wait,high,1,1\nlow,wait,low,1,1\n",
    ],
    ids=["cs188", "sutton", "merged cells"],
)
def test_a_table_as_a_course_writes_it(text):
    assert read(text).process.rows == read(HEADER + ROWS).process.rows


def test_thirds_are_noted_once():
    rows = "".join(f"{state},go,{after},0.333,1\n" for state in "ab" for after in "abc")
    assert [x.facts for x in read(HEADER + rows).notes if x.code == "fractions"] == [
        {"written": ["0.333"], "taken": ["1/3"]}
    ]
