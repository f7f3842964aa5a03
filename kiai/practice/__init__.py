"""Practising one exercise at a time, with a verdict at once."""
