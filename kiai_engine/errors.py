"""The failures that have an audience."""


class KiaiError(Exception):
    """Input that cannot be used. The message says what was wrong, where, and what would work."""


class ModelError(KiaiError, ValueError):
    """A table, network, world or query that has no meaning."""


class ExerciseError(KiaiError):
    """A mistake by the author of an exercise or template."""
