"""Exercises on Markov decision processes and reinforcement learning."""
