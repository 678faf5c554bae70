"""Tells a table's header and data from the titles, units, totals and notes around them."""

from collections import Counter
from collections.abc import Sequence
from operator import gt
from statistics import median

from reportgen.data.cells import any_number, is_date, is_missing_number
from reportgen.data.naming import fold
from reportgen.data.vocabulary import label_rank, names_total

Row = Sequence[str]

MAX_TITLE_ROWS = 100
_COLUMNS_TO_JUDGE = 30  # at each end of a wide table


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


class Pattern:
    """What data rows look like, learnt from some rows of which most are data."""

    def __init__(self, rows: Sequence[Row]) -> None:
        lower = rows[len(rows) // 2 :]  # clear of any title
        self.width = Counter(map(len, lower)).most_common(1)[0][0]
        self.usual_filled = median(map(filled, lower))
        used = [i for i in range(self.width) if any(i < len(row) and row[i].strip() for row in lower)]
        self._judged = sorted({*used[:_COLUMNS_TO_JUDGE], *used[-_COLUMNS_TO_JUDGE:]})
        self._rows = rows
        self._numeric: list[int] = []
        self._dates: set[int] = set()
        self._words: dict[int, Counter[str]] = {}
        # Copies of a row count once, so that a repeated header does not pass for data.
        different = {tuple(row) for row in rows}
        for i in self._judged:
            cells = [row[i] for row in lower if i < len(row) and not is_missing_number(row[i])]
            if len(_numbers(lower, i)) > len(cells) / 2:
                self._numeric.append(i)
            elif sum(is_date(cell.strip()) for cell in cells) > len(cells) / 2:
                self._dates.add(i)
            elif len(set(cells)) <= max(len(cells) / 2, 3):
                self._words[i] = Counter(fold(row[i]) for row in different if i < len(row))

    def split_top(self) -> tuple[int | None, int]:
        """The indexes of the header, if there is one, and of the first data row."""
        header, best, start = None, (0, 0, 0, 0), 0
        for start, row in enumerate(self._rows[:MAX_TITLE_ROWS]):
            names, values = self._votes(row)
            if self._is_header(start) and not self._numbers_a_header(start):
                # Beside group names, units or a wordy title, the header fits and says the most.
                fits = not filled(row[self.width :])
                rank = (fits, len(set(row) - {""}), self._names_label(row), sum(map(len, row)))
                if rank > best:
                    header, best = start, rank
            elif values > names and not self._is_sparse(row) and not self._numbers_a_header(start):
                break
        while start > (0 if header is None else header + 1) and self._may_be_data(start - 1, header):
            start -= 1
        return header, start

    def is_footer(self, row: Row) -> bool:
        """Whether a row at the bottom is a note or a total."""
        if self._is_sparse(row) and not self._votes(row)[1]:
            return True
        return any(
            names_total(cell) and (self._is_name(i, cell) or self._has_gap(row, i))
            for i, cell in enumerate(row)
        )

    def _numbers_a_header(self, index: int) -> bool:
        """Whether a row counts the columns, above their names."""
        numbers = [any_number(cell) for cell in self._rows[index] if cell.strip()]
        counts = len(numbers) > 2 and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
        return counts and index + 1 < len(self._rows) and gt(*self._votes(self._rows[index + 1]))

    def _has_gap(self, row: Row, column: int) -> bool:
        """Where a column holds people's names or the like, Max and Sum are totals only in a row with gaps."""
        return column not in self._words and filled(row) < self.usual_filled

    def _may_be_data(self, index: int, header: int | None) -> bool:
        """A doubtful row next to the data is kept, so that a mistake in it is reported."""
        row = self._rows[index]
        names, values = self._votes(row)
        if header is not None:
            return bool(values) or not names
        signs_of_title = self._is_sparse(row) + (names > 0) + (len(row) < self.width)
        return bool(values) and signs_of_title < 2

    def _is_sparse(self, row: Row) -> bool:
        return filled(row) <= self.usual_filled / 2

    def _is_name(self, i: int, cell: str) -> bool:
        """Whether a cell is unlike the data in its column."""
        if i in self._numeric:
            return any_number(cell) is None
        if i in self._dates:
            return not is_date(cell.strip())
        return i in self._words and self._words[i][fold(cell)] <= 1

    def _votes(self, row: Row) -> tuple[int, int]:
        """How many cells are unlike their column's data, and how many are like it."""
        known = (*self._numeric, *self._dates, *self._words)
        odd = [self._is_name(i, row[i]) for i in known if i < len(row) and not is_missing_number(row[i])]
        return sum(odd), len(odd) - sum(odd)

    def _names_label(self, row: Row) -> bool:
        cells = ((i, row[i]) for i in self._judged if i < len(row) and len(row[i]) > 1)
        return any(self._is_name(i, cell) and label_rank(cell) in (0, 1) for i, cell in cells)

    def _is_header(self, index: int) -> bool:
        row = self._rows[index]
        if self._is_sparse(row):
            return False
        names, values = self._votes(row)
        if names > values or not values or self._names_label(row):
            return True
        if len(row) < self.width:
            return False
        numbers = {i: found[0] for i in self._numeric if (found := _numbers([row], i))}
        return len(numbers) == values and _are_headings(numbers, names > 0, self._rows[index + 1 :])


def _numbers(rows: Sequence[Row], i: int) -> list[float]:
    parsed = (any_number(row[i]) for row in rows if i < len(row) and not is_missing_number(row[i]))
    return [number for number in parsed if number is not None]


def _are_headings(numbers: dict[int, float], beside_names: bool, below: Sequence[Row]) -> bool:
    """Whether numbers head the columns: pandas' 0, 1, 2, or years, or wavelengths."""
    far = unlike = 0
    for i, number in numbers.items():
        column = _numbers(below, i) or [number]
        low, high = min(column), max(column)
        far += not low - 3 * (high - low) <= number <= high + 3 * (high - low)
        has_decimals = sum(value.is_integer() for value in column) < 0.3 * len(column)
        unlike += not low <= number <= high or (number.is_integer() and has_decimals)
    sequence = list(numbers.values())
    if len(sequence) > 2 and sequence[-1] == 0:
        sequence.pop()  # pandas numbers a label that was joined on from 0 again
    count = len(sequence)
    if sequence[0] in (0, 1) and len({n - i for i, n in zip(numbers, sequence, strict=False)}) == 1:
        return count > 5 or (count > 1 and unlike + beside_names > count / 2)
    in_order = count > 1 and sorted(set(sequence)) in (sequence, sequence[::-1])
    if beside_names:
        return far > len(numbers) / 2 or (in_order and count > 7)
    return in_order and far == len(numbers)
