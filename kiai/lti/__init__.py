"""A course inside a learning platform, through LTI 1.3."""
