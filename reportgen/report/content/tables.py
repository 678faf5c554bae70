"""The report's tables. Templates ask for them by name and give the captions."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from reportgen.data.spreadsheet import Cell
from reportgen.report.content.language import Language, capital
from reportgen.report.content.numbers import count, fixed, p_value, points, rounded, setting, significant
from reportgen.report.content.printed_table import Column, Table
from reportgen.results.experiments import OURS, Change, Spread, Timed
from reportgen.results.saved import DatasetResults, Overview, Results, builtin_name

FEATURE_ROWS, WEIGHT_ROWS, DETAILED_WEIGHT_ROWS = 10, 8, 30
SIDE_BY_SIDE_CLASSES = 3
LINE_LETTERS = 80

_three = partial(fixed, decimals=3)


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def score_column(title: str, group: str = "", *, signed: bool = False) -> Column:
    return Column(title, lambda value: points(value / 100, signed=signed), group)


def interval(spread: Spread) -> str:
    return f"[{points(spread.low)}, {points(spread.high)}]"


class DatasetTables:
    def __init__(self, results: DatasetResults, language: Language) -> None:
        self._ours, self._results, self._language = results, results.shown, language
        self._name = partial(language.name, builtin_name(results.origin))

    def _kernel(self, name: str) -> str:
        return capital(self._language.kernel(name))

    def _metric(self, name: str | None = None) -> str:
        _ = self._language.gettext
        return _("{} (%)").format(capital(self._language.metric(name or self._results.metric)))

    def _with_times(self, table: Table, part: Timed, keys: Sequence[str]) -> Table:
        if not part.seconds:
            return table
        _ = self._language.gettext
        return Table(
            [*table.columns, Column(_("Time (ms)"), fixed)],
            [[*row, 1000 * part.seconds[key][0]] for row, key in zip(table.rows, keys, strict=True)],
            [[*row, ""] for row in table.footer],
            blocks=table.blocks,
        )

    def classes(self) -> Table:
        """Set in several blocks side by side, since it is printed only when there are many classes."""
        _, part = self._language.gettext, self._results.exploration
        columns = [Column(_("Class"), named=True), Column(_("Samples"), count)]
        rows: list[list[Cell]] = [
            [self._name(name), n] for name, n in zip(part.classes, part.class_counts, strict=True)
        ]
        blocks = min(5, max(1, LINE_LETTERS // (8 + max(map(len, part.classes)))))
        height = ceil(len(rows) / blocks)
        blocks = ceil(len(rows) / height)
        padded = rows + [["", ""]] * (blocks * height - len(rows))
        return Table(
            columns * blocks,
            [[cell for row in padded[at::height] for cell in row] for at in range(height)],
            exported=[[column.title for column in columns], *rows],
        )

    def features(self) -> Table:
        _, features = self._language.gettext, self._results.exploration.most_telling
        measures = (_("Mean"), _("SD"), _("Minimum"), _("Median"), _("Maximum"))
        columns = [
            Column(_("Feature"), named=True),
            Column("R²", _three),
            *(Column(t, significant) for t in measures),
        ]
        rows: list[list[Cell]] = [
            [self._name(f.name), f.separation, f.mean, f.sd, f.low, f.median, f.high] for f in features
        ]
        extras = {_("Categories"): [f.categories or None for f in features]}
        extras[_("Missing")] = [f.missing for f in features]
        for title, values in extras.items():
            if any(values):
                columns.append(Column(title, count))
                rows = [[*row, value] for row, value in zip(rows, values, strict=True)]
        return Table(columns, rows, shown=FEATURE_ROWS if len(rows) > FEATURE_ROWS + 3 else len(rows))

    def example(self) -> Table:
        _, part = self._language.gettext, self._results.holdout
        columns = [Column(_("Kernel")), Column(_("Correct"), count), score_column(_("Accuracy (%)"))]
        rows: list[list[Cell]] = [
            [self._kernel(run.kernel), run.correct, 100 * run.correct / part.n_test] for run in part.runs
        ]
        optional: list[tuple[Column, list[Cell]]] = [
            (Column("AUC", _three), [run.auc for run in part.runs]),
            (
                Column(_("Support vectors"), count),
                [sum(run.n_support) if run.n_support else None for run in part.runs],
            ),
        ]
        if part.scored_on in ("test", "validation"):
            trained = [run.train_correct or 0 for run in part.runs]
            optional += [
                (Column(_("Correct"), count, _("Training")), [*trained]),
                (
                    Column(_("Accuracy (%)"), fixed, _("Training")),
                    [100 * one / part.n_train for one in trained],
                ),
            ]
        for column, cells in optional:
            if any(cell is not None for cell in cells):
                columns.append(column)
                rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]
        baseline: list[Cell] = [
            _("Baseline"),
            part.baseline_correct,
            100 * part.baseline_correct / part.n_test,
        ]
        table = Table(columns, rows, [baseline + [""] * (len(columns) - 3)])
        return self._with_times(table, part, [run.kernel for run in part.runs])

    def by_class(self) -> Table:
        _, part = self._language.gettext, self._results.holdout
        names = [self._name(name) for name in part.classes]
        titles = (_("Precision"), _("Recall"), "F1")
        full: dict[str, list[list[Cell]]] = {
            run.kernel: [
                [name, sum(row), score.precision, score.recall, score.f1, score.auc, support]
                for name, row, score, support in zip(
                    names, run.confusion, run.by_class, run.n_support or [None] * len(names), strict=True
                )
            ]
            for run in part.runs
        }
        columns = [
            Column(_("Class"), named=True),
            Column(_("Test samples") if part.scored_on in ("split", "test") else _("Samples"), count),
            *(Column(t, _three) for t in (*titles, "AUC")),
        ]
        columns.append(Column(_("Support vectors"), count))
        exported: list[list[Cell]] = [[_("Kernel"), *(column.title for column in columns)]]
        exported += [[kernel, *row] for kernel, rows in full.items() for row in rows]
        if len(names) > SIDE_BY_SIDE_CLASSES:
            return Table(columns, full[part.featured], exported=exported)
        return Table(
            [Column(_("Kernel")), *(Column(title, _three, name) for name in names for title in titles)],
            [
                [self._kernel(kernel), *(cell for row in rows for cell in row[2:5])]
                for kernel, rows in full.items()
            ],
            exported=exported,
        )

    def weights(self) -> Table:
        _, part = self._language.gettext, self._results.holdout
        planes, four = part.hyperplanes, partial(fixed, decimals=4)
        order = sorted(range(len(part.columns)), key=lambda at: -max(abs(plane.w[at]) for plane in planes))
        titles = [
            _("{} (+)\nagainst {} (−)").format(
                *(
                    _("the rest") if c is None else self._name(part.classes[c])
                    for c in (plane.positive, plane.negative)
                )
            )
            for plane in planes
        ]
        return Table(
            [Column(_("Feature"), named=True), *(Column(title, four, named=True) for title in titles)],
            [[self._name(part.columns[at]), *(plane.w[at] for plane in planes)] for at in order],
            [[_("Offset b"), *(plane.b for plane in planes)]],
            shown=DETAILED_WEIGHT_ROWS
            if self._results.samples and not self._results.samples.shape
            else WEIGHT_ROWS,
        )

    def solvers(self) -> Table:
        _, part = self._language.gettext, self._results.check
        table = Table(
            [
                Column(_("Kernel")),
                Column(_("Solver")),
                Column(_("Dual objective"), partial(fixed, decimals=4)),
                Column(_("KKT gap"), partial(fixed, decimals=4)),
                Column(_("Support vectors"), count),
                Column("b", _three),
                score_column(_("Same as SVC (%)")),
                Column(_("Iterations"), count),
            ],
            [
                [
                    self._kernel(run.kernel),
                    self._language.solver(run.solver) + ("" if run.converged else "†"),
                    *(run.objective, run.kkt_gap, run.n_support, run.b, 100 * run.agreement, run.iterations),
                ]
                for run in part.runs
            ],
            blocks=True,
        )
        return self._with_times(table, part, [f"{run.kernel}/{run.solver}" for run in part.runs])

    def kernels(self) -> Table:
        _, part = self._language.gettext, self._results.given
        ours, svc = self._language.solver("smo"), {s.kernel: s for s in part.scores if s.solver == "svc"}
        columns = [
            Column(_("Kernel")),
            *(score_column(title, ours) for title in (_("Training"), _("Test"), _("SD"))),
        ]
        columns += [Column(_("95% interval"), str, ours), Column("p", p_value, ours)]
        rows: list[list[Cell]] = [
            [
                *(self._kernel(s.kernel), _percent(s.training), 100 * s.score.mean, 100 * s.score.sd),
                *(interval(s.score), part.over_baseline[s.kernel].p),
            ]
            for s in part.ranked
        ]
        baseline: list[Cell] = [_("Baseline"), "", 100 * part.baseline, "", "", ""]
        if part.metric != "accuracy":
            columns.append(score_column(_("Plain accuracy"), ours))
            rows = [[*row, 100 * s.accuracy] for row, s in zip(rows, part.ranked, strict=True)]
            baseline.append(100 * part.baseline_accuracy)
        if svc:
            columns += [score_column(_("Test"), "SVC"), score_column(_("SD"), "SVC")]
            spreads = [svc[s.kernel].score for s in part.ranked]
            rows = [[*row, 100 * s.mean, 100 * s.sd] for row, s in zip(rows, spreads, strict=True)]
            baseline += ["", ""]
        return Table(columns, rows, [baseline])

    def pairs(self) -> Table:
        _, part = self._language.gettext, self._results.given
        names = [score.kernel for score in part.ranked]
        found = {(pair.better, pair.worse): pair.difference for pair in part.pairs}
        columns = [Column(_("Kernel"))]
        for name in names[1:]:
            columns += [score_column(_("Gap"), self._kernel(name)), Column("p", p_value, self._kernel(name))]
        rows: list[list[Cell]] = []
        for better in names[:-1]:
            rows.append([self._kernel(better)])
            for worse in names[1:]:
                lead = found.get((better, worse))
                rows[-1] += [100 * lead.mean, lead.p] if lead else ["", ""]
        return Table(columns, rows)

    def _changes(
        self, changes: Sequence[Change], before: str, after: str, baseline: float, name: str | None = None
    ) -> Table:
        _, metric = self._language.gettext, self._metric(name)
        return Table(
            [
                *(Column(_("Kernel")), score_column(before, metric), score_column(after, metric)),
                *(score_column(_("Change"), signed=True), Column("p", p_value)),
            ],
            [
                [
                    self._kernel(change.kernel) + ("" if change.converged else "†"),
                    *(100 * change.before, 100 * change.after, 100 * change.gain.mean, change.gain.p),
                ]
                for change in changes
            ],
            [[_("Baseline"), 100 * baseline, 100 * baseline, "", ""]],
        )

    def scaling(self, minmax: bool = False) -> Table:
        _, part = self._language.gettext, self._results.scaling
        assert part, "templates ask for this table only after cross-validation"
        return self._changes(
            part.changes, _("Raw"), _("Min–max") if minmax else _("Standardised"), part.baseline
        )

    def tuning(self) -> Table:
        _, part = self._language.gettext, self._results.tuning
        assert part, "templates ask for this table only when there was tuning"
        return self._changes(part.changes, _("Given"), _("Tuned"), part.baseline)

    def tuned(self, best: str) -> Table:
        _, part = self._language.gettext, self._results.tuning
        assert part and part.comparison, "templates ask for this table only after a wide search"
        settings = {
            one.kernel: (one.Cs[one.best[0]], one.gamma, one.degree, one.coef0) for one in part.searches
        }
        for row in map(self._ours.grid.best, self._ours.grid.kernels) if self._ours.grid else ():
            settings[row.setting.kernel] = (
                row.setting.C,
                row.setting.gamma,
                row.setting.degree,
                row.setting.coef0,
            )  # type: ignore[assignment]
        gaps = {pair.worse: pair.difference for pair in part.comparison.pairs if pair.better == best}
        chosen = {"C": setting, "γ": rounded, "q": setting, "c₀": setting}
        columns = [Column(_("Kernel")), *(Column(title, write) for title, write in chosen.items())]
        columns += [
            score_column(_("Test")),
            Column(_("95% interval"), str),
            score_column(_("Gap")),
            Column("p", p_value),
        ]
        rows: list[list[Cell]] = []
        for one in part.comparison.ranked:
            gap = gaps.get(one.kernel)
            rows.append([self._kernel(one.kernel), *settings[one.kernel]])
            rows[-1] += [
                100 * one.score.mean,
                interval(one.score),
                *((100 * gap.mean, gap.p) if gap else ("", "")),
            ]
            rows[-1].append(one.n_support)
        baseline: list[Cell] = [_("Baseline"), *[""] * 4, 100 * part.baseline, *[""] * 4]
        return Table(
            [*columns, Column(_("Support vectors"), count)], rows, [baseline]
        ).without_empty_columns()

    def weighting(self) -> Table:
        _, part = self._language.gettext, self._results.weighting
        assert part, "templates ask for this table only where classes are imbalanced"
        titles = _("Unweighted"), _("Weighted")
        table = self._changes(part.changes, *titles, part.baseline, "balanced_accuracy")
        return Table(
            [*table.columns, *(score_column(title, self._metric("accuracy")) for title in titles)],
            [
                [*row, 100 * one.before, 100 * one.after]
                for row, one in zip(table.rows, part.plain, strict=True)
            ],
            [[*table.footer[0], *[100 * self._results.given.baseline_accuracy] * 2]],
        )

    def grouping(self) -> Table:
        _, part, kernels = self._language.gettext, self._results.grouping, self._results.given
        assert part, "templates ask for this table only where rows are grouped"
        return Table(
            [Column(_("Kernel")), score_column(_("By group")), score_column(_("Ignoring groups"))],
            [
                [self._kernel(one.kernel), 100 * one.score.mean, 100 * part.ungrouped[one.kernel]]
                for one in kernels.ranked
            ],
            [[_("Baseline"), 100 * kernels.baseline, ""]],
        )

    def sizes(self, levels: dict[str, int | None], tuned: bool = False) -> Table:
        _, part = self._language.gettext, self._results.sizes
        assert part, "templates ask for this table only after cross-validation"
        curves, gains = (part.tuned, part.tuned_gains) if tuned else (part.curves, part.late_gains)
        steps, late = list(dict.fromkeys((0, part.midpoint, len(part.sizes) - 1))), _("Last stretch")
        return Table(
            [
                Column(_("Kernel")),
                *(
                    score_column(_("{} samples").format(count(part.sizes[step])), self._metric())
                    for step in steps
                ),
                score_column(_("Total change"), signed=True),
                *(score_column(_("Change"), late, signed=True), Column("p", p_value, late)),
                Column(_("Level from"), count),
            ],
            [
                [
                    self._kernel(curve.kernel),
                    *(100 * curve.test[step].mean for step in steps),
                    100 * (curve.test[-1].mean - curve.test[0].mean),
                    *(100 * gains[curve.kernel].mean, gains[curve.kernel].p),
                    levels[curve.kernel],
                ]
                for curve in curves
                if curve.solver == OURS
            ],
            [[_("Baseline"), *(100 * part.baseline for _step in steps), "", "", "", ""]],
        )


def overview_table(overview: Overview, language: Language) -> Table:
    _, kernels = language.gettext, list(overview.datasets[0].scores)
    return Table(
        [
            Column(_("Dataset"), named=True),
            Column(_("Score")),
            score_column(_("Baseline")),
            *(score_column(capital(language.kernel(k))) for k in kernels),
        ],
        [
            [
                language.name(one.name if one.builtin else None, one.name),
                language.metric(one.metric),
                100 * one.baseline,
                *(100 * one.scores[kernel].mean for kernel in kernels),
            ]
            for one in overview.datasets
        ],
    )


def fit_rows(results: Results) -> list[list[Cell]]:
    """`fits.csv`. Its columns are the same in every language."""
    rows = [{"dataset": dataset.name, **vars(fit)} for dataset in results.datasets for fit in dataset.fits]
    return [list(rows[0]), *(list(row.values()) for row in rows)]
