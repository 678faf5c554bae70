"""The settings, validated once."""

from pydantic import BaseModel, ConfigDict, Field

BUILTIN_DATASETS = ("iris", "sonar", "wine", "breast-cancer", "digits", "moons", "circles")
KERNELS = ("linear", "poly", "rbf", "sigmoid", "laplacian")


class Record(BaseModel):
    """Base of everything that is validated or saved."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Reading(Record):
    """How a table is read. Columns are header names or positions counted from 1, both as text."""

    target: str | None = None
    drop: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    sample: int | None = Field(None, ge=10)
    seed: int = Field(42, ge=0, lt=2**32)
