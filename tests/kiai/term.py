"""A small course of simulated students, for the tests of the commands and of the server."""

import json
import shutil
from datetime import datetime, timedelta

from click.testing import CliRunner

from kiai.cli import kiai
from kiai.store import change_store, open_store
from kiai.store.records import Saved

ANNA, BRAM, CAS = "s1000001", "s1000002", "s1000003"
CLASS = f"student,name\n{ANNA},Anna Berg\n{BRAM},Bram <b>Dijk</b>\n{CAS},Cas Eik\n"
WEEKS = ("week1", "week2", "week3")


def run(*words, code=0):
    result = CliRunner().invoke(kiai, list(map(str, words)), env={"KIAI_DEBUG": "" if code else "1"})
    assert result.exit_code == code, result.output or repr(result.exception)
    return result


def in_days(days):
    return datetime.now().replace(microsecond=0) + timedelta(days=days)


class Term:
    """Three weeks whose deadline was ten days ago. A sheet has two exercises of equal worth."""

    def __init__(self, home):
        self.home = home

    def issue(self):
        (self.home / "class.csv").write_text(CLASS)
        for week in WEEKS:
            self.rules(week)
            files = self.home / f"{week}.toml", "--roster", self.home / "class.csv", "--out", self.home / week
            run("sheet", *files, "--seed", 1, "--format", "txt")

    def copy_to(self, home):
        shutil.copytree(self.home, home)
        copy = Term(home)
        copy.plan()
        return copy

    def rules(self, week, days=-10, more=""):
        deadline = "" if days is None else f"deadline = {in_days(days)}"
        exercises = '[[exercise]]\nid = "q-update"\nfinal_only = true\n[[exercise]]\nid = "bellman"\n'
        (self.home / f"{week}.toml").write_text(f'title = "Week {week[-1]}"\n{deadline}\n{more}\n{exercises}')

    def plan(self, more="", weeks=WEEKS, **settings):
        entries = "".join(f'[[assignment]]\nfolder = "{x}"\n{settings.get(x, "")}\n' for x in weeks)
        (self.home / "course.toml").write_text(
            f'title = "AI"\nroster = "class.csv"\nscale = "dutch"\n{entries}{more}'
        )

    def code(self, week, student):
        with open_store(self.home / week) as store:
            return store.code_of(student[1:])

    def answer(self, week, student, right=2, days=-11, typed=()):
        """Saves the right answers to so many exercises, as the web does."""
        code = self.code(week, student)
        with change_store(self.home / week) as store:
            parts = [x for x in store.sheet(code).parts() if int(x[0][0]) <= right]
            answers = {name: part.key.answer(variant.name) for name, variant, part in parts}
            store.put("web", code, Saved(in_days(days), answers | dict(typed)))
            store.commit()

    def override(self, week, *words):
        run("override", self.home / week, *words)

    def results(self):
        result = run("course", self.home, "--json")
        self.said = result.stderr
        return {x["student"]: x for x in json.loads(result.stdout)["results"]}

    def totals(self):
        return [x["total"] for x in self.results().values()]
