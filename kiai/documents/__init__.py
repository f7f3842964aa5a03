"""The documents that people get: sheets, solutions, marking schemes and feedback."""
