"""All that the author of an exercise imports to define it and to draw its variants."""

from kiai_engine.exercise.definition import Exercise
from kiai_engine.exercise.drawer import Drawer, Drawn, draw, example, lecture_examples
from kiai_engine.exercise.options import DataKind, Option
from kiai_engine.exercise.stream import Draw, SettingKind, digest, hundredths, is_by_hand

__all__ = [
    "DataKind",
    "Draw",
    "Drawer",
    "Drawn",
    "Exercise",
    "Option",
    "SettingKind",
    "digest",
    "draw",
    "example",
    "hundredths",
    "is_by_hand",
    "lecture_examples",
]
