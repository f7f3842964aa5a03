"""Whatever is in a file, its reader gives a result or a refusal. `KIAI_FUZZ` works as in `test_parsers`."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.classroom.gradebook import fill_gradebook, read_export
from kiai.classroom.students import Student
from kiai.classroom.submissions import read_upload
from kiai.classroom.uploads import Upload, walk
from kiai.files.codec import pack
from tests.fuzz.damage import damaged
from tests.fuzz.file_samples import CLASS_LISTS, DOWNLOAD, PDF, SUBMISSIONS, zipped
from tests.fuzz.test_parsers import capped, fuzz, survives

SOURCES = {name: damaged([source]) for name, (source, _) in SUBMISSIONS.items()}
BYTES = st.lists(st.tuples(st.integers(0, 9999), st.binary(max_size=3)), max_size=2)


def read(name, data):
    """What is read must also be fit to store."""
    with capped():
        content = read_upload(Upload(name, data), {"3a"})
    assert content
    assert pack(content)
    return content


def overwritten(data, edits):
    for place, new in edits:
        start = place % (len(data) + 1)
        data = data[:start] + new + data[start + len(new) :]
    return data


def fill(data):
    return fill_gradebook(read_export("export.csv", data, "Week"), {Student("1234567"): 8}, 10)


def download(names):
    return zipped((name, "1a: 1") for name in dict.fromkeys(x[:999].replace("\0", "") or "a" for x in names))


def test_the_samples_are_valid():
    for name, (source, build) in SUBMISSIONS.items():
        assert "1a" in read(name, build(source))[0].answers, name
    assert [fill(CLASS_LISTS[x].encode()).filled for x in ("brightspace", "canvas", "moodle")] == [1, 1, 1]


@pytest.mark.parametrize("name", SUBMISSIONS)
@fuzz
@given(data=st.data(), edits=st.just([]) | BYTES)
def test_submissions(name, data, edits):
    read(name, overwritten(SUBMISSIONS[name][1](data.draw(SOURCES[name])), edits))


@fuzz
@given(damaged(CLASS_LISTS.values()), st.sampled_from(["utf-8", "utf-8", "utf-16", "cp1252"]))
def test_class_lists_and_gradebooks(text, encoding):
    survives(fill, text.encode(encoding, "replace"))


@fuzz
@given(names=damaged([DOWNLOAD]), edits=st.just([]) | BYTES, is_nested=st.booleans())
def test_downloads(tmp_path_factory, names, edits, is_nested):
    data, path = overwritten(download(names.splitlines()), edits), tmp_path_factory.getbasetemp() / "a.zip"
    path.write_bytes(zipped([("inner.zip", data)]) if is_nested else data)
    with capped():
        assert pack(list(walk([path])))


MANY = 20_000
DEPTHS = [f'val="{depth}" ilvl="{depth}"/>' for depth in range(MANY)]
IN_A_LIST = '<p><pPr><numPr><ilvl {}<numId val="1"/></numPr></pPr></p>'
ANEW = '<num><abstractNumId/><lvlOverride ilvl="0"/></num>'
REPETITIVE = {
    "remarks": ("form.txt", "1a: " + "x " * 4 * MANY + "\n# y" * MANY),
    "bylines": ("form.txt", "student: " + "1 " * 9 * MANY + "".join(f"\n1{n:06}" for n in range(MANY))),
    "styles": ("a.html", '<p><span style="' + "text-decoration " * 2 * MANY + '">'),
    "depths": ("a.docx", f'<d>{"".join(map(IN_A_LIST.format, DEPTHS))}</d>§<n><num numId="1"/></n>'),
    "levels": ("a.docx", f"<d/>§<n><abstractNum><lvl {'<lvl '.join(DEPTHS)}</abstractNum>{ANEW * MANY}</n>"),
    "links": ("a.rtf", r"{\rtf1 " + r'{\field{\*\fldinst{HYPERLINK "x"' * 999 + "}"),
    "fonts": ("a.rtf", r"{\rtf1{\fonttbl " + r"\f1\fcharset0 " * 999 + "}}"),
    "columns": ("a.csv", "student" + ",1a" * MANY + "\ns1,1" * MANY),
    "notes": ("a.pdf", PDF.replace("5 0 R 6", "5 0 R 7 0 R " * MANY + "6")),
}


@pytest.mark.parametrize("what", REPETITIVE)
def test_the_time_does_not_grow_with_the_square(what):
    """Each of these would take many seconds, or hours."""
    name, source = REPETITIVE[what]
    data, start = SUBMISSIONS[name][1](source), time.process_time()
    read(name, data)
    assert time.process_time() - start < 2
