"""`kiai practice`."""

from contextlib import suppress
from functools import partial

import click

import exercises
from kiai.cli.common import LANGUAGE, complete_exercise, language_option, print_table, suggest, tell


@click.command()
@click.argument("names", metavar="[EXERCISE | TOPIC]...", nargs=-1, shell_complete=complete_exercise)
@click.option("--lang", "language", type=LANGUAGE, default="en", show_default=True, help="The language.")
@click.option("--final-only", is_flag=True, help="Ask only the final answers, without the steps.")
@click.option("--seed", metavar="N", help="Start with this variant, such as one that a friend had.")
@click.option("--progress", "only_progress", is_flag=True, help="Only show how you have done so far.")
def practice(
    names: tuple[str, ...], language: str, final_only: bool, seed: str | None, only_progress: bool
) -> None:
    """Practise in the terminal, with a verdict at once, hints and solutions.

    Of several exercises, or with none named, you get the one that you get wrong most.

    \b
    At the prompt:
      ?    a hint           :n   the next variant
      !    the solution     :q   stop

    \b
    Examples:
      kiai practice
      kiai practice bayes --lang nl
      kiai practice bellman:gamma=0.9
    """
    import random

    from msgspec.structs import replace

    from kiai.compose.voice import Voice
    from kiai.practice import progress, terminal
    from kiai.practice.rounds import new_token, practice_round, weakest
    from kiai.spec import catalogue

    items = {
        item.id: item for item in catalogue.items(names or list(exercises.TOPICS), "", whole_topics=True)
    }
    file, voice, token = progress.progress_file(), Voice(language), seed or new_token()
    if only_progress:
        tallies = progress.tallies(file)
        rows = [
            (name, voice.plain("practice-count", tally=tallies[name])) for name in items if name in tallies
        ]
        print_table(rows)
        tell(f"{voice.plain('practice-kept')} {file}" if rows else voice.plain("practice-nothing-yet"))
        suggest(voice.plain("practice-go-on"), "practice", *language_option(language))
        return
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives the prompt editing and a history)
    terminal.show(voice.passage("practice-keys"))
    with suppress(click.Abort):
        while True:
            item = items[weakest(progress.tallies(file), list(items), random.Random(token))]
            drawn = practice_round(replace(item, final_only=final_only), token, language)
            click.echo(f"{item.id}, variant {token}")
            terminal.Round(drawn, voice, partial(progress.record, file, item.id)).play()
            token = new_token()
    click.echo()
    suggest(voice.plain("practice-see-progress"), "practice", *language_option(language), "--progress")
