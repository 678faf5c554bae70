"""The Jinja2 environment: our templates, the user's over them, and their compiled code."""

import re
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from reportgen.errors import InputError, NoteError, ReportError, unknown
from reportgen.report.content.composer import Composer
from reportgen.report.content.filters import FILTERS, with_composer
from reportgen.report.document import SUFFIXES, Document
from reportgen.report.figures.catalogue import FIGURES
from reportgen.report.jobs import Job
from reportgen.spec import TEXT_SECTIONS
from reportgen.wording import tr

_OURS = jinja2.PackageLoader("reportgen_templates", "")


class _Bytecode(jinja2.BytecodeCache):
    """Jinja2 checks each entry against the template's source, so an overridden one is compiled anew."""

    def __init__(self, entries: dict[str, bytes]) -> None:
        self.entries = entries

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.entries.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.entries[bucket.key] = bucket.bytecode_to_string()


def make_environment(templates: Path | None, compiled: dict[str, bytes]) -> jinja2.Environment:
    own = [jinja2.FileSystemLoader(templates, encoding="utf-8-sig")] if templates else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, _OURS, jinja2.PrefixLoader({"default": _OURS})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.i18n", "jinja2.ext.do"],
        auto_reload=False,
        optimized=False,  # folding constants takes longer than it saves
        bytecode_cache=_Bytecode(compiled),
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    environment.filters |= FILTERS
    environment.tests["shown"] = with_composer(Composer.shows)
    return environment


def our_templates() -> list[str]:
    return [name for name in _OURS.list_templates() if name.endswith(SUFFIXES)]


def _compile_ours() -> dict[str, bytes]:
    compiled: dict[str, bytes] = {}
    environment = make_environment(None, compiled)
    for name in (*our_templates(), "default/macros.html.j2"):
        environment.get_template(name)
    return compiled


def _source(name: str) -> str:
    return _OURS.get_source(jinja2.Environment(autoescape=True), name)[0]


def compiling() -> Job[dict[str, bytes]]:
    return Job(repr((sys.version, __file__, list(map(_source, our_templates())))), _compile_ours)


def declared_names(shows: Callable[[str], bool], *, quick: bool) -> Iterator[tuple[str, str]]:
    """The kind and name of all that our templates can number, in the sections that are on."""
    kinds = {"figure": "fig", "table": "tab", "grid": "tab", "equation": "eq", "heading": "sec", "": "cite"}
    yield from (("sec", name) for name in TEXT_SECTIONS if shows(name))
    yield from (("fig", name) for name in FIGURES if name.startswith("boundaries"))
    for file in our_templates():
        section = file.removeprefix("sections/").partition(".")[0]
        if shows(section) and not (quick and section == "tuning"):
            pattern = (
                r'()"(\w+)": \("' if section == "references" else rf'\b({"|".join(kinds)[:-1]})\("([\w-]+)"'
            )
            yield from ((kinds[macro], name) for macro, name in re.findall(pattern, _source(file)))


def require_known_templates(document: Document, folder: Path | None) -> None:
    """A folder that overrides nothing is a slip that would otherwise pass unseen."""
    if folder and not set(document.own_templates) & set(our_templates()):
        given = document.own_templates[0] if document.own_templates else "(none)"
        raise InputError(
            tr("{} overrides no template: {}", folder, unknown("template", given, our_templates()))
        )


def located(error: Exception, templates: Path | None) -> Exception:
    """A failure in the user's template, with its file and line. Any other is left as it is."""
    if templates is None or isinstance(error, NoteError):
        return error
    if isinstance(error, UnicodeError):
        return InputError(tr("{}: a template is not saved as UTF-8. Save it again as UTF-8.", templates))
    known = isinstance(error, ReportError | jinja2.TemplateSyntaxError)
    cause = error if known else f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename.endswith(SUFFIXES) and Path(frame.filename).resolve().is_relative_to(
            templates.resolve()
        ):
            return InputError(f"{frame.filename}, line {frame.lineno}: {cause}")
    return InputError(tr("with the templates in {}: {}", templates, cause))
