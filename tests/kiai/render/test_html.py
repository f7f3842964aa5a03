from html.parser import HTMLParser

from kiai.render import html, render
from kiai.render.document import Equation

VOID = {"meta", "br", "wbr"}


class Page(HTMLParser):
    """Fails on elements that are not closed in order."""

    def __init__(self, source):
        super().__init__()
        self.open, self.elements, self.texts = [], [], []
        self.feed(source)
        assert self.open == []

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self.open += [tag] * (tag not in VOID)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.texts.append(data.replace("\xa0", " "))

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def test_a_page_is_self_contained_and_suits_a_strict_policy(sheet):
    page = Page(render(sheet, "html").decode() + html.fragment((r"$a\!b \left(\frac{1}{2}\right)^2$",)))
    assert not {name for _, attributes in page.elements for name in attributes} & {
        "style",
        "src",
        "href",
        "id",
    }
    assert not page.all("script")
    assert "url(" not in html.stylesheet()


def test_a_screen_reader_gets_the_language_headers_and_figures(sheet):
    page = Page(render(sheet, "html").decode())
    assert page.all("html") == [{"lang": "en"}]
    assert {header["scope"] for header in page.all("th")} == {"col"}
    assert page.all("svg")[0]["aria-label"].startswith("A picture of")
    assert any(text.startswith("Facts about") for text in page.texts)
    assert "✗" in page.texts


def test_data_stays_text(awkward):
    data, document = awkward
    page = Page(render(document, "html").decode())
    assert page.texts.count(data) == 9
    assert not page.all("script")


def test_a_long_side_can_wrap_between_its_terms():
    side = "= " + " + ".join([r"0.95 \cdot 0.3 \cdot 0.2"] * 4)
    assert len(Page(html.fragment((Equation("", (side,)),))).all("math")) == 4


def test_a_wide_fraction_has_a_hidden_form_for_phones():
    fraction = r"= \frac{1}{" + " + ".join([r"P(a \mid b) \cdot P(b)"] * 3) + "}"
    page = Page(html.fragment((Equation("x", (fraction,)),)))
    assert {"class": "narrow", "hidden": None} in page.all("span")
    assert len(page.all("mfrac")) == page.texts.count("/") == 1
