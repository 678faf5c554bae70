"""The solver as a scikit-learn classifier."""

import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from reportgen.svm.jit import Floats
from reportgen.svm.kernels import KERNEL_NAMES, Kernel, resolve_gamma
from reportgen.svm.machine import class_scores, train


class SMOClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A support vector classifier that can stand in for `sklearn.svm.SVC`."""

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "kernel": [StrOptions(set(KERNEL_NAMES))],
        "C": [Interval(Real, 0, None, closed="neither")],
        "gamma": [StrOptions({"scale", "auto"}), Interval(Real, 0, None, closed="left")],
        "degree": [Interval(Integral, 0, None, closed="left")],
        "coef0": [Interval(Real, None, None, closed="neither")],
        "tol": [Interval(Real, 0, None, closed="neither")],
        "class_weight": [StrOptions({"balanced"}), dict, None],
        "max_iter": [Interval(Integral, -1, None, closed="left")],
        "decision_function_shape": [StrOptions({"ovr", "ovo"})],
    }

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

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._validate_params()
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The number of classes has to be greater than one; got 1 class.")
        self.class_weight_ = compute_class_weight(self.class_weight, classes=self.classes_, y=labels)
        weights = _check_sample_weight(sample_weight, rows) * self.class_weight_[codes]
        kernel = Kernel(self.kernel, resolve_gamma(self.gamma, rows), self.degree, self.coef0)
        machine = train(rows, codes, kernel, self.C, tol=self.tol, weights=weights, max_iter=self.max_iter)
        if not machine.converged:
            warnings.warn("The solver did not converge.", ConvergenceWarning, stacklevel=2)
        self._machine = machine
        self.support_, self.support_vectors_ = machine.support, machine.support_vectors
        self.n_support_, self.n_iter_ = machine.n_support, machine.n_iter
        self.dual_coef_, self.intercept_ = machine.dual_coef, machine.intercept
        self.dual_objective_, self.kkt_gap_ = machine.dual_objective, machine.kkt_gap
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        decisions = self._machine.decide(validate_data(self, X, dtype=np.float64, reset=False))
        if self.decision_function_shape == "ovo" and len(self.classes_) > 2:
            return decisions
        return class_scores(decisions, len(self.classes_))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        codes = self._machine.predict(validate_data(self, X, dtype=np.float64, reset=False))
        return np.asarray(self.classes_[codes])
