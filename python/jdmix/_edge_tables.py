"""Edges as rows: an array, a pandas frame, or any collection of pairs."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._given import Ends, Given, Reading
from jdmix._graphs import Labels

Mask = NDArray[np.bool_]


def like(original: Any, array: NDArray[Any]) -> Any:
    """`array` in the type of `original`, which NumPy turned into one."""
    if hasattr(original, "new_tensor"):
        return original.new_tensor(array)
    if isinstance(original, (list, tuple)):
        make = tuple if isinstance(original[0], tuple) else list
        return type(original)(array if isinstance(original[0], np.ndarray) else map(make, array.tolist()))
    return array.view(np.matrix) if isinstance(original, np.matrix) else array


def is_missing(label: Any) -> bool:
    if isinstance(label, str):
        return not label
    return label is None or label is getattr(sys.modules.get("pandas"), "NA", None) or bool(label != label)


def _numbered(values: NDArray[Any], *, is_ordered: bool) -> tuple[Labels, Ends]:
    """Numbers are sorted, as the readers sort them. Other labels keep the order in which they first appear."""
    if values.dtype.kind not in "iuf":
        names = list(dict.fromkeys(values.tolist()))
        if all(isinstance(name, Real) for name in names):
            _require_whole(np.array([name for name in names if not isinstance(name, Integral)], dtype=float))
            names = sorted(map(int, names))
        elif not is_ordered:
            names.sort(key=repr)  # The order of a set differs from one process to the next.
        index = {name: place for place, name in enumerate(names)}
        return names, np.fromiter(map(index.__getitem__, values.tolist()), dtype=np.int64, count=len(values))
    if values.dtype.kind == "f":
        _require_whole(values)
        values = values.astype(np.int64)
    distinct, indices = np.unique(values, return_inverse=True)
    return distinct.tolist(), indices


def _require_whole(values: NDArray[Any]) -> None:
    if not (np.abs(values) < 2**53).all() or (values % 1).any():
        raise _core.InputError("the ends of edges must be whole numbers or names")


def _missing_among(values: NDArray[Any]) -> Mask:
    if values.dtype.kind in "iuf":
        return np.asarray(np.isnan(values))
    try:
        if not any(map(is_missing, dict.fromkeys(values.ravel().tolist()))):
            return np.zeros(values.shape, dtype=bool)
    except TypeError as error:
        raise _core.InputError(f"the ends of edges must be numbers, names or tuples ({error})") from None
    return np.array(list(map(is_missing, values.ravel().tolist()))).reshape(values.shape)


class EdgeRows(Given):
    """`values` has the two ends of each row. `rows` are those that count as edges."""

    def __init__(
        self, original: Any, values: NDArray[Any], weights: Any, reading: Reading, *, has_attributes: bool
    ) -> None:
        is_absent = _missing_among(values)
        labels, indices = _numbered(values[~is_absent], is_ordered=not isinstance(original, Set))
        ends = np.zeros(values.shape, dtype=np.int64)
        ends[~is_absent] = indices
        super().__init__(original, labels, ends, has_attributes=has_attributes)

        lacks_end = is_absent[:, 0] | is_absent[:, 1]
        if lacks_end.any() and not reading.skip_missing:
            raise _core.InputError(
                f"row {lacks_end.argmax()} has a missing value for an end; "
                "to leave out such rows, pass jdmix.read(graph, missing='skip')"
            )
        weighs_nothing = np.zeros(len(values), dtype=bool) if weights is None else np.asarray(weights) == 0
        if weighs_nothing.any() and reading.skip_zero_weights is None:
            raise _core.InputError(
                f"row {weighs_nothing.argmax()} has the weight 0, which may mean no edge; "
                "pass jdmix.read(graph, zero_weights='skip'), or 'keep' if it is an edge or a multigraph's key"
            )
        weighs_nothing &= bool(reading.skip_zero_weights)
        for rows, kind in ((lacks_end, "with a missing end"), (weighs_nothing, "of weight 0")):
            if count := int(rows.sum()):
                self.ignored.append(f"{count} row{'s' * (count != 1)} {kind}")
        self.rows = np.flatnonzero(~(lacks_end | weighs_nothing))
        self.ends = ends[self.rows]


def two_columns(chosen: Sequence[Hashable] | None, names: Sequence[Hashable]) -> list[int]:
    """The places of the ends, which the user gave by name, or else by number from 1."""
    if chosen is None:
        return [0, 1]
    if all(list(names).count(column) == 1 for column in chosen):
        places = [list(names).index(column) for column in chosen]
    else:
        places = [int(column) - 1 for column in chosen if isinstance(column, (int, np.integer))]
    if len(set(places)) != 2 or len(chosen) != 2 or min(places) < 0 or max(places) >= len(names):
        raise _core.InputError(f"columns needs two columns, by name or by number from 1, not {chosen!r}")
    return places


class EdgeArray(EdgeRows):
    """An (m, 2) array, perhaps with further columns. With `is_index` it is transposed, as PyTorch Geometric's."""

    def __init__(self, original: Any, array: NDArray[Any], reading: Reading, *, is_index: bool = False) -> None:
        self._is_index = is_index
        self._array = array.T if is_index else array
        width = self._array.shape[1]
        if width < 2:
            raise _core.InputError(f"an edge needs two ends, but the array has the shape {array.shape}")
        self._columns = two_columns(reading.columns, [None] * width)
        weights = self._array[:, 2] if width > 2 and max(self._columns) < 2 else None
        super().__init__(original, self._array[:, self._columns], weights, reading, has_attributes=width > 2)

    def rebuild(self, ends: Ends) -> Any:
        array = self._array[self.rows]
        array[:, self._columns] = self.labels_at(ends)
        return like(self.original, np.ascontiguousarray(array.T) if self._is_index else array)


def _could_be_weights(column: Any) -> bool:
    """As in a file: numbers whose name does not show them to be something else."""
    name = str(column.name)
    return column.dtype.kind in "iuf" and not _core.names_ids(name) and not _core.names_other_attribute(name)


class EdgeFrame(EdgeRows):
    def __init__(self, frame: Any, columns: Sequence[int], reading: Reading) -> None:
        self._columns = columns
        others = [place for place in range(frame.shape[1]) if place not in columns]
        named = [place for place in others if _core.names_weights(str(frame.columns[place]))]
        unnamed = [place for place in others if place > max(columns) and _could_be_weights(frame.iloc[:, place])]
        weights = (frame.iloc[:, place].to_numpy(object, na_value=None) for place in named + unnamed)
        pair = frame.iloc[:, list(columns)]
        self._dtype = pair.dtypes.iloc[0] if pair.dtypes.iloc[0] == pair.dtypes.iloc[1] else None
        # Columns of two types would meet as floats, which cannot hold every id.
        values = pair.to_numpy() if isinstance(self._dtype, np.dtype) else pair.astype(object).to_numpy()
        super().__init__(frame, values, next(weights, None), reading, has_attributes=bool(others))
        if self._dtype is None and len(set(map(str, self.labels))) < len(self.labels):
            raise _core.InputError(
                "an id is a number in one column and text in the other; give both ends one type with astype"
            )

    def rebuild(self, ends: Ends) -> Any:
        import pandas

        sample = self.original.iloc[self.rows].copy()
        for place, labels in zip(self._columns, self.labels_at(ends).T, strict=True):
            column = pandas.Series(labels, index=sample.index, dtype=object)
            sample.isetitem(place, column.infer_objects() if self._dtype is None else column.astype(self._dtype))
        return sample


class EdgeCollection(EdgeRows):
    """Pairs, each perhaps followed by a weight or by attributes."""

    def __init__(self, original: Any, rows: list[Any], reading: Reading) -> None:
        self._rows = rows
        has_attributes = any(len(row) > 2 for row in rows)
        pairs = (row[:2] for row in rows) if has_attributes else rows
        values = np.fromiter(chain.from_iterable(pairs), dtype=object, count=2 * len(rows)).reshape(-1, 2)
        # Before a multigraph's attributes stands its key.
        thirds = (row[2] if len(row) > 2 and not isinstance(row[-1], Mapping) else None for row in rows)
        weights = np.fromiter(thirds, dtype=object, count=len(rows)) if has_attributes else None
        # An iterator is spent by now, so the list stands in for it.
        kept = rows if isinstance(original, Iterator) else original
        super().__init__(kept, values, weights, reading, has_attributes=has_attributes)

    def rebuild(self, ends: Ends) -> Any:
        def remade(row: Any, pair: list[Any]) -> Any:
            fields = pair + [dict(rest) if isinstance(rest, dict) else rest for rest in tuple(row)[2:]]
            make = np.array if isinstance(row, np.ndarray) else getattr(row, "_make", type(row))
            return make(fields)

        rows = map(remade, (self._rows[row] for row in self.rows), self.labels_at(ends).tolist())
        return type(self.original)(rows) if type(self.original) in (tuple, set, frozenset) else list(rows)
