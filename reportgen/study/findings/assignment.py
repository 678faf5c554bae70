"""Findings about the experiments that an assignment asks for."""

from collections import Counter
from itertools import combinations

from reportgen.results.assignment import Contrast, Entrant, Grid, GridRow
from reportgen.results.experiments import OURS, OWN
from reportgen.results.saved import DatasetResults
from reportgen.spec import Study
from reportgen.study.findings import rule
from reportgen.study.findings.models import OVERFIT_GAP
from reportgen.study.findings.rule import Found, Values, about, found, printed

SETTLED = 0.01  # of a history's range, over its last tenth


@about("grid")
def grid(results: DatasetResults, settings: Study) -> Found:
    part = results.grid
    assert part
    solved, best = [row for row in part.rows if row.correct is not None], part.best()
    merits = [part.merit(row) for row in solved]
    luckiest = max(row.correct or 0 for row in solved)
    yield found(
        "best_setting",
        **best.setting.model_dump(),
        error=1 - part.merit(best),
        worst=1 - min(merits),
        ties=merits.count(max(merits)) - 1,
        test_error=1 - (best.correct or 0) / part.n_test if part.tested else None,
        luckiest=1 - luckiest / part.n_test if part.tested and luckiest > (best.correct or 0) else None,
        inseparable=len(part.rows) - len(solved),
        edges=[key for key in part.varied if _at_edge(part, best, key)],
    )
    for key in part.varied:
        if len(line := part.through(best, key)) > 1:
            yield found(
                "setting_effect", name=key, kernel=best.setting.kernel, **_effect(part, best, line, key)
            )


def _at_edge(part: Grid, best: GridRow, key: str) -> bool:
    line = part.through(best, key)
    others = [part.merit(row) for row in line if row is not best]
    return len(line) > 2 and best in (line[0], line[-1]) and max(others) < part.merit(best)


def _effect(part: Grid, best: GridRow, line: list[GridRow], key: str) -> Values:
    """Along one list, with the other settings at their best."""
    ends = line[0], line[-1]
    training = [1 - (row.train_correct or 0) / part.n_train for row in ends]
    held_out = [1 - part.merit(row) for row in ends]
    verdicts = [
        None
        if part.chosen_by == "training" or printed(error - (1 - part.merit(best))) < rule.NOTABLE
        else "underfits"
        if printed(trained - (1 - (best.train_correct or 0) / part.n_train)) >= rule.NOTABLE
        else "overfits"
        if error - trained >= OVERFIT_GAP / 2
        else None
        for trained, error in zip(training, held_out, strict=True)
    ]
    return {
        "ends": [getattr(row.setting, key) for row in ends],
        "training": training,
        "held_out": held_out,
        "support": [row.n_support for row in ends],
        "verdicts": verdicts,
    }


@about("samples")
def samples(results: DatasetResults, settings: Study) -> Found:
    part = results.samples
    assert part
    sets = {kernel: {one.row for one in some} for kernel, some in part.support.items()}
    if len(sets) > 1:
        shares = {
            (a, b): len(sets[a] & sets[b]) / max(1, len(sets[a] | sets[b])) for a, b in combinations(sets, 2)
        }
        closest = max(shares, key=shares.__getitem__)
        yield found(
            "support_overlap",
            common=sorted(set.intersection(*sets.values())),
            any=len(set.union(*sets.values())),
            closest=closest,
            shared=len(sets[closest[0]] & sets[closest[1]]),
        )
    missed = Counter(one.row for some in part.mistakes.values() for one in some)
    yield found(
        "mistakes",
        any=len(missed),
        common=sorted(row for row, n in missed.items() if n == len(part.mistakes)),
    )


@about("tested")
def tested(results: DatasetResults, settings: Study) -> Found:
    part = results.tested
    assert part
    if part.correct is not None and part.interval:
        fresh = part.n_test - part.repeats
        yield found(
            "test_score",
            **part.setting.model_dump(),
            score=part.correct / part.n_test,
            low=part.interval[0],
            high=part.interval[1],
            repeats=part.repeats,
            without_repeats=(part.fresh_correct or 0) / fresh if part.repeats and fresh else None,
        )


def _standing(entrants: list[Entrant], label: str) -> Values:
    """Those that have a reference, by how they did against it. Each is named by its `label` field."""
    groups: dict[str, dict[str, float]] = {key: {} for key in ("better", "ahead", "level", "behind", "worse")}
    for one in entrants:
        if one.gap:
            level, gains = abs(printed(one.gap.mean)) < rule.NOTABLE, one.gap.mean > 0
            unsure = "level" if level else "ahead" if gains else "behind"
            groups[("better" if gains else "worse") if one.gap.shown else unsure][getattr(one, label)] = (
                one.gap.mean
            )
    return {**groups, "threshold": rule.NOTABLE}


def _entrants(part: Contrast | None) -> list[Entrant]:
    return list(part.entrants) if part else []


@about("multiclass")
def multiclass(results: DatasetResults, settings: Study) -> Found:
    assert results.multiclass
    yield found("multiclass_schemes", **_standing(_entrants(results.multiclass), "kernel"))
    if errors := {results.holdout.classes[one.label]: one.train_errors for one in results.multiclass.each}:
        high, low = max(errors.values()), min(errors.values())
        hardest, easiest = ([name for name, count in errors.items() if count == end] for end in (high, low))
        yield found("against_rest", hardest=hardest, easiest=easiest, high=high, low=low)


@about("classifiers")
def classifiers(results: DatasetResults, settings: Study) -> Found:
    entrants = _entrants(results.classifiers)
    yield found(
        "classifier_ranking",
        kernel=entrants[0].kernel,
        score=entrants[0].score.mean,
        **_standing(entrants, "name"),
    )


@about("own")
def own(results: DatasetResults, settings: Study) -> Found:
    part = results.own
    assert part
    for adapter in part.adapters:
        if entrants := [one for one in _entrants(part.kernels) if one.name == adapter.solver]:
            means = {one.kernel or "": one.score.mean for one in entrants}
            best = rule.leaders(means)
            yield found(
                "own_scores",
                solver=adapter.solver,
                best=best,
                score=means[best[0]],
                **_standing(entrants, "kernel"),
            )
    for history in part.histories:
        values = history.values
        span, late = max(values) - min(values), values[-max(2, len(values) // 10) :]
        settled = max(late) - min(late) <= SETTLED * span
        yield found(
            "own_history",
            solver=history.solver,
            name=history.name,
            first=values[0],
            last=values[-1],
            steps=history.steps[-1],
            settled=settled,
        )
    curves = {
        (one.solver, one.kernel): [at.mean for at in one.test]
        for one in (part.sizes.curves if part.sizes else ())
    }
    if curves:
        theirs, ours = (curves[solver, part.holdout.featured] for solver in (OWN, OURS))
        gap = max(abs(a - b) for a, b in zip(theirs, ours, strict=True))
        yield found(
            "own_size", kernel=part.holdout.featured, first=theirs[0], last=theirs[-1], gap=round(gap, 12)
        )
