"""The solvers for learning from examples as derivations, with their slips, for exercises and `kiai solve`."""
