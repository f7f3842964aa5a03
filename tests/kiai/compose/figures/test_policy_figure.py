from kiai.compose.figures import policy
from tests.kiai.compose.figures.test_mdp_figures import ENGLISH, WORLD, assert_legible, texts


def test_a_named_policy_is_legible_and_has_its_name_in_text_too():
    figure = policy.depict(ENGLISH, WORLD, "B", {cell: ["up", "left"] for cell in WORLD.free})
    assert_legible(figure)
    assert "Policy B" in texts(figure)
    assert figure.as_text[0] == "**Policy B**"
