"""Question banks for learning platforms, and an autograder for Gradescope.

`variants` draws variants, `parts` decides how each part is asked, and `bank` turns those into the neutral
`model`. A target is a line here and a function that writes that model.
"""

from typing import Literal, NamedTuple


class Target(NamedTuple):
    writer: str
    """The function from a bank to the bytes of its file."""
    suffix: str
    one_box: bool
    """A question takes one answer, so each part becomes a question of its own."""
    decimal_mark: Literal["point", "either", "interface"]
    importing: str
    """What the instructor does with the file."""
    tried: str = "This export has not been tried on a live platform"
    """What is known of how the platform takes it."""


TARGETS = {
    "moodle": Target(
        "kiai.export.moodle:write",
        ".xml",
        one_box=False,
        decimal_mark="point",
        importing="import it as Moodle XML, and give a quiz one random question from each category",
        tried="This export has been tried on a local Moodle 5.0 only",
    ),
    "canvas": Target(
        "kiai.export.canvas:write",
        ".zip",
        one_box=True,
        decimal_mark="interface",
        importing="import it as a QTI .zip file, which makes a classic quiz with a group per pool",
    ),
    "qti21": Target(
        "kiai.export.qti:write",
        ".zip",
        one_box=False,
        decimal_mark="point",
        importing="import it as QTI 2.1 (for Ans, export with --to ans)",
    ),
    "ans": Target(
        "kiai.export.qti:write_for_ans",
        ".zip",
        one_box=True,
        decimal_mark="point",
        importing="import it into a question bank as QTI 2.1",
    ),
    "brightspace": Target(
        "kiai.export.brightspace:write",
        ".csv",
        one_box=True,
        decimal_mark="either",
        importing="import into the Question Library, and make the question pools there",
    ),
}
