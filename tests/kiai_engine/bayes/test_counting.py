from hypothesis import given

from kiai_engine.bayes.counting import bound, joint_numbers, network_numbers
from tests.kiai_engine.bayes.oracle import BURGLARY, SPRINKLER, Joint, networks


def test_the_lectures_counts():
    assert (network_numbers(BURGLARY.graph), joint_numbers(BURGLARY.graph)) == (10, 31)
    assert network_numbers(SPRINKLER.graph) == 9
    assert bound(20, 5) == 640
    assert joint_numbers({f"X{number}": () for number in range(20)}) == 1048575


@given(networks())
def test_counts_agree_with_the_tables_written_out(network):
    free = [chance for variable in network.values() for row in variable.table.values() for chance in row[1:]]
    assert network_numbers(network.graph, network.sizes) == len(free)
    assert joint_numbers(network.graph, network.sizes) == len(Joint(network).worlds) - 1
