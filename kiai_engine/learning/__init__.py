"""Learning from examples: entropy, gain and decision trees."""
