from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.data.networks import read_network
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.inference import distribution, elimination_order, joint, joint_table, query, query_kind
from kiai_engine.bayes.network import Network, boolean
from kiai_engine.errors import ModelError
from kiai_engine.rounding import fixed
from tests.kiai_engine.bayes.oracle import BURGLARY, SPRINKLER, Joint, event, events, networks

BIF = Path(__file__).parents[4] / "shared" / "data" / "bif"

KNOWN = [
    (BURGLARY, "j m a ~b ~e", "", "0.00062811126"),
    (BURGLARY, "j m ~a ~b ~e", "", "0.000498002499"),
    (BURGLARY, "a", "", "0.002516442"),
    (BURGLARY, "j", "", "0.0521389757"),
    (BURGLARY, "b j", "", "0.000849017"),
    (BURGLARY, "~b j", "", "0.0512899587"),
    (BURGLARY, "b j m", "", "0.00059224259"),
    (BURGLARY, "~b j m", "", "0.001491857649"),
    (BURGLARY, "b", "j", "8490170/521389757"),
    (BURGLARY, "~b", "j", "512899587/521389757"),
    (BURGLARY, "j", "b", "0.849017"),
    (BURGLARY, "b", "a e", "95/29066"),
    (BURGLARY, "a", "j ~e", "11634/344321"),
    (BURGLARY, "a", "b", "0.94002"),
    (BURGLARY, "b", "a", "156670/419407"),
    (BURGLARY, "b", "~a", "29990/498741779"),
    (BURGLARY, "a", "j", "22647978/521389757"),
    (BURGLARY, "~a", "j", "498741779/521389757"),
    (BURGLARY, "b", "j m", "592242590/2084100239"),
    (BURGLARY, "~b", "j m", "1491857649/2084100239"),
    (BURGLARY, "b", "j ~m", "28530490/5561652829"),
    (BURGLARY, "~b", "j ~m", "5533122339/5561652829"),
    (BURGLARY, "b", "~j m", "66371210/9652244741"),
    (BURGLARY, "~b", "~j m", "9585873531/9652244741"),
    (BURGLARY, "b", "m", "32930690/586817249"),
    (BURGLARY, "~b", "m", "553886559/586817249"),
    (BURGLARY, "a", "~b ~e j m", "140/251"),
    (SPRINKLER, "c", "r s", "4/9"),
    (SPRINKLER, "c", "r ~s", "36/41"),
    (SPRINKLER, "c", "~r s", "1/21"),
    (SPRINKLER, "c", "r", "4/5"),
    (SPRINKLER, "c", "s", "1/6"),
    (SPRINKLER, "w", "", "0.6471"),
    (SPRINKLER, "r", "s", "0.3"),
    (SPRINKLER, "s", "w", "309/719"),
    (SPRINKLER, "r", "w", "509/719"),
    (SPRINKLER, "s", "w r", "99/509"),
    (SPRINKLER, "r", "s w", "33/103"),
    (SPRINKLER, "r", "c w", "202/207"),
    (SPRINKLER, "r", "c s w", "22/27"),
    (SPRINKLER, "r", "~c s w", "11/51"),
]


@pytest.mark.parametrize(("network", "asked", "evidence", "value"), KNOWN)
def test_the_lectures_and_published_values(network, asked, evidence, value):
    assert query(network, event(asked), event(evidence)) == Fraction(value)


@given(networks(), st.data())
def test_queries_agree_with_the_full_joint(network, data):
    truth = Joint(network)
    asked, evidence = data.draw(events(network)), data.draw(events(network))
    assert joint(network, asked) == truth.p(asked)
    assert joint_table(network, list(asked)[::-1]) == truth.table(list(asked)[::-1])
    if not truth.p(evidence):
        with pytest.raises(ModelError, match="impossible"):
            query(network, asked, evidence)
        return
    assert query(network, asked, evidence) == truth.p(asked, evidence) / truth.p(evidence)
    for name, variable in network.items():
        expected = {state: truth.p({name: state}, evidence) / truth.p(evidence) for state in variable.states}
        assert distribution(network, name, evidence) == expected


def test_only_hidden_ancestors_are_summed_out():
    assert elimination_order(BURGLARY, ["B"], ["J"]) == ("E", "A")
    assert elimination_order(BURGLARY, ["B"]) == ()


def test_a_long_chain_is_no_problem():
    links = [boolean(f"X{n}", [f"X{n - 1}"], ["0.9", "0.1"]) for n in range(1, 1200)]
    chain = Network([boolean("X0", [], [1]), *links])
    assert query(chain, {"X1199": "true"}) == (1 + Fraction(4, 5) ** 1199) / 2


def all_pairs_observed(count):
    roots = [f"R{number}" for number in range(count)]
    pairs = [boolean("".join(pair), pair, [1, "0.5", "0.5", 0]) for pair in combinations(roots, 2)]
    network = Network([*(boolean(root, [], ["0.5"]) for root in roots), *pairs])
    return network, {pair.name: "true" for pair in pairs}


def test_large_factors():
    # At most one root is false, and a false one halves the chance of each of its ten pairs.
    network, evidence = all_pairs_observed(11)
    assert query(network, {"R0": "false"}, evidence) == Fraction(1, 2**10 + 11)


def test_a_network_that_is_too_dense_is_refused():
    network, evidence = all_pairs_observed(30)
    with pytest.raises(ModelError, match="too dense"):
        query(network, {"R0": "true"}, evidence)
    with pytest.raises(ModelError, match="more than 1,000,000 entries"):
        joint_table(network, list(network)[:20])


@pytest.mark.parametrize(
    ("asked", "evidence", "message"),
    [
        ({"X": "true"}, {}, "no variable 'X'; the variables are C, S, R, W"),
        ({"C": "true"}, {"W": "wet"}, "W has no state 'wet'; it has true, false"),
        (event("c"), event("w ~s ~r"), "W=true, S=false, R=false is impossible"),
    ],
)
def test_a_bad_query_names_its_fault(asked, evidence, message):
    with pytest.raises(ModelError, match=message):
        query(SPRINKLER, asked, evidence)


@pytest.mark.parametrize(
    ("variable", "evidence", "kind"),
    [
        ("B", "J", "diagnostic"),
        ("A", "JM", "diagnostic"),
        ("J", "B", "causal"),
        ("J", "", "causal"),
        ("B", "AE", "intercausal"),
        ("B", "JE", "intercausal"),
        ("A", "JE", "mixed"),
        ("J", "M", "mixed"),
        ("B", "E", "mixed"),
    ],
)
def test_the_kind_of_a_query(variable, evidence, kind):
    assert query_kind(BURGLARY.graph, variable, list(evidence)) == kind


@pytest.mark.skipif(not BIF.is_dir(), reason="the public networks are not beside the repository")
@pytest.mark.parametrize(
    ("name", "numbers", "asked", "evidence", "value"),
    [
        ("asia", 18, {"dysp": "yes"}, {}, "0.435970600000"),
        ("asia", 18, {"lung": "yes"}, {"xray": "yes", "smoke": "yes"}, "0.645991425453"),
        ("cancer", 10, {"Cancer": "True"}, {"Xray": "positive", "Dyspnoea": "True"}, "0.102919186304"),
        (
            "earthquake",
            10,
            {"Burglary": "True"},
            {"JohnCalls": "True", "MaryCalls": "True"},
            "0.556522062157",
        ),
        ("alarm", 509, {"HYPOVOLEMIA": "TRUE"}, {"BP": "LOW", "CVP": "HIGH"}, "0.837227074565"),
    ],
)
def test_public_networks(name, numbers, asked, evidence, value):
    network = read_network(name, (BIF / f"{name}.bif").read_bytes())
    assert network_numbers(network.graph, network.sizes) == numbers
    assert fixed(query(network, asked, evidence), 12) == value
