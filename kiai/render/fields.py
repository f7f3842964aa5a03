"""The answer boxes of a PDF as form fields.

Typst has no form fields, but it says where a link lies. So each box is a link, which becomes a field here.
"""

from io import BytesIO

import pikepdf
from pikepdf import Dictionary, Name, Object

from kiai.files.page_seal import SEAL, checksum
from kiai.render.typst import FIELD_LINK

_ONE_LINE = 30
"""The height in points up to which a box has one line."""
_PRINTED = 4
_MULTILINE, _NO_SPELL_CHECK = 1 << 12, 1 << 22
_FITTED, _FIXED = "/Helv 0 Tf 0 g", "/Helv 10 Tf 0 g"


def with_fields(written: bytes, code: str) -> bytes:
    pdf = pikepdf.open(BytesIO(written))
    fields = []
    for number, page in enumerate(pdf.pages, 1):
        page.obj[SEAL] = [code, number, len(pdf.pages), checksum(page.obj.Contents.read_bytes())]
        page.obj.Tabs = Name.R  # The Tab key goes from the top down
        for link in page.obj.get("/Annots", ()):
            address = str(link.A.get("/URI", "")) if "/A" in link else ""
            if address.startswith(FIELD_LINK):
                _make_field(link, address.removeprefix(FIELD_LINK), page.obj)
                fields.append(link)
    font = Dictionary(
        Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=Name.WinAnsiEncoding
    )
    resources = Dictionary(Font=Dictionary(Helv=pdf.make_indirect(font)))
    pdf.Root.AcroForm = pdf.make_indirect(Dictionary(Fields=fields, DA=_FITTED, DR=resources))
    pdf.save(saved := BytesIO(), compress_streams=False, fix_metadata_version=False, deterministic_id=True)
    return saved.getvalue()


def _make_field(link: Object, name: str, page: Object) -> None:
    """No field has a greatest length: one line shrinks to fit, and several lines scroll."""
    for key in link.keys() - {"/Type", "/Rect"}:
        del link[key]
    link.Subtype, link.FT, link.T, link.P, link.F = Name.Widget, Name.Tx, name, page, _PRINTED
    has_lines = pikepdf.Rectangle(pikepdf.Array(link.Rect)).height > _ONE_LINE
    link.Ff, link.DA = (_MULTILINE, _FIXED) if has_lines else (_NO_SPELL_CHECK, _FITTED)
