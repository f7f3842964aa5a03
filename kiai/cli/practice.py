"""`kiai practice`."""

from contextlib import suppress

import click

import exercises
from kiai.cli.common import (
    CONVENTIONS,
    FINAL_ONLY,
    LANGUAGE,
    exercise_names,
    language_option,
    print_table,
    suggest,
    tell,
)


@click.command()
@exercise_names()
@click.option("--lang", "language", type=LANGUAGE, default="en", show_default=True, help="The language.")
@FINAL_ONLY
@CONVENTIONS
@click.option("--seed", metavar="N", help="Start with this variant, such as one that a friend had.")
@click.option(
    "--exam",
    "minutes",
    type=click.IntRange(5, 240),
    metavar="MINUTES",
    help="Sit a mock exam of this length.",
)
@click.option("--progress", "only_progress", is_flag=True, help="Only show how you have done so far.")
def practice(
    names: tuple[str, ...],
    language: str,
    final_only: bool,
    conventions: str | None,
    seed: str | None,
    minutes: int | None,
    only_progress: bool,
) -> None:
    """Practise in the terminal, with a verdict at once, hints and solutions.

    Of several exercises, or with none named, a coach picks the next one and says why.

    \b
    At the prompt:
      ?    a hint           :n   the next variant
      !    the solution     :q   stop

    \b
    Examples:
      kiai practice
      kiai practice bayes --lang nl
      kiai practice bellman:gamma=0.9
      kiai practice mdp --exam 30
    """
    from msgspec.structs import replace

    from kiai.compose.voice import Voice
    from kiai.practice import terminal
    from kiai.practice.rounds import new_token
    from kiai.spec import catalogue

    named = catalogue.items(names or list(exercises.TOPICS), "", whole_topics=True)
    named = tuple(catalogue.with_conventions(item, conventions) for item in named)
    items, voice = {item.id: replace(item, final_only=final_only) for item in named}, Voice(language)
    if only_progress:
        _show_progress(list(items), language)
        return
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives the prompt editing and a history)
    if minutes:
        terminal.sit_exam(items, minutes, seed or new_token(), voice)
    else:
        terminal.practise(items, seed, voice)
    click.echo()
    suggest(voice.plain("practice-see-progress"), "practice", *language_option(language), "--progress")


def _show_progress(among: list[str], language: str) -> None:
    from time import time

    from kiai.compose.voice import Voice
    from kiai.practice import coach, progress, terminal

    voice, history = Voice(language), progress.load()
    rows = [
        (name, mastery.score_text(voice), voice.plain(f"level {mastery.level}"))
        for name, mastery in coach.masteries(history, among, int(time())).items()
        if mastery.parts
    ]
    print_table(rows)
    if rows:
        habits = terminal.habit_blocks(
            "coach-habits", [x for x in coach.habits(history) if x.exercise in among], voice
        )
        terminal.show([*habits, terminal.advice_callout(terminal.next_step(among), voice)])
    tell(
        f"{voice.plain('practice-kept')} {progress.folder()}" if rows else voice.plain("practice-nothing-yet")
    )
    suggest(voice.plain("practice-go-on"), "practice", *language_option(language))
