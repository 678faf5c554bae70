import io
import re
from contextlib import suppress

import pdfplumber
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.report import typesetter
from reportgen.report.formulas.convert import convert, faults
from reportgen.report.formulas.tex import FormulaError, definitions, equations, normalised


def converted(tex, display=True):
    source = normalised(tex, definitions(tex)), display
    return convert([source], None)[source]


def printed(tex):
    """The characters of a formula on paper, each with its box."""
    with typesetter.compiler(f"{typesetter.PLAIN}$ {converted(tex).typst} $", {}, None) as compiler:
        return pdfplumber.open(io.BytesIO(compiler.compile(format="pdf"))).pages[0].chars


def places(tex):
    return {char["text"]: char for char in printed(tex)}


def baseline(char):
    """Upwards."""
    return char["matrix"][5]


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\mathop{\min}\limits_{w} L", "minwL"),
        (r"\operatorname*{arg\,max}_\alpha W", "argmaxαW"),
        (r"||w||+\|x\|", "‖w‖+‖x‖"),
        (r"\mathbf{w}\mathbf x", "𝐰𝐱"),
        (r"5% \text{a<b \& c}", "5%a<b&c"),
        (r"\text{准确率}=间隔_{训练}", "准确率=间隔训练"),
        (r"x\in\R^n \label{a} \nonumber", "x∈ℝn"),
        (r"\newcommand{\sq}[1]{#1^2}\def\w{\omega}\DeclareMathOperator{\f}{f} \f\sq{\w}", "f\u2061ω2"),
        (r"{\rm T}{\bf x}{a \over b}", "T𝐱ab"),
        (r"\textcolor{red}{x}\Large y", "xy"),
        (r"a &= b \\[6pt] c &= d", "a=bc=d"),
        (r"\begin{gather}a\\b\end{gather}", "ab"),
    ],
)
def test_nothing_typed_is_lost(tex, shown):
    assert "".join(converted(tex).text.split()) == shown


def test_the_exponent_of_a_fraction_is_not_the_denominators():
    at = places(r"x+\frac{a}{b}^2")
    assert baseline(at["𝑏"]) < baseline(at["𝑥"]) < baseline(at["𝑎"]) < baseline(at["2"])


def test_limits_stand_under_a_named_operator():
    at = places(r"\mathop{\arg\min}\limits_{w} L")
    assert at["a"]["x0"] < at["𝑤"]["x0"] < at["n"]["x0"]
    assert baseline(at["𝑤"]) < baseline(at["a"]) - 5


def test_a_brace_spans_its_rows_and_they_line_up():
    chars = printed(r"f=\left\{\begin{aligned}a&<b\\c+d&<e\end{aligned}\right.")
    at, (first, second) = {char["text"]: char for char in chars}, (c for c in chars if c["text"] == "<")
    assert first["x0"] == pytest.approx(second["x0"])
    assert baseline(at["𝑐"]) < baseline(at["𝑓"]) < baseline(at["𝑎"])


def test_the_bars_of_a_norm_hug_it():
    chars = printed(r"||w||^2")
    assert [char["text"] for char in chars] == list("‖𝑤‖2")
    assert chars[1]["x0"] - chars[0]["x1"] < 0.5


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("a=b", [(False, None, None)]),
        (r"a \tag{1.2}", [(True, None, "(1.2)")]),
        (r"\begin{equation}a\end{equation}", [(True, None, None)]),
        (r"\begin{align*}a\\b\end{align*}", [(False, None, None)]),
        (r"\begin{align}a\nonumber\\b\nonumber\end{align}", [(False, None, None)]),
        (
            r"\begin{align}a\label{eq:a}\\b\nonumber\\c\tag*{A}\end{align}",
            [(True, "eq:a", None), (False, None, None), (True, None, "A")],
        ),
    ],
)
def test_equations_are_numbered_as_in_latex(tex, expected):
    assert [(one.numbered, one.label, one.tag) for one in equations(tex)] == expected


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        ("{x", "braces"),
        ("x}{", "braces"),
        (r"\begin{matrix}x\end{cases}", "do not match"),
        (r"\label{a}", "empty"),
        (r"\def\a{\a\a}\a", "refers to itself"),
        (r"\sqrt{" * 30 + "x" + "}" * 30, "nested"),
        ("x" * 4001, "longer"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_tex_is_refused_with_its_cause(tex, cause):
    with pytest.raises(FormulaError, match=cause):
        converted(tex)


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\alfa", r"command \\alfa"),
        (r"\begin{foo}x\end{foo}", "wrong"),
        ("x^", "incomplete"),
        (r"\frac{1}", "incomplete"),
        (r"\text{한}", "no font has '한'"),
        (r"\input{/etc/passwd}", r"command \\input"),
    ],
)
def test_tex_that_pandoc_cannot_set_gives_its_cause(tex, cause):
    assert re.search(cause, converted(tex))


PIECES = [
    *"x1+-^_{}{}&<>\"'([]|$#@/*`;,.",
    *(r"\#", r"\$", r"\\", r"\|", "#panic()", "</script>", '")+#panic()+("'),
    *(
        r"\frac",
        r"\sqrt",
        r"\text{",
        r"\left(",
        r"\right.",
        r"\hat ",
        r"\phantom{",
        r"\boxed{",
        r"\operatorname{",
    ),
]


@settings(derandomize=True, max_examples=12, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), min_size=80, max_size=80)
)
def test_whatever_pandoc_accepts_typst_sets_and_runs_no_code(typed):
    sources = []
    for tex in typed:
        with suppress(FormulaError):
            sources.append((normalised(tex + "}" * (tex.count("{") - tex.count("}")), {}), True))
    assert faults(one for one in convert(sources, None).values() if not isinstance(one, str)) == {}


def test_the_check_would_notice_code():
    formula = converted("x")
    assert faults([formula, type(formula)("", "#panic()")])
