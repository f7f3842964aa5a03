"""Each export read back from its bytes, and scored by the rules that its platform documents.

Nothing here uses kiai. A box takes what a student types, or the number of an option, and gives points.
"""

import base64
import csv
import html
import io
import re
import zipfile
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree


class Box(NamedTuple):
    score: Callable
    most: float
    options: tuple = ()
    feedback: Callable = lambda _: ""


class Read(NamedTuple):
    pool: str
    title: str
    text: str
    solution: str
    boxes: list
    pictures: dict
    """By their address in the text or the solution."""


def parsed(data):
    root = ElementTree.fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def unzipped(data):
    """The files, which must be just those that the manifest lists."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = parsed(files["imsmanifest.xml"])
    assert {file.get("href") for file in manifest.iter("file")} == files.keys() - {"imsmanifest.xml"}
    names = [resource.get("identifier") for resource in manifest.iter("resource")]
    assert len(set(names)) == len(names)
    assert {x.get("identifierref") for x in manifest.iter("dependency")} <= set(names)
    return files, manifest


def sources(text):
    return re.findall(r'<img src="([^"]*)"', text)


# Moodle

GAP = re.compile(r"\{([0-9]*):(NUMERICAL|NM|MULTICHOICE(?:_[VH])?|SHORTANSWER|SA):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%-?[0-9]+%)?(.+?)(?:(?<![\\&])(?<!&amp;)#(.*))?", re.DOTALL)
DECIMAL = r"-?[0-9]+(?:\.[0-9]+)?"


def moodle(data):
    pool = None
    for question in parsed(data):
        if question.get("type") == "category":
            pool = question.findtext("category/text")
            continue
        assert question.get("type") == "cloze"
        pictures = {}
        for field in (question.find("questiontext"), question.find("generalfeedback")):
            own = {f"@@PLUGINFILE@@/{x.get('name')}": base64.b64decode(x.text) for x in field.iter("file")}
            assert set(sources(field.findtext("text"))) == own.keys()
            pictures |= own
        text = question.findtext("questiontext/text")
        boxes = [_moodle_box(*gap) for gap in GAP.findall(text)]
        assert sum(box.most for box in boxes) > 0
        title, solution = question.findtext("name/text"), question.findtext("generalfeedback/text")
        yield Read(pool, title, GAP.sub("[box]", text), solution, boxes, pictures)


def _moodle_box(weight, kind, source):
    alternatives = []
    for piece in re.split(r"(?<!\\)~", source):
        credit, answer, feedback = ALTERNATIVE.fullmatch(piece).groups()
        share = 1 if credit == "=" else int((credit or "0").strip("%")) / 100
        alternatives.append((share * int(weight), html.unescape(answer), html.unescape(feedback or "")))
    assert any(points == int(weight) for points, _, _ in alternatives)

    def hit(typed):
        """The first range that holds the number decides, with an allowance for floats."""
        if kind != "NUMERICAL":
            return alternatives[typed]
        for alternative in alternatives:
            middle, tolerance = map(float, re.fullmatch(f"({DECIMAL}):({DECIMAL})", alternative[1]).groups())
            tolerance += 1e-14 * max(tolerance, abs(middle), 1e-14)
            if middle - tolerance <= float(typed) <= middle + tolerance:
                return alternative
        return 0, "", ""

    options = tuple(answer for _, answer, _ in alternatives if kind != "NUMERICAL")
    return Box(lambda typed: hit(typed)[0], int(weight), options, lambda typed: hit(typed)[2])


# Canvas


def canvas(data):
    files, manifest = unzipped(data)
    name = manifest.find("resources/resource[@type='imsqti_xmlv1p2']").get("identifier")
    quiz = parsed(files[f"{name}/{name}.xml"]).find("assessment")
    assert quiz.get("ident") == parsed(files[f"{name}/assessment_meta.xml"]).get("identifier") == name
    for group in quiz.findall("section/section"):
        assert group.findtext(".//selection_number") == "1"
        for item in group.findall("item"):
            text = item.findtext("presentation/material/mattext")
            assert len(text) <= 16384
            solution = item.findtext("itemfeedback[@ident='general_fb']//mattext")
            pictures = {
                x: files[unquote(x).removeprefix("$IMS-CC-FILEBASE$/")] for x in sources(text + solution)
            }
            box = _canvas_box(item, text, float(group.findtext(".//points_per_item")))
            yield Read(group.get("title"), item.get("title"), text, solution, [box], pictures)


def _canvas_box(item, text, points):
    labels = item.findall(".//render_choice/response_label")
    if labels:
        assert item.findtext(".//fieldentry") == "multiple_choice_question"
        right = {
            x.findtext(".//varequal") for x in item.iter("respcondition") if x.findtext("setvar") == "100"
        }
        options = tuple(label.findtext(".//mattext") for label in labels)
        return Box(lambda number: points * (labels[number].get("ident") in right), points, options)
    assert item.findtext(".//fieldentry") == "numerical_question"
    assert [box.get("fibtype") for box in item.iter("render_fib")] == ["Decimal"]
    # Every range is a right answer, whatever score goes with it.
    ranges = [(Decimal(x.findtext("vargte")), Decimal(x.findtext("varlte"))) for x in item.iter("and")]
    factor = re.search(r"(?:multiplied by|antwoord maal) (10+)", text)

    def score(typed):
        """The student does as the question says, and the box keeps four decimals."""
        kept = Decimal(f"{float(Decimal(typed) * int(factor[1] if factor else 1)):.4f}")
        return points * any(low <= kept <= high for low, high in ranges)

    return Box(score, points)


# QTI 2.1

BLOCKS = {"p", "table", "ul", "ol", "pre", "hr", "choiceInteraction"}
ATTRIBUTES = {
    "img": {"src", "alt", "width"},
    "textEntryInteraction": {"responseIdentifier", "expectedLength"},
    "choiceInteraction": {"responseIdentifier", "shuffle", "maxChoices"},
    "simpleChoice": {"identifier"},
    # QTI 2.1 has MathML 2.
    "mstyle": {"displaystyle", "scriptlevel"},
    "mi": {"mathvariant"},
    "mn": {"mathvariant"},
    "mtext": {"mathvariant"},
    "mo": {"lspace", "rspace", "stretchy", "symmetric", "minsize", "maxsize", "movablelimits"},
    "mspace": {"width"},
    "mover": {"accent"},
    "mfrac": {"linethickness"},
}
ORDER = ["responseDeclaration", "outcomeDeclaration", "itemBody", "responseProcessing", "modalFeedback"]


def qti(data):
    files, _ = unzipped(data)
    for section in parsed(files["test.xml"]).iter("assessmentSection"):
        assert section.find("selection").get("select") == "1"
        for reference in section.iter("assessmentItemRef"):
            item = parsed(files[reference.get("href")])
            assert re.fullmatch(r"[a-z][\w-]*", item.get("identifier"))
            assert list(dict.fromkeys(child.tag for child in item)) == ORDER
            body, feedback = item.find("itemBody"), item.find("modalFeedback")
            assert {child.tag for child in body} <= BLOCKS
            for element in (x for child in (*body, *feedback) for x in child.iter()):
                assert element.attrib.keys() <= ATTRIBUTES.get(element.tag, set())
            text, solution = _inner(body), _inner(feedback)
            boxes = [_qti_box(item, x) for x in body.iter() if x.get("responseIdentifier")]
            pictures = {address: files[address] for address in sources(text + solution)}
            yield Read(section.get("title"), item.get("title"), text, solution, boxes, pictures)


def _inner(element):
    children = (ElementTree.tostring(child, encoding="unicode") for child in element)
    return html.escape(element.text or "", quote=False) + "".join(children)


def _qti_box(item, interaction):
    name, options = interaction.get("responseIdentifier"), list(interaction)

    def score(typed):
        return outcomes(item, {name: options[typed].get("identifier") if options else float(typed)})["SCORE"]

    key = item.findtext(f"responseDeclaration[@identifier='{name}']//value")
    most = outcomes(item, {name: key if options else float(key)})["SCORE"]
    return Box(score, most, tuple(map(_inner, options)))


def outcomes(item, responses):
    values = {"SCORE": float(item.findtext("outcomeDeclaration[@identifier='SCORE']//value")), **responses}
    _run(item.find("responseProcessing"), values)
    return values


def _run(rules, values):
    for rule in rules:
        if rule.tag == "setOutcomeValue":
            values[rule.get("identifier")] = _evaluate(rule[0], values)
            continue
        assert rule.tag == "responseCondition"
        for branch in rule:
            if branch.tag == "responseElse" or _evaluate(branch[0], values):
                _run(branch if branch.tag == "responseElse" else branch[1:], values)
                break


def _evaluate(node, values):
    """NULL counts as false, which is all that a condition makes of it here."""
    operands = [_evaluate(child, values) for child in node]
    match node.tag:
        case "variable":
            return values.get(node.get("identifier"))
        case "baseValue":
            return float(node.text) if node.get("baseType") == "float" else node.text
        case "equal":
            (x, y), tolerance = operands, float(node.get("tolerance"))
            assert node.get("toleranceMode") == "absolute"
            return x is not None and x - tolerance <= y <= x + tolerance
        case "match":
            return operands[0] == operands[1]
        case "isNull":
            return operands[0] is None
    return {"sum": sum, "and": all, "or": any}[node.tag](operands)


# Brightspace


def brightspace(data):
    assert data.startswith(b"\xef\xbb\xbf")
    questions = []
    for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")):
        assert len(row) == 5
        assert not any("\n" in cell or cell.startswith(("=", "+", "-", "@")) for cell in row)
        if row[0] == "NewQuestion":
            questions.append({})
        questions[-1].setdefault(row[0], []).append(row[1:])
    for rows in questions:
        title, text, solution = (rows[name][0][0] for name in ("Title", "QuestionText", "Feedback"))
        assert rows["QuestionText"][0][1] == rows["Feedback"][0][1] == "HTML"
        yield Read(title.rpartition(" ")[0], title, text, solution, [_brightspace_box(rows)], {})


def _brightspace_box(rows):
    points = int(rows["Points"][0][0])
    if rows["NewQuestion"][0][0] == "MC":
        options = rows["Option"]
        return Box(
            lambda number: points * int(options[number][0]) / 100, points, tuple(x[1] for x in options)
        )
    assert all(answer[2] == "regexp" for answer in rows["Answer"])

    def score(typed):
        """A pattern matches anywhere in what was typed, unless it is anchored."""
        return points * max(int(x[0]) * bool(re.search(x[1], typed)) for x in rows["Answer"]) / 100

    return Box(score, points)


READERS = {"moodle": moodle, "canvas": canvas, "qti21": qti, "ans": qti, "brightspace": brightspace}
