"""A course: one class, its assignments, and the totals over them."""
