"""What an audit measures, and the targets that every exercise is held to."""

from typing import NamedTuple


class Target(NamedTuple):
    about: str
    at_least: bool
    limit: float | None
    final_only: float | None = None
    """The limit when only final answers are asked, if that is another one."""
    needs_working: bool = False
    """Whether there is no limit then, as final answers alone may show no work to go by."""

    def bound(self, final_only: bool) -> float | None:
        if final_only and self.needs_working:
            return None
        return self.final_only if final_only and self.final_only is not None else self.limit


TARGETS = {
    "kept": Target("draws that the filter keeps", True, None),
    "distinct": Target("variants that are distinct", True, 0.99),
    "keys": Target("keys that earn full marks", True, 1),
    "slip_answers": Target("slips' answers that earn their diagnosis", True, 1),
    "honest_loss": Target("parts lost by honest students", False, 0.001),
    "slips_named": Target("slips diagnosed by name", True, 0.99, 0.98),
    "carried_loss": Target("further parts lost by carrying a slip on", False, 0),
    "error_loss": Target("points lost beyond the part of one error", False, 0.015, needs_working=True),
    "error_reviews": Target("review items per exercise with one error", False, None),
    "misread_loss": Target(
        "points lost beyond the part of one misread given", False, 0.15, needs_working=True
    ),
    "two_decimals": Target("points lost by writing two decimals", False, None),
    "rounded_to_two": Target("points lost by rounding every step to two decimals", False, None),
    "pointed_at": Target("misreads and swaps that a remark points at", True, None),
    "misdiagnosed": Target("other errors taken for a slip, without doubt", False, None),
    "wrong_operations": Target("wrong operations that earn full marks", False, 0.01, 0.03),
    "guessing": Target("computed parts earned by guessing", False, 0.03),
    "farming": Target("computed parts earned by farming follow-through", False, 0.05),
    "same_choice": Target("lead over chance of always giving one answer", False, 0.05),
    "shortcuts": Target("computed parts earned by copying a number or ignoring updates", False, 0.05),
    "stale_choice": Target("lead over chance of choosing without the updates", False, 0.05),
}


class Measure(NamedTuple):
    hits: float
    out_of: int

    @property
    def share(self) -> float | None:
        return self.hits / self.out_of if self.out_of else None


class Report(NamedTuple):
    exercise: str
    variants: int
    final_only: bool
    measures: dict[str, Measure]
    refused: dict[str, int]
    """Why the filter drew again, and how often."""

    def meets(self, name: str) -> bool:
        target, share = TARGETS[name], self.measures[name].share
        bound = target.bound(self.final_only)
        if share is None or bound is None:
            return True
        return share >= bound if target.at_least else share <= bound

    @property
    def missed(self) -> list[str]:
        return [name for name in TARGETS if not self.meets(name)]
