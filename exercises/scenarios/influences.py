"""Stories from which a student builds the network. No other exercise uses them, so no figure shows one."""

from exercises.scenarios.networks import network_scenario

INFLUENCES = (
    network_scenario("influences", "harbour", S="", Q="", B="SQ", M="B", W="", D="MW"),
    network_scenario("influences", "orchard", N="", S="N", B="N", W="", G="bW", E="G"),
    network_scenario("influences", "cabin", S="", H="S", W="H", B="", D="HB", A="D"),
    network_scenario("influences", "release", D="", R="D", N="", B="RN", C="B", E="DC"),
    network_scenario("influences", "railway", S="", W="", B="SW", E="B", D="SB", M="D"),
    network_scenario("influences", "seaside", S="", R="", M="SR", D="Sr", W="M", C="M"),
    network_scenario("influences", "pressure", G="", S="", W="S", H="GS", M="H", D="M"),
    network_scenario("influences", "lake", W="", M="", A="WM", D="A", B="A", C="Wb"),
    network_scenario("influences", "phone", G="", A="", H="G", B="GA", S="", M="BS"),
    network_scenario("influences", "bicycle", G="", W="", R="", B="GW", S="WR", M="B"),
)
