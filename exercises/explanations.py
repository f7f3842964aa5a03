"""The bank of “explain why” questions. Their words are in `templates/<language>/explanations.toml`."""

TOPICS: dict[str, dict[str, tuple[int, ...]]] = {
    "learning": {
        "kinds-of-learning": (1, 1, 1, 1),
        "bias": (2, 1, 1),
        "path-per-example": (1, 1, 1),
        "id3-cases": (1, 1, 1, 1, 1),
        "id3-greedy": (1, 1, 2),
        "entropy-meaning": (1, 1, 1),
        "gain-weights": (1, 1, 1),
        "zero-gain": (1, 1, 1),
        "many-values": (1, 1, 2),
        "pruning": (1, 1, 2),
        "test-set": (1, 2, 1),
        "parity-tree": (1, 1, 1),
        "counting-functions": (2, 1, 1),
        "current-best-search": (1, 1, 2),
        "version-space-bounds": (1, 2, 1),
    },
    "mdp": {
        "policy-not-plan": (1, 1, 1),
        "discount": (1, 1, 1),
        "bellman-iteration": (1, 1, 1, 1),
        "step-reward": (1, 1, 1),
        "td-or-direct": (1, 1, 1, 1),
        "q-without-model": (2, 1, 1),
    },
    "bayes": {
        "deriving-bayes": (1, 1, 2),
        "rare-disease": (1, 1, 1),
        "causal-knowledge": (1, 1, 1),
        "common-cause": (1, 1, 1, 1),
        "network-size": (1, 1, 2),
        "missing-arrow": (1, 1, 1),
        "causes-first": (1, 2, 1),
        "explaining-away": (1, 2, 1),
        "blanket-members": (1, 1, 2),
        "noisy-or-assumptions": (1, 1, 2, 1),
        "naive-assumption": (1, 1, 1, 1),
        "kinds-of-inference": (1, 1, 1, 1),
        "removing-loops": (1, 2, 2),
        "sampling-evidence": (1, 1, 1),
    },
}
"""The questions of each topic, each with the points for the elements of its model answer."""

POINTS = {name: points for questions in TOPICS.values() for name, points in questions.items()}
TOPIC_OF = {name: topic for topic, questions in TOPICS.items() for name in questions}

DEFINED_BY: dict[str, tuple[str, ...]] = {
    "id3-cases": ("id3",),
    "version-space-bounds": ("version-space",),
    "causes-first": ("node-order", "order-choice"),
    "removing-loops": ("clustering", "cluster-choice"),
}
"""The exercises whose definitions answer a question. Beside it, they leave those out."""

ANSWERED_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "many-values": {"gain-ratio": ()},
    "noisy-or-assumptions": {"noisy-or": ("table", "recover")},
    "sampling-evidence": {"sampling": ()},
}
"""The exercises that cannot be asked without answering a question, each with its forms that can."""

GIVES_AWAY: dict[str, dict[str, tuple[str, ...]]] = {
    "counting-functions": {"hypothesis-count": ("functions",)},
    "bellman-iteration": {"update-formulas": ("bellman",)},
    "network-size": {"parameter-count": ("joint-numbers", "bound", "large-joint")},
}
"""The parts of exercises whose formula a question prints."""
