import zipfile

import pytest

from kiai.classroom import uploads
from kiai.classroom.uploads import walk
from kiai_engine.errors import KiaiError

ANNA = "48213-90417 - Anna de Vries - Sep 24, 2025 926 PM"
TOM = "48214-90417 - Tom Bakker - Sep 24, 2025 926 PM"


@pytest.fixture
def found(tmp_path):
    """What comes out of a zip: the bytes or the reason, by path."""

    def run(data):
        (tmp_path / "all.zip").write_bytes(data)
        return {
            upload.path.partition("all.zip")[2]: upload.refusal.reason if upload.refusal else upload.data
            for upload in walk([tmp_path / "all.zip"])
        }

    return run


def test_a_mac_zip_holds_one_submission(found, zipped):
    litter = ["__MACOSX/._s01.txt", ".DS_Store", "empty/", "~$s01.docx", "Thumbs.db"]
    assert found(zipped({"s01.txt": "1", **dict.fromkeys(litter, "")})) == {"/s01.txt": b"1"}


def test_nothing_to_find(tmp_path):
    assert list(walk([tmp_path])) == []
    with pytest.raises(KiaiError, match="gone: no such file or folder"):
        walk([tmp_path, tmp_path / "gone"])


def test_only_brightspaces_own_index_is_skipped(found, zipped):
    assert list(found(zipped({"w/index.html": "", f"w/{ANNA}/index.html": ""}))) == [f"/w/{ANNA}/index.html"]
    assert list(found(zipped({"index.html": ""}))) == ["/index.html"]


def test_folders_and_zips_within_zips(tmp_path, zipped):
    (tmp_path / ANNA).mkdir()
    (tmp_path / "index.html").touch()
    (tmp_path / ANNA / "a.ZIP").write_bytes(zipped({"b\\c.zip": zipped({"Zoe\u0308.txt": "1"})}))
    (upload,) = walk([tmp_path])
    assert upload.path == f"{tmp_path.as_posix()}/{ANNA}/a.ZIP/b/c.zip/Zoë.txt"
    assert (upload.name, upload.data, upload.origin.name) == ("Zoë.txt", b"1", "Anna de Vries")


def test_a_name_in_utf8_that_does_not_say_so(found, zipped):
    assert list(found(zipped({"ZoXX": ""}).replace(b"ZoXX", "Zoë".encode()))) == ["/Zoë"]


def test_one_bad_file_never_stops_the_rest(found, zipped):
    deep = zipped({"a": "1"})
    for _ in range(3):
        deep = zipped({"z.zip": deep})
    locked = bytearray(zipped({"a": "1"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    files = {
        "big.txt": bytes(uploads.MAX_FILE + 1),
        "broken.zip": b"PK",
        "bzip.zip": zipped({"a": "1"}, zipfile.ZIP_BZIP2),
        "changed.zip": zipped({"a": "right"}, zipfile.ZIP_STORED).replace(b"right", b"wrong"),
        "deep.zip": deep,
        "empty.zip": zipped({}),
        "locked.zip": bytes(locked),
        "ok.txt": "1",
    }
    assert found(zipped(files)) == {
        "/big.txt": "too-large",
        "/broken.zip": "damaged",
        "/bzip.zip/a": "unsupported",
        "/changed.zip/a": "damaged",
        "/deep.zip/z.zip/z.zip/z.zip": "too-large",
        "/empty.zip": "empty",
        "/locked.zip/a": "encrypted",
        "/ok.txt": b"1",
    }


def test_a_students_zip_cannot_use_up_the_limits_of_the_class(found, zipped, monkeypatch):
    monkeypatch.setattr(uploads, "CLASS_LIMITS", (600, 2**20))
    many = zipped({str(number): "" for number in range(501)})
    data = zipped({f"{ANNA}/a.zip": many, f"{TOM}/a.zip": zipped({"a": "1"})})
    assert found(data) == {f"/{ANNA}/a.zip": "too-large", f"/{TOM}/a.zip/a": b"1"}
    assert found(zipped({"a": bytes(2**19), "b": bytes(2**19 + 1)})) == {"": "too-large"}
