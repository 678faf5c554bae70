"""What a rule yields: the kind and the values of each finding."""

from collections.abc import Iterator
from typing import Any

Values = dict[str, Any]
Found = Iterator[Values]


def found(kind: str, /, **values: Any) -> Values:
    return {"kind": kind, **values}
