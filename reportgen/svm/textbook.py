"""SMO as courses teach it, and the pair update that the fast solver shares.

The report prints the functions in `LISTING`, in every language, so they hold no comments and keep
to 88 columns. E[k] is f(x_k) - y[k], and gains records what each update adds to the dual objective.
"""

from inspect import unwrap

import numpy as np

from reportgen.svm.jit import Floats, compiled, native
from reportgen.svm.solution import Solution, trace_of

MAX_SWEEPS = 10_000


# fmt: off
@compiled
def bounds(a_i: float, a_j: float, same_class: bool,
           C_i: float, C_j: float) -> tuple[float, float]:
    if same_class:
        return max(0.0, a_i + a_j - C_i), min(C_j, a_i + a_j)
    return max(0.0, a_j - a_i), min(C_j, C_i + a_j - a_i)


@compiled
def update_pair(a_i: float, a_j: float, y_i: float, y_j: float, E_i: float, E_j: float,
                eta: float, C_i: float, C_j: float) -> tuple[float, float]:
    L, H = bounds(a_i, a_j, y_i == y_j, C_i, C_j)
    new_j = min(max(a_j + y_j * (E_i - E_j) / eta, L), H)
    new_i = a_i + y_i * y_j * (a_j - new_j)
    noise = 1e-14 * (a_i + a_j + new_j)
    new_i = 0.0 if new_i < noise else C_i if new_i > C_i - noise else new_i
    new_j = 0.0 if new_j < noise else C_j if new_j > C_j - noise else new_j
    return new_i, new_j


@compiled
def smo(K: Floats, y: Floats, a: Floats, E: Floats, gains: Floats, C: float,
        tol: float, max_passes: int, seed: int) -> tuple[float, int, bool]:
    np.random.seed(seed)
    n, b, updates, quiet_passes = len(y), 0.0, 0, 0
    for _ in range(MAX_SWEEPS):
        quiet_passes += 1
        for i in range(n):
            r_i = y[i] * E[i]
            if not ((r_i < -tol and a[i] < C) or (r_i > tol and a[i] > 0)):
                continue
            j = (i + 1 + int(np.random.random() * (n - 1))) % n
            E_i, E_j = E[i], E[j]
            eta = K[i, i] + K[j, j] - 2 * K[i, j]
            if eta <= 0:
                continue
            a_i, a_j = update_pair(a[i], a[j], y[i], y[j], E_i, E_j, eta, C, C)
            if abs(a_j - a[j]) < 1e-5:
                continue
            d_i, d_j = y[i] * (a_i - a[i]), y[j] * (a_j - a[j])
            b_i = b - E_i - d_i * K[i, i] - d_j * K[i, j]
            b_j = b - E_j - d_i * K[i, j] - d_j * K[j, j]
            new_b = b_i if 0 < a_i < C else b_j if 0 < a_j < C else (b_i + b_j) / 2
            for k in range(n):
                E[k] += d_i * K[i, k] + d_j * K[j, k] + (new_b - b)
            a[i], a[j], b = a_i, a_j, new_b
            gains[updates] = d_j * (E_i - E_j) - eta * d_j * d_j / 2
            updates, quiet_passes = updates + 1, 0
        if quiet_passes == max_passes:
            return b, updates, True
    return b, updates, False
# fmt: on


LISTING = tuple(unwrap(function) for function in (smo, update_pair, bounds))


def solve_textbook(
    K: Floats, y: Floats, C: float, *, tol: float = 1e-3, max_passes: int = 10, seed: int
) -> Solution:
    """Solve on the kernel matrix K, for labels of -1 and +1.

    `converged` means that `max_passes` sweeps in a row changed nothing. Partners are random, so
    that can happen before the KKT conditions hold: `audit` tells how far off they are.
    """
    K, y = native(K), np.array(y, np.float64)
    alpha, gains = np.zeros(len(y)), np.empty(MAX_SWEEPS * len(y))
    b, updates, converged = smo(K, y, alpha, -y, gains, float(C), float(tol), int(max_passes), int(seed))
    return Solution(alpha, b, updates, converged, trace_of(gains[:updates]))
