import zipfile
from io import BytesIO

import pytest
import xlsxwriter

from tests.kiai.term import Term


@pytest.fixture
def zipped():
    def build(files, method=zipfile.ZIP_DEFLATED):
        file = BytesIO()
        with zipfile.ZipFile(file, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return file.getvalue()

    return build


@pytest.fixture
def workbook():
    """An xlsx file, from rows by sheet name; `extra` gets the first sheet."""

    def build(extra=None, **sheets):
        file = BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            if extra:
                extra(book.worksheets()[0])
        return file.getvalue()

    return build


@pytest.fixture(scope="session")
def issued_term(tmp_path_factory):
    term = Term(tmp_path_factory.mktemp("term"))
    term.issue()
    return term


@pytest.fixture
def term(issued_term, tmp_path):
    return issued_term.copy_to(tmp_path / "ai")
