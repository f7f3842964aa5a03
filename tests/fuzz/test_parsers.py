"""Whatever our parsers are given, they return a result or refuse with a message.

The default run is short and seeded. For a long one with fresh inputs, so many per test:

    KIAI_FUZZ=20000 pytest tests/fuzz/test_parsers.py

That run also caps the CPU time of each input and the memory of the process, and needs Linux for it.
"""

import json
import os
import signal
import tomllib
from contextlib import contextmanager, suppress
from functools import cache

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import exercises
from kiai.classroom.typed_form import read_form
from kiai.data.episodes import read_episodes
from kiai.data.examples import read_examples
from kiai.data.grids import read_grid
from kiai.data.networks import read_network
from kiai.data.processes import read_process
from kiai.data.queries import read_query
from kiai.files.text import decode
from kiai.spec.file import read_spec
from kiai_engine.errors import KiaiError
from kiai_engine.exercise import draw
from tests.fuzz import samples
from tests.fuzz.damage import ODD, damaged
from tests.languages import mark_in

LONG = int(os.environ.get("KIAI_FUZZ", "0"))
MOST_SECONDS, MOST_BYTES = 2, 2 << 30

fuzz = settings(max_examples=LONG or 40, derandomize=not LONG, suppress_health_check=list(HealthCheck))


class TooSlow(BaseException):
    """Not an Exception, which the grader would catch."""


def too_slow(*_):
    raise TooSlow


@contextmanager
def capped():
    if not LONG:
        yield
        return
    import resource

    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, limits[1]))
    signal.signal(signal.SIGPROF, too_slow)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        yield
    except TooSlow as error:
        raise AssertionError(f"this input took more than {MOST_SECONDS} s") from error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def survives(read, *arguments):
    with capped(), suppress(KiaiError):
        read(*arguments)


def assert_marked(variant, answers, language):
    with capped():
        marks = mark_in(language, variant, answers)
    assert [x.note for x in marks if x.review == "grader-failed"] == []
    assert all(0 <= x.credit() <= 1 for x in marks)


KINDS = (
    "number count choice set tree formula policy code parents factorisation hypotheses symbolic order entries"
)
SPELLINGS = ["x = -(1/3)log2(1/3) + 2^-3 ≈ 6,5e-1", r"\frac{3}{4} \cdot \sqrt{2}", "H(1/4, 3/4)", "12.5 %"]
FORMULAS = [
    r"P(a|b) = α \sum_{a',b} \frac{P(¬a|b)}{(1 - P(B=T))^-2}\nP(b) ∝ Σ_s P(s)",
    "U(s) ← R + γ max_a' Q(a',(1,2)) - max(2; log2 p) / ln(n)",
]
SHAPES = ["The answer is {0} (or {1}).", "x = {1}\n  - {1}\ndus {0}, want ~~{1}~~", "**{0}**, I think"]


@cache
def parts():
    """Per kind of answer: a variant, the place of such a part in it, and answers to start from."""
    found = {}
    for exercise_id in exercises.TOPIC_OF:
        for seed in range(4 if LONG else 1):
            variant = draw(exercises.load(exercise_id), seed).variant
            for place, part in enumerate(variant.parts):
                keys = [part.key, *(mistake.key for mistake in part.mistakes)]
                answers = [key.answer(name) for key in keys for name in (str, _dutch(variant))]
                answers += SPELLINGS if part.key.kind in ("number", "count") else []
                answers += FORMULAS if part.key.kind == "symbolic" else []
                answers += [shape.format(*answers[:1], answers[-1]) for shape in SHAPES]
                found.setdefault(part.key.kind, []).append((variant, place, answers))
    return found


def _dutch(variant):
    return lambda english: variant.synonyms.get(english, [english])[0]


@cache
def answers_of(kind):
    """Drawn by number, because Hypothesis would otherwise print whole variants."""
    texts = [damaged(answers) for _, _, answers in parts()[kind]]
    return st.integers(0, len(texts) - 1).flatmap(lambda index: st.tuples(st.just(index), texts[index]))


def test_every_kind_of_answer_is_fuzzed():
    assert set(parts()) <= set(KINDS.split())


@pytest.mark.parametrize("kind", KINDS.split())
@fuzz
@given(
    data=st.data(), language=st.sampled_from(["en", "nl"]), others=st.sampled_from(["key", "slip", "same"])
)
def test_answers(kind, data, language, others):
    """The other parts are answered too, so that the damaged answer is carried into them."""
    index, typed = data.draw(answers_of(kind))
    variant, place, _ = parts()[kind][index]
    keys = [x.mistakes[0].key if others == "slip" and x.mistakes else x.key for x in variant.parts]
    answers = [typed if at == place or others == "same" else key.answer() for at, key in enumerate(keys)]
    assert_marked(variant, answers, language)


@fuzz
@given(damaged([samples.FORM]))
def test_forms(text):
    with capped():
        assert all(read_form(text).answers.values())


FILES = {
    "bif": (read_network, [samples.BIF]),
    "xmlbif": (read_network, [samples.XMLBIF]),
    "toml": (read_network, [samples.TOML_NETWORK]),
    "arff": (read_examples, [samples.ARFF]),
    "grid": (read_grid, samples.GRIDS),
    "process": (read_process, samples.PROCESSES),
    "episodes": (read_episodes, samples.EPISODES),
    "joint": (read_network, samples.JOINT_TABLES),
    "csv": (read_examples, samples.EXAMPLE_TABLES),
}
FILE_TEXTS = {name: damaged(valid, samples.TOML_VALUES) for name, (_, valid) in FILES.items()}
NETWORK = read_network("lawn", samples.TOML_NETWORK.encode())


@pytest.mark.parametrize("name", FILES)
@fuzz
@given(data=st.data(), encoding=st.sampled_from(["utf-8", "utf-8", "utf-16", "cp1252"]))
def test_data_files(name, data, encoding):
    survives(FILES[name][0], name, data.draw(FILE_TEXTS[name]).encode(encoding, "replace"))


@fuzz
@given(damaged(samples.QUERIES))
def test_queries(text):
    survives(read_query, text, NETWORK)


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "spec.toml"


def stays_inside(value, name=""):
    """A spec can name a program to run and files to read. A fuzzed one runs none, and keeps to its folder."""
    if isinstance(value, dict):
        return all(stays_inside(inner, key.lower()) for key, inner in value.items())
    if isinstance(value, list):
        return all(stays_inside(inner, name) for inner in value)
    if not isinstance(value, str):
        return True
    is_path = name in ("table", "network", "grid", "process", "episodes", "templates")
    return ".py" not in value.lower() and not (is_path and any(x in value for x in ("/", "\\", ":", "..")))


def assert_spec_survives(path, text):
    path.write_bytes(text.encode())
    try:
        values = tomllib.loads(decode(text.encode()))
    except (ValueError, RecursionError):
        values = {}
    assume(stays_inside(values))
    survives(read_spec, path)


@fuzz
@given(text=damaged(samples.SPECS, samples.TOML_VALUES))
def test_specs(spec, text):
    assert_spec_survives(spec, text)


VALUES = st.sampled_from(samples.TOML_VALUES) | st.sampled_from(
    [json.dumps(x, ensure_ascii=False) for x in ODD]
)


@fuzz
@given(data=st.data(), value=VALUES, table=st.sampled_from(list(samples.SPEC_SETTINGS)))
def test_any_value_for_a_setting(spec, data, value, table):
    name = data.draw(st.sampled_from(samples.SPEC_SETTINGS[table].split()))
    deadline = "deadline = 2027-03-01" if table else ""
    assert_spec_survives(spec, f'{deadline}\n{table}\n{name} = {value}\n[[exercise]]\nid = "gain"')


@fuzz
@given(data=st.data(), value=VALUES, exercise_id=st.sampled_from(list(exercises.TOPIC_OF)))
def test_any_value_for_an_option(spec, data, value, exercise_id):
    names = [*exercises.load(exercise_id).options, "points", "variant", "title", "options"]
    name = data.draw(st.sampled_from(names))
    assert_spec_survives(spec, f'[[exercise]]\nid = "{exercise_id}"\n{name} = {value}')


def test_the_samples_are_valid(spec):
    assert all(read(name, text.encode()) for name, (read, valid) in FILES.items() for text in valid)
    assert all(read_query(text, NETWORK).asked for text in samples.QUERIES)
    assert read_form(samples.FORM).answers["1a"] == "0,940"
    for text in samples.SPECS:
        spec.write_bytes(text.encode())
        assert read_spec(spec).paper.items
