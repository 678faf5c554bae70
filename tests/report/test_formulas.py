import re
from contextlib import suppress
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.report.fonts import require_glyphs
from reportgen.report.formulas import EM, FormulaError, typeset


def places(tex, display=True):
    """The (x, y) of each character in a drawn formula."""
    return {
        character: (float(x), float(y))
        for run in ElementTree.fromstring(typeset(tex, display)).iter("text")
        for character, x, y in zip(run.text, run.get("x").split(), run.get("y").split(), strict=True)
    }


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        ("C=1", "𝐶 = 1"),
        (r"y_i\in\{-1,+1\}", "𝑦<sub>𝑖</sub> ∈ {−1, +1}"),
        (r"a-b<\|\mathbf{w}\|^2", "𝑎 − 𝑏 < ‖𝐰‖<sup>2</sup>"),
        (r"b\log x+\phi", "𝑏 log 𝑥 + 𝜙"),
        (r"5% \text{a<b \& c}", "5%a<b & c"),
    ],
)
def test_a_simple_inline_formula_is_text(tex, shown):
    line = re.sub(r'</?span[^>]*>| style="[^"]*"', "", typeset(tex, False))
    assert unescape(line).replace("\xa0", " ") == shown


def test_a_fraction_is_stacked_and_sits_on_the_baseline():
    at = places(r"x+\frac{a}{b}", display=False)
    assert at["𝑎"][1] < at["𝑥"][1] == 0 < at["𝑏"][1]
    svg = ElementTree.fromstring(typeset(r"x+\frac{a}{b}", False))
    _, top, _, height = map(float, svg.get("viewBox").split())
    drop = -float(re.search(r"vertical-align:(\S+)em", svg.get("style"))[1])
    assert drop * EM == pytest.approx(top + height, abs=0.02)
    assert svg.findtext("title") == r"x+\frac{a}{b}"


@pytest.mark.parametrize("inside", [r"\sum_i a", r"\frac{\prod_i a}{n}", r"\bigcup_i a", r"\max_i a"])
def test_brackets_fit_what_they_enclose(inside):
    bare, bracketed = (
        float(ElementTree.fromstring(typeset(tex, True)).get("viewBox").split()[3])
        for tex in (inside, rf"\left({inside}\right)")
    )
    assert bare <= bracketed < 2 * bare  # they are centred on the axis, and the content may hang below it


def test_rows_with_extra_space_and_a_leading_bracket():
    at = places(r"\begin{cases}[a] & b \\[6pt] c & d\end{cases}")
    assert at["𝑎"][1] == at["𝑏"][1] < at["𝑐"][1] == at["𝑑"][1]
    assert "6" not in at


def test_the_bundled_fonts_have_what_a_formula_uses():
    tex = r"\mathcal{L}\mathbb{R}\boldsymbol{\xi}h\sum\nabla\partial\Rightarrow"
    assert {"ℒ", "ℝ", "ℎ"} <= set(places(tex))
    require_glyphs(typeset(tex, True), None)


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\alfa", r"unknown command \\alfa"),
        (r"\text{\alpha}", r"inside \\text"),
        (r"\begin{foo}x\end{foo}", "unknown environment"),
        (r"\text{间隔}", "'间隔'. Move that text outside"),
        ("{x", "braces"),
        ("x}{", "braces"),
        ("x^", "missing super"),
        (r"\frac{1}", "lacks an argument"),
        (r"\left(x", "missing right"),
        ("a & b", "aligned"),
        (r"\,", "empty"),
        (r"\def\a{\a\a}\a", "not supported"),
        (r"\color{url(a)}x", "colour"),
        (r"\sqrt{" * 30 + "x" + "}" * 30, "nested"),
        (r"\begin{matrix}" + r"x\\" * 90 + r"x\end{matrix}", "too tall"),
        ("x" * 2001, "longer"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("display", [False, True])
def test_bad_tex_is_refused_with_its_cause(tex, cause, display):
    with pytest.raises(FormulaError, match=cause):
        typeset(tex, display)


PIECES = [
    *"x1+-^_{}&<>\"'( ",
    "\\\\",
    "<script>",
    r"\frac",
    r"\sqrt",
    r"\text{",
    r"\left(",
    r"\right)",
    r"\hat ",
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.booleans())
def test_any_input_gives_harmless_markup_or_a_formula_error(tex, display):
    with suppress(FormulaError):
        tags = {element.tag for element in ElementTree.fromstring(typeset(tex, display)).iter()}
        assert tags <= {"span", "sub", "sup", "svg", "title", "text", "path", "rect"}
