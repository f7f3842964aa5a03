import pytest


@pytest.fixture
def plain_pictures(monkeypatch):
    """Making a PNG is slow, and has a test of its own."""
    monkeypatch.setattr("kiai.export.pictures.png", lambda picture: picture.svg)
