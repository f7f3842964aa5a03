from html.parser import HTMLParser
from xml.etree.ElementTree import fromstring

from kiai.render import html, render
from kiai.render.document import Equation, Figure, Table

VOID = {"meta", "wbr"}


class Page(HTMLParser):
    """Fails on elements that are not closed in order."""

    def __init__(self, source):
        super().__init__()
        self.open, self.elements, self.texts = [], [], []
        self.feed(source)
        assert self.open == []

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        if tag not in VOID:
            self.open.append(tag)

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


def test_a_wide_fraction_stays_a_fraction_whose_terms_can_wrap():
    fraction = r"= \frac{1}{" + " + ".join([r"P(a \mid b) \cdot P(b)"] * 3) + "}"
    (half,) = fromstring(html.fragment((Equation("", (fraction,)),))).findall(".//mfrac/mrow[2]")
    assert half.get("class") == "terms"
    assert ["".join(term.itertext()) for term in half] == ["P(a∣b)⋅P(b)", "+P(a∣b)⋅P(b)", "+P(a∣b)⋅P(b)"]


def test_the_keyboard_does_not_stop_at_a_table_that_only_a_screen_reader_gets():
    table = Table(("a rather long heading",) * 4, ())
    assert "tabindex" in html.fragment((table,))
    assert "tabindex" not in html.fragment((Figure(10, 10, (), "A picture", (table,)),))


def test_a_very_long_number_can_wrap():
    page = Page(html.fragment((Equation("", ("= " + "1234567890" * 5,)),)))
    assert len(page.all("math")) == 3
    assert "".join(page.texts) == "=" + "1234567890" * 5


def test_punctuation_stays_on_the_line_of_its_formula():
    page = html.fragment(("Take $x$, then $y$ and $z$. Done",))
    assert (page.count('<span class="tied"><math>'), page.count("<math>")) == (2, 3)
    assert "</math>,</span> then " in page
    assert "</math>.</span> Done" in page
