"""The staff pages. Each module adds its own to the one blueprint."""

from kiai.web.staff import appeals, grades, marking, progress, review, uploads
from kiai.web.staff.frame import pages

__all__ = ["appeals", "grades", "marking", "pages", "progress", "review", "uploads"]
