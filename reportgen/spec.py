"""The settings, validated once. Flags, `report.toml` and Python arguments all become these."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reportgen.errors import InputError, unknown

BUILTIN_DATASETS = ("iris", "sonar", "wine", "breast-cancer", "digits", "moons", "circles")
KERNELS = ("linear", "poly", "rbf", "sigmoid", "laplacian")
LANGUAGES = ("en", "zh")
FORMATS = ("html", "pdf", "docx")
DATASET_SECTIONS = ("data", "example", "solvers", "kernels", "tuning", "penalty", "regions", "size")
TEXT_SECTIONS = (
    *("abstract", "aim", "theory", "method"),
    *DATASET_SECTIONS,
    *("comparison", "conclusions", "questions", "references", "listing"),
)
SECTIONS = ("cover", "contents", *TEXT_SECTIONS)
COVER_OPTIONS = ("title", "author", "student_id", "course", "date")
MAX_PLOT_FEATURES = 6
FIXABLE = ("C", "gamma", "degree", "coef0")
COVER_FIELDS = (
    *COVER_OPTIONS,
    "experiment",
    "school",
    "class",
    "teacher",
    "grade",
)  # these have translated labels


def canonical(key: str) -> str:
    """A key as it is known inside: `Student-ID` and `student id` are both `student_id`."""
    return "_".join(key.lower().replace("-", " ").split())


def _one_of(what: str, choices: Iterable[str]) -> AfterValidator:
    by_lower = {choice.lower(): choice for choice in choices}

    def check(given: str) -> str:
        if given.strip().lower() not in by_lower:
            raise ValueError(unknown(what, given, by_lower.values()))
        return by_lower[given.strip().lower()]

    return AfterValidator(check)


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _gamma(given: Any) -> float | str:
    if str(given).lower() in ("scale", "auto"):
        return str(given).lower()
    try:
        if 0 < float(given) <= 1e6:
            return float(given)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"gamma cannot be '{given}'. Choose from: scale, auto, or a number above 0, up to 1e6.")


def _group(given: Any) -> Any:
    return given if given is False else None if given is True or given is None else str(given)


def _codes(given: Any) -> Any:
    if given is None:
        return None
    return [str(code).replace("−", "-") for code in _as_list(given) if str(code).lower() != "none"]


Several = BeforeValidator(_as_list)
Distinct = AfterValidator(lambda values: tuple(dict.fromkeys(values)))
KernelName = Annotated[str, _one_of("kernel", KERNELS)]
Format = Annotated[str, _one_of("format", FORMATS)]
Section = Annotated[str, _one_of("section", SECTIONS)]


class Record(BaseModel):
    """Base of everything that is validated or saved."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Settings(Record):
    # A column, a class or a student ID is text even when it is typed as a number.
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Reading(Settings):
    """How a table is read. Columns are header names or positions counted from 1, both as text."""

    target: str | None = None
    drop: Annotated[tuple[str, ...], Several] = ()
    sheet: str | None = None
    encoding: str | None = None
    sample: int | None = Field(default=None, ge=10)
    keep: Annotated[tuple[str, ...], Several] = ()
    group: Annotated[str | Literal[False] | None, BeforeValidator(_group)] = None  # inferred if None
    missing: Annotated[tuple[float, ...] | None, BeforeValidator(_codes)] = None  # likewise
    seed: int = Field(default=42, ge=0, lt=2**32)


class Study(Reading):
    """Everything but the data that decides the numbers. Saved in `results.json`."""

    kernel: Annotated[tuple[KernelName, ...], Several, Distinct] = Field(default=KERNELS, min_length=1)
    C: float = Field(default=1.0, ge=1e-6, le=1e6)
    gamma: Annotated[float | str, BeforeValidator(_gamma)] = "scale"
    degree: int = Field(default=3, ge=1, le=10)
    coef0: float = Field(default=0.0, ge=-100, le=100)
    test_size: float = Field(default=0.2, gt=0, lt=1)
    stratify: bool = True
    positive: str | None = None
    plot_feature: Annotated[tuple[str, ...], Several, Distinct] = Field(
        default=(), max_length=MAX_PLOT_FEATURES
    )
    quick: bool = False
    class_weight: Annotated[str, _one_of("class weight", ("balanced", "none"))] | None = None
    search: Annotated[str, _one_of("search", ("wide", "narrow"))] = "wide"
    laplacian_scale: Annotated[str, _one_of("Laplacian scale", ("root", "plain"))] = "root"
    fixed: tuple[str, ...] = ()  # which of `FIXABLE` the user gave; it is not itself an option

    @model_validator(mode="before")
    @classmethod
    def _note_fixed(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        named = (
            key for key in FIXABLE if key in given and (key, str(given[key]).lower()) != ("gamma", "scale")
        )
        return {"fixed": tuple(named), **given}

    def as_options(self) -> dict[str, Any]:
        """Those that give these settings again."""
        return self.model_dump(exclude_none=True, exclude={"fixed", *FIXABLE} - set(self.fixed))


class Presentation(Settings):
    """How the results are shown."""

    lang: Annotated[str, _one_of("language", LANGUAGES)] = "en"
    format: Annotated[tuple[Format, ...], Several, Distinct] = Field(default=("html", "pdf"), min_length=1)
    pdf_engine: Annotated[str, _one_of("PDF engine", ("typst", "weasyprint"))] | None = None
    paper: Annotated[str, _one_of("paper size", ("A4", "Letter"))] = "A4"
    title: str | None = None
    author: str | None = None
    student_id: str | None = None
    course: str | None = None
    date: str | None = None
    cover: dict[str, str] = {}  # any fields, in the order given
    sections: dict[Section, bool] = {}  # on unless switched off
    file_name: str = "report"
    timings: bool = True


class Files(Settings):
    """The user's own files and folders."""

    notes: Path | None = None
    templates: Path | None = None
    word_template: Path | None = None
    logo: Path | None = None
    font: Path | None = None
    solver: str | None = None  # FILE.py:Class


class Run(Settings):
    """What to study, where to write and how to do the work."""

    dataset: Annotated[tuple[Any, ...], Several] = Field(default=("iris", "sonar"), min_length=1)
    out: Path | None = None
    zip: bool = False
    jobs: int | None = Field(default=None, ge=1)
    scheduler: str | None = None
    cache: bool = True


class Spec(Record):
    study: Study
    presentation: Presentation
    files: Files
    run: Run


def solver_parts(reference: str) -> tuple[Path, str]:
    """FILE.py:Class as a path and a name. The last colon counts, since a Windows path has one too."""
    file, _, name = reference.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"--solver takes FILE.py:Class, such as my_smo.py:MySMO, not '{reference}'.")
    return Path(file), name
