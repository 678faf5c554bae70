"""What `verify` says of one submission."""

from dataclasses import dataclass, field
from typing import Literal

from reportgen.wording import tr

MOST_LISTED = 25


@dataclass
class Checked:
    """What a check found."""

    differences: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def __add__(self, other: "Checked") -> "Checked":
        return Checked(
            *(
                [*mine, *theirs]
                for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
            )
        )


@dataclass(frozen=True)
class Facts:
    """What a submission says of itself."""

    author: str = ""
    student_id: str = ""
    data: str = ""
    seed: int | None = None
    recommended: str = ""
    score: str = ""
    test_score: str = ""
    solver: str = ""
    solver_verdict: str = ""
    own_words: int | None = None


@dataclass(frozen=True)
class Verdict:
    submission: str
    differences: tuple[str, ...] = ()
    not_checked: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # such as whether the data, the settings and the libraries changed
    facts: Facts = field(default_factory=Facts)
    error: Exception | None = None  # why it is unreadable
    same_as: tuple[str, ...] = ()

    @property
    def status(self) -> Literal["ok", "differs", "unreadable"]:
        return "unreadable" if self.error else "differs" if self.differences else "ok"

    @property
    def matches(self) -> bool:
        return self.status == "ok"

    @property
    def remarks(self) -> tuple[str, ...]:
        return (*(tr("Not checked: {}", one) for one in self.not_checked), *self.notes)

    def faults(self, most: int = MOST_LISTED) -> list[str]:
        hidden = len(self.differences) - most
        return (
            [str(self.error)]
            if self.error
            else [*self.differences[:most], *([tr("... and {} more", hidden)] * (hidden > 0))]
        )

    def __str__(self) -> str:
        head = (
            tr("The saved results match a fresh run.")
            if self.matches
            else tr("The submission differs from a fresh run:")
        )
        return "\n".join([head, *(f"  {line}" for line in self.faults()), *self.remarks])
