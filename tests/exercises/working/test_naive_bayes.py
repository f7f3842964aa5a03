import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises.working.naive_bayes import work_out_class
from kiai.compose import sections
from kiai.compose.wording import word
from kiai.render import render
from kiai.render.document import Document
from kiai_engine.bayes import naive_bayes
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Exercise, example
from kiai_engine.learning.table import Table
from kiai_engine.work import Work

rows = st.lists(st.tuples(*map(st.sampled_from, ("ab", "cde", "fg", "KLMNO"))), min_size=1, max_size=25)


@given(rows, st.integers(0, 3), st.integers(0, 2))
def test_any_table_gives_the_librarys_posterior(rows, known, smoothing):
    table, work = Table.of(["X", "Y", "Z", "Class"], rows), Work()
    new = {name: table.rows[0][name] for name in table.attributes[:known]}
    expected = naive_bayes.posterior(naive_bayes.fit(table, smoothing), new)
    assert work.value(work_out_class(work, table, new, smoothing)) == max(expected.values())


def test_it_refuses_what_has_no_answer():
    table = Table.of(["X", "Y", "Class"], [["a", "c", "K"], ["b", "d", "L"]])
    with pytest.raises(ModelError, match="use smoothing"):
        work_out_class(Work(), table, {"X": "a", "Y": "d"})
    with pytest.raises(ModelError, match="no value 'z'"):
        work_out_class(Work(), table, {"X": "z"})


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_common_words_cover_many_classes_and_keep_names_as_text(language):
    table = Table.of(
        ["Price_$", "Kind"], [["$$", "*a*"], ["$$", "*a*"], ["$", "b&c"], ["$$", "d"], ["$", "d"]]
    )
    exercise = Exercise("own", 1, None, lambda _, work: work_out_class(work, table, {"Price_$": "$$"}))
    common = sections.common(language)
    own = common | {"title": common["and"], "question": common["and"]}
    (part,) = word(example(exercise, None), language, own).parts
    printed = render(Document(language, "", part.solution), "txt").decode()
    assert all(f"score({label})" in printed for label in table.classes)
    assert "Price_$ = $$ (2)" in printed
    assert "0.6667" in printed
