"""Figures as geometry. A template calls the `depict(voice, ...)` of a module as `figure.<module>(...)`."""
