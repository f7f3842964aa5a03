"""The solvers for decision processes as derivations, with their slips, for exercises and `kiai solve`."""
