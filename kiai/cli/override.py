"""`kiai override`."""

import click


@click.group()
def override() -> None:
    """Correct marks by hand."""
