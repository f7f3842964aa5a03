"""Exercises on Bayesian networks."""
