"""Adjacency and incidence matrices: sparse, dense, or a pandas frame."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._edge_tables import like
from jdmix._given import Ends, Given, Reading
from jdmix._graphs import Labels


def _two_sides(rows: Labels, columns: Labels) -> Labels:
    """As in a file, names that both sides have are told apart by "row" and "column"."""
    if set(rows).isdisjoint(columns):
        return [*rows, *columns]
    return [f"row {name}" for name in rows] + [f"column {name}" for name in columns]


class Matrix(Given):
    """The records are the cells that are not zero. `names` are those of the rows and of the columns."""

    def __init__(
        self,
        original: Any,
        places: tuple[NDArray[Any], ...],
        values: NDArray[Any],
        names: tuple[Labels, Labels],
        reading: Reading,
    ) -> None:
        rows, columns = names
        if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
            raise _core.InputError("each row and each column of a matrix needs a name of its own")
        is_incidence = reading.format == "incidence" or (
            reading.format != "adjacency" and (set(rows) != set(columns) or reading.kind == _core.Kind.bipartite)
        )
        if is_incidence:
            labels: Labels = _two_sides(rows, columns)
            self._vertex_of_column = np.arange(len(rows), len(labels))
        elif len(rows) != len(columns):
            raise _core.InputError(f"an adjacency matrix must be square, not {(len(rows), len(columns))}")
        else:
            labels = rows
            self._vertex_of_column = np.arange(len(rows))
            if rows != columns and set(rows) == set(columns):
                index = {name: place for place, name in enumerate(rows)}
                self._vertex_of_column = np.array([index[name] for name in columns])

        ends = np.column_stack([places[0], self._vertex_of_column[places[1]]])
        is_loop = ends[:, 0] == ends[:, 1]
        is_missing = ~np.isfinite(values) & ~is_loop
        if is_missing.any() and not reading.skip_missing:
            raise _core.InputError(
                "the matrix has missing or infinite values; "
                "if they are no edges, pass jdmix.read(graph, missing='skip')"
            )
        self._values = values[~is_missing]
        super().__init__(original, labels, ends[~is_missing])
        if is_incidence:
            self.is_right = [False] * len(rows) + [True] * len(columns)
        self.ignored += ["missing cells"] * bool(is_missing.any())
        self.has_attributes = bool((values[~is_missing & ~is_loop] != 1).any())
        halves = self.ends, self.ends[:, ::-1]
        upper, lower = (np.sort(half[half[:, 0] < half[:, 1]] @ [len(labels), 1]) for half in halves)
        self._is_symmetric = np.array_equal(upper, lower)
        is_plain = self._is_symmetric or is_incidence
        self.directions = _core.Directions.both_ways if is_plain else _core.Directions.cells

    def edges(self) -> Ends:
        is_known = np.isfinite(self._values)  # A diagonal may be NaN.
        counts: NDArray[np.bool_] = is_known & ((self.ends[:, 0] <= self.ends[:, 1]) | (not self._is_symmetric))
        return self.ends[counts]

    def _places(self, ends: Ends) -> tuple[Ends, Ends]:
        column_of = np.zeros(len(self.labels), dtype=np.int64)
        column_of[self._vertex_of_column] = np.arange(len(self._vertex_of_column))
        return ends[:, 0], column_of[ends[:, 1]]


class SparseMatrix(Matrix):
    def __init__(self, matrix: Any, reading: Reading) -> None:
        if len(matrix.shape) != 2:
            raise _core.InputError(f"a matrix has rows and columns, not the shape {matrix.shape}")
        joined = matrix.tocsr(copy=True)
        joined.sum_duplicates()
        joined.eliminate_zeros()
        cells = joined.tocoo()
        names = range(matrix.shape[0]), range(matrix.shape[1])
        super().__init__(matrix, (cells.row, cells.col), cells.data, names, reading)

    def rebuild(self, ends: Ends) -> Any:
        import scipy.sparse

        cells = scipy.sparse.coo_array((self._values, self._places(ends)), shape=self.original.shape)
        return type(self.original)(cells)


class DenseMatrix(Matrix):
    def __init__(
        self, original: Any, array: NDArray[Any], reading: Reading, names: tuple[Labels, Labels] | None = None
    ) -> None:
        if array.dtype.kind not in "biuf":
            raise _core.InputError("the cells of a matrix must be numbers; a frame has its names as its index")
        self._shape = array.shape
        places = np.nonzero(array)
        super().__init__(
            original, places, array[places], names or (range(len(array)), range(array.shape[1])), reading
        )

    def rebuild(self, ends: Ends) -> Any:
        array = np.zeros(self._shape, dtype=self._values.dtype)
        array[self._places(ends)] = self._values
        if hasattr(self.original, "columns"):
            return type(self.original)(array, index=self.original.index, columns=self.original.columns)
        return like(self.original, array)
