"""The failures that have an audience."""


class KiaiError(Exception):
    """Input that cannot be used. The message says what was wrong, where, and what would work."""


class ModelError(KiaiError, ValueError):
    """A table, network, world or query that has no meaning."""


class ExerciseError(KiaiError):
    """A mistake by the author of an exercise or template."""


class FormulaError(ExerciseError):
    """A formula that cannot be printed. `culprit` is the piece of it at fault, or else all of it."""

    def __init__(self, source: str, problem: str, culprit: str = "") -> None:
        super().__init__(source, problem, culprit)
        self.source, self.problem, self.culprit = source, problem, culprit or source

    def __str__(self) -> str:
        return f"in the formula {self.source}: {self.problem}"


class NoVariant(ExerciseError):
    """An exercise whose draws were all refused."""

    def __init__(self, exercise: str, problem: str) -> None:
        super().__init__(exercise, problem)
        self.exercise, self.problem = exercise, problem

    def __str__(self) -> str:
        return f"{self.exercise}: {self.problem}"
