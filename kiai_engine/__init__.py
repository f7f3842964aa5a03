"""Exact solvers, and the derivations from which keys, solutions and marks follow."""
