"""The kinds of answer, as frozen data. A new kind joins `Key`, and gets a module in `grader.kinds`."""

from typing import TypeAlias

from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.code import CodeKey
from kiai_engine.keys.entries import EntriesKey
from kiai_engine.keys.factorisation import FactorisationKey
from kiai_engine.keys.formula import FormulaKey
from kiai_engine.keys.hypotheses import HypothesesKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.order import OrderKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.keys.tree import TreeKey

Key: TypeAlias = (
    NumberKey
    | CountKey
    | ChoiceKey
    | HypothesesKey
    | FormulaKey
    | TreeKey
    | CodeKey
    | PolicyKey
    | OpenKey
    | SetKey
    | FactorisationKey
    | ParentsKey
    | OrderKey
    | EntriesKey
    | SymbolicKey
)
