"""Filling in templates in one language.

What a template prints is text, never markup: a string is translated through the glossary and escaped, a
rational is written as a decimal, and a table or figure becomes a block of its own.
"""

import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import jinja2
from jinja2.runtime import Context

from kiai.compose import sections as files
from kiai.compose.sections import Section
from kiai.render.document import Beside, Block, Element, Inline, Passage, Table, escape
from kiai_engine import latex
from kiai_engine.errors import ExerciseError
from kiai_engine.exact import Rational
from kiai_engine.rounding import decimal

_BLOCK = "\0"


class Markdown(str):
    """Finished Markdown, which a template prints as it is."""

    __slots__ = ()


class Voice:
    """A language, its template sections, and the glossary of the exercise at hand."""

    def __init__(
        self,
        language: str,
        sections: Mapping[str, Section] | None = None,
        glossary: Mapping[str, str] | None = None,
    ) -> None:
        self.language = language
        self.sections = files.common(language) if sections is None else sections
        self.glossary = glossary or {}

    def name(self, english: str) -> str:
        """The name of a thing in this language, as plain text. Unknown names stay as they are."""
        return self.glossary.get(english, english)

    def math(self, source: str) -> latex.Tex:
        return latex.Tex(latex.translated(source, self.name) if self.glossary else source)

    def inline(self, value: object) -> Inline:
        """Any value as Markdown: for a table cell, or inside a sentence."""
        match value:
            case Markdown():
                return value
            case latex.Tex():
                return f"${self.math(value)}$"
            case str():
                return escape(self.name(value))
        return _plain(value).replace("-", "−")

    def passage(self, section: str, /, **facts: Any) -> Passage:
        """A section as blocks."""
        if (found := self.sections.get(section)) and found.is_static:
            return (found.source,) if found.source else ()
        blocks: list[Block] = []
        pieces = self._fill(section, facts | {"_show": self._markdown, "_blocks": blocks}).split(_BLOCK)
        mixed = [block for pair in zip(pieces, [*blocks, ""], strict=True) for block in pair]
        return tuple(filter(None, (block.strip() if isinstance(block, str) else block for block in mixed)))

    def say(self, section: str, /, **facts: Any) -> Markdown:
        """A section without tables or figures, as Markdown."""
        return Markdown(self._fill(section, facts | {"_show": self._markdown}).strip())

    def plain(self, section: str, /, **facts: Any) -> str:
        """A section without markup, as one line of plain text: a title, or a label in a figure."""
        return " ".join(self._fill(section, facts | {"_show": self._text}).split())

    def _markdown(self, value: object) -> str:
        if isinstance(value, latex.Tex):
            return self.math(value)
        return self.inline(value) if isinstance(value, str) else _plain(value)

    def _text(self, value: object) -> str:
        return self.name(value) if isinstance(value, str) else _plain(value)

    def _fill(self, name: str, facts: dict[str, Any]) -> str:
        section = self.sections.get(name)
        if section is None:
            file = self.sections["title"].path if "title" in self.sections else "the template"
            raise ExerciseError(f"{file} has no section @{name}")
        if section.is_static:
            return section.source
        try:
            template = _compiled(section.source)
            context = template.new_context(_GLOBALS | facts | {"voice": self}, shared=True)
            return "".join(template.root_render_func(context))
        except Exception as error:
            raise _located(error, section) from error


def check_syntax(section: Section) -> None:
    try:
        _compiled(section.source)
    except jinja2.TemplateSyntaxError as error:
        raise _located(error, section) from error


def _located(error: Exception, section: Section) -> ExerciseError:
    return ExerciseError(f"{section.path}:{section.starts - 1 + _line_of(error, section.source)}: {error}")


def _plain(value: object) -> str:
    if isinstance(value, Rational):
        return decimal(value)
    if isinstance(value, tuple):
        return f"({','.join(map(_plain, value))})"
    return str(value)


def _line_of(error: Exception, source: str) -> int:
    """The line within the section at which its template failed."""
    if isinstance(error, jinja2.TemplateSyntaxError):
        return error.lineno
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if "__jinja_template__" in frame.f_globals
    ]
    return _compiled(source).get_corresponding_lineno(lines[0]) if lines else 0


@jinja2.pass_context
def _finalize(context: Context, value: object) -> str:
    if isinstance(value, Element):
        context["_blocks"].append(value)
        return _BLOCK
    shown: str = context["_show"](value)
    return shown


@jinja2.pass_context
def _insert(context: Context, section: str, /, **facts: Any) -> Markdown:
    """Another section in this place, with its figures. It sees the facts of this one too."""
    return Markdown(context["voice"]._fill(section, context.get_all() | facts))


@jinja2.pass_context
def _table(context: Context, header: Iterable[object], rows: Iterable[Iterable[object]]) -> Table:
    cell = context["voice"].inline
    return Table(tuple(map(cell, header)), tuple(tuple(map(cell, row)) for row in rows))


@jinja2.pass_context
def _series(context: Context, values: Sequence[object], last: str = "and") -> Markdown:
    """`a, b and c`; with "or" as its argument, `a, b or c`."""
    voice = context["voice"]
    shown = [
        voice.inline(value) if isinstance(value, latex.Tex) else context["_show"](value) for value in values
    ]
    head = ", ".join(shown[:-1])
    return Markdown(f"{head} {voice.plain(last)} {shown[-1]}" if head else "".join(shown))


@jinja2.pass_context
def _joined(context: Context, values: Iterable[object], between: str = ", ") -> Markdown:
    """Like Jinja's `join`, but each value is printed as it would be by itself."""
    return Markdown(between.join(map(context["_show"], values)))


@jinja2.pass_context
def _pairs(context: Context, pairs: Any, pattern: str = "{name} = {value}") -> list[Markdown]:
    """Each item of a mapping, or each pair of a list, written by the pattern."""
    show, items = context["_show"], pairs.items() if isinstance(pairs, Mapping) else pairs
    return [Markdown(pattern.format(name=show(name), value=show(value))) for name, value in items]


@jinja2.pass_context
def _in_code(context: Context, name: str) -> Markdown:
    """A name between backticks, where an escaped sign would print with its backslash."""
    return Markdown(" ".join(context["voice"].name(name).replace("`", "'").split()))


class _Figures:
    """`figure.grid(...)` in a template calls `depict` in `kiai/compose/figures/grid.py`, with the voice."""

    def __getattr__(self, name: str) -> Callable[..., Element]:
        module = f"kiai.compose.figures.{name}"
        depict = find_spec(module) and getattr(import_module(module), "depict", None)
        if not depict:
            raise ExerciseError(f"there is no figure.{name}")
        return jinja2.pass_context(partial(_with_voice, depict))


def _with_voice(depict: Callable[..., Element], context: Context, /, *args: Any, **options: Any) -> Element:
    return depict(context["voice"], *args, **options)


_ENVIRONMENT = jinja2.Environment(
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
    undefined=jinja2.StrictUndefined,
    finalize=_finalize,
    optimized=False,  # Folding constants takes longer than a section's few runs gain by it.
)
_ENVIRONMENT.filters |= {"series": _series, "joined": _joined, "pairs": _pairs, "in_code": _in_code}
_GLOBALS: dict[str, Any] = {
    "beside": lambda *items: Beside(items),
    "figure": _Figures(),
    "insert": _insert,
    "range": range,
    "table": _table,
    "tex": latex.Tex,
    "word": latex.word,
    "zip": zip,
}


@cache
def _compiled(source: str) -> jinja2.Template:
    return _ENVIRONMENT.from_string(source)
