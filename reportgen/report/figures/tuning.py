"""The score at each C and gamma of the search."""

import numpy as np
import seaborn as sns
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke

from reportgen.report.content.numbers import setting
from reportgen.report.figures.catalogue import Numbers
from reportgen.report.figures.common import label_edges, legend, name_columns, panels
from reportgen.report.figures.style import INK, NARROWEST, RING, Look, Plot
from reportgen.report.figures.words import Words
from reportgen.results.experiments import Tuning


def tuning(part: Tuning, words: Words) -> Plot | None:
    _ = words.language.gettext
    if not part.searches:
        return None
    scores = [100 * score for search in part.searches for row in search.grid for score in row]
    shading = {"cmap": "viridis", "vmin": min(*scores, max(scores) - 1), "vmax": max(scores), "cbar": False}
    Cs = sorted({C for search in part.searches for C in search.Cs})
    figure, axes = panels(
        len(part.searches), 50 + 13 * len(Cs), margin=42, gap=6, widest_panel=170, sharey=True
    )
    for panel, search in zip(axes, part.searches, strict=True):
        # Each kernel's grid may have widened on its own. What it did not try is left blank.
        grid, first = np.full((len(Cs), len(search.gamma_factors)), np.nan), Cs.index(search.Cs[0])
        grid[first : first + len(search.Cs)] = 100 * np.array(search.grid)
        unnamed = {"xticklabels": False, "yticklabels": False}
        sns.heatmap(grid, annot=True, fmt=".0f", linewidths=0.4, ax=panel, **unnamed, **shading)
        ring: Look = {"fill": False, "color": INK, "lw": 1.2, "clip_on": False}
        halo, corner = (
            [withStroke(linewidth=2.6, foreground="white")],
            (search.best[1], first + search.best[0]),
        )
        panel.add_patch(Rectangle(corner, 1, 1, path_effects=halo, **ring))
        factors = [setting(factor) for factor in search.gamma_factors] if grid.shape[1] > 1 else [_("no γ")]
        name_columns(panel, factors, NARROWEST / len(factors))
        panel.set_yticks(np.arange(len(Cs)) + 0.5, [setting(C) for C in Cs])
        panel.set(title=words.title(search.kernel), ylim=(0, len(Cs)))  # the largest C on top
        panel.tick_params(length=0)
    with_gamma = any(len(search.grid[0]) > 1 for search in part.searches)
    label_edges(axes, _("γ, as a multiple of its default") if with_gamma else "", _("Penalty C"))
    legend(figure, [(RING | {"marker": "s", "markersize": 9, "markeredgewidth": 1.2}, _("best setting"))])
    rows: Numbers = [
        (
            search.kernel,
            C,
            search.gamma_factors[x] if len(row) > 1 else None,
            score,
            int((y, x) == search.best),
        )
        for search in part.searches
        for y, (C, row) in enumerate(zip(search.Cs, search.grid, strict=True))
        for x, score in enumerate(row)
    ]
    return Plot(figure, [("kernel", "C", "gamma_factor", part.metric, "best"), *rows])
