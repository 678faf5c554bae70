"""How much to fit. The rule looks at the table's size alone, never at the clock."""

from math import sqrt

from reportgen.results.experiments import Plan

FOLDS = 5
FULL_UP_TO = 1_000
MEDIUM_UP_TO = 4_000
SIDE_ROWS = 500
CHECK_ROWS = 600
PENALTIES = tuple(2.0**power for power in range(-5, 9, 2))
GAMMA_FACTORS = tuple(2.0**power for power in range(-3, 3))


def table_size(rows: int, columns: int, classes: int) -> float:
    """Rows, counted up for wide or many-class tables: a fit costs about rows² times either."""
    return rows * sqrt(max(1, columns / 100) * max(1, classes / 10))


def make_plan(rows: int, columns: int, classes: int, *, folds: int, grouped: bool, quick: bool) -> Plan:
    size = table_size(rows, columns, classes)
    full = size <= FULL_UP_TO
    if full:
        repeats, svc, size_splits, steps, tuned, side = 10, 50, 20, 10, 10, 10
    elif size <= MEDIUM_UP_TO:
        repeats, svc, size_splits, steps, tuned, side = 3, 5, 5, 10, 5, 5
    else:
        repeats, svc, size_splits, steps, tuned, side = 1, 0, 3, 4, 5, 3
    if quick:
        repeats, size_splits, tuned, side = min(repeats, 2), min(size_splits, 5), 0, min(side, 5)
    splits = folds * repeats
    return Plan(
        scale="quick" if quick else "full" if full else "reduced",
        folds=folds,
        repeats=repeats,
        svc_splits=min(svc, splits),
        size_splits=min(size_splits, splits),
        size_steps=steps,
        tuned_splits=min(tuned, splits),
        side_splits=min(side, splits),
        side_rows=None if full or rows * (folds - 1) / folds <= SIDE_ROWS else SIDE_ROWS,
        check_rows=None if full or rows <= CHECK_ROWS else CHECK_ROWS,
        grouped=grouped,
    )
