import pickle
import re
import shutil
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
import uharfbuzz as hb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from reportgen.errors import InputError
from reportgen.report.figures import regions as region_figures
from reportgen.report.figures.catalogue import content_of, draw, figures_of
from reportgen.report.figures.common import plain_ticks
from reportgen.report.figures.style import new_figure, styled, to_svg
from reportgen.report.figures.words import Words, shorten, widest
from reportgen.report.fonts import regular_fonts
from reportgen.results import experiments as saved
from reportgen.results.exploration import Exploration
from reportgen.results.saved import Overview
from reportgen.spec import KERNELS

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = ["$a$", "_x", "<b>", "&amp;", "$\\frac{", "=1+1", "two\nlines\x00"]
LONG = "Mean concentration of dissolved oxygen, measured at site no. "
CHINESE = "第一季度各地区客户满意度调查问卷综合得分（加权平均）"


def awkward(count):
    """Names that differ only at the end or in the middle, Chinese ones and markup."""
    kinds = (LONG + "{}", CHINESE + "{}", LONG + "{} of the river, in mg per litre")
    names = [kinds[index % 3].format(index) for index in range(count)]
    return names[:4] + MARKUP[: max(count - 4, 0)] + names[4 + len(MARKUP) :]


def spread(mean, sd=0.04):
    return {"mean": mean, "sd": sd, "low": mean - 2 * sd, "high": mean + 2 * sd}


def exploration(classes, features, plotted=4, unit=1.0):
    labels = np.arange(max(90, 2 * len(classes))) % len(classes)
    values = np.random.default_rng(0).normal(size=(len(labels), len(features))) + labels[:, None] % 3
    scaled = (values - values.min(axis=0)) / np.ptp(values, axis=0)
    return Exploration(
        classes=classes,
        class_counts=np.bincount(labels).tolist(),
        features=[],
        encoded_width=len(features),
        correlated=features,
        correlation=np.atleast_2d(np.corrcoef(values.T)).tolist(),
        point_classes=labels.tolist(),
        radviz={"names": features[:8], "values": scaled[:, :8].tolist()},
        pairs={"names": features[:plotted], "values": (unit * values[:, :plotted]).tolist()},
    )


def holdout(classes, kernels, correct=20, auc=0.9):
    confusion = np.eye(len(classes), dtype=int) * correct
    confusion[-1, 0] = 7
    curve = {
        "false_positive_rate": (0, 0, 0.2, 0.2, 1),
        "true_positive_rate": (0, 0.6, 0.6, 1, 1),
        "auc": auc,
    }
    run = {"correct": 1, "confusion": confusion.tolist(), "by_class": (), "n_support": (), **curve}
    return saved.Holdout(
        plain=True,
        classes=classes,
        n_train=80,
        n_test=20,
        baseline_correct=10,
        featured=kernels[-1],
        runs=[{"kernel": kernel, **run} for kernel in kernels],
        columns=(),
        hyperplanes=(),
    )


def check(kernels, unit=1):
    run = {"correct": 1, "agreement": 1, "decision_error": 0, "converged": True}
    runs = [
        {"kernel": kernel, "solver": solver, "trace": [(n * slow, n * unit * size) for n in range(9)], **run}
        for size, kernel in enumerate(kernels, 1)
        for solver, slow in (("smo", 3), ("textbook", 40 * unit))
    ]
    return saved.SolverCheck(n_train=80, n_test=20, baseline_correct=10, pair=("a", "b"), runs=runs)


def comparison(kernels, solvers, sd=0.04):
    score = {"values": (0.9 - sd, 0.9, 0.9 + sd), "accuracy": 0.9, "training": 1, "n_support": 9}
    return saved.KernelComparison(
        metric="balanced_accuracy",
        baseline=0.5,
        baseline_accuracy=0.9,
        n_train=80,
        scores=[
            {"kernel": k, "solver": s, "score": spread(0.9, sd), **score} for k in kernels for s in solvers
        ],
        over_baseline={},
        pairs=(),
    )


def tuning(kernels, low=0.5):
    grid = np.linspace(low, 1, 30).reshape(6, 5)
    Cs, factors = (0.01, 0.1, 1, 10, 100, 1000), (1 / 16, 1 / 4, 1, 4, 16)
    return saved.Tuning(
        metric="balanced_accuracy",
        baseline=0.5,
        Cs=Cs,
        gamma_factors=factors,
        searches=[
            {
                "kernel": kernel,
                "grid": grid[:, : 1 if kernel == "linear" else 5].tolist(),
                "best": (5, 0),
                "Cs": Cs,
                "gamma_factors": (1,) if kernel == "linear" else factors,
            }
            for kernel in kernels
        ],
        changes=(),
    )


def penalty(kernels, unit=1, margin=(9, 1, 0.2)):
    curve = {
        "margin": margin,
        "n_support": (90 * unit, 40, 20),
        "training": (0.6, 0.9, 1),
        "test": (0.6, 0.8, 0.7),
    }
    curves = [{"kernel": kernel, **curve} for kernel in kernels[:2]]
    return saved.Penalty(metric="balanced_accuracy", baseline=0.5, Cs=(0.001, 1, 1000), curves=curves)


def regions(classes, features, kernels):
    """Two classes part at x = 0.3, with margins at x = -0.7 and 1.3."""
    axis = np.linspace(-2, 2, 9)
    decision = np.tile(axis - 0.3, (9, 1))
    model = {"winner": (decision > 0).astype(int).tolist(), "lead": abs(decision).tolist(), "support": (0, 1)}
    return saved.Regions(
        classes=classes,
        features=features,
        explained=None,
        n_test=20,
        baseline_correct=10,
        points=np.random.default_rng(0).uniform(-2, 2, (len(classes), 2)).tolist(),
        point_classes=range(len(classes)),
        x=axis.tolist(),
        y=axis.tolist(),
        models=[{"kernel": kernel, "correct": 20, "n_support": 2, **model} for kernel in kernels],
    )


def sizes(kernels, solvers, rows=(20, 50, 80), seconds=0.001):
    curve = {"test": [spread(0.8)] * len(rows), "training": [spread(0.98)] * len(rows), "n_support": rows}
    curves = {"smo": curve, "svc": curve | {"training": ()}}
    return saved.Sizes(
        metric="balanced_accuracy",
        baseline=0.5,
        sizes=rows,
        curves=[
            {"kernel": kernel, "solver": solver, **curves[solver]} for kernel in kernels for solver in solvers
        ],
        midpoint=0,
        late_gains={},
        seconds={kernel: [seconds * n for n in rows] for kernel in kernels},
    )


def overview(names, kernels):
    metrics = ("accuracy", "balanced_accuracy")
    rest = {"builtin": False, "baseline": 0.4, "scores": {kernel: spread(0.95) for kernel in kernels}}
    return Overview(
        datasets=[{"name": name, "metric": metrics[at % 2], **rest} for at, name in enumerate(names)]
    )


BOTH = ("smo", "svc")
PARTS = {
    "one feature": exploration(awkward(2), awkward(1)),
    "two features": exploration(["a", "b"], awkward(2)),
    "long names": exploration(awkward(3), awkward(12), unit=1e9),
    "26 classes, six columns": exploration(awkward(26), awkward(7), plotted=6, unit=1e-7),
    "five columns": exploration(["a", "b"], list("abcde"), plotted=5),
    "100 classes": exploration(awkward(100), ["a", "b", "c"]),
    "one small matrix": holdout(["a", "b"], ["rbf"]),
    "four classes, five digits": holdout(awkward(4), KERNELS, 54321),
    "26 classes": holdout(awkward(26), KERNELS, 150, None),
    "26 classes, five digits": holdout(awkward(26), KERNELS, 54321, None),
    "100 classes, matrix": holdout(awkward(100), ["poly"], 150, None),
    "one trace": check(["rbf"]),
    "long traces": check(KERNELS, 12345),
    "equal scores": comparison(["rbf"], ["smo"], 0),
    "all scores": comparison(KERNELS, BOTH),
    "flat linear search": tuning(["linear"], 1),
    "all searches": tuning(KERNELS),
    "no margin": penalty(["sigmoid"], margin=()),
    "many support vectors": penalty(KERNELS, 1000),
    "one region": regions(awkward(2), awkward(2), ["rbf"]),
    "four regions": regions(awkward(3), (), KERNELS[:4]),
    "all regions": regions(awkward(26), awkward(2), KERNELS),
    "one size": sizes(["rbf"], ["smo"], (12,)),
    "large sizes": sizes(KERNELS, BOTH, (100, 1000, 10000, 80000)),
    "two datasets": overview(awkward(2), ["rbf"]),
    "twelve datasets": overview(awkward(12), KERNELS),
}


def drawn(part, name, lang="en", **words):
    return draw(name, part, Words(lang, **words))


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@cache
def glyph(char):
    """Advance, lowest and highest ink in ems. HarfBuzz measures here, where the figures use FreeType."""
    fonts = (hb.Font(hb.Face(hb.Blob.from_file_path(path))) for path in regular_fonts(None))
    font = next(font for font in fonts if font.get_nominal_glyph(ord(char)))
    index = font.get_nominal_glyph(ord(char))
    ink = font.get_glyph_extents(index)
    return (
        np.array([font.get_glyph_h_advance(index), ink.y_bearing + ink.height, ink.y_bearing])
        / font.face.upem
    )


def outline(label):
    """Where a line of text leaves ink."""
    style, moves = label.get("style"), label.get("transform", "")
    size = float(re.search(r"([\d.]+)px", style)[1])
    advance, low, high = size * np.transpose([glyph(char) for char in label.text])
    left = -advance.sum() * (0.5 if "anchor: middle" in style else 1 if "anchor: end" in style else 0)
    ink = Bbox([(left, -high.max()), (left + advance.sum(), -low.min())]).corners()[[0, 1, 3, 2, 0]]
    shift, turn = re.search(r"translate\((\S+) (\S+)\)", moves), re.search(r"rotate\(([-\d.]+)", moves)
    place = map(float, shift.groups() if shift else (label.get("x"), label.get("y")))
    return Path(Affine2D().rotate_deg(float(turn[1]) if turn else 0).translate(*place).transform(ink))


def faults(svg):
    """What is illegible, judged from the SVG alone."""
    root = ElementTree.fromstring(svg)
    page = Bbox.from_bounds(*map(float, root.get("viewBox").split()))
    found = ["too large"] if page.width > 450 or page.height > 620 else []
    found += [f"small: {size}" for size in re.findall(r"([\d.]+)px", svg) if float(size) < 8]
    for axes in root.iterfind(f"{SVG}g/{SVG}g"):
        if axes.get("id").startswith("axes") and axes.find(f"{SVG}g[@id]").get("id").startswith("patch"):
            width = np.ptp(np.array(re.findall(r"([\d.]+) [\d.]+", axes[0][0].get("d")), dtype=float))
            found += ["narrow panel"] * int(width < 4.5 / 2.54 * 72)
    placed = []
    for label in (label for label in root.iter(f"{SVG}text") if (label.text or "").strip()):
        ink = outline(label)
        if not all(page.contains(*corner) for corner in ink.vertices):
            found.append(f"clipped: {label.text}")
        near = [(text, other) for text, other, box in placed if box.overlaps(ink.get_extents())]
        found += [f"overlap: {text}, {label.text}" for text, other in near if ink.intersects_path(other)]
        placed.append((label.text, ink, ink.get_extents()))
    return found


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("case", PARTS)
def test_every_label_is_legible(case, lang):
    drawings = {name: one for name in figures_of(PARTS[case]) if (one := drawn(PARTS[case], name, lang))}
    assert drawings
    for name, drawing in drawings.items():
        assert (name, faults(drawing.svg)) == (name, [])
        assert set("".join(texts(drawing.svg))) == set(drawing.text)
        assert len({len(row) for row in drawing.numbers}) == 1


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_figures_of_a_real_study_are_legible(composed, sonar_results, lang):
    drawings = composed(sonar_results, lang=lang).drawings
    assert len(drawings) == 16
    assert {name: found for name, svg in drawings.items() if (found := faults(svg.decode()))} == {}


def test_the_legibility_check_finds_each_fault():
    with styled(None):
        figure = new_figure(120, 700)
        figure.subplots().set(xticks=[], yticks=[])
        figure.text(0.5, 0.5, "level")
        figure.text(0.5, 0.495, "slanted", rotation=45)
        figure.text(0.99, 0.1, "tiny", size=5)
        svg, _ = to_svg(figure)
    assert faults(svg) == [
        "too large",
        "small: 5",
        "narrow panel",
        "overlap: level, slanted",
        "clipped: tiny",
    ]


def test_names_stay_text():
    for name in ("correlation", "radviz", "pairs"):
        shown = texts(drawn(exploration(MARKUP, MARKUP), name).svg)
        assert {*MARKUP[:-1], "two lines"} <= set(shown)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6])
def test_the_pair_plot_has_every_pair_and_every_density(count):
    svg = drawn(exploration(["a", "b"], list("uvwxyz"), plotted=count), "pairs").svg
    panels = [axes for axes in ElementTree.fromstring(svg).iter() if axes.get("id", "").startswith("axes")]
    marks = [len(axes.findall(f".//{SVG}g[@clip-path]/{SVG}use")) for axes in panels]
    assert (marks.count(90), len(re.findall('<g id="FillBetween', svg)) // 2) == (
        count * (count - 1) // 2,
        count,
    )


def test_shortened_names_still_differ():
    names = [*awkward(30), *(f"{a} {LONG} {b} {LONG} {c}" for a in "ab" for b in "cd" for c in "ef")]
    for room in (5, 9, 16):
        short = shorten(names, room)
        assert len(set(short)) == len(names)
        assert widest(short, 1) <= room
    assert shorten([LONG + "17", LONG + "28"], 9)[1].endswith("28")


def test_the_users_font_supplies_what_the_bundled_ones_lack(tmp_path):
    font, part = tmp_path / "own.ttf", holdout(["ა", "b"], ["rbf"])
    font.write_text("not a font")
    with pytest.raises(InputError, match=r"own\.ttf"):
        drawn(part, "confusion", font=font)
    keys = set()
    for name in ("DejaVuSans", "DejaVuSerif"):
        font = shutil.copy(f"{matplotlib.get_data_path()}/fonts/ttf/{name}.ttf", tmp_path / f"{name}.ttf")
        keys.add(content_of("confusion", part, Words("en", font=font)))
        assert "Reportgen Own" in drawn(part, "confusion", font=font).svg
    assert len(keys) == 2


def test_only_built_in_names_are_translated():
    part = holdout(["setosa", "virginica"], ["rbf"])
    assert "山鸢尾" in texts(drawn(part, "confusion", "zh", builtin="iris").svg)
    assert {"setosa", "真实类别"} <= set(texts(drawn(part, "confusion", "zh").svg))


@pytest.mark.parametrize(("case", "name"), [("one region", "regions"), ("two datasets", "datasets")])
def test_the_same_bytes_whatever_the_users_settings(case, name):
    first = drawn(PARTS[case], name).svg
    with matplotlib.rc_context(
        {"patch.force_edgecolor": True, "savefig.bbox": "tight", "path.sketch": (1, 9, 2)}
    ):
        before = dict(matplotlib.rcParams.copy())
        assert drawn(pickle.loads(pickle.dumps(PARTS[case])), name).svg == first
        assert dict(matplotlib.rcParams.copy()) == before


def test_figures_that_make_no_sense_are_left_out():
    def names(part):
        return [name for name in figures_of(part) if drawn(part, name)]

    assert names(PARTS["one feature"]) == ["pairs"]
    assert names(PARTS["two features"]) == ["correlation", "pairs"]
    assert names(PARTS["26 classes"]) == ["confusion"]
    assert names(saved.Scaling(baseline=0.5, changes=())) == []


def test_clock_times_change_only_the_figure_that_shows_them():
    fast, slow = (sizes(["rbf"], ["smo"], seconds=seconds) for seconds in (0.001, 0.002))
    for timings, changed in ((True, ["size-cost"]), (False, [])):
        words = Words("en", timings=timings)
        assert [
            n for n in figures_of(fast) if content_of(n, fast, words) != content_of(n, slow, words)
        ] == changed
        assert ("Training time (ms)" in texts(drawn(fast, "size-cost", timings=timings).svg)) == timings


def test_a_matrix_too_large_to_show_keeps_its_errors_and_its_total():
    drawing = drawn(holdout([f"c{index}" for index in range(100)], ["rbf"], 150), "confusion")
    shown = texts(drawing.svg)
    assert {"c0", "c99", "7", "all others"} <= set(shown)
    assert sum(int(text) for text in shown if text.isdigit()) == 100 * 150 + 7
    assert len(drawing.numbers) == 101


def test_borders_and_margins_lie_between_grid_points():
    with styled(None):
        contours = region_figures.regions(PARTS["one region"], Words("en")).figure.axes[0].collections
    for level, expected in ((0, {0.3}), (1, {-0.7, 1.3})):
        lines = [lines.get_paths()[0].vertices for lines in contours if list(lines.levels) == [level]]
        assert set(np.vstack(lines)[:, 0].round(2)) == expected


def test_a_distant_baseline_is_named_in_the_legend():
    assert "baseline: 50.0%, below the axis" in texts(drawn(comparison(["rbf"], ["smo"]), "kernels").svg)
    assert {"baseline", "50"} <= set(texts(drawn(comparison(["rbf"], ["smo"], 0.15), "kernels").svg))


@pytest.mark.parametrize("limits", [(0, 0.7), (-3e9, 4e9), (1e-7, 9e-7), (1e9, 1e9 + 3), (-0.3, 0.3)])
def test_tick_labels_say_where_the_ticks_are(limits):
    axes = new_figure(200, 100).subplots()
    axes.set_xlim(limits)
    plain_ticks(axes.xaxis)
    assert len(axes.get_xticks()) >= 3
    for tick, label in zip(axes.get_xticks(), axes.get_xticklabels(), strict=True):
        assert abs(float(label.get_text().replace("−", "-")) - tick) < 1e-4 * np.ptp(limits)
        assert len(label.get_text()) <= 13


def test_listing_figures_imports_no_drawing_library():
    script = (
        "import pickle, sys\n"
        "from reportgen.report.figures.catalogue import Words, content_of, figures_of\n"
        "parts = pickle.load(sys.stdin.buffer)\n"
        "assert all(content_of(name, part, Words('en')) for part in parts for name in figures_of(part))\n"
        "print(sorted({'matplotlib', 'seaborn', 'pandas'} & set(sys.modules)))"
    )
    parts = pickle.dumps(list(PARTS.values()))
    run = subprocess.run([sys.executable, "-c", script], input=parts, capture_output=True, check=True)
    assert run.stdout.strip() == b"[]"
