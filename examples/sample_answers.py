"""Print a sample submission for the default sheet in a folder: a right answer, a slip and a follow-through.

The simulated student gets the entropies right, forgets to weigh the branches, and goes on correctly.
"""

import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from kiai.store import open_store
from kiai.workflows.keys import keys

with open_store(Path(sys.argv[1])) as store:
    sheet = next(keys(store))

before, *later = (part for part in sheet.parts if part.exercise == "gain")
print(f"sheet: {sheet.sheet}\nstudent: sample\n{before.id}: {before.answer}")
for part, gain in pairwise(later):
    unweighted = {slip.name: slip.answer for slip in part.slips}.get("unweighted-mean")
    print(f"{part.id}: {unweighted or part.answer}")
    if unweighted:
        print(f"{gain.id}: {float(Fraction(before.answer) - Fraction(unweighted)):.4f}")
        break
