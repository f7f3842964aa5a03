"""Figures as geometry. Each module has a `draw(voice, ...)`, which a template calls as `figure.<module>(...)`."""
