"""QTI 2.1: a test with a section per pool. The standard form suits Inspera; Ans has a dialect."""

from collections.abc import Iterator
from typing import NamedTuple

from kiai.export.files import XML, zipped
from kiai.export.model import Bank, Gap, Number, Question, centred
from kiai.export.pages import Page, as_mathml, as_tex, attribute
from kiai.export.pictures import PNG_FILE, pictures_in, png_files
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import decimal, decimals, rounded, unit

_NAMESPACE = 'xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1"'
_SCORE = '<variable identifier="SCORE"/>'
_POINT_DECIMALS = 6
# Floats may put an end of the band just outside the tolerance, so that gets a little more.
_SLACK_DECIMALS = 3


class _Dialect(NamedTuple):
    page: Page
    number_type: str
    shows_solution: tuple[str, ...]
    """The values of FEEDBACK."""


_STANDARD = _Dialect(
    Page(as_mathml, PNG_FILE, bare=True),
    "float",
    ("feedback_correct", "feedback_partially_correct", "feedback_wrong", "feedback_unanswered"),
)
_ANS = _Dialect(Page(as_tex, PNG_FILE, bare=True), "string", ("correct", "incorrect"))


def write(bank: Bank) -> bytes:
    return _package(bank, _STANDARD)


def write_for_ans(bank: Bank) -> bytes:
    return _package(bank, _ANS)


def _package(bank: Bank, dialect: _Dialect) -> bytes:
    files: dict[str, str | bytes] = {"imsmanifest.xml": _manifest(bank), "test.xml": _test(bank)}
    files |= {f"{question.name}.xml": _item(question, dialect) for question in bank.questions}
    return zipped(files | png_files(bank))


def _manifest(bank: Bank) -> str:
    def resource(name: str, kind: str, file: str, needs: str) -> str:
        return (
            f'<resource identifier="{name}" type="imsqti_{kind}_xmlv2p1" href="{file}">'
            f'<file href="{file}"/>{needs}</resource>\n'
        )

    def images(question: Question) -> str:
        shown = pictures_in(question.asked + question.solution)
        return "".join(f'<file href="{PNG_FILE.format(picture.name)}"/>' for picture in shown)

    needed = "".join(f'<dependency identifierref="{question.name}"/>' for question in bank.questions)
    items = "".join(resource(x.name, "item", f"{x.name}.xml", images(x)) for x in bank.questions)
    return (
        f'{XML}<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="{bank.name}-package">'
        "<metadata><schema>QTIv2.1 Package</schema><schemaversion>1.0.0</schemaversion></metadata>"
        f"<organizations/><resources>\n{resource(bank.name, 'test', 'test.xml', needed)}{items}"
        "</resources></manifest>\n"
    )


def _test(bank: Bank) -> str:
    sections = "".join(
        f'<assessmentSection identifier="{pool.name}" title="{attribute(pool.title)}" visible="true">'
        '<selection select="1"/>\n'
        + "".join(f'<assessmentItemRef identifier="{x.name}" href="{x.name}.xml"/>\n' for x in pool.questions)
        + "</assessmentSection>\n"
        for pool in bank.pools
    )
    most = _points(sum((pool.points for pool in bank.pools), ZERO))
    total = _set("SCORE", '<sum><testVariables variableIdentifier="SCORE"/></sum>')
    return (
        f'{XML}<assessmentTest {_NAMESPACE} identifier="{bank.name}" title="{attribute(bank.title)}">'
        f"{_float_outcome('SCORE', '0')}{_float_outcome('MAXSCORE', most)}"
        '<testPart identifier="part1" navigationMode="nonlinear" submissionMode="individual">\n'
        f"{sections}</testPart><outcomeProcessing>{total}</outcomeProcessing></assessmentTest>\n"
    )


def _item(question: Question, dialect: _Dialect) -> str:
    page = dialect.page
    gaps = {f"R{number}": gap for number, gap in enumerate(question.gaps, 1)}
    declared = "".join(_declaration(name, gap, dialect) for name, gap in gaps.items())
    asked = "".join(page.blocks(gap.prompt) + _interaction(name, gap, page) for name, gap in gaps.items())
    scoring = _scored_for_ans(*gaps.popitem()) if dialect is _ANS else "".join(_scored(gaps))
    solution, most = page.blocks(question.solution), _points(sum((x.points for x in question.gaps), ZERO))
    feedback = "".join(
        f'<modalFeedback outcomeIdentifier="FEEDBACK" identifier="{name}" showHide="show">'
        f"{solution}</modalFeedback>\n"
        for name in dialect.shows_solution
    )
    return (
        f'{XML}<assessmentItem {_NAMESPACE} identifier="{question.name}" title="{attribute(question.title)}"'
        f' adaptive="false" timeDependent="false">\n{declared}'
        f"{_float_outcome('SCORE', '0')}{_float_outcome('MAXSCORE', most)}"
        '<outcomeDeclaration identifier="FEEDBACK" cardinality="single" baseType="identifier"/>\n'
        f"<itemBody>{page.blocks(question.stem)}{asked}{page.blocks(question.rule)}</itemBody>\n"
        f"<responseProcessing>{scoring}</responseProcessing>\n{feedback}</assessmentItem>\n"
    )


def _float_outcome(name: str, default: str) -> str:
    return (
        f'<outcomeDeclaration identifier="{name}" cardinality="single" baseType="float">'
        f"<defaultValue><value>{default}</value></defaultValue></outcomeDeclaration>\n"
    )


def _declaration(name: str, gap: Gap, dialect: _Dialect) -> str:
    if isinstance(gap.answer, Number):
        # Ans keeps one number with a tolerance, and may take it from here.
        key = centred(gap.answer.band)[0] if dialect is _ANS else gap.answer.key
        kind, right = dialect.number_type, decimal(key)
    else:
        kind, right = "identifier", _right_options(name, gap)[0]
    return (
        f'<responseDeclaration identifier="{name}" cardinality="single" baseType="{kind}">'
        f"<correctResponse><value>{right}</value></correctResponse></responseDeclaration>\n"
    )


def _interaction(name: str, gap: Gap, page: Page) -> str:
    if isinstance(gap.answer, Number):
        return f'<p><textEntryInteraction responseIdentifier="{name}" expectedLength="12"/></p>'
    options = "".join(
        f'<simpleChoice identifier="{name}_{number}">{page.inline(option.shown)}</simpleChoice>'
        for number, option in enumerate(gap.answer.options, 1)
    )
    settings = f'responseIdentifier="{name}" shuffle="false" maxChoices="1"'
    return f"<choiceInteraction {settings}>{options}</choiceInteraction>"


def _right_options(name: str, gap: Gap) -> list[str]:
    assert not isinstance(gap.answer, Number)
    return [f"{name}_{number}" for number, option in enumerate(gap.answer.options, 1) if option.is_right]


def _is_right(name: str, gap: Gap) -> str:
    answer = f'<variable identifier="{name}"/>'
    if isinstance(gap.answer, Number):
        middle, tolerance = centred(gap.answer.band)
        slack = unit(max(decimals(middle) or 0, decimals(tolerance) or 0, 3) + _SLACK_DECIMALS)
        mode = f'toleranceMode="absolute" tolerance="{decimal(tolerance and tolerance + slack)}"'
        return f"<equal {mode}>{answer}{_value('float', decimal(middle))}</equal>"
    matches = [
        f"<match>{answer}{_value('identifier', option)}</match>" for option in _right_options(name, gap)
    ]
    return f"<or>{''.join(matches)}</or>" if matches[1:] else matches[0]


def _scored(gaps: dict[str, Gap]) -> Iterator[str]:
    """Inspera knows no template for this, and needs FEEDBACK to be set."""
    right = {name: _is_right(name, gap) for name, gap in gaps.items()}
    yield _set("SCORE", _value("float", "0"))
    for name, gap in gaps.items():
        yield _cases(
            (right[name], _set("SCORE", f"<sum>{_SCORE}{_value('float', _points(gap.points))}</sum>"))
        )
    empty = "".join(f'<isNull><variable identifier="{name}"/></isNull>' for name in gaps)
    yield _cases(
        (f"<and>{empty}</and>", _feedback("feedback_unanswered")),
        (f"<and>{''.join(right.values())}</and>", _feedback("feedback_correct")),
        (f"<or>{''.join(right.values())}</or>", _feedback("feedback_partially_correct")),
        otherwise=_feedback("feedback_wrong"),
    )


def _scored_for_ans(name: str, gap: Gap) -> str:
    full_marks = _set("SCORE", _value("float", _points(gap.points)))
    return _cases((_is_right(name, gap), full_marks + _feedback("correct")), otherwise=_feedback("incorrect"))


def _cases(*cases: tuple[str, str], otherwise: str = "") -> str:
    tags = ["responseIf", *["responseElseIf"] * (len(cases) - 1)]
    branches = "".join(f"<{tag}>{test}{then}</{tag}>" for tag, (test, then) in zip(tags, cases, strict=True))
    last = f"<responseElse>{otherwise}</responseElse>" if otherwise else ""
    return f"<responseCondition>{branches}{last}</responseCondition>\n"


def _feedback(name: str) -> str:
    return _set("FEEDBACK", _value("identifier", name))


def _set(outcome: str, expression: str) -> str:
    return f'<setOutcomeValue identifier="{outcome}">{expression}</setOutcomeValue>'


def _value(kind: str, value: str) -> str:
    return f'<baseValue baseType="{kind}">{value}</baseValue>'


def _points(points: Rational) -> str:
    return decimal(rounded(points, _POINT_DECIMALS))
