"""Filling in templates and figures: the words and pictures of a variant or a message."""
