"""The source of a valid file of each kind that students and staff bring, and how it becomes that file."""

import re
from io import BytesIO
from zipfile import ZipFile

from tests.fuzz.samples import FORM

OUTLINE = """Anna de Vries (s1234567)
**Opgave 1: Gain**
a) Compute the entropy. 0,94 b) 1/3
(c) -3/8 * log(3/8)
  = 0.53 # or 0.54
| 1d | 5 |
### 2a
Pat
  Some: yes
3.
1. It is greedy, see #1.

Groetjes, Anna
"""

WORD = """<document xmlns:w="w">
<w:p><pPr><numPr><ilvl val="0"/><numId val="1"/></numPr></pPr><t>Gain</t></w:p>
<p><pPr><pStyle val="L"/></pPr><r><rPr><strike/></rPr><t>4</t></r><r><t>10</t><br/></r><del><t>6</t></del></p>
<tr><tc><p><t>2a</t></p></tc><tc><f><num><t>1</t></num><den><t>2</t></den></f><sym char="F0E0"/></tc></tr>
<p><t>2b: </t><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><d><e><rad/></e></d>
<drawing/></p></document>
§<numbering><abstractNum abstractNumId="1"><lvl ilvl="0"><start val="1"/><numFmt val="decimal"/>
<lvlText val="%1."/></lvl><lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%2)"/></lvl>
</abstractNum><num numId="1"><abstractNumId val="1"/><lvlOverride ilvl="0">
<startOverride val="1"/></lvlOverride></num></numbering>
§<styles><style styleId="L"><pPr><numPr><ilvl val="1"/><numId val="1"/></numPr></pPr></style></styles>"""

_SPACES = " ".join(
    f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "text", "style", "table")
)
OPEN_DOCUMENT = f"""application/vnd.oasis.opendocument.text§<manifest/>§<office:document-content {_SPACES}>
<style:style style:name="up"><style:text-properties style:text-position="super"/></style:style>
<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a"
style:num-suffix=")" text:start-value="1" text:display-levels="1"/></text:list-style><office:body>
<text:h>Opgave 1</text:h><text:list text:style-name="L" text:continue-numbering="true"><text:list-item>
<text:p>10<text:span text:style-name="up">2</text:span><text:tab/></text:p></text:list-item></text:list>
<table:table-row><table:table-cell><text:p>2a: 5</text:p></table:table-cell></table:table-row>
</office:body></office:document-content>"""

RICH_TEXT = r"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}\uc1 1a: {\strike 4}5\par
1b\cell 6\'d710{\super -5}\u8594?\cell\row {\pntext c)\tab}{\pict\pngblip 0f0f}\bin2 xx\line
{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{2a: 7}}}\plain{\mmath 1}}"""

NOTEBOOK = r"""{"cells": [{"cell_type": "markdown", "source": ["### 1a\n", "0.5<br>"]},
{"cell_type": "code", "source": "# 1b\nx / 2", "outputs": [{"name": "stdout", "text": ["3\n"]},
{"data": {"text/plain": "np.float64(0.25)", "image/png": ""}}]}], "nbformat": 4}"""

PAGE = """<!DOCTYPE html><title>A</title><!-- c --><p>1a: <s>4</s>10<sup>2</sup>&nbsp;&#53;<br>Opgave 2</p>
<ol type="a" start="1" style="list-style: lower-alpha">
<li><span style="text-decoration: line-through">1</span>2
</ol><table><tr><td>3a</td><td><mfrac>1</mfrac><img src="data:image/png;base64,AA"></table><![CDATA[x]]>"""

PDF = """%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R/KiaiSeal[(7K3M-9QXA) 1 1 (0)]/Annots[5 0 R 6 0 R 7 0 R]
/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 0>> stream
q 9 9 m 90 90 l S BT /F 9 Tf 50 700 Td (1a. Compute.) Tj 0 -600 Td (7K3M-9QXA 1 / 1) Tj ET Q
endstream endobj
5 0 obj <</Subtype/Widget/T(1a)/V(0.5)/Rect[0 0 90 20]>> endobj
6 0 obj <</Subtype/Widget/T(1b)/Parent 8 0 R/Rect[0 30 90 50]/AP<</N 4 0 R>>>> endobj
7 0 obj <</Subtype/FreeText/Contents(1c: 7)/Rect[0 30 90 50]>> endobj
8 0 obj <</FT/Tx>> endobj
"""

ANSWER_TABLE = """Week 9
ID,Completion time,Email,Student number,Version,"1a. Entropy, in bits",1b,Remark
1,24/9/2025 21:26,a@example.org,s1234567,A,"0,940",1/2/2025,x
2,2025-09-24T10:00Z,anonymous,7654321,B,-1,Pat,
Total,,,,,1,2,
"""

CLASS_LISTS = {
    "brightspace": """OrgDefinedId,Username,Name,Week Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator
#1234567,#s1234567@example.org,Anna de Vries,7.5,#
#0765432,#s0765432,"Hof, Zoë van 't",,#
""",
    "canvas": """Student,ID,SIS User ID,Section,Week (13)
    Points Possible,,,,10.00
"Vries, Anna de",2041,1234567,A,EX
"Student, Test",2042,,A,
""",
    "moodle": """sep=;
Identificatie;Volledige naam;E-mailadres;Cijfer;Maximaal cijfer;Het cijfer kan gewijzigd worden
Deelnemer4;Anna de Vries;s1234567@example.org;-;10,00;Ja
""",
    "typed": "s1234567 Anna de Vries\n1.234567E+6 Anna de Vries\n7654321 Tom Bakker\n",
}

DOWNLOAD = """48213-90417 - 1234567 Anna de Vries - Sep 24, 2025 926 PM/a.txt
vriesannade_LATE_2041_88310_a.txt
Anna de Vries_5512_assignsubmission_file/a.txt
index.html"""


def zipped(files):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return file.getvalue()


def _parts(*names):
    return lambda source: zipped(zip(names, source.split("§"), strict=False))


def _with_index(source):
    """A PDF ends in a table of where its objects start."""
    body = source.encode("latin-1", "replace")
    places = [found.start() for found in re.finditer(rb"(?m)^[0-9]+ 0 obj", body)]
    table = b"".join(b"%010d 00000 n \n" % place for place in places)
    index = b"xref\n0 %d\n0000000000 65535 f \n%s" % (len(places) + 1, table)
    return body + index + b"trailer <</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(body)


SUBMISSIONS = {
    "form.txt": (FORM, str.encode),
    "outline.txt": (OUTLINE, str.encode),
    "a.docx": (WORD, _parts("word/document.xml", "word/numbering.xml", "word/styles.xml")),
    "a.odt": (OPEN_DOCUMENT, _parts("mimetype", "META-INF/manifest.xml", "content.xml")),
    "a.rtf": (RICH_TEXT, str.encode),
    "a.ipynb": (NOTEBOOK, str.encode),
    "a.html": (PAGE, str.encode),
    "a.pdf": (PDF, _with_index),
    "a.csv": (ANSWER_TABLE, str.encode),
}
