import pytest

from kiai.data.episodes import read_episodes
from kiai.data.processes import read_process
from kiai_engine.errors import KiaiError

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


def test_sure_outcomes_need_no_probabilities():
    assert read("s,a,s',r\nA,go,B,2\n").process.rows == [("A", "go", "B", 1, 2)]
    with pytest.raises(KiaiError, match="line 2: the probabilities of go in A add up to 2"):
        read("s,a,s',r\nA,go,B,2\nA,go,C,2\n")


@pytest.mark.parametrize(
    "text", ["episode,state,reward\n1,A,0\n1,B,0\n2,B,1\n", "s,s',r\nA,B,0\nB,,0\nB,,1\n"]
)
def test_episodes_and_next_states_follow_from_each_other(text):
    full = b"episode,state,action,next,reward\n1,A,,B,0\n1,B,,,0\n2,B,,,1\n"
    assert read_episodes("e", text.encode()).episodes == read_episodes("e", full).episodes


def test_a_process_does_not_pass_for_episodes():
    with pytest.raises(KiaiError, match='no column episode, and "probability" cannot be used'):
        read_episodes("e", (HEADER + ROWS).encode())
