"""The kinds of answer, as frozen data. A new kind joins `Key`, and gets a module in `grader.kinds`."""

from typing import TypeAlias

from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.sets import SetKey

Key: TypeAlias = NumberKey | CountKey | ChoiceKey | SetKey
