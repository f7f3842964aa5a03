"""LaTeX math: the part of it that every format prints alike, and how it is measured and broken into lines."""
