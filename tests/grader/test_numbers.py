"""What students type, and how it is read."""

import math
import unicodedata
from fractions import Fraction
from pathlib import Path

import pytest

from grader.notes import Unreadable
from grader.numbers import read_count, read_number
from kiai_engine.exact import Rational, log2

# fmt: off
EXACT = {
    "0.541": [
        "0.541", "0,541", ".541", ",541", "0.541.", "0.541,", "+0.541", " 0.541\n", "(0.541)", "00.541",
        "０．５４１", "٠٫٥٤١", "\ufeff0.541\u200b", "0.541...", "0,541…", '"0.541"', "“0,541”", "**0.541**",
        "54.1%", "54,1 %", "54,1\u00a0%", "54.1 procent", "54.1 per cent", "５４.１％",
        "0.541 bits", "0.541bit", "0,541 Bit.", "0.541 (bits)", "0.541 bits/symbol", "0,541 bit (afgerond)",
        "≈0.541", "~ 0.541", "= 0.541", "ca. 0,541", "ca.0,541", "about .541", "Ongeveer 0,541",
        "approx. 0.541", "1-0.459", "1-0,459", "1 − 0,459", "1.000 - 0.459", "1 bit - 0.459 bit",
        "$0.541$", r"\(0{,}541\)", r"\approx 0.541\text{ bits}", r"0.541\,\mathrm{bit}", r"54.1\%",
        r"\boxed{0.541}", "$0.541$~bits", "Gain(Pat) = 1 - 0.459 = 0.541 bits",
        r"\text{Gain}(\text{Pat}) \approx 0.541", "4/3 - 1/2 log2 3 ≈ 0.5408... ≈ 0.541",
    ],
    "3/8": [
        "3/8", "3 / 8", "3:8", "3 : 8", "3÷8", "3⁄8", "⅜", "³⁄₈", "３／８", "3/8.", "0.375 = 3/8",
        "0.38 ≈ 3/8", "3/8 -> 0.375", "3/8*100%", "6/16 = 3/8", r"\frac{3}{8}", r"$$\dfrac{3}{8}$$",
        r"\frac38", r"\tfrac {3} {8}", r"\frac{\frac34}{2}", r"3 \div 8", r"\left(\frac12\right)\cdot\frac34",
        "[1 + {2}]/8", "½·¾", "(1/2)(3/4)", "(1/2)0.75", r"\frac{1}{2}(0.75)", "3/4/2", "3*2^-3", "3*2**-3",
    ],
    "3/2": ["1 1/2", "1½", "1 ½", r"1\frac{1}{2}", r"1 \frac {1} {2}", "1 1⁄2", "150%", "3x0.5", "1--0.5"],
    "-3/2": ["-1 1/2", "−1½", "0.5+-2", "3/-2", "-(1.5)"],
    "1/3": ["33 1/3%", "(100/3)%", "0.333 = 1/3"],
    "-0.04": ["- 0.04", "−0.04", "–0,04", "—0.04", "‐.04", "‑0.04", "－0.04", "➖0.04", "-4%", "ca. -0.04"],
    "0.00063": [
        "6.3e-4", "6,3E-4", "6.3e-04", "6.3 e-4", "6.3ᴇ−4", "6.3*10^-4", "6,3·10^-4", "6.3 x 10⁻⁴",
        "6.3×10^(-4)", "6.3*10**-4", r"6.3\times10^{-4}", "6,3 ⋅ 10 ^ –4", "6.3*10^-2 %", "63/10^5",
    ],
    "0.00006": ["6e-05", "6E-5", "6*10^-5", "6×10^(-5)"],
    "0.00002": ["1/50000", "1/50 000", "1/50\u202f000", r"\frac{1}{50\,000}"],
    "0.016": ["0,016", "0.00085/0.05214 = 0.016", "0.0163 = 1.6%"],
    "1.585": ["1,585", "1.585", "2.585 - 1"],
    "541/1585": ["0.541/1.585", "0,541/1,585"],
    "1459/1585": ["1.459/1.585"],
    "0.631": ["1/1.585 = 0.631"],
    "1000.5": ["1.000,5", "1,000.5", "1 000,5"],
    "1048575": ["1.048.575", "1,048,575"],
    "2000": ["2e3", "2e+3"],
    "0.63": ["0,9*0,7", "0.9 × 0.7", "0,9 x 0,7", "0.9(0.7)"],
    "0.81": ["0.9(0.8+0.1)", "0.9 (0.8 + 0.1)", "0.9²", "(-0.9)^2"],
    "0.57": ["0.971 - 0.4 = 0.570"],
    "0.3": ["0.1*3", "sqrt(0.09)", "√0,09", r"\sqrt{0.09}", "0.027^(1/3)"],
    "0.1": ["1-0.9"],
    "-4": ["-2^2", "-2²"],
    "0.7": [
        "max(0.5, 0.7)", "max(0.5,0.7)", "max(0,5; 0,7)", "max(0,5, 0,7)", r"\max\{0.7,-1\}", "min(1, 0.7)",
        "min(max(0.5,0.7),0.9)", "max(0,0.7)", "0,7*max(0, 1)",
    ],
    "1": ["1,000", "1.", "-1/2 log2(1/2) - ½·²log(½)", "1^log2(3)"],
    "3": [
        "log2(8)", "LOG2 8", "log₂ 8", "log_{2} 8", "ld(8)", "lb 8", "log10(1000)", "¹⁰log(1000)",
        "log3(27)", "ln(8)/ln(2)", "log(8)/log(2)", "log 8/log 2", "lg8/lg2", r"{}^2\log 8", "^2log(8)",
        "1.5xlog2(4)", "1.5 ²log(4)", "3log2(2)", r"\operatorname{log}_2\left(8\right)",
    ],
    "0": [
        "0*log2(0)", "0·log₂(0)", "0 log2 0", "log2(0)*0", "0*ln(0)/ln(2)", "0*(-log2(0))",
        "-0/4 log2(0/4) - 4/4 log2(4/4)", "0^log2(3)",
    ],
}

LABELS = [
    "P(b|j)", "H(S)", "U(3,3)", "Q(up,(1,2))", "Q(→,(1,1))", "Gain(Pat)", "P(B=true | J=true)", "P(¬b|j)",
    "P(~b)", r"P(b \mid j, \neg e)", "U'(s)", "U*(s)", "Q*", "U₁(3,3)", "U_{k+1}(s)", "x", "x1", "α", "|H|",
    "max", "max_a Q(a,s)", "1 - H(S)", "I(2/6,4/6)", "entropy of S", "Gain(Price=$$$)",
    "P(b|j) = P(j|b)P(b)/P(j)",
]

COUNTS = {
    1024: ["1024", "1.024", "1,024", "1 024", "1'024", "1.024,0", "2¹⁰", "1.025 - 1", "1.024e3"],
    1048575: ["1,048,575", "1 048 575", "1\u2009048\u2009575", "1.048.575."],
    31: ["31.0", "31,00", "2^5 - 1", "62/2", "31 parameters", "n = 2^5 - 1 = 31 getallen"],
    1844: ["1.845*10^3 - 1"],
    2**64: ["2^2^6", "2^(2^6)", "2^{2^6}", "18.446.744.073.709.551.616"],
    2**8192: ["2^2^13"],
}

REFUSED = {
    "no-number": ["", "  ", "?", "no idea", "len('abc')", "0.5 =", "0.5 = P(a)", "inf", "nan"],
    "unknown-text": [
        "not 0.5", "0.5?", "±0.5", "x != 0.5", "x <= 0.5", "x ≠ 0.5", "0.5 nats", "ca.5", "0. 5", "2e", "$5",
        "P(a) = 0.3 P(b) = 0.5", "a: 0.3 b: 0.5", "0.3 bits 0.5", "\u00ad0.04", "② 0.5", r"0.\overline{3}",
        "1\0", "1\ud800",
    ],
    "bad-number": ["0.4.5", "0..3", "0.3,0.7", "0.3...0.5", "0.400.500", "12.34.567", "6,3.2e-4"],
    "several-numbers": [
        "0.4 0.5", "0.3 or 0.5", "0.7 of 0.3", "0,3; 0,7", "0.3, 0.7", "0, 5", "2e0.5", "(0.3; 0.7)",
        "x = 0.3 or x = 0.5", "P(a)=0.3, P(b)=0.5", "0.375 (3/8)", "0.284 (28.4%)", "(2) 0.5", "0.5 1/2",
    ],
    "thousands": ["1/50,000", "1/50.000", "1/1,024", "1/(1.024)", r"\frac{1+2}{1,024}", "0.5*50,000"],
    "incomplete": ["0.5*", "1 + * 2", "*2", "0.5 +/- 0.1", r"\frac{1}", "min 0,04", "1 + ()"],
    "unpaired-bracket": ["(1+2", "1+2)", "(1+2]"],
    "two-signs": ["--0.04", "+-0.5", "0.5 +- 0.1"],
    "divisor-reach": ["1/2(0.4)", "3/8 (0.375)", "1/(2)(3)", "1/2^2(3)", "8*10^-4/5*10^-2"],
    "percent-reach": ["100/3 %", "1 + 10^2%"],
    "function-reach": ["log2 2/6", "log2 2*3", "log2 2^3", "√2/2", r"\sqrt[3]{8}", "log 2(8)"],
    "mixed-number": ["1/2 1/2", "1 3/2", "2^3 1/2", "1 1/2^2", "1 250/500", "1/2½"],
    "point-or-times": ["0·541", "2.10^-4"],
    "log-base": ["log(3)", "lg(8)", "log(8,2)", "log(3)/ln(2)", "log²(3)", "3²log(3)", r"\log_20.5", "log23"],
    "number-before-log": ["2log(3)", "2 log 3", "0.5*2log(0.5)", "2log(3)/log(2)"],
    "list-commas": ["max(1,2)", "max(0,5,0,7)", "max(1,2,-3)", "max(0.5, 0,7)"],
    "division-by-zero": ["1/0", "0/0", "1/(1-1)", "1/log2(1)"],
    "no-value": ["log2(0)", "2*log2(0)", "0*(1+log2(0))", "ln(-1)", "log1(2)", "sqrt(-1)", "0^0", "0^-1"],
    "sides-disagree": [
        "0.3 = 0.5", "0.3 = 0.4", "0.3~0.4", "2^5 = 31", "1/3 = 0.335", "1/3 = 1/2", "0.9 = 0.5 = 1/2",
        "x = 1 - 0.459 = 0.459",
    ],
    "too-large": [
        "9^9^9", "1e999999999", "1e-999999999", "0.5^99999", "2^9^9.5", "1e400", "(9^4000)^4000",
        "1/(9^4000*9^4000)", "1/3^8000 + 1/2^8000", "1e" + "9" * 498,
    ],
    "too-long": ["1" * 4001, "1" + " " * 4000],
    "too-deep": [
        "(" * 51 + "1" + ")" * 51, "（" * 200 + "1", "x = " + "（" * 200 + "1", "1^" * 200 + "1",
    ],
}
# fmt: on


def cases(table):
    return [
        pytest.param(text, meaning, id=ascii(text[:40])) for meaning, texts in table.items() for text in texts
    ]


def refusal(read, text):
    with pytest.raises(Unreadable) as caught:
        read(text)
    return caught.value.note


@pytest.mark.parametrize(("text", "meaning"), cases(EXACT))
def test_reads_exactly(text, meaning):
    value = read_number(text).value
    assert isinstance(value, Rational)
    assert value == Fraction(meaning)


@pytest.mark.parametrize(("text", "meaning"), cases(COUNTS))
def test_reads_a_count(text, meaning):
    assert read_count(text).value == meaning


@pytest.mark.parametrize(("text", "code"), cases(REFUSED))
def test_refuses_with_the_reason(text, code):
    assert refusal(read_number, text).code == code


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("sign", ["=", " = ", " ≈ ", " := ", " ← ", " = ca. "])
def test_a_label_is_set_aside(label, sign):
    assert read_number(f"{label}{sign}0,918") == read_number("0.918")


@pytest.mark.parametrize("text", ["2.5", "0.500", "1/3", "1.024,5", "log2(3)"])
def test_a_count_is_whole(text):
    assert refusal(read_count, text).code == "not-whole"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\log_2 3", math.log2(3)),
        ("ln(3)", math.log(3)),
        ("log_e 3", math.log(3)),
        ("log10(3)", math.log10(3)),
        ("√2", math.sqrt(2)),
        ("0.9^2.5", 0.9**2.5),
        ("1 - (1/2)*log2(3) + 1/3", 0.5408520829727552),
        ("-2/6 log2(2/6) - 4/6 log2(4/6)", 0.9182958340544896),
        (
            r"\frac{2}{12} \cdot 0 + \frac{6}{12} \cdot \left\{ -\frac{2}{6} \log_2 \frac{2}{6}"
            r" - \frac{4}{6} \log_2 \frac{4}{6} \right\}",
            0.9182958340544896 / 2,
        ),
    ],
)
def test_logarithms_and_roots(text, expected):
    assert float(read_number(text).value) == pytest.approx(expected, rel=1e-14)


def test_an_entropy_equals_the_engines_exactly():
    entropy = log2(Rational(3)) - Rational(2, 3)
    assert read_number("-2/6 log2(2/6) - 4/6 ln(4/6)/ln(2)").value == entropy


def test_every_dash_space_and_vulgar_fraction():
    for character in map(chr, range(0x10000)):
        category = unicodedata.category(character)
        if category == "Pd" and "WAVE DASH" not in unicodedata.name(character):
            assert read_number(f"{character}1").value == -1
        elif category == "Zs":
            assert read_count(f"1{character}024").value == 1024
        elif unicodedata.name(character, "").startswith("VULGAR FRACTION"):
            assert float(read_number(character).value) == pytest.approx(unicodedata.numeric(character))


@pytest.mark.parametrize(
    ("text", "places", "significant", "shown"),
    [
        ("0.29", 2, 2, "0.29"),
        ("0,660", 3, 3, "0.660"),
        (",003", 3, 1, "0.003"),
        ("12", 0, 2, "12"),
        ("0.00", 2, 0, "0.00"),
        ("– 0,040", 3, 2, "-0.040"),
        ("28,4 %", 3, 3, "28.4% = 0.284"),
        ("6.3e-4", 5, 2, "6.3e-4 = 0.00063"),
        ("6.3 × 10⁻⁴", 5, 2, "6.3e-4 = 0.00063"),
        ("2e3", -3, 1, "2e3 = 2000"),
        ("1e-99", 99, 1, "1e-99"),
        ("H = 1 - 0.459 ≈ 0.54 bits", 2, 2, "0.54"),
        ("3/8", None, None, "3/8 = 0.375"),
        ("1½", None, None, "1 + 1/2 = 1.5"),
        ("²log(3)", None, None, "log2(3) ≈ 1.58496"),
        ("0,8(1--0,5)", None, None, "0.8 × (1 - (-0.5)) = 1.2"),
        ("1/30000", None, None, "1/30000 ≈ 0.0000333333"),
        ("2^2^8", None, None, "2^(2^8) ≈ 1.15792e+77"),
    ],
)
def test_digits_are_counted_in_the_text_and_the_reading_is_shown(text, places, significant, shown):
    number = read_number(text)
    assert (number.places, number.significant, number.shown) == (places, significant, shown)


@pytest.mark.parametrize("divisor", ["50,000", "1.585", "2,500"])
def test_both_ways_out_of_doubtful_thousands_can_be_read(divisor):
    facts = refusal(read_number, f"1/{divisor}").facts
    assert read_number(f"1/{facts['decimal']}").value == 1000 * read_number(f"1/{facts['whole']}").value


def test_answers_at_the_limits_are_read():
    assert read_number("(" * 50 + "1" + ")" * 50).value == 1
    assert read_number("1+" * 1999 + "10").value == 2009
    assert read_count("9" * 4000).value == 10**4000 - 1


def test_the_shared_cases():
    path = Path(__file__).parents[3] / "shared" / "cases" / "numbers.tsv"
    if not path.exists():
        pytest.skip("the shared cases are absent")
    for row in path.read_text(encoding="utf-8").splitlines()[1:]:
        kind, typed, meaning = row.split("\t")
        read = read_count if kind == "count" else read_number
        if meaning.startswith("unreadable"):
            refusal(read, typed)
        else:
            assert abs(read(typed).value - Rational(meaning)) < 1e-15, typed
