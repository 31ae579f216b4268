"""What every kind of table offers to the corrections."""

from typing import Any, Protocol, TypeAlias

Values: TypeAlias = dict[str, Any]
"""New values, by the name of the column."""
Cells: TypeAlias = dict[int, list[Values]]
"""By row, those of each row that takes its place: nearly always one. A workbook can only empty a row."""


class Table(Protocol):
    """A file that is open for editing. Rows are numbered as in `Original.rows`."""

    columns: list[str]

    def cell(self, row: int, column: str) -> Any:
        """The value that the file has there."""

    def write(self, cells: Cells, added: list[str]) -> bytes:
        """The file with `cells`, and with the columns `added` at the right."""
