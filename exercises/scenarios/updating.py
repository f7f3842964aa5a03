"""Stories of three variables for Bayesian updating: a cause with two signs, or two causes of one sign."""

from exercises.scenarios.networks import network_scenario

TWO_SIGNS = (
    network_scenario("updating", "tonsils", B="", W="B", S="B", rare="S"),
    network_scenario("updating", "painting", N="", M="N", D="N", rare="M"),
    network_scenario("updating", "review", B="", N="B", M="B"),
    network_scenario("updating", "drilling", G="", S="G", M="G"),
    network_scenario("updating", "hive", V="", M="V", H="v", rare="M"),
    network_scenario("updating", "used-car", A="", D="A", N="A"),
)

TWO_CAUSES = (
    network_scenario("updating", "video-call", W="", D="", V="WD"),
    network_scenario("updating", "heart-rate", E="", W="", H="EW"),
    network_scenario("updating", "bread", B="", K="", C="BK", rare="B"),
    network_scenario("updating", "baby", H="", B="", W="HB"),
    network_scenario("updating", "harbour", S="", W="", H="SW", rare="S"),
    network_scenario("updating", "museum", R="", S="", M="RS", rare="S"),
)

DENTIST = network_scenario("updating", "dentist", G="", K="G", H="G")

GARDEN = network_scenario("updating", "garden", B="", G="", H="BG")
