"""Simulated students who solve from the question's data, and share no derivation with the key.

`python -m tests.students` prints how fairly they are marked; `measuring.measure` returns the figures.
The solvers are worth having only while they stay independent: write them from the printed sheet and a
textbook, never from an exercise's working or from the grader.
"""
