"""Networks and queries, as programs and people write them."""

from fractions import Fraction

import pytest

from kiai.data.networks import read_network
from kiai.data.queries import read_query
from kiai_engine.bayes.network import Network, boolean
from kiai_engine.errors import KiaiError

LAWN = Network(
    [
        boolean("Rain", [], ["0.2"]),
        boolean("Hose", [], ["0.4"]),
        boolean("Wet", ["Rain", "Hose"], ["0.99", "0.9", "0.8", 0]),
    ]
)
BIF = """network lawn { property note = {a, b} ; }
variable Rain { type discrete [ 2 ] { true, false }; }
variable Hose { type discrete [ 2 ] { true, false }; } // a comment; with {signs}
variable Wet { type discrete[2] {true, false}; property "at = (1; 2)"; }
probability ( Rain ) { table 0.2, 0.8; }
probability ( Hose ) { table 4e-1, .6; }
probability ( Wet | Rain, Hose ) {
  (false, true) 0.8, 0.2;
  (true, true) 0.99, 0.01; /* another
  comment */ (true, false) 0.9, 0.1;
  (false, false) 0, 1;
}
"""
JAVABAYES = BIF[: BIF.index("probability ( Wet")].replace("true, false", '"true" "false"') + (
    'probability ( "Wet" "Rain" "Hose" ) { table 0.99 0.9 0.8 0 0.01 0.1 0.2 1; }'
)
XML = (
    '<?xml version="1.0"?>\n<!DOCTYPE BIF [<!ELEMENT NAME (#PCDATA)>]>\n<BIF xmlns="urn:bif"><NETWORK>\n'
    + "".join(
        f"<VARIABLE><NAME>{name}</NAME><OUTCOME>true</OUTCOME><OUTCOME>false</OUTCOME></VARIABLE>\n"
        for name in LAWN
    )
    + """<DEFINITION><FOR>Wet</FOR><GIVEN>Rain</GIVEN><GIVEN>Hose</GIVEN>
<TABLE>0.99 0.01 <!-- TF --> 0.9 0.1 0.8 0.2 0 1</TABLE></DEFINITION>
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 0.8</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>0.4 0.6</TABLE></DEFINITION>
</NETWORK></BIF>"""
)
TOML = """# A lawn
[Rain]
p = 0.2
[Hose]
states = [true, false]
p = ["2/5", "60%"]
[Wet]
parents = ["Rain", "hose"]
p.F.T = 0.8
p.TT = 0.99
p."yes, no" = "0,9"
p.false.false = 0
"""


def read(text):
    return read_network("net", text.encode() if isinstance(text, str) else text)


@pytest.mark.parametrize("text", [BIF, JAVABAYES, XML, TOML], ids=["bif", "javabayes", "xmlbif", "toml"])
def test_each_format(text):
    assert dict(read(text)) == dict(LAWN)
    assert dict(read(("\n" + text).replace("\n", "\r\n").encode("utf-16"))) == dict(LAWN)
    assert read(text).notes == ()


def test_a_default_row():
    assert dict(read(BIF.replace("(false, true)", "default"))) == dict(LAWN)


@pytest.mark.parametrize("state", ["(0,5]", "[0,5)", '"a, b"', "géén", "<5", ">=7.5", "12+", "very low"])
def test_odd_states(state):
    text = f"""variable A {{ type discrete [ 2 ] {{ {state}, other }}; }}
    variable B {{ type discrete [ 2 ] {{ yes, no }}; }}
    probability ( A ) {{ table 0.5, 0.5; }}
    probability ( B | A ) {{ ({state}) 0.3, 0.7; default 0.2, 0.8; }}"""
    network, name = read(text.encode("cp1252")), state.strip('"')
    assert [row[0] for row in network["B"].table.values()] == [Fraction("0.3"), Fraction("0.2")]
    assert read_query(f"P(B=yes | A={name}, b)", network).given == {"A": name, "B": "yes"}


def test_a_row_that_nearly_sums_to_one_is_rescaled():
    network = read(BIF.replace("table 0.2, 0.8", "table 0.2, 0.799999"))
    assert network["Rain"].table[()] == (Fraction(200000, 999999), Fraction(799999, 999999))
    assert network.notes == (("rescaled", {"rows": 1}),)


def many_parents(count):
    roots = [f"R{number}" for number in range(count)]
    declared = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}\n" for name in [*roots, "X"])
    tables = "".join(f"probability ({name}) {{ table 0.5 0.5; }}\n" for name in roots)
    return f"{declared}{tables}probability (X | {', '.join(roots)}) {{ default 0.5 0.5; }}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BIF.replace("0.9, 0.1", "0.9, 0.099998"), r"10: Wet given \(true, false\) .* sum to 0.999998"),
        (BIF.replace("0.9, 0.1", "1.1, -0.1"), "10: .* 1.1, which is no probability"),
        (BIF.replace("0.9, 0.1", "0.9"), "10: .* has 1 probabilities"),
        (BIF.replace("0.9, 0.1", "1e999999999, 0"), '10: "1e999999999" is not a probability'),
        (BIF.replace("(true, false)", "(true, maybe)"), '10: Hose has no state "maybe"'),
        (BIF.replace("(true, false)", "(true, true)"), "10: .* already has a row, at line 9"),
        (BIF.replace("(false, false) 0, 1;", ""), r"7: .* no probabilities for Wet given \(false, false\)"),
        (BIF.replace("0.8, 0.2;", "0.8, 0.2"), "8: cannot read"),
        (BIF.replace("( Rain )", "( Rain | Wet )"), "5: the arrows form a cycle: Rain -> Wet -> Rain"),
        (BIF.replace("Rain, Hose", "Rain, Sun"), '7: there is no variable "Sun"'),
        (BIF.replace("probability ( Rain ) { table 0.2, 0.8; }", ""), "2: Rain has no table"),
        (BIF.replace("[ 2 ]", "[ 3 ]"), "2: 3 states are announced, and 2 listed"),
        (BIF[:-3], "7: .* is not closed"),
        (many_parents(40), "82: .* more than the limit of 1,000,000 entries"),
        ("Sky,Play\nsun,no", "2: .no. is no probability; a joint table"),
        (XML.replace("0 1<", "0<"), "8: the table of Wet has 7 numbers, and needs 8"),
        (XML.replace("</FOR>", "", 1), "8: this is not valid XML"),
        (XML.replace("<VARIABLE>", '<VARIABLE TYPE="decision">'), "4: Rain is a decision node"),
        (XML.replace("[<!", '[<!ENTITY a "aa"><!ENTITY b "&a;&a;"><!'), "2: the file declares an entity"),
        (TOML.replace("p.F.T", "p.F.X"), '9: Hose has no state "X"'),
        (TOML.replace("p.F.T", "p.F"), r"9: the row \(F\) of Wet needs a state for each of Rain, Hose"),
        (TOML.replace("p = 0.2", "p = 1.2"), "3: Rain has 1.2, which is no probability"),
        (TOML.replace("p = 0.2", "p" + ".a" * 100_000 + " = 1"), "3: a key has more than the limit"),
        (TOML.replace("p = 0.2", "p = nan"), "3: write a probability"),
        (TOML.replace("parents", "parent"), "8: .* Did you mean parents"),
        (TOML[: TOML.index("p.F.T")] + "p = [0.9, 0.1]", "9: label each row of Wet"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(text, message):
    with pytest.raises(KiaiError, match=f"^net, line {message}"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "P(r|w,¬h)",
        "p( Rain = true | Wet=T ; hose=no ) = ?",
        "rain | wet and not hose",
        r"$P(r \mid w ∧ \neg h)$",
        "Pr[+r | +w, -h]",
        "P(R=1 | W != false, ~Hose)",
    ],
)
def test_a_query_as_people_write_it(text):
    assert read_query(text, LAWN) == (("Rain",), {"Rain": "true"}, {"Wet": "true", "Hose": "false"})


CLINIC = read(
    """
    Disease = {states = "TGA, Lung, None", p = [0.2, 0.3, 0.5]}
    Duct = {states = ["None", "Left"], p = 0.5}
    CO2 = {states = ["<7.5", ">=7.5"], p = 0.5}
    """
)


@pytest.mark.parametrize("evidence", ["CO2=>=7.5", "CO2 >= 7.5", "co2 ≥ 7.5", "CO2 = '>=7.5'", "CO2 != <7.5"])
def test_many_valued_variables(evidence):
    assert read_query(f"P(TGA | {evidence})", CLINIC) == (("Disease",), {"Disease": "TGA"}, {"CO2": ">=7.5"})
    assert read_query(f"P(Disease | {evidence})", CLINIC) == (("Disease",), {}, {"CO2": ">=7.5"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P(Desease=TGA)", 'nothing called "Desease". Did you mean Disease'),
        ("P(Disease=flu)", 'Disease has no value "flu"; it has TGA, Lung, None'),
        ("P(d)", "could be any of Disease, Duct"),
        ("P(None)", "could be any of Disease=None, Duct=None"),
        ("P(Duct=Left | Disease)", "say which value Disease has"),
        ("P(¬TGA)", "Disease is not true or false"),
        ("P(TGA | Duct=None, Duct=Left)", "impossible that Duct is both None and Left"),
        ("P( | TGA)", "cannot read the query"),
        ("P(,)", "asks for nothing"),
        ("~" * 30_000, "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_query(text, message):
    with pytest.raises(KiaiError, match=message):
        read_query(text, CLINIC)
