from exercises.bayes.markov_blanket import EXERCISE, Params
from exercises.scenarios.networks import BURGLARY, SPRINKLER
from kiai_engine.exercise import example
from tests.exercises.network_parts import keys, lecture, marks, values, variants
from tests.kiai_engine.bayes.oracle import Joint, event


def test_the_answers_agree_with_the_full_joint():
    for drawn in variants("markov-blanket", 12):
        p, joint = drawn.params, Joint(drawn.params.network)
        assert values(drawn, "posterior") == [joint.p({p.node: "true"}, p.given) / joint.p(p.given)]
        for node, key in zip((p.warm_up, p.node), keys(drawn, "blanket"), strict=True):
            (blanket,) = key.right
            rest = [x for x in key.members if x not in blanket]
            assert joint.screens_off(node, blanket, rest)
            for member in blanket:
                assert not joint.screens_off(node, [x for x in blanket if x != member], [member])


def test_the_burglary_network():
    drawn = lecture("markov-blanket")
    assert marks(drawn, "Alarm, Earthquake", "BEJM", "0.00063", "0.0004995", "0.5578") == ["correct"] * 5
    assert marks(drawn, "A", "B, E") == ["co-parents-forgotten", "parents-as-blanket"]
    assert marks(drawn, "A, B, E") == ["node-included"]
    explained = example(EXERCISE, Params(*BURGLARY, "A", "B", event("e a j m")))
    assert marks(explained, "", "", "", "", "0.0033")[-1] == "correct"


def test_rain_given_its_blanket():
    def posterior(given, answer):
        return marks(example(EXERCISE, Params(*SPRINKLER, "S", "R", event(given)), True), "CSW", answer)

    assert posterior("c s w", "22/27") == posterior("~c s w", "11/51") == ["correct"] * 2
    assert posterior("c s w", "0.8")[1] == "parents-only"
    assert posterior("c s w", "0.792")[1] == "not-normalised"


def test_a_blanket_may_be_given_with_its_observed_values():
    assert marks(lecture("markov-blanket"), "A, ¬e", "¬b, ¬e, j, m") == ["correct"] * 2
