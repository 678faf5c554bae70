"""How much to fit. The rule looks at the table's size alone, never at the clock."""

from math import inf, sqrt

from reportgen.results.experiments import Plan
from reportgen.spec import Study

FINE_UP_TO, FULL_UP_TO, MEDIUM_UP_TO = 400, 1_000, 4_000
ALL = 100_000
SIDE_ROWS = 500
SEARCH_ROWS = 2_500  # so that each inner fold trains on 2,000
CHECK_ROWS = 600
TRAINING_SCORE_ROWS = 2_000
PENALTIES = tuple(2.0**power for power in range(-5, 9, 2))


def table_size(rows: int, columns: int, classes: int) -> float:
    """Rows, counted up for wide or many-class tables: a fit costs about rows² times either."""
    return rows * sqrt(max(1, columns / 100) * max(1, classes / 10))


def make_plan(rows: int, columns: int, classes: int, settings: Study, *, folds: int, grouped: bool) -> Plan:
    """With no folds, nothing is cross-validated."""
    size, wide = table_size(rows, columns, classes), settings.wide
    full = size <= FULL_UP_TO
    if full:
        repeats, svc, size_splits, steps, side = 10, ALL, 20, 10, 10
        tuned, inner = (20, 5 if size <= FINE_UP_TO else 3) if wide else (10, 5)
    elif size <= MEDIUM_UP_TO:
        repeats, svc, size_splits, steps, side = 3, 5, 5, 10, 5
        tuned, inner = (10, 1) if wide else (5, 5)
    else:
        repeats, svc, size_splits, steps, side = 1, 0, 3, 4, 3
        tuned, inner = (5, 1) if wide else (5, 5)
    if settings.quick:
        repeats, size_splits, side = min(repeats, 2), min(size_splits, 5), min(side, 5)
        tuned = min(tuned, 5) if settings.lists else 0
    if settings.scale == "none" or inf == settings.C:  # either can cost SVC a million steps a fit
        svc = min(svc, 5)
    if settings.lists:
        inner = max(inner, 3)
    repeats = (settings.repeats or repeats) if folds else 0
    splits, training = folds * repeats, rows * (folds - 1) / max(folds, 1)
    return Plan(
        scale="quick" if settings.quick else "full" if full else "reduced",
        folds=folds,
        repeats=repeats,
        svc_splits=min(svc, splits),
        size_splits=min(size_splits, splits),
        size_steps=len(settings.sizes) or steps,
        tuned_splits=min(tuned, splits),
        side_splits=min(side, splits),
        side_rows=None if full or training <= SIDE_ROWS else SIDE_ROWS,
        check_rows=None if full or rows <= CHECK_ROWS else CHECK_ROWS,
        grouped=grouped,
        inner_folds=inner,
        coarse=wide and size > FINE_UP_TO,
        search_rows=SEARCH_ROWS if wide and training > SEARCH_ROWS else None,
    )
