"""What an object is. A shape that could mean two things is an error, which says how to settle it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._edge_tables import EdgeArray, EdgeCollection, EdgeFrame, two_columns
from jdmix._given import Given, Reading
from jdmix._graphs import Labels, Sample
from jdmix._libraries import IgraphGraph, NetworkxEdges, NetworkxGraph, OwnSample, is_instance
from jdmix._matrices import DenseMatrix, SparseMatrix

MEANINGS = {
    "edges": "an edge in each row",
    "edge_index": "an edge in each column",
    "matrix": "a matrix",
    "adjacency": "an adjacency matrix",
    "incidence": "the incidence matrix of a bipartite graph",
}
MATRICES = ("matrix", "adjacency", "incidence")


def _ask(what: str, formats: Sequence[str]) -> NoReturn:
    choices = ", or ".join(f"format={name!r} for {MEANINGS[name]}" for name in formats)
    raise _core.InputError(f"{what} could mean several things; pass jdmix.read(graph, ...) with {choices}")


def _is_binary(array: NDArray[Any]) -> bool:
    return bool(((array == 0) | (array == 1)).all())


def _is_plain_adjacency(array: NDArray[Any]) -> bool:
    return np.array_equal(array, array.T) and not array.diagonal().any()


def _could_have_two_sides(square: NDArray[Any]) -> bool:
    """As for a file: it is neither symmetric nor empty on its diagonal."""
    is_filled = np.nan_to_num(square) != 0
    return bool(is_filled.diagonal().any()) and not np.array_equal(is_filled, is_filled.T)


def _formats_of(array: NDArray[Any]) -> list[str]:
    """The sensible readings of an array of numbers."""
    rows, columns = array.shape
    if array.dtype.kind == "b" and rows != columns:
        return ["matrix"]
    if (rows, columns) == (2, 2) and array.dtype.kind != "b":
        # Where all readings agree, there is nothing to ask.
        return ["edges"] if array.tolist() == [[0, 1], [1, 0]] else ["edges", "edge_index", "adjacency"]
    if rows == columns == 3 and not _is_binary(array) and not _is_plain_adjacency(array):
        return ["adjacency", "edges"]
    if rows == columns:
        return ["adjacency", "incidence"] if _could_have_two_sides(array) else ["matrix"]
    also_incidence = ["incidence"] if max(rows, columns) > 2 and _is_binary(array) else []
    if columns == 2:
        return ["edges", *also_incidence]
    if rows == 2:
        return ["edge_index", *(also_incidence or ["edges"] * (columns == 3))]
    return ["incidence"] if _is_binary(array) else ["edges", "incidence"]


def _from_array(original: Any, array: NDArray[Any], reading: Reading) -> Given:
    if array.size == 0 and array.ndim < 2:
        array = array.reshape(0, 2)
    if array.ndim != 2:
        raise _core.InputError(f"an array of edges or a matrix has two dimensions, not the shape {array.shape}")
    if reading.format is not None or reading.columns is not None:
        formats = [reading.format or "edges"]
    elif array.dtype.kind in "biuf":
        formats = _formats_of(array) if array.size else ["edge_index" if len(array) == 2 else "edges"]
    else:
        formats = ["edges"] if array.shape[1] == 2 or len(array) != 2 else ["edge_index", "edges"]
        if array.shape[1] > 2 and len(formats) == 1:
            raise _core.InputError(
                f"an array of the shape {array.shape} has more columns than two ends; "
                "choose them, as in jdmix.read(graph, columns=(1, 2))"
            )
    if reading.kind is not None and formats == ["adjacency", "incidence"]:
        formats = ["matrix"]
    if len(formats) > 1:
        _ask(f"an array of the shape {array.shape}", formats)
    if formats[0] in MATRICES:
        return DenseMatrix(original, array, reading)
    return EdgeArray(original, array, reading, is_index=formats[0] == "edge_index")


def _names_of(index: Any) -> Labels:
    """pandas numbers rows and columns from 0 if they have no names."""
    names: list[Any] = index.tolist()
    return range(len(names)) if names == list(range(len(names))) else names


def _has_numbers_only(frame: Any) -> bool:
    return all(dtype.kind in "biuf" for dtype in frame.dtypes)


def _matrix_of_frame(frame: Any, reading: Reading) -> Given:
    array = frame.to_numpy()
    if array.dtype == object and _has_numbers_only(frame):  # The types of pandas that allow missing values.
        array = frame.to_numpy(float, na_value=np.nan)
    rows, columns = _names_of(frame.index), _names_of(frame.columns)
    are_counted = [isinstance(names, range) for names in (rows, columns)]
    if reading.format != "incidence" and set(rows) != set(columns):
        if len(rows) == len(columns) and any(are_counted):
            if reading.format is None and not np.array_equal(array, array.T):
                _ask("a square frame with names on one side", ["adjacency", "incidence"])
            rows = columns = columns if are_counted[0] else rows
        elif not all(are_counted) and not set(rows).isdisjoint(columns):
            raise _core.InputError(
                "the frame's rows and columns share only some names. If equal names are one vertex, give both all "
                "names with reindex(index=names, columns=names, fill_value=0). If they are the two sides of a "
                "bipartite graph, pass jdmix.read(graph, format='incidence')"
            )
    return DenseMatrix(frame, array, reading, (rows, columns))


def _is_matrix(frame: Any) -> bool:
    """For a frame of numbers whose columns do not name the ends of edges."""
    array = frame.to_numpy(float, na_value=np.nan)
    if frame.index.dtype.kind not in "iu":
        if frame.shape[1] == 2 or not (array == 0).any():
            _ask("a frame of numbers with named rows", ["incidence", "edges"])
        return True
    if frame.shape[1] == 2:
        return False
    is_square = len(frame) == frame.shape[1]
    if is_square and (_is_plain_adjacency(array) or (len(frame) > 3 and set(frame.index) == set(frame.columns))):
        return True
    return _is_binary(array)


def _opens_with_ends(frame: Any) -> bool:
    """Whether the first two columns are the only ones that could be ends."""
    if _core.named_ends([str(name) for name in (*frame.index.names, *frame.columns)]):
        return False  # An end is in the index.
    if any(len(name) > 1 and _core.names_weights(name) for name in map(str, frame.columns[:2])):
        return False
    are_numbers = [dtype.kind in "biuf" for dtype in frame.dtypes]
    if len(are_numbers) > 2 and (not all(are_numbers[2:]) or are_numbers[0] != are_numbers[1]):
        return False
    return not are_numbers[0] or all(
        _core.names_weights(str(name)) or (column % 1).any() for name, column in frame.iloc[:, 2:].items()
    )


def _refuse_two_kinds_of_id(frame: Any) -> None:
    """Columns such as site_id and species_id may each number their own things."""
    names = tuple(frame.columns[:2])
    if all(_core.names_ids(str(name)) for name in names) and frame.iloc[:, 0].isin(frame.iloc[:, 1]).any():
        raise _core.InputError(
            f"the columns {names} share ids, which could stand for one kind of vertex or for two. For one, pass "
            f"jdmix.read(graph, columns={names}); for two, pass kind='bipartite'"
        )


def _from_frame(frame: Any, reading: Reading) -> Given:
    names = frame.columns.tolist()
    if reading.format == "edge_index" or len(names) < 2 - (reading.format in MATRICES):
        raise _core.InputError("a frame needs a row for each edge with its two ends, or must be a matrix")
    if reading.columns is not None:
        return EdgeFrame(frame, two_columns(reading.columns, names), reading)
    could_be_matrix = reading.format is None and _has_numbers_only(frame)
    is_named_square = (
        could_be_matrix and not isinstance(_names_of(frame.columns), range) and set(names) == set(frame.index)
    )
    if reading.format in MATRICES or is_named_square:
        return _matrix_of_frame(frame, reading)
    if named := _core.named_ends([str(name) for name in names]):
        return EdgeFrame(frame, named, reading)
    has_weights = len(names) == 3 and _core.names_weights(str(names[2]))
    if could_be_matrix and not has_weights and _is_matrix(frame):
        return _matrix_of_frame(frame, reading)
    if reading.format is None:
        if not _opens_with_ends(frame):
            raise _core.InputError(
                f"it is not certain which of the columns {names[:8]} are the ends; pass jdmix.read(graph, "
                "columns=(A, B)), after reset_index() if an end is in the index. For a matrix, make the names of "
                "its rows the index, and pass format='matrix'"
            )
        if reading.kind is None:
            _refuse_two_kinds_of_id(frame)
    return EdgeFrame(frame, [0, 1], reading)


def _as_array(rows: list[Any]) -> NDArray[Any]:
    if len(set(map(len, rows))) > 1:
        raise _core.InputError("the rows of an array must all have one length")
    values = [value for row in rows for value in row]
    # NumPy would turn a mix of numbers and names into text.
    are_numbers = all(issubclass(kind, (Real, np.bool_)) for kind in set(map(type, values)))
    return (np.array(values) if are_numbers else np.fromiter(values, dtype=object)).reshape(len(rows), -1)


def _could_be_array(graph: Iterable[Any], rows: list[Any]) -> bool:
    """Pairs are edges, and so are triples in a list of tuples. Other rows of numbers may be those of anything."""
    if len(set(map(len, rows))) != 1 or not all(isinstance(value, (Real, np.bool_)) for value in rows[0]):
        return False
    if len(rows[0]) == 3 and isinstance(rows[0], tuple) and not isinstance(graph, tuple):
        array = _as_array(rows[:4])
        return array.dtype != object and _formats_of(array) == ["matrix"]
    return len(rows[0]) != 2 or isinstance(rows[0], np.ndarray)


def _from_collection(graph: Iterable[Any], reading: Reading) -> Given:
    rows = list(graph)
    for kind in set(map(type, rows)):
        if not issubclass(kind, (Sequence, Set, np.ndarray)) or issubclass(kind, (str, bytes)):
            row = next(row for row in rows if type(row) is kind)
            raise _core.InputError(f"an edge is a pair of vertices, and {row!r:.60} is none")
    fields = list(getattr(rows[0], "_fields", ())) if rows else []
    # The named tuples of pandas open with the row's index.
    if (
        fields
        and reading.columns is None
        and (fields[0] == "Index" or _core.named_ends(fields) not in (None, (0, 1), (1, 0)))
    ):
        raise _core.InputError(
            f"the first two of the fields {fields[:8]} are not the ends; "
            "choose them by number from 1, as in jdmix.read(graph, columns=(2, 3))"
        )
    is_called_array = reading.format not in (None, "edges") or reading.columns is not None
    if rows and (is_called_array or (reading.format is None and _could_be_array(graph, rows))):
        return _from_array(graph if isinstance(graph, (list, tuple)) else rows, _as_array(rows), reading)
    for row in (row for row in rows if len(row) != 2):
        has_more = len(row) > 2 and not isinstance(row, Set)
        is_clear = has_more and len(row) <= 4 and (row[-1] is None or isinstance(row[-1], (Real, Mapping)))
        if not is_clear and not (has_more and reading.format == "edges"):
            raise _core.InputError(
                f"an edge is a pair of vertices, perhaps with a weight or attributes, and {row!r:.60} is none; "
                "if two of its fields are the ends, choose them, as in jdmix.read(graph, columns=(1, 2))"
            )
    return EdgeCollection(graph, rows, reading)


def is_jdm(graph: Any) -> bool:
    """`G.edges` and SciPy's dictionary of keys are mappings too."""
    is_view = is_instance(graph, "networkx.classes.reportviews", "OutEdgeView")
    return isinstance(graph, Mapping) and not is_view and not hasattr(graph, "tocsr")


def given_of(graph: Any, reading: Reading) -> Given:
    if reading.format not in (None, *MEANINGS):
        raise _core.InputError(
            f"there is no format {reading.format!r} of an object; choose from {', '.join(MEANINGS)}, degrees"
        )
    if isinstance(graph, Sample):
        return OwnSample(graph)
    if is_instance(graph, "networkx", "Graph"):
        return NetworkxGraph(graph)
    if is_instance(graph, "networkx.classes.reportviews", "OutEdgeView"):
        return NetworkxEdges(graph)
    if is_instance(graph, "igraph", "Graph"):
        return IgraphGraph(graph)
    if is_instance(graph, "pandas", "DataFrame"):
        return _from_frame(graph, reading)
    if hasattr(graph, "tocsr"):
        return SparseMatrix(graph, reading)
    if np.ma.is_masked(graph):
        raise _core.InputError(
            "a masked array needs values for its masked cells; if they are no edges, pass graph.filled(0)"
        )
    if hasattr(graph, "__array__") and not (np.ndim(graph) == 1 and np.asarray(graph).dtype == object):
        return _from_array(graph, np.asarray(graph), reading)
    if isinstance(graph, Iterable):
        return _from_collection(graph, reading)
    raise _core.InputError(f"{graph!r:.60} is no graph: give a graph, a path, edges, a matrix or a JDM")
