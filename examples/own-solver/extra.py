"""Each function is an experiment. The first line of its docstring is its caption."""

import matplotlib.pyplot as plt
from descent import descend


def stopping_early(X_train, y_train, X_test, y_test):
    """Test accuracy at each number of descent steps."""
    counts, scores = [1, 3, 10, 30, 100, 300], []
    for steps in counts:
        w, b, _ = descend(X_train, 2 * y_train - 1, 1.0, steps)
        scores.append(100 * ((X_test @ w + b > 0) == y_test).mean())
    figure, axes = plt.subplots()
    axes.semilogx(counts, scores, marker="o")
    axes.set(xlabel="Steps", ylabel="Accuracy (%)")
    return figure
