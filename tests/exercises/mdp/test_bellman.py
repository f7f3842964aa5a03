from tests.exercises.mdp_marking import variants


def test_heading_for_the_best_neighbour_does_no_better_than_chance():
    choices = [part for x in variants("bellman", 80) for part in x.variant.parts if part.name == "action"]
    assert 10 <= sum(not part.mistakes for part in choices) <= 30
