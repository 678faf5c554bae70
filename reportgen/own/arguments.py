"""Which of a solver's arguments is which, going by the names that students give them."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import Any

from reportgen.wording import tr

_NAMES = {
    "C": "c|cost|cvalue|cparam",
    "gamma": "(rbf|kernel)?gamma",
    "sigma": "(rbf|kernel|gaussian)?sigma|sig",
    "degree": "(poly|kernel)?degree",
    "coef0": "coef0|c0",
    "kernel": "kernel(type|name|func|function|fn|option)?|ker|ktype",
    "kernel_pair": "ktup",  # ("rbf", sigma), as in Machine Learning in Action
    "dim": "dim|dims|(n|num)(features|dims?)|(input|in|feature)(dim|size|features)",
    "seed": "seed|random(state|seed)",
    "tol": "tol|toler|tolerance|eps|epsilon",
    "passes": "(max)?pass(es)?",
    "iterations": "(max|n|num)?(iters?|iterations?|epochs?)",
    "X_watched": "x(val|valid|validation|test)|(val|valid|test)x",
    "y_watched": "y(val|valid|validation|test)|(val|valid|test)y",
    "X": "x|xtrain|trainx|(train)?(data|features?)|data(set|mat|matin|matrix|arr)",
    "y": "y|ytrain|trainy|(train|class)?labels?|label(mat|arr)|targets?",
}
SETTINGS = ("kernel", "C", "gamma", "degree", "coef0")  # those that ** takes
CHOSEN_BY_US = ("tol", "passes", "iterations")  # only where they have no default
SPELLINGS = {
    "linear": ("linear", "lin", "line", "linearkernel"),
    "poly": ("poly", "polynomial", "polykernel", "polynomialkernel"),
    "rbf": ("rbf", "gaussian", "gauss", "rbfkernel", "gaussiankernel"),
    "sigmoid": ("sigmoid", "tanh", "sigmoidkernel"),
    "laplacian": ("laplacian", "laplace", "laplaciankernel"),
}


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def role_of(name: str) -> str | None:
    return next((role for role, names in _NAMES.items() if re.fullmatch(names, _plain(name))), None)


def spellings(kernel: str, literals: Iterable[str]) -> list[str]:
    """The ways in which the code itself writes the kernel's name, the likeliest first."""
    written = [text for text in literals if _plain(text) in SPELLINGS[kernel]]
    return sorted(written, key=lambda text: (SPELLINGS[kernel].index(_plain(text)), not text.islower(), text))


def roles(function: Callable[..., Any], *, takes_rows: bool) -> dict[inspect.Parameter, str | None]:
    """Where it `takes_rows`, they are its first two arguments that are nothing else; or one, with both."""
    found = {
        one: "**" if one.kind is one.VAR_KEYWORD else role_of(one.name)
        for one in inspect.signature(function).parameters.values()
        if one.kind is not one.VAR_POSITIONAL
    }
    rows = [
        one for one, role in found.items() if role in ("X", "y") or (not role and one.default is one.empty)
    ]
    if takes_rows and not {"X", "y"} <= set(found.values()):
        found |= dict(zip(rows, ("X", "y") if len(rows) > 1 else ("labelled_rows",), strict=False))
    return found


def adapter_lines(name: str, arguments: Iterable[str] = ()) -> str:
    given = ", ".join(f"{one}=..." for one in arguments) or "..."
    return tr(
        """Add a class like this to the file, and name Adapter in --solver:
    class Adapter:
        def __init__(self, kernel, C, gamma):  # those that yours can use; also degree, coef0
            self.kernel, self.C, self.gamma = kernel, C, gamma
        def fit(self, X, y):  # y is +1 or -1
            self.model = {}({})  # train yours here
        def decision_function(self, X):
            return ...  # a number for each row, positive for +1""",
        name,
        given,
    )
