"""The web service: practice for anyone, or one assignment for its students and staff."""
