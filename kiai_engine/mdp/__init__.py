"""Markov decision processes and reinforcement learning."""
