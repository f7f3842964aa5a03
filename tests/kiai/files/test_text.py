import pytest

from kiai.files.text import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["", "id;naam\r\ns01;Zoë van 't Hof\r\n", "1a: –0,5 × 2\n1b: één\n"])
def test_what_editors_save(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_an_accent_far_into_a_file():
    text = "s1234567,Anna\n" * 20_000 + "s1,Zoë"
    assert decode(text.encode("cp1252")) == decode(text.encode()) == text
