"""A network from a file. The content tells the format, because people rename files."""

import re

from kiai.data.bif import read_bif
from kiai.data.nodes import ReadNetwork
from kiai.data.source import LineError, text_of
from kiai.data.typed_network import read_typed_network
from kiai.data.xmlbif import read_xmlbif

_TOML = re.compile(r"""(?:\s++|#.*+)*+(?:\[|[\w"'. -]++=)""")


def read_network(name: str, data: bytes) -> ReadNetwork:
    """A network from BIF, XMLBIF or the short TOML form. Its `notes` say whether rows were rescaled."""
    text = text_of(name, data, "a network in BIF, XMLBIF or TOML")
    try:
        if text.lstrip().startswith("<"):
            return read_xmlbif(text)
        return read_typed_network(name, text) if _TOML.match(text) else read_bif(text)
    except LineError as error:
        raise error.within(name) from None
