import csv
import zipfile
from datetime import date, time
from decimal import Decimal
from io import BytesIO, StringIO

import pytest

from kiai.files.refusal import Reason, UnusableFile
from kiai.files.spreadsheets import write_csv, write_xlsx
from kiai.files.tables import read_table

ROWS = [("id", "name", "1a"), ("007", "Hof, Zoë van 't", "0,5"), ("s2", "Tom", "0,3; 0,7")]


def cells(data):
    return [row.cells for row in read_table("t", data)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_separator_encoding_and_line_end(separator, encoding, end):
    text = StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(ROWS)
    assert cells(text.getvalue().encode(encoding)) == ROWS


def test_rows_keep_their_numbers():
    rows = read_table("t", b'sep=;\nWeek 3, AI\n\n;;\na; "b;\nc"\n d ;0,5\n')
    assert [(row.number, row.cells) for row in rows] == [
        (2, ("Week 3, AI",)),
        (5, ("a", "b;\nc")),
        (7, ("d", "0,5")),
    ]


def test_an_open_quotation_mark_swallows_no_rows():
    with pytest.raises(UnusableFile, match=r"t\.csv: line 2 has a quotation mark"):
        read_table("t.csv", b'id,name\ns1,"Anna\ns2,Tom\n')


def test_workbook_cells_as_text(workbook):
    values = [1234567, 0.1 + 0.2, -0.04, 6e-05, "007", True, date(2025, 1, 2), time(1, 2)]
    data = workbook(
        lambda sheet: sheet.write_formula(2, 8, "=1/0", None, "#DIV/0!"), A=[[], [], values], Empty=[]
    )
    (row,) = read_table("t.xlsx", data)
    assert row.number == 3
    assert row.cells[:6] == ("1234567", "0.3", "-0.04", "6e-05", "007", "TRUE")
    assert row.cells[6:] == ("[date 02 Jan 2025]", "[time 01:02:00]", "#DIV/0!")


def test_a_far_away_cell_does_not_end_the_process(workbook):
    data = workbook(lambda sheet: sheet.write("CA1048576", 1), A=[[1]])
    with pytest.raises(UnusableFile) as caught:
        read_table("t.xlsx", data)
    assert caught.value.refusal.reason is Reason.TOO_LARGE


def test_what_is_no_table(workbook, zipped):
    for data in [workbook(A=[[1]])[:-99], zipped({"xl/workbook.xml": "<"}), b"%PDF-1.7", bytes(range(9)) * 9]:
        with pytest.raises(UnusableFile, match=r"^t\.xlsx: "):
            read_table("t.xlsx", data)


def test_csv_text_is_never_a_formula():
    row = ["=1+1", "+1", "@x", "-1+2", " =1", "a;=1", "-0.5", -2, Decimal("7.5"), None, "Zoë"]
    expected = "\ufeff'=1+1,'+1,'@x,'-1+2,' =1,a;'=1,-0.5,-2,7.5,,Zoë\r\n"
    assert write_csv([row]).decode() == expected
    assert write_csv([["id"]]) == b"id\r\n"


def test_xlsx_text_is_never_a_formula():
    rows = [["=1+1", "{=1}", "007", "<r>&</r>", "https://example.org"], [-2, Decimal("7.5"), None, "", 0]]
    data = write_xlsx(rows)
    assert cells(data) == [tuple(rows[0]), ("-2", "7.5", "", "", "0")]
    sheet = zipfile.ZipFile(BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b'<c r="A2"><v>-2</v>' in sheet
    assert write_xlsx(rows) == data
