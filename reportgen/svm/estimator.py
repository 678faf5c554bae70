"""The solver as a scikit-learn classifier."""

import warnings
from collections.abc import Callable, Mapping
from itertools import combinations
from math import inf
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from reportgen.svm.jit import Floats, Ints, native
from reportgen.svm.kernels import KERNEL_NAMES, Kernel, resolve_gamma
from reportgen.svm.machine import class_scores, train
from reportgen.svm.sparse import SparseKernel, as_rows, stays_sparse
from reportgen.svm.threads import Team

_Rule = tuple[str, Callable[[Any], bool]]

_CORES = cpu_count(only_physical_cores=True)
_OPENMP = ThreadpoolController().select(user_api="openmp")


def _is_number(value: Any, least: float = -inf, kind: type = Real) -> bool:
    return bool(isinstance(value, kind) and least <= value and abs(value) < inf)  # type: ignore[operator, arg-type]


def _one_of(*choices: object) -> _Rule:
    return f"one of {', '.join(map(repr, choices))}", lambda value: np.isscalar(value) and value in choices


_POSITIVE: _Rule = "a number above 0", lambda value: _is_number(value) and value > 0
_RULES: dict[str, _Rule] = {
    "kernel": _one_of(*KERNEL_NAMES),
    "C": ("a number above 0, or inf", lambda value: isinstance(value, Real) and value > 0),  # type: ignore[operator]
    "gamma": ("'scale', 'auto' or a number from 0", lambda v: _is_number(v, 0) or v in ("scale", "auto")),
    "degree": ("a whole number from 0", lambda value: _is_number(value, 0, Integral)),
    "coef0": ("a number", _is_number),
    "tol": _POSITIVE,
    "class_weight": ("None, 'balanced' or a dict", lambda v: isinstance(v, dict | None) or v == "balanced"),
    "max_iter": ("a whole number from -1", lambda value: _is_number(value, -1, Integral)),
    "decision_function_shape": _one_of("ovr", "ovo"),
    "break_ties": _one_of(False, True),
}


def _is_plain_table(X: Any) -> bool:
    """Whether scikit-learn's checks would pass X as it is. They take longer than a small fit."""
    plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "fiub" and X.size > 0
    return plain and bool(np.isfinite(X).all())


def _rows(X: Any, *, sparse: bool) -> Any:
    return as_rows(X) if sparse else native(X.toarray() if issparse(X) else X)


def _team() -> Team:
    # The limit on scikit-learn's OpenMP follows OMP_NUM_THREADS, threadpoolctl and joblib's workers.
    return Team(lambda: min([_CORES, *(library["num_threads"] for library in _OPENMP.info())]))


class SMOClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A support vector classifier that can stand in for `sklearn.svm.SVC`.

    Parameters and fitted attributes have SVC's meaning, signs and layout. `kernel` may also be
    "laplacian", exp(-gamma |x - y|) with the Euclidean norm; for it, "scale" and "auto" are
    the square roots of SVC's values. `cache_size` and `random_state` are
    accepted for SVC's sake and change nothing. `dual_objective_` and `kkt_gap_` hold a value for
    each pair of classes, as `n_iter_` does. `C=inf` is the hard margin: `fit` raises ValueError if
    there is none.
    """

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        class_weight: Mapping[Any, float] | str | None = None,
        *,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        cache_size: float = 200,
        random_state: object = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.tol = tol
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.cache_size = cache_size
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train on the rows X. A row's bound is C times its class's weight and its own."""
        for name, (wanted, holds) in _RULES.items():
            if not holds(value := getattr(self, name)):
                raise ValueError(f"The {name!r} parameter of SMOClassifier must be {wanted}. Got {value!r}.")
        rows, labels = self._training_data(X, y)
        classes = np.unique(labels)
        if len(classes) < 2:
            raise ValueError("The number of classes has to be greater than one; got 1 class.")
        codes = classes.searchsorted(labels)
        class_weight = np.ones(len(classes))
        if self.class_weight is not None:
            class_weight = compute_class_weight(self.class_weight, classes=classes, y=labels)
        weights = None
        if self.class_weight is not None or sample_weight is not None:
            weights = _row_weights(codes, class_weight, sample_weight)
        gamma = 1.0 if self.kernel == "linear" else resolve_gamma(self.gamma, rows, self.kernel)
        kernel = (SparseKernel if issparse(rows) else Kernel)(self.kernel, gamma, self.degree, self.coef0)
        machine = train(
            rows, codes, kernel, self.C, tol=self.tol, weights=weights, max_iter=self.max_iter, team=_team()
        )
        if machine.inseparable:
            first, second = list(combinations(classes.tolist(), 2))[machine.inseparable[0]]
            raise ValueError(
                f"The classes {first!r} and {second!r} are not separable with the {self.kernel} "
                "kernel, or only "
                "by a margin too thin to compute, so there is no hard margin. Use a finite C."
            )
        if not machine.converged:
            self._report_gap(machine.kkt_gap.max())
        self._machine, self.classes_, self.class_weight_ = machine, classes, class_weight
        self.support_, self.support_vectors_ = machine.support, machine.support_vectors
        self.n_support_, self.n_iter_ = machine.n_support, machine.n_iter
        self.dual_coef_, self.intercept_ = machine.dual_coef, machine.intercept
        self.dual_objective_, self.kkt_gap_ = machine.dual_objective, machine.kkt_gap
        self.fit_status_ = int(not machine.converged)
        return self

    @property
    def coef_(self) -> Floats:
        """w for each pair of classes."""
        check_is_fitted(self)
        if not self._machine.kernel.is_linear:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._machine.normals()

    def decision_function(self, X: ArrayLike) -> Floats:
        """One value a row for two classes. For more, one for each class ("ovr") or pair ("ovo")."""
        rows = self._new_data(X)
        decisions = self._machine.decide(rows, _team())
        if self.decision_function_shape == "ovo" and len(self.classes_) > 2:
            return decisions
        return class_scores(decisions, len(self.classes_))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class that wins most pairs. A tie goes to the first, or with `break_ties` by the margins."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        rows = self._new_data(X)
        if self.break_ties and len(self.classes_) > 2:
            codes = class_scores(self._machine.decide(rows, _team()), len(self.classes_)).argmax(axis=1)
        else:
            codes = self._machine.predict(rows, _team())
        return np.asarray(self.classes_[codes])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_machine")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, NDArray[Any]]:
        if _is_plain_table(X) and type(y) is np.ndarray and y.shape == (len(X),) and _are_plain_labels(y):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
            check_classification_targets(y)
        return _rows(X, sparse=stays_sparse(X)), y

    def _new_data(self, X: Any) -> Any:
        unnamed = self.__sklearn_is_fitted__() and not hasattr(self, "feature_names_in_")
        if not (unnamed and _is_plain_table(X) and X.shape[1] == self.n_features_in_):
            check_is_fitted(self)
            X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return _rows(X, sparse=issparse(self.support_vectors_))

    def _report_gap(self, gap: float) -> None:
        advice = "Scale the features, for example with StandardScaler, or lower C"
        if not gap < inf:
            raise ValueError(f"The kernel values overflow. {advice}, gamma or degree.")
        if self.max_iter >= 0:
            advice += f", or raise max_iter={self.max_iter}"
        message = f"SMO did not converge: the KKT gap is {gap:.3g}, above tol={self.tol:g}. {advice}."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _are_plain_labels(y: NDArray[Any]) -> bool:
    if y.dtype.kind == "O":
        return set(map(type, y)) == {str}
    return y.dtype.kind in "iubU" or (y.dtype.kind == "f" and bool((np.isfinite(y) & (y == y.round())).all()))


def _row_weights(codes: Ints, class_weight: Floats, sample_weight: ArrayLike | None) -> Floats:
    """As in SVC, a row without a positive weight is left out."""
    weights: Floats = class_weight[codes].clip(min=0)
    if sample_weight is not None:
        given = np.full(len(codes), sample_weight) if isinstance(sample_weight, Real) else sample_weight
        own = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
        if own.shape != codes.shape:
            raise ValueError(f"sample_weight has shape {own.shape}, but X has {len(codes)} rows.")
        weights *= own.clip(min=0)
    if len(np.unique(codes[weights > 0])) < 2:
        raise ValueError("At least two classes need rows with a weight above zero.")
    return weights
