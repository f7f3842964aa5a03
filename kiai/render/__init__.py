"""Turning documents into PDF, HTML, LaTeX, Markdown and plain text."""
