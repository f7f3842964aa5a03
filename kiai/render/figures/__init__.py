"""Figures as geometry. A template calls the `draw(voice, ...)` of a module as `figure.<module>(...)`."""
