"""Valid TOML that Python or gmpy2 cannot work with, in each sort of place where it may stand."""

import pytest

from kiai.data.networks import read_network
from kiai.spec.file import read_spec
from kiai_engine.errors import KiaiError
from kiai_engine.exact import rational

BELLMAN = '[[exercise]]\nid = "bellman"\n'
IN_A_SPEC = {
    "seed": "seed = {}\n" + BELLMAN,
    "templates": "templates = {}\n" + BELLMAN,
    "exam": "[exam]\ncourse = {}\n" + BELLMAN,
    "number": BELLMAN + "reward = {}",
    "file": BELLMAN + "grid = {}",
}
IN_A_NETWORK = {"p": "[A]\np = {}", "states": "[A]\nstates = [{}]"}
UNUSABLE = {
    "whole number": ("0x" + "f" * 5000, "too large"),
    "exponent": ("1e9999999999999999999", "too large"),
    "nul": (r'"a\u0000"', "cannot hold"),
    "deep list": ("[" * 150 + "]" * 150, "nested deeper"),
    "deep table": ("{" + "a." * 3000 + "a = 1}", "nested deeper"),
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "spec.toml").write_text(text, encoding="utf-8")
        return read_spec(tmp_path / "spec.toml")

    return read


@pytest.mark.parametrize("place", IN_A_SPEC)
@pytest.mark.parametrize("sort", UNUSABLE)
def test_an_unusable_value_in_a_spec(read, place, sort):
    value, message = UNUSABLE[sort]
    with pytest.raises(KiaiError, match=message):
        read(IN_A_SPEC[place].format(value))


@pytest.mark.parametrize("place", IN_A_NETWORK)
@pytest.mark.parametrize("sort", UNUSABLE)
def test_an_unusable_value_in_a_network(place, sort):
    value, message = UNUSABLE[sort]
    with pytest.raises(KiaiError, match=message):
        read_network("net.toml", IN_A_NETWORK[place].format(value).encode())


@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "[[{}a]]"])
@pytest.mark.parametrize("part", ["a.", '"a b" . ', "'a'."])
def test_a_key_with_too_many_dots(read, line, part):
    with pytest.raises(KiaiError, match="nested deeper"):
        read(line.format(part * 2000))


@pytest.mark.parametrize("place", ["templates", "file"])
def test_a_name_that_is_too_long_for_a_file(read, place):
    with pytest.raises(KiaiError, match=r"spec\.toml:\d"):
        read(IN_A_SPEC[place].format(f'"{"x" * 300}"'))


@pytest.mark.parametrize("option", ["gamma", "reward"])
@pytest.mark.parametrize("value", ["1e99999999999", '"1E99999999999"', "1e-99999999", '"0,5e-99999999"'])
def test_a_huge_exponent_is_refused_before_it_is_worked_out(read, option, value):
    with pytest.raises(KiaiError, match="is not a number"):
        read(f"{BELLMAN}{option} = {value}")


def test_a_usual_exponent_is_read():
    assert rational("25e-100") * 10**100 == 25
