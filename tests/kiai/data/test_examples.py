"""Tables of examples, as people save them."""

import pytest

from kiai.data.examples import ColumnOptions, read_examples
from kiai.files.spreadsheets import write_xlsx
from kiai.solve.solved import note_lines
from kiai_engine.errors import KiaiError

HEAD = "Sky,Temp,Café,Play\n"
BODY = "sun,21.5,ja,no\nsun,18,nee,no\nrain,-3.5,ja,yes\nrain,9,nee,yes\ngrey,12.25,ja,yes\ngrey,30,nee,no\n"
CLEAN = HEAD + BODY
ARFF = """% Days
@RELATION days
@ATTRIBUTE\tSky\t{sun, rain, 'grey'}
@attribute 'Temp' REAL % degrees
@attribute "Café" {ja,nee}
@attribute Play {no, yes}
@data
""" + BODY.replace("sun,18", "'sun' , 18.0")


def read(text, target=None, **layout):
    examples = read_examples(
        "t.csv", text.encode() if isinstance(text, str) else text, target, ColumnOptions(**layout)
    )
    assert len({*note_lines(examples.notes, "en"), *note_lines(examples.notes, "nl")}) == 2 * len(
        examples.notes
    )
    return examples


def codes(examples):
    return [note.code for note in examples.notes]


def numbered(heading, label):
    rows = enumerate(BODY.splitlines(keepends=True))
    return heading + HEAD + "".join(f"{label(number)},{row}" for number, row in rows)


def test_a_clean_table():
    table, numeric, notes = read(CLEAN)
    assert (table.target, numeric, notes) == ("Play", ("Temp",), ())
    assert table.values("Temp") == ("-3.5", "9", "12.25", "18", "21.5", "30")
    assert table.rows[2] == {"Sky": "rain", "Temp": "-3.5", "Café": "ja", "Play": "yes"}
    assert read(CLEAN, "cafe").table.target == read(CLEAN, "3").table.target == "Café"


@pytest.mark.parametrize(
    ("data", "notes"),
    [
        (CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"), []),
        (CLEAN.replace(",", "\t").replace("-", "−").encode("utf-16"), []),
        (CLEAN.replace(",", " , ").replace("\n", ",,\n\n"), []),
        (write_xlsx(line.split(",") for line in CLEAN.splitlines()), []),
        ("|" + (HEAD + "---,---,---,---\n" + BODY).replace(",", "|").replace("\n", "|\n|"), []),
        (ARFF, []),
        (ARFF.replace("sun,21.5,ja,no", "{1 21.5}"), []),
        ("Tennis, week 3\n\n" + CLEAN, ["title"]),
        (HEAD + ",(C),,\n" + BODY + "Total,87.25,,\n", ["filler"]),
        (CLEAN.replace("grey,12", HEAD + "grey,12"), ["filler"]),
        (CLEAN + "sun,5,ja,?\n", ["no-class"]),
        (numbered("nr,", lambda n: 70 - 3 * n), ["row-numbers"]),
        (numbered("Day,", lambda n: f"D{n + 1}"), ["row-numbers"]),
        (numbered(",", str), ["row-numbers"]),
        (numbered("", lambda n: n + 1), ["row-numbers"]),
        (numbered("Remark,", lambda _: ""), ["empty-column"]),
        (CLEAN.replace("9,nee,yes", "9,nee,YÉS").replace("30,nee", "30,Nee."), ["merged", "merged"]),
    ],
)
def test_other_ways_to_save_it(data, notes):
    examples = read(data)
    assert (examples.table, examples.numeric, codes(examples)) == (read(CLEAN).table, ("Temp",), notes)


def test_without_a_header():
    examples = read(BODY)
    assert (len(examples.table.rows), examples.table.target, codes(examples)) == (
        6,
        "column 4",
        ["no-header"],
    )
    assert read(BODY, names=["Sky", "Temp", "Café", "Play"]) == read(CLEAN)
    assert read(BODY, header=True).table.attributes == ("sun", "21.5", "ja")


def test_a_header_that_might_be_an_example():
    assert codes(read(CLEAN.replace("Sky", "rain"))) == ["header"]
    doubtful = BODY.replace("sun,21.5", "fog,21.5")
    with pytest.raises(KiaiError, match=r"line 1: .*--no-header"):
        read(doubtful)
    assert len(read(doubtful, header=False).table.rows) == 6


def test_spellings_can_be_kept_apart():
    genes = "Colour,Genes\nred,AA\nred,Aa\nwhite,aa\nred,AA\n"
    assert codes(read(genes)) == ["merged", "one-class"]
    assert read(genes, categories=["genes"]).table.classes == ("AA", "Aa", "aa")
    listed = read("@attribute c {r}\n@attribute g {AA,aa}\n@data\nr,AA\nr,aa\n")
    assert (listed.table.classes, codes(listed)) == (("AA", "aa"), ["kept-apart"])
    assert read("Price,Mark\n$,A\n$$,A*\n$,A\n").table.domains == {"Price": ("$", "$$"), "Mark": ("A", "A*")}


def test_missing_values():
    examples = read(CLEAN.replace("sun,18,nee", "None,NA,"))
    assert examples.table.rows[1] == {"Sky": "None", "Temp": "?", "Café": "?", "Play": "no"}
    assert (examples.incomplete, codes(examples)) == (("Temp", "Café"), ["taken-as-missing"])


def test_columns_on_request():
    text = numbered("x,", lambda n: n + 1)
    assert read(text, keep=["x"], ignore=["Sky"], categories=["Temp"])[0].attributes == ("x", "Temp", "Café")
    assert read(text, keep=["x"], categories=["Temp"]).numeric == ("x",)
    assert codes(read(numbered("Name,", lambda n: "abcdef"[n]))) == ["all-different"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200,50", "980", "7,5"], ("7.5", "980", "1200.5")),
        (["1,200.50", "980", "1e-2"], ("0.01", "980", "1200.5")),
        (["1,250", "2,500", "3,125"], ("1.25", "2.5", "3.125")),
        (["0", "1.0", "1"], ("0", "1")),
    ],
)
def test_numbers(cells, values):
    text = "x;class\n" + "".join(f"{cell};{label}\n" for cell, label in zip(cells, "pqp", strict=True))
    assert read(text).table.values("x") == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("9,nee", "9,5,nee"), "line 5: this row has 5 cells, and line 1 has 4"),
        (CLEAN.replace("9,nee", "9"), "line 5: this row has 3 cells"),
        (CLEAN + "sun,1O,ja,no\n", 'line 8: Temp holds numbers, and "1O"'),
        ("x;class\n980;p\n1.200;q\n5;p\n", "line 3: 1.200 in x may have decimals or thousands"),
        (CLEAN.replace("Café", "Sky"), '2 columns are called "Sky"'),
        (CLEAN.replace("Temp", ""), "column 2 has no name"),
        (CLEAN.replace(",", " "), "only one column"),
        ("Sky,id\nsun,1\nrain,2\nsun,3\n", "column 2 numbers the rows"),
        ("a,b\n" + "".join(f"u,{n}x\n" for n in range(101)), "101 values, and the limit is 100"),
        (HEAD, "no examples"),
        ("", "empty"),
        (b"%PDF-1.7", "not a text file"),
        (ARFF.replace("rain,9", "snow,9"), 'line 11: Sky has no value "snow"'),
        (ARFF.replace("rain,9", "rain,9e999999999"), "line 11: Temp is numeric"),
        (ARFF.replace("rain,9,", "rain,"), "line 11: this row has 3 values, for 4 attributes"),
        (ARFF.replace("9,nee,yes", "9,nee,yes,{2}"), "line 11: this row has a weight"),
        (ARFF.replace("REAL", "relational"), 'line 4: Temp has the type "relational"'),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(KiaiError, match=rf"^t\.csv.*{message}"):
        read(text)


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr("kiai.data.cells.MAX_ROWS", 5)
    for text in (CLEAN, ARFF):
        with pytest.raises(KiaiError, match="past the limit of 5 rows"):
            read(text)


def test_a_column_that_is_called_the_class_and_is_not_last_gets_a_note():
    table = b"Classification,a1,a2\n+,T,T\n-,T,F\n+,F,F\n"
    assert [note.code for note in read_examples("t", table).notes] == ["class-elsewhere"]
    assert not read_examples("t", table, "Classification").notes
