"""`kiai solve`."""

import click

from kiai.cli.solve import networks, processes, tables


@click.group(commands=[*tables.COMMANDS, *networks.COMMANDS, *processes.COMMANDS])
def solve() -> None:
    """Work out a table, network, grid, process or episodes of your own.

    \b
    Examples:
      kiai solve gain tennis.csv
      kiai solve id3 lenses.arff --out tree.pdf
      kiai solve naive-bayes tennis.csv "Outlook=sunny, Wind=strong"
      kiai solve bayes burglary.bif "P(b|j)"
      kiai solve grid world.txt --gamma 0.9 --sweeps 3
      kiai solve mdp racecar.csv --gamma 0.5
      kiai solve episodes runs.csv --gamma 1 --alpha 0.5
    """
