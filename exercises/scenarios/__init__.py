"""Stories and their data, shared between exercises."""
