"""Formulas in symbols and probabilities: their trees, how they are printed, and when two are the same."""
