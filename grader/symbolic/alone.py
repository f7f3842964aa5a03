"""Reading a formula without its question, to show how it is understood."""

import re
from string import ascii_uppercase

from grader.limits import check_size
from grader.names import Names
from grader.symbolic.grammar import equations
from kiai_engine.bayes.network import BOOLEAN
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.symbolic.printing import as_text
from kiai_engine.symbolic.terms import ALPHA, GAMMA, Notation

_LETTERS = Notation(
    parents=dict.fromkeys(ascii_uppercase, ()),
    states=dict.fromkeys(ascii_uppercase, BOOLEAN),
    names={letter: letter for letter in ascii_uppercase},
    symbols={ALPHA.name: 0},
)
_SYMBOLS = Notation(
    symbols={"R": 1, "U": 1, "Q": 2} | dict.fromkeys(("p", "n", "H", "H1", "H2", ALPHA.name, GAMMA.name), 0),
    actions=ACTIONS,
    arguments={"s": "(s)", "s'": "(s')", "a": "a"},
)
_PROBABILITY = re.compile(r"(?:P|[Pp]r|p(?=\([^-+()]*\)))\s*(?:\\left)?[(\[]")


def shown(text: str) -> str:
    """In a formula with probabilities, any letter is a variable that is true or false. Raises Unreadable."""
    check_size(text)
    found = equations(text, _LETTERS if _PROBABILITY.search(text) else _SYMBOLS, Names({}, {}))
    return "; ".join(" = ".join(map(as_text, sides)) for sides in found)
