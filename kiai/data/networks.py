"""A network from a file. The content tells the format, because people rename files."""

import re

from kiai.data.bif import read_bif
from kiai.data.examples import read_cells
from kiai.data.joint_tables import read_joint
from kiai.data.nodes import ReadNetwork
from kiai.data.source import reading, text_of
from kiai.data.typed_network import read_typed_network
from kiai.data.xmlbif import read_xmlbif
from kiai.files.kinds import Kind, kind_of

_TOML = re.compile(r"""(?:\s++|#.*+)*+(?:\[|[\w"'. -]++=)""")
_SEPARATOR = re.compile(r"[,;\t|]")


def read_network(name: str, data: bytes) -> ReadNetwork:
    """A network from BIF, XMLBIF, the short TOML form or a joint table. Its `notes` say what was changed."""
    with reading(name):
        if kind_of(data) is Kind.WORKBOOK:
            return read_joint(read_cells(name, data, header=True))
        text = text_of(name, data, "a network in BIF, XMLBIF or TOML, or a joint table")
        if text.lstrip().startswith("<"):
            return read_xmlbif(text)
        if _TOML.match(text) and not text.lstrip().lower().startswith("sep="):
            return read_typed_network(name, text)
        if "{" not in text and _SEPARATOR.search(text):  # BIF has braces
            return read_joint(read_cells(name, data, header=True))
        return read_bif(text)
