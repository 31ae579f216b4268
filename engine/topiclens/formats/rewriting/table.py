"""What every kind of file offers to the corrections."""

from typing import Any, Protocol, TypeAlias

Cells: TypeAlias = dict[int, dict[str, Any]]
"""New values, by row and by the name of the column."""


class Table(Protocol):
    """A file that is open for editing. Rows are numbered as in `Original.rows`."""

    columns: list[str]

    def cell(self, row: int, column: str) -> Any:
        """The value that the file has there."""

    def write(self, cells: Cells, added: list[str]) -> bytes:
        """The file with `cells`, and with the columns `added` at the right."""
