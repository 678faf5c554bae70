"""The settings, validated once. Flags, `report.toml` and Python arguments all become these."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from itertools import product
from math import inf, prod
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reportgen.errors import InputError, unknown
from reportgen.wording import titled, tr

BUILTIN_DATASETS = ("iris", "sonar", "wine", "breast-cancer", "digits", "moons", "circles")
KERNELS = ("linear", "poly", "rbf", "sigmoid", "laplacian")
LANGUAGES = ("en", "zh")
FORMATS = ("html", "pdf", "docx")
CLASSIFIERS = ("logistic", "least-squares", "lda", "bayes", "knn", "tree", "forest", "mlp")
# Each dataset's sections, in order. Each is a template of its name in `templates/sections`.
DATASET_SECTIONS = {
    "data": titled("The data"),
    "grid": titled("The listed settings"),
    "example": titled("A hold-out experiment"),
    "samples": titled("Support vectors and mistakes"),
    "solvers": titled("Checking the solver"),
    "own": titled("The author’s solver at work"),
    "kernels": titled("Comparing the kernels"),
    "tuning": titled("Tuning the kernels"),
    "multiclass": titled("Combining the classes"),
    "classifiers": titled("Other classifiers"),
    "penalty": titled("The effect of C"),
    "regions": titled("Decision regions"),
    "size": titled("Training-set size"),
    "experiments": titled("The author’s experiments"),
}
RESULT_SECTIONS = (*DATASET_SECTIONS, "comparison")
TEXT_SECTIONS = (
    *("abstract", "aim", "theory", "environment", "method"),
    *DATASET_SECTIONS,
    *("comparison", "conclusions", "questions", "references", "listing"),
)
SECTIONS = ("cover", "contents", *TEXT_SECTIONS)
PLACEABLE = (
    *TEXT_SECTIONS[1:],
    "results",
)  # in an outline; the last stands for the dataset sections left over
COVER_OPTIONS = ("title", "author", "student_id", "course", "date")
MAX_PLOT_FEATURES = 6
FIXABLE = ("C", "gamma", "sigma", "degree", "coef0")
MOST_SETTINGS = 1_000  # that the lists give for one kernel
TEST_SIZE = 0.2
DERIVED = ("personal_seed", "fixed", "lists")
SETTINGS = "report.toml"
PERSONAL_SEED = "student-id"
COVER_FIELDS = (
    *COVER_OPTIONS,
    "experiment",
    "school",
    "class",
    "teacher",
    "grade",
)  # these have translated labels


OWN_NUMBER = re.compile(
    r"\s*(\d+\s*[.、．)）\s]|[(（]?[一二三四五六七八九十]+\s*[、.．)）\s]|第.+?[章节]|第.+?部分|[IVX]+\.)\s*"
)
CHINESE_SECTIONS = {
    "摘要": "abstract",
    "实验目的": "aim",
    "实验原理": "theory",
    "实验环境": "environment",
    "实验方法": "method",
    "结论": "conclusions",
    "实验结论": "conclusions",
    "思考题": "questions",
    "参考文献": "references",
}


def canonical(key: str) -> str:
    """A key as it is known inside: `Student-ID` and `student id` are both `student_id`."""
    return "_".join(key.lower().replace("-", " ").split())


def seed_of(student_id: str) -> int:
    """Letter case, width and spaces do not count."""
    plain = "".join(unicodedata.normalize("NFKC", student_id).casefold().split())
    return int.from_bytes(sha256(plain.encode(errors="replace")).digest()[:4])


def _one_of(what: str, choices: Iterable[str]) -> AfterValidator:
    by_lower = {choice.lower(): choice for choice in choices}

    def check(given: str) -> str:
        if given.strip().lower() not in by_lower:
            raise ValueError(unknown(what, given, by_lower.values()))
        return by_lower[given.strip().lower()]

    return AfterValidator(check)


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _split(given: Any) -> Any:
    """Several values, also where they are typed as `0.1,1,10`."""
    items = given.tolist() if hasattr(given, "tolist") else list(given) if type(given) is range else given
    parts = (re.split(r"[,，、;\s]+", x.strip("[] ")) if isinstance(x, str) else [x] for x in _as_list(items))
    return [value for some in parts for value in some if value != ""]


def _penalty(C: float) -> float:
    if not (1e-6 <= C <= 1e6 or inf == C):
        raise ValueError(
            tr("--C cannot be {:g}. Give a number from 1e-6 to 1e6, or inf for the hard margin.", C)
        )
    return C


def _size(size: float) -> float:
    if size <= 0 or (size > 1 and size % 1):
        raise ValueError(tr("--sizes cannot hold {:g}. Give shares up to 1, or whole counts of rows.", size))
    return size


def _shape(given: Any) -> Any:
    if isinstance(given, str) and not re.fullmatch(r"(?i)\s*\d+\s*[x×*]\s*\d+\s*", given):
        raise ValueError(tr("--image takes the height and width in pixels, such as 28x28, not '{}'.", given))
    return re.findall(r"\d+", given) if isinstance(given, str) else given


def _gamma(given: Any) -> float | str:
    if str(given).lower() in ("scale", "auto"):
        return str(given).lower()
    try:
        if 0 < float(given) <= 1e6:
            return float(given)
    except (TypeError, ValueError):
        pass
    raise ValueError(
        tr("gamma cannot be '{}'. Choose from: scale, auto, or a number above 0, up to 1e6.", given)
    )


def _group(given: Any) -> Any:
    return given if given is False else None if given is True or given is None else str(given)


def _unless_none(given: Any) -> Any:
    return False if isinstance(given, str) and given.lower() == "none" else given


def _codes(given: Any) -> Any:
    if given is None:
        return None
    return [str(code).replace("−", "-") for code in _as_list(given) if str(code).lower() != "none"]


Several = BeforeValidator(_as_list)
Distinct = AfterValidator(lambda values: tuple(dict.fromkeys(values)))
Listed = BeforeValidator(_split)
Cost = Annotated[float, Field(allow_inf_nan=True), AfterValidator(_penalty)]  # inf is the hard margin
Gamma = Annotated[float | str, BeforeValidator(_gamma)]
Sigma = Annotated[float, Field(ge=1e-3, le=1e6)]
Degree = Annotated[int, Field(ge=1, le=10)]
Coef0 = Annotated[float, Field(ge=-100, le=100)]
Scale = Annotated[str, _one_of("scale", ("standard", "minmax", "none"))]
Label = Annotated[str, BeforeValidator(str)]  # True and NumPy's numbers too
KernelName = Annotated[str, _one_of("kernel", KERNELS)]
Format = Annotated[str, _one_of("format", FORMATS)]
Section = Annotated[str, _one_of("section", SECTIONS)]


class Record(BaseModel):
    """Base of everything that is validated or saved."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False, ser_json_inf_nan="strings"
    )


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
    classes: Annotated[tuple[Label, ...], Several, Distinct] = ()  # all if empty
    image: Annotated[tuple[int, int] | None, BeforeValidator(_shape)] = None
    test_size: float = Field(default=TEST_SIZE, ge=0, lt=1)  # at 0, a table of any length will do


class Setting(Record):
    """A kernel, and what it is trained with. None for what that kernel does not have."""

    kernel: str
    C: float = Field(allow_inf_nan=True)
    gamma: float | str | None = None
    sigma: float | None = None  # where gamma was given that way
    degree: int | None = None
    coef0: float | None = None


class Lists(Settings):
    """The settings for which the user gave several values to try."""

    C: Annotated[tuple[Cost, ...], Distinct] = ()
    gamma: Annotated[tuple[Gamma, ...], Distinct] = ()
    sigma: Annotated[tuple[Sigma, ...], Distinct] = ()
    degree: Annotated[tuple[Degree, ...], Distinct] = ()
    coef0: Annotated[tuple[Coef0, ...], Distinct] = ()

    def __bool__(self) -> bool:
        return any(values for _, values in self)


class Study(Reading):
    """Everything but the data that decides the numbers. Saved in `results.json`."""

    kernel: Annotated[tuple[KernelName, ...], Listed, Distinct] = Field(default=KERNELS, min_length=1)
    # The given settings. Of a list, this is the middle value.
    C: Cost = 1.0
    gamma: Gamma = "scale"
    sigma: Sigma | None = None
    degree: Degree = 3
    coef0: Coef0 = 0.0
    scale: Scale = "standard"
    validation_size: float = Field(default=0, ge=0, lt=1)
    stratify: bool = True
    folds: int | None = Field(default=None, ge=2, le=1_000)
    repeats: int | None = Field(default=None, ge=1, le=100)
    sizes: Annotated[tuple[Annotated[float, AfterValidator(_size)], ...], Listed] = Field((), max_length=30)
    positive: Label | None = None
    multiclass: Annotated[
        tuple[Annotated[str, _one_of("multiclass scheme", ("ovo", "ovr"))], ...], Listed, Distinct
    ] = Field(default=("ovo",), min_length=1)
    compare: Annotated[tuple[Annotated[str, _one_of("classifier", CLASSIFIERS)], ...], Listed, Distinct] = ()
    details: bool = False
    plot_feature: Annotated[tuple[str, ...], Several, Distinct] = Field(
        default=(), max_length=MAX_PLOT_FEATURES
    )
    quick: bool = False
    class_weight: Annotated[str, _one_of("class weight", ("balanced", "none"))] | None = None
    search: Annotated[str, _one_of("search", ("wide", "narrow"))] = "wide"
    laplacian_scale: Annotated[str, _one_of("Laplacian scale", ("root", "plain"))] = "root"
    # These follow from the options, and are none themselves.
    personal_seed: bool = False  # the seed was computed from the student ID
    fixed: tuple[str, ...] = ()  # which of `FIXABLE` and test_size the user gave
    lists: Lists = Field(default_factory=Lists)

    @model_validator(mode="before")
    @classmethod
    def _note_given(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "fixed" in given:
            return given
        named = [
            key
            for key in (*FIXABLE, "test_size")
            if key in given and (key, str(given[key]).lower()) != ("gamma", "scale")
        ]
        split = {key: _split(given[key]) for key in named if key in FIXABLE}
        lists = {key: values for key, values in split.items() if values and values != [given[key]]}
        # Not every kernel has a hard margin, so that is never what the other experiments use.
        soft = {
            key: [x for x in values if "inf" not in str(x).lower()] or values for key, values in lists.items()
        }
        middles = {key: values[len(values) // 2] for key, values in soft.items()}
        return {**given, **middles, "fixed": tuple(named), "lists": lists}

    @model_validator(mode="after")
    def _consistent(self) -> "Study":
        if {"gamma", "sigma"} <= set(self.fixed):
            raise ValueError(tr("--gamma and --sigma are two ways to give one width. Keep one."))
        if self.test_size + self.validation_size >= 1:
            raise ValueError(tr("--test-size and --validation-size leave no rows to train on. Lower one."))
        if prod(len(values) or 1 for _, values in self.lists) > MOST_SETTINGS:
            raise ValueError(
                tr("the lists give over {:,} settings for a kernel. Shorten them.", MOST_SETTINGS)
            )
        return self

    @property
    def wide(self) -> bool:
        """Whether tuning is thorough enough to rest a conclusion on."""
        return self.search == "wide" or bool(self.lists)

    def given(self, kernel: str) -> Setting:
        return _setting(kernel, *(getattr(self, key) for key in FIXABLE))

    def combinations(self, kernel: str) -> list[Setting]:
        """Every setting that the lists give this kernel."""
        axes = (getattr(self.lists, key) or (getattr(self, key),) for key in FIXABLE)
        return list(dict.fromkeys(_setting(kernel, *values) for values in product(*axes)))

    def as_options(self) -> dict[str, Any]:
        """Those that give these settings again."""
        unset = {*FIXABLE, *(["test_size"] if self.test_size == TEST_SIZE else [])} - set(self.fixed)
        options = self.model_dump(exclude_none=True, exclude={*DERIVED, *unset})
        return options | {key: values for key, values in self.lists if values}


def _setting(
    kernel: str, C: float, gamma: float | str, sigma: float | None, degree: int, coef0: float
) -> Setting:
    """Only the kernels on distances have a width."""
    sigma = sigma if kernel in ("rbf", "laplacian") else None
    if sigma:
        gamma = 1 / (2 * sigma**2) if kernel == "rbf" else 1 / sigma
    own = None if kernel == "linear" else gamma
    return Setting(kernel=kernel, C=C, gamma=own, sigma=sigma, **shape_of(kernel, degree, coef0))


def shape_of(kernel: str, degree: int, coef0: float) -> dict[str, Any]:
    """None for what the kernel does not have."""
    return {
        "degree": degree if kernel == "poly" else None,
        "coef0": coef0 if kernel in ("poly", "sigmoid") else None,
    }


class Chapter(Settings):
    """Of an outline. Without sections it holds only the note of its title."""

    title: str | None = None  # that of its one section, if None
    sections: Annotated[tuple[Annotated[str, _one_of("section", PLACEABLE)], ...], Several] = ()


def _chapters(given: Any) -> Any:
    """A list of chapters or of names, or a table from titles to sections."""
    if isinstance(given, dict):
        return [{"title": title, "sections": sections} for title, sections in given.items()]
    chapters = []
    for item in _as_list(given):
        if isinstance(item, str) and item.lower() in PLACEABLE:
            item = {"sections": item}
        elif isinstance(item, str):
            known = {**CHINESE_SECTIONS, "实验结果": "results"}.get(OWN_NUMBER.sub("", item, 1))
            item = {"title": item, "sections": known if known in PLACEABLE else ()}
        chapters.append(item)
    return chapters


def _placed_once(chapters: tuple[Chapter, ...]) -> tuple[Chapter, ...]:
    names = [name for chapter in chapters for name in chapter.sections]
    for name in (*names, *(titles := [chapter.title for chapter in chapters if chapter.title])):
        if max(names.count(name), titles.count(name)) > 1:
            raise ValueError(tr("outline has '{}' twice. Keep one.", name))
    if any(not chapter.title and len(chapter.sections) != 1 for chapter in chapters):
        raise ValueError(tr("outline has a chapter that needs a title. Give it one."))
    return chapters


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
    outline: Annotated[tuple[Chapter, ...], BeforeValidator(_chapters), AfterValidator(_placed_once)] = ()
    file_name: str = "report"
    timings: bool = True

    @property
    def student(self) -> str | None:
        """The student ID on the cover."""
        return self.student_id or next(
            (value for key, value in self.cover.items() if canonical(key) == "student_id"), None
        )

    def shows(self, section: str) -> bool:
        """An outline leaves out what it does not place, apart from the front and the back."""
        placed = {name for chapter in self.outline for name in chapter.sections}
        unplaced = section in PLACEABLE and section not in (*placed, "references", "listing", "environment")
        if self.outline and unplaced and not ("results" in placed and section in RESULT_SECTIONS):
            return False
        return self.sections.get(section, True)


class Files(Settings):
    """The user's own files and folders."""

    notes: Path | None = None
    templates: Path | None = None
    word_template: Path | None = None
    logo: Path | None = None
    font: Path | None = None
    solver: Annotated[tuple[str, ...], Several, Distinct] = ()  # FILE:NAME
    include: Annotated[tuple[Path, ...], Several, Distinct] = ()  # in the zip
    solver_options: dict[str, Any] = {}
    experiment: Annotated[tuple[Path, ...], Several, Distinct] = ()


class Run(Settings):
    """What to study, where to write and how to do the work."""

    dataset: Annotated[tuple[Any, ...], Several] = Field(default=("iris", "sonar"), min_length=1)
    # A table; False for none, not even inside the dataset's file.
    test: Annotated[Any, BeforeValidator(_unless_none)] = None
    validation: Annotated[Any, BeforeValidator(_unless_none)] = None
    time_limit: float = Field(default=300, gt=0)  # seconds, for each call of the user's code
    out: Path | None = None
    zip: bool = False
    jobs: int | None = Field(default=None, ge=1)
    scheduler: str | None = None
    cache: bool = True

    @property
    def given(self) -> dict[str, Any]:
        return {"validation": self.validation, "test": self.test}


class Spec(Record):
    study: Study
    presentation: Presentation
    files: Files
    run: Run


def solver_parts(reference: str) -> tuple[Path, str]:
    """FILE:NAME as a path and a name. The last colon counts, since a Windows path has one too."""
    file, _, name = reference.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(
            tr(
                "--solver takes FILE.py:Class, FILE.py:function or the same of an .ipynb, not '{}'.",
                reference,
            )
        )
    return Path(file), name
