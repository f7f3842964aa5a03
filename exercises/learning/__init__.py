"""Exercises on learning from examples."""
