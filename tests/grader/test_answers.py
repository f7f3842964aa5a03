"""Wordy answers, of every kind.

`typed/` holds model-written, model-labelled answers, and the keys of the questions that they answer.
"""

import json
from itertools import permutations
from pathlib import Path

import msgspec
import pytest

import exercises
from grader.answers import is_blank, read, read_numeric
from grader.kinds import kind
from grader.limits import MAX_LENGTH
from grader.marks import DEFAULT_CREDIT
from grader.names import Names
from grader.notes import Unreadable
from kiai.compose import sections
from kiai.compose.wording import with_sentences
from kiai_engine.exact import Rational
from kiai_engine.exercise import draw
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey

TYPED = Path(__file__).parent / "typed"


class Question(msgspec.Struct):
    key: Key
    names: dict[str, str]
    synonyms: dict[str, tuple[str, ...]]

    def read(self, text):
        return read(text, self.key, Names(self.names, self.synonyms))

    def is_blank(self, text):
        return is_blank(text, self.key, Names(self.names, self.synonyms))

    def credit(self, text):
        """None if it goes to a person."""
        if self.is_blank(text):
            return 0
        try:
            fit = kind(self.key.kind).check(self.read(text), self.key, Names(self.names, self.synonyms))
        except Unreadable:
            return None
        return DEFAULT_CREDIT[fit.verdict] * fit.share


QUESTIONS = msgspec.json.decode(
    (TYPED / "questions.json").read_bytes(), type=dict[str, Question], dec_hook=lambda _, x: Rational(x)
)
# A question of each kind, and an answer to it that is not the key's.
RIVALS = {
    "nl 1a": "0.811",
    "en 12b": "26",
    "nl 1h": "Foto",
    "en 15a": "D, W",
    "en 2a": "Crew(regular: no, standby: yes)",
    "en 6c": "Tone = pushy",
    "en 9e": "U U U / U U U U / U U",
    "en 1b": "eel = 0, roach = 1",
    "en 7d": "(?, ?, young, ?, ?)",
    "en 13d": "S: E; E: -",
    "en 11a": "P(w) P(h) P(b) P(m)",
}


@pytest.mark.parametrize("name", ["wordy", "untidy"])
def test_no_answer_is_marked_against_its_label_and_few_right_ones_go_to_a_person(name):
    rows = map(json.loads, (TYPED / f"{name}.jsonl").read_text("utf-8").splitlines())
    marked = [(label, typed, QUESTIONS[question].credit(typed)) for question, label, typed in rows]
    fits = {"right": lambda x: x == 1, "wrong": lambda x: x == 0, "partial": lambda x: x < 1}
    assert [typed for label, typed, credit in marked if credit is not None and not fits[label](credit)] == []
    right = [credit for label, _, credit in marked if label == "right"]
    assert right.count(None) <= len(right) / 5


@pytest.mark.parametrize("name", RIVALS)
def test_every_kind_is_read_in_every_shape_whether_it_is_right_or_not(name):
    question = QUESTIONS[name]
    shapes = [
        "Answer: {}",
        "volgens mij {}",
        "So the outcome is {}",
        "{} (see my notes)",
        "{} denk ik",
        "{}, because that follows from the lecture",
        "I worked this out on paper.\r\n{}",
        "{}\nThis took some time.",
        "**{}**",
    ]
    for plain in (question.key.answer(), RIVALS[name]):
        for shape in shapes:
            assert question.read(shape.format(plain)) == question.read(plain), shape


@pytest.mark.parametrize("name", RIVALS)
def test_no_negation_correction_or_rival_is_dropped(name):
    question = QUESTIONS[name]
    shapes = [
        "it is not {0}",
        "niet: {0}",
        "not this = {0}",
        "wrong: {0}",
        "anything except {0}",
        "{0} (not really)",
        "{0} is fout",
        "{0}, want dat volgt. Nee toch {1}",
        "{0} because it follows, oops",
        "{0} because it follows or {1}",
        "{0} (or {1})",
        "{0} ({1})",
        "{0}\n{1}",
        "{1}\n{0}",
        "{1} so {0}",
        "{1}\nAnswer: {0}",
        "{0}\nor perhaps the other one",
        "~~{0}~~",
    ]
    texts = [shape.format(question.key.answer(), RIVALS[name]) for shape in shapes]
    assert [text for text in texts if question.credit(text) == 1] == []


@pytest.mark.parametrize(
    ("text", "kind_name", "value"),
    [
        ("Gain(Pat): 0.541", "number", "0.541"),
        ("Antwoord: P(b) = ca. 0,918", "number", "0.918"),
        ("3 van de 5", "number", "3/5"),
        ("3 van de 5", "count", "3"),
        ("0.55 (0.25 + 0.3)", "number", "0.55"),
        ("0.50 (1 - 0.5)", "number", "0.25"),
        ("13 (4 + 9)", "count", "13"),
        ("log(100) = 2", "number", "2"),
        ("a = 2 * 3 = 6\nb = 6 + 1 = 7", "count", "7"),
        ("1 -\n0.459", "number", "0.541"),
        ("0.459 - done", "number", "0.459"),
        ("0.459, from paper", "number", "0.459"),
    ],
)
def test_numbers_among_words(text, kind_name, value):
    assert read_numeric(text, kind_name).value == Rational(value)


@pytest.mark.parametrize(
    "text",
    [
        "H = 0.954\nH = 0.954 - 0.1 = 0.854",
        "H = 0.954\ncheck: 3/8 + 5/8 = 1",
        "P = 0.217 so Q = 0.783",
        "0.95 (0.954)",
        "4.2 (in %)",
        "1\n1/2",
        "1\n- 0.459",
        "log(100) = 3",
        "2x = 0.5",
        "0.4 (prior) - 0.1",
    ],
)
def test_numbers_that_go_to_a_person(text):
    with pytest.raises(Unreadable):
        read_numeric(text, "number")


@pytest.mark.parametrize("name", RIVALS)
def test_saying_that_there_is_no_answer_is_blank(name):
    question = QUESTIONS[name]
    assert all(map(question.is_blank, ["", " \n", "?", "???", "...", "Geen idee!", "I don’t know"]))
    assert question.credit("[picture]") is None
    assert not question.is_blank("no idea, 0.5")


def test_a_dash_is_blank_unless_it_is_an_answer():
    assert [QUESTIONS[x].is_blank("-") for x in ("nl 1a", "nl 1h", "en 15a")] == [True, True, False]
    assert not Question(ChoiceKey(("+", "-"), ("+",)), {}, {}).is_blank("-")


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize("exercise", ["learning-concepts", "bayes-concepts"])
def test_an_option_is_read_by_its_own_sentence_and_not_beside_that_of_another(exercise, language):
    drawn = draw(exercises.load(exercise), 0)
    own = sections.of_exercise(language, exercise, drawn.file)
    for part in with_sentences(drawn.variant, drawn, language, own).parts:
        question = Question(part.key, {}, {})
        assert len(part.key.sentences) == len(part.key.options)
        for (letter, sentence), (other, _) in permutations(
            zip(part.key.options, part.key.sentences, strict=True), 2
        ):
            assert question.read(sentence).value == question.read(f"{letter}. {sentence}").value == (letter,)
            assert question.credit(f"{other}. {sentence}") is None


@pytest.mark.parametrize("piece", ["so x: ", "a (bcd) ", "x = y\n", "q because "])
def test_the_search_through_a_long_text_ends(piece):
    assert QUESTIONS["nl 1a"].credit((piece * MAX_LENGTH)[:MAX_LENGTH]) is None


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("yes, they are dependent", None),
        ("ja, want ze zijn afhankelijk", None),
        ("yes (dependent)", None),
        ("no, they are independent", None),
        ("no, they are not dependent", None),
        ("lower, since the entropy increases", None),
        ("yes, the flight is on time", None),
        ("no, because it leaves late", None),
        ("no (not on time)", None),
        ("on time: yes", None),
        ("It leaves punctually, so yes", None),
        ("ja, want de vlucht is op tijd", None),
        ("no, the product equals the joint", None),
        ("yes, the path is open", None),
        ("lower, we know less now", None),
        ("lower, because it is higher", None),
        ("Delayed = yes", "yes"),
        ("yes, that follows from the tree", "yes"),
        ("no, since P(a) = 0.3 and P(a|b) = 0.4", "no"),
        ("yes, they are independent", "yes"),
        ("no, they are dependent", "no"),
        ("nee, ze zijn niet onafhankelijk", "no"),
        ("lower, since the entropy decreases", "lower"),
    ],
)
def test_an_answer_that_may_contradict_itself_goes_to_a_person(text, meant):
    options = ("higher", "lower") if "lower" in text else ("yes", "no")
    question = Question(ChoiceKey(options, (meant or options[0],)), {}, {"yes": ("ja",), "no": ("nee",)})
    assert question.credit(text) == (1 if meant else None)


def test_a_letter_beside_words_of_another_option_goes_to_a_person():
    assert QUESTIONS["en 8a"].credit("A, because the attribute is continuous") is None
    assert QUESTIONS["en 8a"].credit("A, because values are missing") == 1
    assert QUESTIONS["en 8b"].credit("D. Noise in the examples") is None  # it has no sentences


def test_a_ranking_names_its_first_option():
    typed = ["Scherm > Foto > Merk", "Foto > Scherm", "Scherm > Foto > Scherm", "Scherm > 0,5"]
    assert list(map(QUESTIONS["nl 1h"].credit, typed)) == [1, 0, None, None]


def test_a_reason_may_state_the_scores_of_rivals_but_not_speak_for_them():
    assert QUESTIONS["nl 1h"].credit("Scherm, want Foto heeft de hoogste gain") is None
    assert QUESTIONS["nl 1h"].credit("Scherm, want Gain(Scherm) > Gain(Foto)") == 1
    assert QUESTIONS["nl 1h"].credit("Foto: 0,503\nScherm: 0,549\ndus Scherm") == 1
    assert QUESTIONS["en 15a"].credit("H, S because B is the other parent") is None


def test_a_short_last_line_of_a_list_may_be_a_misspelt_member():
    assert QUESTIONS["en 15a"].credit("H, S\nBatsh jop") is None
