"""A file of the user's code, and the files beside it that it needs. Nothing here runs any of it."""

import ast
import json
import re
import symtable
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from reportgen.data.prose import read_prose
from reportgen.errors import InputError, unknown
from reportgen.spec import Files, solver_parts
from reportgen.wording import tr


@dataclass(frozen=True)
class Program:
    path: Path  # as the user named it
    folder: Path  # absolute
    name: str  # of the solver in it; empty for a file of experiments
    source: str  # of a notebook, only what that solver needs
    helpers: dict[str, str]  # the source of each file that it imports, by its path from the folder

    @property
    def title(self) -> str:
        return f"{self.path.name}:{self.name}" if self.name else self.path.name

    @cached_property
    def literals(self) -> set[str]:
        """The strings in the solver and in what it uses, but not in the rest of its file."""
        own = "\n".join(text for _, text in _needed(list(_statements(self.source)), {self.name}))
        return _strings(own, *self.helpers.values())

    @cached_property
    def digest(self) -> str:
        """Of its code, and of any file that the code names, such as one of parameters."""
        digest = sha256(repr((self.title, self.source, self.helpers)).encode())
        for text in sorted(
            text
            for text in _strings(self.source, *self.helpers.values())
            if re.fullmatch(r"[^\n\\/].{0,200}\.\w{1,5}", text)
        ):
            if text[-4:].lower() not in (".png", ".jpg", ".svg", ".pdf", ".log"):  # those it writes
                with suppress(OSError, ValueError):
                    digest.update((self.folder / text).read_bytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class Code:
    solvers: tuple[Program, ...] = ()
    experiments: tuple[Program, ...] = ()

    @classmethod
    def of(cls, files: Files) -> "Code":
        return cls(
            tuple(read_program(*solver_parts(reference)) for reference in files.solver),
            tuple(read_program(path, "") for path in files.experiment),
        )

    @property
    def programs(self) -> tuple[Program, ...]:
        return self.solvers + self.experiments


def read_program(path: Path, name: str) -> Program:
    folder = path.absolute().parent
    try:
        source = _of_notebook(path, name) if path.suffix.lower() == ".ipynb" else _text(path)
        helpers: dict[str, str] = {}
        waiting = [(folder, source)]
        while waiting:
            for file in _imported(folder, *waiting.pop()):
                if (key := file.relative_to(folder).as_posix()) not in (*helpers, path.name):
                    helpers[key] = _text(file)
                    waiting.append((file.parent, helpers[key]))
    except OSError as error:
        raise InputError(
            tr("{}: cannot read the code: {}. Check its path.", error.filename, error.strerror)
        ) from None
    return Program(path, folder, name, source, dict(sorted(helpers.items())))


def _text(path: Path) -> str:
    try:
        with tokenize.open(path) as stream:
            return stream.read()
    except (SyntaxError, UnicodeError):  # Notepad's encodings, without a line that declares them
        return read_prose(path)


def _parsed(source: str) -> ast.Module:
    """Empty after a mistake, which running the code reports with its line."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
    return ast.Module([], [])


def _strings(*sources: str) -> set[str]:
    nodes = (node for source in sources for node in ast.walk(_parsed(source)))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def _statements(code: str) -> Iterator[tuple[ast.stmt, str]]:
    lines = code.split("\n")
    for node in _parsed(code).body:
        top = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
        one_line = top == node.end_lineno and ast.get_source_segment(code, node)
        yield node, one_line or "\n".join(lines[top - 1 : node.end_lineno])


def _imported(folder: Path, home: Path, source: str) -> Iterator[Path]:
    for node in ast.walk(_parsed(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start, level = getattr(node, "module", None), getattr(node, "level", 0)
            base = (home, *home.parents)[level - 1] if 0 < level <= len(home.parents) else folder
            for alias in node.names:
                parts = [*(start.split(".") if start else []), *alias.name.split(".")]
                for end in range(1, len(parts) + 1):
                    stem = base.joinpath(*parts[:end])
                    files = (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")
                    yield from (file for file in files if file.is_relative_to(folder) and file.is_file())


def _of_notebook(path: Path, name: str) -> str:
    """The statements that define `name` and what it uses. The notebook's own trials are not run again."""
    try:
        cells = [
            "".join(cell["source"])
            for cell in json.loads(read_prose(path))["cells"]
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError):
        raise InputError(tr("{} is not a Jupyter notebook, or is damaged. Save it again.", path)) from None
    statements: list[tuple[ast.stmt, str]] = []
    for number, cell in enumerate(cells, 1):
        code = cell if _parsed(cell).body else re.sub(r"(?m)^([ \t]*)[%!?].*", r"\1pass", cell)
        if not _parsed(code).body and re.search(rf"(?m)^(class|def) {name}\b", code):
            raise InputError(
                tr("{}: code cell {}, which defines {}, has a syntax error. Correct it.", path, number, name)
            )
        statements += _statements(code)
    if name:
        if not any(name in _bound(node) for node, _ in statements):
            defined = (
                node.name for node, _ in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)
            )
            raise InputError(f"{path}: {unknown('class or function', name, defined)}")
        statements = _needed(statements, {name, "*"})
    return "\n".join(f"\n\n{text}" if "\n" in text else text for _, text in statements).strip() + "\n"


def _needed(statements: list[tuple[ast.stmt, str]], names: set[str]) -> list[tuple[ast.stmt, str]]:
    kept = [(node, text) for node, text in statements if _bound(node) & names]
    used = {found for _, text in kept for found in _globals(symtable.symtable(text, "", "exec"))}
    return kept if used <= names else _needed(statements, names | used)


def _bound(node: ast.stmt) -> set[str]:
    """The names that a definition, an import or an assignment gives or changes."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Try):
        return {name for inner in node.body for name in _bound(inner)}
    targets = getattr(node, "targets", [node.target] if isinstance(node, ast.AnnAssign) else [])
    return {one.id for target in targets for one in ast.walk(target) if isinstance(one, ast.Name)}


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (one.get_name() for one in table.get_symbols() if one.is_referenced() and one.is_global())
    for child in table.get_children():
        yield from _globals(child)
