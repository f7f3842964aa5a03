"""Canvas's QTI 1.2: a quiz with a random group per pool. It holds keys only, because Canvas gives full
marks for every range that is listed, whatever score that sets."""

from html import escape

from kiai.export.files import XML, zipped
from kiai.export.model import Bank, Choice, Number, Pool, Question
from kiai.export.pages import Page, as_tex, attribute
from kiai.export.pictures import PNG_FILE, png_files
from kiai.render.document import Passage
from kiai_engine.bands import holds
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import LOOSE, amount, decimal, decimals, rounded

_PAGE = Page(as_tex, "%24IMS-CC-FILEBASE%24/" + PNG_FILE)
# A classic quiz rounds what is typed before it marks it.
_DECIMALS_KEPT = 4
# Canvas drops a text of over 16,384 characters, which it counts after it has rewritten the links.
_LONGEST_TEXT = 15_000
_BOX = (
    '<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal">'
    '<response_label ident="answer1"/></render_fib></response_str>'
)


def write(bank: Bank) -> bytes:
    name, title = bank.name, attribute(bank.title)
    groups = "".join(_group(pool, bank) for pool in bank.pools)
    images = png_files(bank)
    points = amount(sum((pool.points for pool in bank.pools), ZERO))
    files = {
        "imsmanifest.xml": _manifest(name, list(images)),
        f"{name}/assessment_meta.xml": f'{XML}<quiz identifier="{name}"'
        f' xmlns="http://canvas.instructure.com/xsd/cccv1p0"><title>{title}</title>'
        "<shuffle_answers>false</shuffle_answers><quiz_type>assignment</quiz_type>"
        f"<points_possible>{points}</points_possible></quiz>\n",
        f"{name}/{name}.xml": f'{XML}<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f'<assessment ident="{name}" title="{title}"><section ident="root_section">\n{groups}'
        "</section></assessment></questestinterop>\n",
    }
    return zipped({**files, **images})


def _manifest(name: str, images: list[str]) -> str:
    meta = f"{name}/assessment_meta.xml"
    pictures = "".join(
        f'<resource identifier="{name}-image-{number}" type="webcontent" href="{x}">'
        f'<file href="{x}"/></resource>\n'
        for number, x in enumerate(images, 1)
    )
    return (
        f'{XML}<manifest identifier="{name}-package"'
        ' xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">'
        "<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>"
        f'<organizations/><resources>\n<resource identifier="{name}" type="imsqti_xmlv1p2">'
        f'<file href="{name}/{name}.xml"/><dependency identifierref="{name}-meta"/></resource>\n'
        f'<resource identifier="{name}-meta" href="{meta}"'
        ' type="associatedcontent/imscc_xmlv1p1/learning-application-resource">'
        f'<file href="{meta}"/></resource>\n{pictures}</resources></manifest>\n'
    )


def _group(pool: Pool, bank: Bank) -> str:
    return (
        f'<section ident="{bank.name}-{pool.name}" title="{attribute(pool.title)}"><selection_ordering>'
        "<selection><selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{amount(pool.points)}</points_per_item></selection_extension></selection>"
        f"</selection_ordering>\n{''.join(_item(question, bank) for question in pool.questions)}</section>\n"
    )


def _item(question: Question, bank: Bank) -> str:
    (gap,) = question.gaps
    scaling: Passage = ()
    if isinstance(gap.answer, Number):
        factor = _factor(gap.answer)
        scaling = bank.voice.passage("bank-scaled", factor=factor) if factor > 1 else ()
        kind, response, right = "numerical", _BOX, [_range(gap.answer, factor)]
    else:
        kind, (response, right) = "multiple_choice", _options(gap.answer)
    text = _PAGE.blocks((*question.stem, *gap.prompt, *scaling, *question.rule))
    if len(text) > _LONGEST_TEXT:
        raise KiaiError(
            f"{question.title} is too long for Canvas: its HTML has over {_LONGEST_TEXT:,} characters"
        )
    facts = {"question_type": f"{kind}_question", "points_possible": amount(gap.points)}
    fields = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel>"
        f"<fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in facts.items()
    )
    scoring = "".join(
        f'<respcondition continue="No"><conditionvar>{condition}</conditionvar>'
        '<setvar action="Set" varname="SCORE">100</setvar></respcondition>'
        for condition in right
    )
    return (
        f'<item ident="{question.name}" title="{attribute(question.title)}">'
        f"<itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata>"
        f"<presentation>{_material(text)}{response}</presentation><resprocessing><outcomes>"
        '<decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>'
        '<respcondition continue="Yes"><conditionvar><other/></conditionvar>'
        f'<displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>{scoring}'
        '</resprocessing><itemfeedback ident="general_fb"><flow_mat>'
        f"{_material(_PAGE.blocks((*question.solution, *scaling)))}</flow_mat></itemfeedback></item>\n"
    )


def _factor(number: Number) -> int:
    """A small number is asked in thousandths or less, so that rounding loses no key and lets in no slip."""

    def survives(factor: int) -> bool:
        low, high = (end * factor for end in number.band)
        wrong = (rounded(end * factor, _DECIMALS_KEPT) for slip in number.slips for end in slip.band)
        is_kept = all(max(LOOSE.places(end), decimals(end) or 0) <= _DECIMALS_KEPT for end in (low, high))
        return is_kept and not any(holds((low, high), end) for end in wrong)

    factor = 1
    while not survives(factor):
        factor *= 1000
    return factor


def _range(number: Number, factor: int) -> str:
    low, high = (_float(end * factor) for end in number.band)
    between = f"<and>{_test('vargte', low)}{_test('varlte', high)}</and>"
    return between if low != high else f"<or>{_test('varequal', low)}{between}</or>"


def _test(relation: str, value: str) -> str:
    return f'<{relation} respident="response1">{value}</{relation}>'


def _float(value: Rational) -> str:
    """The number with a decimal point, as Canvas itself writes numbers."""
    return f"{decimal(value)}.0" if value.denominator == 1 else decimal(value)


def _options(choice: Choice) -> tuple[str, list[str]]:
    numbered = list(enumerate(choice.options, 1))
    labels = "".join(
        f'<response_label ident="option{number}">{_material(_PAGE.inline(option.shown))}</response_label>'
        for number, option in numbered
    )
    buttons = f"<render_choice>{labels}</render_choice>"
    right = [_test("varequal", f"option{number}") for number, option in numbered if option.is_right]
    return f'<response_lid ident="response1" rcardinality="Single">{buttons}</response_lid>', right


def _material(html: str) -> str:
    return f'<material><mattext texttype="text/html">{escape(html, quote=False)}</mattext></material>'
