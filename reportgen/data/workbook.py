"""Reads a sheet of an Excel workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.data.dataset import Layout
from reportgen.data.grid import NumberedRow, gather
from reportgen.data.limits import MAX_CELLS, MAX_WORKBOOK_BYTES, MIN_ROWS, check_table
from reportgen.data.naming import clean, find_column, listed
from reportgen.data.table import Table, as_text
from reportgen.errors import InputError, unknown
from reportgen.spec import Reading
from reportgen.wording import tr

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def read_workbook(data: bytes, reading: Reading) -> Table:
    zipped = data.startswith(b"PK")
    if zipped:
        _check_size(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    open_sheet = partial(book.get_sheet_by_name, load_merged_cells=True)
    names = dict(enumerate(book.sheet_names, 1))
    others: list[str] = []
    visible = [
        about.name
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    if reading.sheet is None:
        tables = filter(_holds_table, map(open_sheet, visible))
        sheet = next(tables, None) or open_sheet(next(iter(visible), names[1]))
        others = [clean(other.name) for other in tables]
    elif position := find_column(reading.sheet, names):
        sheet = open_sheet(names[position])
    else:
        raise InputError(unknown("sheet", reading.sheet, names.values()))
    check_table(sheet.height, sheet.width, reading.sample)
    layout = Layout(format="xlsx" if zipped else "xls", sheet=clean(sheet.name), other_sheets=tuple(others))
    rest = [clean(name) for name in visible if name != sheet.name]
    advice = tr(" The workbook's other sheets, for --sheet, are: {}.", listed(rest)) if rest else ""
    try:
        return replace(gather(_rows(sheet), layout, reading.sample), advice=advice)
    except InputError as error:
        raise InputError(tr("sheet '{}': {}{}", layout.sheet, error, advice)) from None


def _holds_table(sheet: CalamineSheet) -> bool:
    return sheet.height >= MIN_ROWS and sheet.width > 1


def _rows(sheet: CalamineSheet) -> Iterator[NumberedRow]:
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged downwards shows its value beside every row, but stores it once.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    for number, row in enumerate(rows, 1):
        yield number, list(map(as_text, row))


def _check_size(data: bytes) -> None:
    """Calamine sets aside memory for a sheet's whole rectangle, however few cells are filled."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                tr(
                    "this is an archive of several files, not an xlsx workbook. Unpack it, "
                    "and name the table."
                )
            )
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(
                tr(
                    "the workbook unpacks to more than the limit of {} MB. Save the sheet as CSV, "
                    "and take --sample N of that.",
                    MAX_WORKBOOK_BYTES >> 20,
                )
            )
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            height, letters, unfinished = 0, {b"A"}, b""
            with archive.open(name) as member:
                while block := member.read(2**20):
                    if cells := _FILLED_CELL.findall(unfinished + block):
                        letters.update(column for column, _ in cells)
                        height = max(height, int(cells[-1][1]))
                    unfinished = block[-200:]
            last = max(letters, key=lambda column: (len(column), column))
            width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))
            if height * width > MAX_CELLS:
                raise InputError(
                    tr(
                        "a sheet reaches to column {} and row {:,}, past the limit of {:,} cells. "
                        "Delete stray cells, or save it as CSV and take --sample N of that.",
                        last.decode(),
                        height,
                        MAX_CELLS,
                    )
                )
