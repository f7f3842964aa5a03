"""Worked solutions for an instructor's own data. Their words are in `common/solve*.md`.

Each solver gives a `Solved`. Working that would run past a few pages is left out, and the text says so.
"""
