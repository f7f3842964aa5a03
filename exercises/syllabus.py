"""Where the exercises stand in the course. It decides what a mix takes first, and what an exam defines."""

CORE = ("gain", "id3", "current-best", "bellman", "q-update", "joint", "node-order", "inference", "noisy-or")
"""What the lectures work out in full."""

ADVANCED_TOPICS = ("mdp",)

FURTHER = {
    "prefix-code": "The slides count questions, and do not build a code.",
    "gain-ratio": "The slides do not work out a gain ratio.",
    "tree-evaluation": "Thresholds on numbers and the rule for pruning are not on the slides.",
    "version-space": "The slides describe the version space, and do not work one out.",
    "policy-iteration": "The slides only name policy iteration.",
    "direct-utility": "The slides do not use the term reward-to-go.",
    "independence": "Blocked paths (d-separation) are not on the slides.",
    "naive-bayes": "Smoothing is not on the slides.",
    "sampling": "Rejection sampling and likelihood weighting are not on the slides.",
}
"""What some exercises on the lectures' subjects ask beyond the slides."""
