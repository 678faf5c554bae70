"""What the data look like, before any model."""

import numpy as np
from numpy.typing import NDArray

from reportgen.spec import Record

Vector = tuple[float, ...]
Matrix = tuple[Vector, ...]


class FeatureSummary(Record):
    name: str
    missing: int
    separation: float  # the share of its variance that lies between the classes
    categories: int = 0  # for a categorical feature, which has no mean or range
    mean: float | None = None
    sd: float | None = None
    low: float | None = None
    median: float | None = None
    high: float | None = None


class Columns(Record):
    """Some columns of the rows in `Exploration.point_classes`, in their own units."""

    names: tuple[str, ...]
    values: Matrix  # a row for each point


class Exploration(Record):
    classes: tuple[str, ...]  # as in the table, whatever `--positive` says
    class_counts: tuple[int, ...]
    features: tuple[FeatureSummary, ...]
    encoded_width: int  # columns after one-hot encoding
    correlated: tuple[str, ...]  # the 12 most telling features or fewer, in table order
    correlation: Matrix
    point_classes: tuple[int, ...]  # of the plotted rows: all, or a stratified sample of about 600
    radviz: Columns  # up to 8 columns, each scaled to 0..1
    pairs: Columns  # 1 to 4 columns, or up to 6 that the user named

    @property
    def rows(self) -> int:
        return sum(self.class_counts)

    @property
    def most_telling(self) -> list[FeatureSummary]:
        return sorted(self.features, key=lambda feature: -feature.separation)

    def radviz_anchors(self) -> NDArray[np.float64]:
        angles = np.linspace(0, 2 * np.pi, len(self.radviz.names), endpoint=False)
        return np.column_stack([np.cos(angles), np.sin(angles)])

    def radviz_points(self) -> NDArray[np.float64]:
        """Each row at the mean of the anchors, weighted by its scaled values."""
        pulls = np.array(self.radviz.values)
        points: NDArray[np.float64] = (
            pulls @ self.radviz_anchors() / np.maximum(pulls.sum(axis=1), 1e-12)[:, None]
        )
        return points
