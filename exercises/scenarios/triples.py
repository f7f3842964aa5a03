"""Stories about three variables. They leave open whether two of them are directly linked."""

from exercises.scenarios.networks import network_scenario

COMMON_CAUSE = (
    network_scenario("triples", "basket", S="", N="S", B="S"),
    network_scenario("triples", "allergy", H="", S="H", R="H"),
    network_scenario("triples", "mail", S="", H="S", W="S"),
    network_scenario("triples", "late", R="", A="R", B="R"),
    network_scenario("triples", "e-bike", B="", M="B", D="B"),
)
"""The cause comes first."""

COMMON_EFFECT = (
    network_scenario("triples", "maintenance", U="", B="", S="UB"),
    network_scenario("triples", "applicants", D="", E="", C="DE"),
    network_scenario("triples", "diary", S="", N="", H="SN"),
    network_scenario("triples", "plants", D="", S="", B="DS"),
    network_scenario("triples", "warehouse", B="", W="", A="BW"),
)
"""The effect comes last."""
