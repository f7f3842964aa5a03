"""Larger stories, each with a loop: for questions about the shape of a network."""

from exercises.scenarios.networks import SCENARIOS, network_scenario
from kiai_engine.bayes.graph import looped

LARGE = (
    network_scenario("loops", "festival", W="", S="", D="WS", M="S", B="WD", C="D", E="B", rare="E"),
    network_scenario("loops", "greenhouse", H="", D="H", S="H", B="DS", W="S", V="", M="BV", rare="WV"),
    network_scenario("loops", "exam", M="", W="", C="M", H="Mw", K="C", B="H", E="KB", rare="B"),
    network_scenario("loops", "meeting", W="", S="", R="WS", G="S", A="R", B="G", M="AG", rare="WSGAM"),
    network_scenario("loops", "data-centre", H="", A="H", B="", S="AB", D="B", W="SD", M="W", rare="HAWM"),
    network_scenario("loops", "marathon", R="", N="", C="R", K="Rn", H="C", M="Ck", D="K", rare="NDKM"),
)

LOOPED = tuple(x for x in (*SCENARIOS, *LARGE) if list(looped(x.graph).values()).count(()) == 1)
"""Those with one loop, in which two paths lead down from one node to another."""
