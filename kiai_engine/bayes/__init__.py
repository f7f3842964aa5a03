"""Bayesian networks and their queries."""
