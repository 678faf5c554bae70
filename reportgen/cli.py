"""The command line: flags to options, errors to messages and exit codes.

Values are passed on as typed, and `config` validates them. Imports wait until a command needs them.
"""

import io
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from reportgen import __version__
from reportgen.errors import InputError, ReportError
from reportgen.processes import collect_seldom
from reportgen.terminal import showing_log
from reportgen.wording import one_language, tr

app = typer.Typer(
    help="Runs a support-vector-machine study and typesets it as an HTML, PDF or Word lab report.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(metavar: str, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=description, show_default=False)


def _flag(name: str, description: str) -> Any:
    return typer.Option(name, help=description)


Text = str | None
Texts = list[str] | None
Switch = bool | None
Saved = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `build` wrote.")]
Config = Annotated[Path | None, _option("FILE", "Settings. Default: ./report.toml if it exists.")]
Format = Annotated[Texts, _option("html|pdf|docx", "Repeats. Default: html and pdf.")]
PdfEngine = Annotated[Text, _option("typst|weasyprint", "Default: typst, unless --templates holds CSS.")]
WordTemplate = Annotated[
    Text, _option("FILE.docx", "The styles, margins, header and footer of the Word file.")
]
Lang = Annotated[Text, _option("en|zh", "The report's language. Default: en.")]
Target = Annotated[Text, _option("COLUMN", "The label: a header name, or a position counted from 1.")]
Drop = Annotated[Texts, _option("COLUMN", "A column to leave out. Repeats.")]
Keep = Annotated[Texts, _option("COLUMN", "A column to use although it would be left out. Repeats.")]
Group = Annotated[Text, _option("COLUMN", "Rows with the same value stay on one side of every split.")]
NoGroup = Annotated[Switch, _flag("--no-group", "Do not look for rows that belong together.")]
Missing = Annotated[
    Texts, _option("CODE", "A number that means missing, or none. Repeats. Default: inferred.")
]
Sheet = Annotated[Text, _option("NAME", "The sheet of a workbook.")]
Encoding = Annotated[Text, _option("NAME", "The text encoding, such as gbk. Default: detected.")]
Sample = Annotated[Text, _option("N", "Study a random sample of N rows.")]
Seed = Annotated[Text, _option("N|student-id", "The only source of randomness. Default: 42.")]
CoverField = Annotated[Text, _option("TEXT", "On the cover.")]
Notes = Annotated[Text, _option("DIR", "Your own text, a Markdown file for each section.")]
Templates = Annotated[Text, _option("DIR", "Templates and stylesheets that override ours.")]
Font = Annotated[Text, _option("FILE", "A font for characters that the bundled fonts lack.")]
Solver = Annotated[Texts, _option("FILE:NAME", "Your own class or function, in a .py or .ipynb. Repeats.")]
Experiment = Annotated[Texts, _option("FILE.py", "Your own figures, tables and values. Repeats.")]
Classes = Annotated[Texts, _option("NAME", "Study these classes only. Repeats.", "--class")]
TestSize = Annotated[Text, _option("F", "The worked example's share of test rows, or 0. Default: 0.2.")]
Test = Annotated[Text, _option("FILE", "Given test rows. Without labels, they are predicted.")]
Validation = Annotated[Text, _option("FILE", "Given rows on which settings are chosen.")]
Zip = Annotated[Switch, _flag("--zip", "Also write a submission archive.")]
Include = Annotated[Texts, _option("PATH", "A file or folder to add to the zip. Repeats.")]
NoTimings = Annotated[Switch, _flag("--no-timings", "Leave clock times out, so that a rebuild is identical.")]
Jobs = Annotated[Text, _option("N", "Cores to use. Default: all, or fewer for a very large table.")]
Scheduler = Annotated[Text, _option("ADDRESS", "Run the fits on this Dask scheduler.")]
NoCache = Annotated[Switch, _flag("--no-cache", "Neither read nor write the cache.")]


def _given(context: typer.Context) -> dict[str, Any]:
    given = {key: value for key, value in context.params.items() if value not in (None, False, (), [])}
    given.pop("watch", None)
    for key in given.keys() & {"c", "gamma", "sigma", "degree", "coef0"}:  # one value is no list
        given[key] = given[key][0] if len(given[key]) == 1 else given[key]
    if "config" in context.params and Path("report.toml").exists():
        given.setdefault("config", "report.toml")
    return given


def _refuse_early(options: dict[str, Any]) -> None:
    """A wrong value is refused before the heavy imports."""
    from reportgen.config import resolve
    from reportgen.data.sources import is_builtin, locate

    flags = {key: value for key, value in options.items() if key != "config"}
    for source in resolve(flags, options.get("config")).run.dataset:
        if not is_builtin(source):
            locate(source)


def _print_paths(paths: Iterable[Path]) -> None:
    for path in paths:
        print(path, flush=True)


def _tell(outcome: list[Path] | Exception) -> int:
    """The paths written or the error, and the exit status."""
    if isinstance(outcome, list):
        _print_paths(outcome)
        return 0
    _print_paths(getattr(outcome, "written", ()))
    memory = isinstance(outcome, MemoryError)
    message = tr("out of memory. Study fewer rows with --sample N.") if memory else outcome
    print(tr("Error: {}", message), file=sys.stderr)
    return getattr(outcome, "exit_status", 1)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context, version: Annotated[bool, _flag("--version", "Show the version.")] = False
) -> None:
    if version or not context.invoked_subcommand:
        print(f"reportgen {__version__}" if version else context.get_help())
        raise typer.Exit


@app.command()
def build(
    context: typer.Context,
    dataset: Annotated[
        Texts,
        _option(
            "NAME|FILE",
            "iris, sonar, wine, breast-cancer, digits, moons, circles or a table. Repeats. "
            "Default: iris and sonar.",
        ),
    ] = None,
    out: Annotated[Text, _option("DIR", "Default: output/<datasets joined by ->.")] = None,
    config: Config = None,
    format: Format = None,
    pdf_engine: PdfEngine = None,
    word_template: WordTemplate = None,
    lang: Lang = None,
    seed: Seed = None,
    kernel: Annotated[
        Texts, _option("NAME", "linear, poly, rbf, sigmoid or laplacian. Repeats. Default: all.")
    ] = None,
    c: Annotated[
        Texts, _option("LIST", "The penalty: one, or 0.1,1,10. inf is the hard margin. Default: 1.", "--C")
    ] = None,
    gamma: Annotated[Texts, _option("LIST", "Numbers, scale or auto, as in SVC. Default: scale.")] = None,
    sigma: Annotated[
        Texts, _option("LIST", "The RBF or Laplacian kernel's width, in place of gamma.")
    ] = None,
    degree: Annotated[Texts, _option("LIST", "Of the polynomial kernel. Default: 3.")] = None,
    coef0: Annotated[Texts, _option("LIST", "Of the polynomial and sigmoid kernels. Default: 0.")] = None,
    class_weight: Annotated[
        Text, _option("balanced|none", "Default: balanced for imbalanced classes, unless --C is given.")
    ] = None,
    search: Annotated[Text, _option("wide|narrow", "Narrow is a small, fixed grid. Default: wide.")] = None,
    laplacian_scale: Annotated[
        Text, _option("root|plain", "Plain gives the Laplacian the RBF kernel's gamma. Default: root.")
    ] = None,
    test: Test = None,
    validation: Validation = None,
    test_size: TestSize = None,
    validation_size: Annotated[Text, _option("F", "Its share of validation rows. Default: 0.")] = None,
    scale: Annotated[Text, _option("standard|minmax|none", "Default: standard.")] = None,
    folds: Annotated[Text, _option("N", "Of the cross-validation. Default: 5.")] = None,
    repeats: Annotated[Text, _option("N", "Of the cross-validation. Default: up to 10.")] = None,
    sizes: Annotated[Texts, _option("LIST", "Training-set sizes, as shares or counts: 0.1,0.5,1.")] = None,
    classes: Classes = None,
    multiclass: Annotated[Texts, _option("ovo|ovr", "One against one, or the rest. Repeats.")] = None,
    compare: Annotated[
        Texts, _option("NAME", "logistic, least-squares, lda, bayes, knn, tree, forest or mlp. Repeats.")
    ] = None,
    details: Annotated[
        Switch, _flag("--details", "List the support vectors and the mistakes by row.")
    ] = None,
    image: Annotated[Text, _option("HxW", "The features are pixels, row by row.")] = None,
    no_stratify: Annotated[
        Switch, _flag("--no-stratify", "Do not stratify the worked example's split.")
    ] = None,
    positive: Annotated[Text, _option("CLASS", "Study this class against the rest.")] = None,
    plot_feature: Annotated[
        Texts, _option("COLUMN", "A feature to plot. Repeats. Default: the most telling.")
    ] = None,
    target: Target = None,
    drop: Drop = None,
    keep: Keep = None,
    group: Group = None,
    no_group: NoGroup = None,
    missing: Missing = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    sample: Sample = None,
    quick: Annotated[Switch, _flag("--quick", "Few repeats and no tuning, for drafts.")] = None,
    author: CoverField = None,
    student_id: CoverField = None,
    course: CoverField = None,
    title: CoverField = None,
    date: CoverField = None,
    notes: Notes = None,
    templates: Templates = None,
    font: Font = None,
    solver: Solver = None,
    experiment: Experiment = None,
    time_limit: Annotated[Text, _option("SECONDS", "For each call of your own code. Default: 300.")] = None,
    zip: Zip = None,
    include: Include = None,
    no_timings: NoTimings = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_cache: NoCache = None,
    watch: Annotated[Switch, _flag("--watch", "Build again whenever an input is saved.")] = None,
) -> None:
    """Run the study and write the report."""
    if watch:
        from reportgen.watch import watch as keep_building

        keep_building(lambda: _given(context), _tell)
    options = _given(context)
    with showing_log():
        _refuse_early(options)
        from reportgen import pipeline

        written = pipeline.build(**options)
    _print_paths(written)


@app.command()
def render(
    context: typer.Context,
    folder: Saved,
    out: Annotated[Text, _option("DIR", "Default: the same folder.")] = None,
    config: Config = None,
    format: Format = None,
    pdf_engine: PdfEngine = None,
    word_template: WordTemplate = None,
    lang: Lang = None,
    author: CoverField = None,
    student_id: CoverField = None,
    course: CoverField = None,
    title: CoverField = None,
    date: CoverField = None,
    notes: Notes = None,
    templates: Templates = None,
    font: Font = None,
    zip: Zip = None,
    include: Include = None,
    no_timings: NoTimings = None,
    jobs: Jobs = None,
    no_cache: NoCache = None,
) -> None:
    """Write the report again from saved results. Trains nothing."""
    with showing_log():
        from reportgen import pipeline

        written = pipeline.render(**_given(context))
    _print_paths(written)


@app.command()
def inspect(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table, or a built-in dataset.")],
    as_json: Annotated[bool, _flag("--json", "Print one JSON object.")] = False,
    target: Target = None,
    drop: Drop = None,
    keep: Keep = None,
    group: Group = None,
    no_group: NoGroup = None,
    missing: Missing = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    sample: Sample = None,
    seed: Seed = None,
    classes: Classes = None,
    test_size: TestSize = None,
    test: Test = None,
    validation: Validation = None,
) -> None:
    """Show how a table is read."""
    from reportgen.config import resolve
    from reportgen.data import summary
    from reportgen.data.load import load

    options = {key: value for key, value in _given(context).items() if key not in ("file", "as_json")}
    spec = resolve(options, None)
    (dataset,) = load([file], spec.study, spec.run.given)
    print(json.dumps(summary.as_json(dataset)) if as_json else summary.describe(dataset))


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path()) -> None:
    """Write a report.toml, empty notes and a CI workflow. Overwrites nothing."""
    from reportgen.output.scaffold import scaffold

    with showing_log():
        written = scaffold(folder)
    _print_paths(written)


@app.command()
def verify(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Folders and zips, such as *.zip.")],
    summary: Annotated[Path | None, _option("FILE.csv", "Also write a row for each submission.")] = None,
    config: Annotated[Path | None, _option("FILE", "The teacher's settings, to compare with.")] = None,
    dataset: Annotated[Texts, _option("FILE", "A data file that a submission lacks. Repeats.")] = None,
    solver: Solver = None,
    experiment: Experiment = None,
    lang: Annotated[Text, _option("en|zh", "The language of the messages.")] = None,
    time_limit: Annotated[Text, _option("SECONDS", "For each step of one submission. Default: 600.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run saved studies again, and check their numbers and their reports."""
    from reportgen.marking import summary as told
    from reportgen.marking.verification import verify_all

    if summary:
        told.require_writable(summary)
    options = {"solver": solver, "experiment": experiment, "lang": lang, "jobs": jobs, "scheduler": scheduler}
    with showing_log():
        verdicts = verify_all(paths, dataset or (), config=config, time_limit=time_limit, **options)
    first, *others = verdicts
    if others or summary:
        print(*told.lines(verdicts), sep="\n")
    elif first.error:
        raise first.error
    else:
        print(first, told.identity(first), sep="\n")
    if summary:
        told.write_summary(summary, verdicts)
    raise typer.Exit(0 if all(verdict.matches for verdict in verdicts) else 1)


def _refuse_repeats(arguments: list[str]) -> None:
    """The last value would win without a word."""
    given = [argument.partition("=")[0] for argument in arguments]
    if len(set(given)) == len(given):  # spares most runs a second building of every command
        return
    command = getattr(typer.main.get_command(app), "commands", {}).get(arguments[0])
    for option in command.params if command else ():
        if not option.multiple and option.opts[0].startswith("--") and given.count(option.opts[0]) > 1:
            raise InputError(tr("{} is given twice, and takes one value. Keep one.", option.opts[0]))


@one_language()
def run(arguments: list[str]) -> int:
    try:
        _refuse_repeats(arguments)
        return app(arguments, prog_name="reportgen", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _tell(InputError(error.format_message()))
    except (ReportError, MemoryError, OSError) as error:
        return _tell(error)


def main() -> None:
    collect_seldom()
    os.environ.pop("NUMBA_DISABLE_JIT", None)  # meant for other programs: the solver has no uncompiled form
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a GBK or ASCII console cannot show every name
            stream.reconfigure(errors="surrogateescape" if stream.encoding == "utf-8" else "backslashreplace")
    sys.exit(run(sys.argv[1:]))
