"""The solvers for Bayesian networks as derivations, with their slips, for exercises and `kiai solve`."""
