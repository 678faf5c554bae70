"""The tables of the experiments that an assignment asks for."""

from functools import partial
from itertools import chain

from reportgen.data.spreadsheet import Cell
from reportgen.report.content.language import capital
from reportgen.report.content.numbers import count, fixed, p_value, setting, significant
from reportgen.report.content.printed_table import Column, Table
from reportgen.report.content.tables import DatasetTables, interval, score_column
from reportgen.results.assignment import (
    Classifiers,
    Contrast,
    Grid,
    Multiclass,
    Output,
    Own,
    OwnSizes,
    Samples,
    Tested,
)
from reportgen.results.experiments import ScoredOn

SYMBOLS = {"C": "C", "gamma": "γ", "sigma": "σ", "degree": "q", "coef0": "c₀"}
MOST_ROWS, LISTED_ROWS = 200, 25


def _shown(rows: int) -> int:
    return LISTED_ROWS if rows > LISTED_ROWS + 10 else rows


class AllTables(DatasetTables):
    def _scored(self, rows: ScoredOn) -> str:
        _ = self._language.gettext
        return {"validation": _("Validation"), "training": _("Training")}.get(rows, _("Test"))

    def _solver(self, name: str) -> str:
        return capital(self._language.solver(name))

    def _class(self, label: int | None) -> str:
        _, classes = self._language.gettext, self._results.holdout.classes
        return _("another class") if label is None else self._name(classes[label])

    def grid(self, part: Grid) -> Table:
        _, errors = (
            self._language.gettext,
            partial(Column, write=fixed, group=self._language.gettext("Error (%)")),
        )
        varied = [
            key for key in part.varied if any(getattr(row.setting, key) is not None for row in part.rows)
        ]
        others = list(dict.fromkeys(chain(*(row.references for row in part.rows))))
        chooser = {"folds": _("Cross-validation"), "validation": _("Validation")}.get(part.chosen_by)
        columns = [
            Column(_("Kernel")),
            *(Column(SYMBOLS[key], setting) for key in varied),
            errors(_("Training")),
        ]
        columns += [errors(title) for title in (chooser, part.tested and _("Test")) if title]
        group = _("{} error (%)").format(self._scored(part.scored_on))
        columns += [
            Column(_("Support vectors"), count),
            *(Column(self._solver(name), fixed, group) for name in others),
            Column(""),
        ]
        best, rows = [part.best(kernel) for kernel in part.kernels], list[list[Cell]]()

        def wrong(correct: int | None, of: int) -> float | None:
            return None if correct is None else 100 * (1 - correct / of)

        for row in part.rows:
            cells = [wrong(row.train_correct, part.n_train)]
            cells += [None if row.validation is None else 100 * (1 - row.validation)] * bool(chooser)
            cells += [wrong(row.correct, part.n_test)] * part.tested + [row.n_support]
            cells += [wrong(row.references.get(name), part.n_test) for name in others]
            remark = (
                _("not separable")
                if row.correct is None
                else _("best") * (row in best) + "†" * (not row.converged)
            )
            rows.append(
                [
                    self._kernel(row.setting.kernel),
                    *(getattr(row.setting, key) for key in varied),
                    *cells,
                    remark,
                ]
            )
        return Table(columns, rows, shown=min(len(rows), MOST_ROWS), blocks=True, listing=True)

    def support(self, part: Samples) -> Table:
        _ = self._language.gettext
        by_row = [{one.row: one for one in some} for some in part.support.values()]
        labels = {one.row: one.label for one in chain(*part.support.values())}
        columns = [Column(_("Sample"), str), Column(_("Class"), named=True)]
        for kernel in map(self._kernel, part.support):
            columns += [Column("α", partial(significant, digits=4), kernel), Column(_("Kind"), group=kernel)]
        rows: list[list[Cell]] = []
        for row in sorted(labels):
            rows.append([row, self._class(labels[row])])
            for one in (some.get(row) for some in by_row):
                rows[-1] += [one.alpha, _("bounded") if one.bounded else _("free")] if one else [None, ""]
        return Table(columns, rows, shown=_shown(len(rows)), listing=True)

    def overlap(self, part: Samples) -> Table:
        _ = self._language.gettext
        sets = {kernel: {one.row for one in some} for kernel, some in part.support.items()}
        shared = [Column(self._kernel(kernel), count, _("Shared with")) for kernel in sets]
        rows: list[list[Cell]] = []
        for kernel, some in part.support.items():
            bounded = sum(one.bounded for one in some)
            counts = ("" if other == kernel else len(sets[kernel] & sets[other]) for other in sets)
            rows.append([self._kernel(kernel), len(some), len(some) - bounded, bounded, *counts])
        titles = _("Support vectors"), capital(_("free")), capital(_("bounded"))
        return Table([Column(_("Kernel")), *(Column(title, count) for title in titles), *shared], rows)

    def mistakes(self, part: Samples) -> Table:
        _ = self._language.gettext
        by_row = [{one.row: self._class(one.predicted) for one in some} for some in part.mistakes.values()]
        labels = {one.row: one.label for one in chain(*part.mistakes.values())}
        columns = [Column(_("Sample"), str), Column(_("True class"), named=True)]
        columns += [
            Column(self._kernel(kernel), None, _("Predicted class"), named=True) for kernel in part.mistakes
        ]
        rows: list[list[Cell]] = [
            [row, self._class(labels[row]), *(some.get(row, "") for some in by_row)] for row in sorted(labels)
        ]
        return Table(columns, rows, shown=_shown(len(rows)), listing=True)

    def predicted(self, part: Tested) -> Table:
        _, classes = self._language.gettext, self._results.holdout.classes
        rows: list[list[Cell]] = [
            [self._class(label), part.predictions.count(label)] for label in range(len(classes))
        ]
        return Table([Column(_("Predicted class"), named=True), Column(_("Samples"), count)], rows)

    def _contrast(self, part: Contrast, title: str, *, by_kernel: bool, worked: bool) -> Table:
        _, example = self._language.gettext, self._results.holdout
        columns = [Column(_("Kernel"))] * by_kernel + [
            Column(title),
            score_column(_("Training")),
            score_column(_("Test")),
        ]
        columns += [Column(_("95% interval"), str), score_column(_("Gap"), signed=True), Column("p", p_value)]
        columns += [score_column(_("Worked example"))] * worked
        rows: list[list[Cell]] = []
        for one in part.entrants:
            names = [self._kernel(one.kernel or "")] * by_kernel + [self._solver(one.name)]
            gap: list[Cell] = [100 * one.gap.mean, one.gap.p] if one.gap else ["", ""]
            rows.append([*names, 100 * one.training, 100 * one.score.mean, interval(one.score), *gap])
            rows[-1] += [100 * (one.correct or 0) / example.n_test] * worked
        baseline: list[Cell] = [_("Baseline"), *[""] * (1 + by_kernel), 100 * part.baseline, "", "", ""]
        baseline += [100 * example.baseline_correct / example.n_test] * worked
        table = Table(columns, rows, [baseline], blocks=by_kernel)
        return self._with_times(table, part, [f"{one.kernel}/{one.name}" for one in part.entrants])

    def classifiers(self, part: Classifiers) -> Table:
        _ = self._language.gettext
        return self._contrast(part, _("Classifier"), by_kernel=False, worked=True)

    def schemes(self, part: Multiclass) -> Table:
        _ = self._language.gettext
        return self._contrast(part, _("Scheme"), by_kernel=True, worked=True)

    def own_kernels(self, part: Contrast) -> Table:
        _ = self._language.gettext
        return self._contrast(part, _("Solver"), by_kernel=True, worked=False)

    def against_rest(self, part: Multiclass) -> Table:
        _, example = self._language.gettext, self._results.holdout
        apart = example.scored_on != "training"
        titles = [_("Training")] + [self._scored(example.scored_on)] * apart
        return Table(
            [
                Column(_("Class"), named=True),
                *(Column(title, fixed, _("Error (%)")) for title in titles),
                Column(_("Support vectors"), count),
            ],
            [
                [
                    self._class(one.label),
                    100 * one.train_errors / example.n_train,
                    *[100 * one.errors / example.n_test] * apart,
                    one.n_support,
                ]
                for one in part.each
            ],
        )

    def references(self, part: Own) -> Table:
        _, example = self._language.gettext, part.holdout
        both, apart = part.references[0].other_scheme is not None, example.scored_on != "training"
        titles = [_("Training")] * apart + [self._scored(example.scored_on)] + [_("Other scheme")] * both
        rows: list[list[Cell]] = []
        for one in part.references:
            shares = [
                None if one.train_correct is None else 100 * one.train_correct / example.n_train
            ] * apart
            shares += [100 * one.correct / example.n_test] + [
                100 * (one.other_scheme or 0) / example.n_test
            ] * both
            rows.append([self._kernel(one.kernel), self._solver(one.solver), *shares, one.n_support])
        columns = [
            Column(_("Kernel")),
            Column(_("Solver")),
            *(score_column(title, _("Accuracy (%)")) for title in titles),
        ]
        table = Table([*columns, Column(_("Support vectors"), count)], rows, blocks=True)
        return self._with_times(table, part, [f"{one.kernel}/{one.solver}" for one in part.references])

    def own_sizes(self, part: OwnSizes) -> Table:
        _ = self._language.gettext
        sizes = (score_column(count(size), _("Training samples")) for size in part.sizes)
        rows: list[list[Cell]] = [
            [self._kernel(one.kernel), self._solver(one.solver), *(100 * at.mean for at in one.test)]
            for one in part.curves
        ]
        return Table([Column(_("Kernel")), Column(_("Solver")), *sizes], rows, blocks=True)


def value_text(value: Cell) -> str:
    """Of the user's own experiments, where nothing is known of a number but its size."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else significant(value, 4)
    return "" if value is None else str(value)


def authored_table(output: Output) -> Table:
    header, *rows = output.table or ((),)
    numeric = [not any(isinstance(row[at], str) for row in rows) for at in range(len(header))]
    columns = [
        Column(str(title), value_text if numeric[at] else None, named=True) for at, title in enumerate(header)
    ]
    cells = [[cell if numeric[at] else value_text(cell) for at, cell in enumerate(row)] for row in rows]
    return Table(columns, cells, shown=min(len(rows), MOST_ROWS), exported=output.table or (), listing=True)
