import pytest


@pytest.fixture
def plain_pictures(monkeypatch):
    """Making a PNG is slow, and has a test of its own."""
    for writer in ("canvas", "qti"):
        monkeypatch.setattr(f"kiai.export.{writer}.png", lambda picture: picture.svg)
