"""Randomised exercises with derived marking for a university AI course."""

__version__ = "0.1.0"
