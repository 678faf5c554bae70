"""Finds the kernels for which C = inf has no solution, before any experiment tries it."""

from dataclasses import replace
from math import inf

import numpy as np

from reportgen.errors import InputError
from reportgen.results.saved import Inseparable, without_kernels
from reportgen.study.candidates import ours
from reportgen.study.problem import Problem
from reportgen.study.splits import Split
from reportgen.study.trial import Trial
from reportgen.wording import tr


def with_margins(problems: list[Problem]) -> tuple[list[Problem], list[Inseparable]]:
    """Such kernels are left out, unless a list offers them a finite C as well."""
    settings = problems[0].settings
    Cs = settings.lists.C or (settings.C,)
    if inf not in Cs:
        return problems, []
    found = [_inseparable(problem) for problem in problems]
    if min(Cs) < inf:
        return [
            replace(p, no_margin=frozenset(one.kernel for one in some))
            for p, some in zip(problems, found, strict=True)
        ], []
    left_out = [one for some in found for one in some]
    kept = without_kernels(settings, left_out)
    if not kept.kernel:
        first = left_out[0]
        classes = tr(" and ").join([*(f"'{name}'" for name in first.classes), tr("the rest")][:2])
        cause = (
            tr("{} are not separable with", classes)
            if first.classes
            else tr("there is no margin to maximise with")
        )
        raise InputError(
            tr(
                "{}: {} the {} kernel, so there is no hard margin. Give a finite --C, "
                "another --kernel, or other classes with --class.",
                first.dataset,
                cause,
                first.kernel,
            )
        )
    return [replace(problem, settings=kept) for problem in problems], left_out


def _inseparable(problem: Problem) -> list[Inseparable]:
    rows, found = np.arange(len(problem.y)), []
    trial = Trial.of(problem, Split(0, rows, rows[:1]), tr("hard margin"))
    for setting in problem.given:
        convex = trial.kernel(setting).positive_semidefinite
        sides = ours(setting.model_copy(update={"C": inf})).fit(trial).model.inseparable if convex else ()
        if sides is not None:
            classes = tuple(problem.classes[side] for side in sorted(one for one in sides if one is not None))
            found.append(Inseparable(dataset=problem.data.name, kernel=setting.kernel, classes=classes))
    return found
