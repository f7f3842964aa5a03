"""The commands of `kiai solve` for a Bayesian network."""

from typing import Any

import click

from kiai.cli.solve.files import OUTPUT, contents, deliver, file_argument


@click.command()
@file_argument("NETWORK")
@click.argument("statements", nargs=-1, required=True)
@OUTPUT
def independence(statements: tuple[str, ...], **options: Any) -> None:
    """Whether the arrows of a NETWORK guarantee STATEMENTS such as "A, B | C": A and B, given C."""
    from kiai.data.networks import read_network
    from kiai.data.queries import read_claims
    from kiai.solve.structure import solve_independence

    network = read_network(*contents(options["file"]))
    deliver(solve_independence(network, read_claims(";".join(statements), network)), **options)


@click.command()
@file_argument("NETWORK")
@click.argument("query")
@click.option("--order", metavar="A,B,...", default="", help="[default: the smallest product first]")
@OUTPUT
def elimination(query: str, order: str, **options: Any) -> None:
    """The factors that variable elimination makes for a QUERY on a NETWORK, and their sizes."""
    from kiai.data.networks import read_network
    from kiai.data.queries import read_query, read_variables
    from kiai.solve.structure import solve_elimination

    network = read_network(*contents(options["file"]))
    deliver(solve_elimination(network, read_query(query, network), read_variables(order, network)), **options)


@click.command()
@file_argument("NETWORK")
@click.argument("query")
@OUTPUT
def bayes(query: str, **options: Any) -> None:
    """A QUERY on a NETWORK (BIF, XMLBIF or TOML), or on a joint table.

    \b
    Put the query in quotes:
      "P(b | j, ~m)"
      "P(Disease=TGA | CO2Report=>=7.5)"
      "P(Disease | Age=0-3_days)"
    """
    from kiai.data.networks import read_network
    from kiai.data.queries import read_query
    from kiai.solve.bayes import solve_bayes

    network = read_network(*contents(options["file"]))
    deliver(solve_bayes(network, read_query(query, network)), **options)


COMMANDS = (independence, elimination, bayes)
