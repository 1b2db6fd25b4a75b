"""Whatever the user has, as a native input. The user's object is only read."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from jdmix import _core
from jdmix._graphs import Labels, Sample
from jdmix._settings import LOGGER, whole


@dataclass(frozen=True, repr=False)
class Source:
    """A graph or a JDM that has been read, and can be passed to any call."""

    native: _core.Input
    labels: Labels
    name: str = "the graph"
    like_input: Callable[[Sample], Any] = lambda sample: sample.edges

    def __repr__(self) -> str:
        return f"<jdmix.Source of {self.native.vertex_count} vertices and {self.native.edge_count} edges>"


@dataclass
class _Graph:
    edges: ArrayLike
    labels: Labels
    ignored: list[str]
    like_input: Callable[[Sample], Any]
    attribute: Callable[[str], Mapping[Any, Any]] | None = None


def _is_instance(value: object, module: str, name: str) -> bool:
    """An object cannot come from a library that was never imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _left_out(*, directions: bool, attributes: bool) -> list[str]:
    return ["edge directions"] * directions + ["edge weights or other attributes"] * attributes


def _from_networkx(graph: Any) -> _Graph:
    labels = list(graph)
    if all(isinstance(label, Integral) for label in labels):
        labels.sort()  # As the readers do, so that a file and its graph give the same samples.
    index = {label: place for place, label in enumerate(labels)}
    ends = np.fromiter(map(index.__getitem__, chain.from_iterable(graph.edges())), dtype=np.uint32)
    attributes = any(data for *_, data in graph.edges(data=True))
    ignored = _left_out(directions=graph.is_directed(), attributes=attributes)
    return _Graph(ends, labels, ignored, Sample.to_networkx, lambda name: dict(graph.nodes(data=name)))


def _from_igraph(graph: Any) -> _Graph:
    labels = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), dtype=np.uint32)
    ignored = _left_out(directions=graph.is_directed(), attributes=bool(graph.es.attributes()))
    return _Graph(ends, labels, ignored, Sample.to_igraph, lambda name: dict(enumerate(graph.vs[name])))


def _from_scipy(matrix: Any) -> _Graph:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise _core.InputError(f"an adjacency matrix must be square, not {matrix.shape}")
    joined = matrix.tocsr(copy=True)
    joined.sum_duplicates()
    joined.eliminate_zeros()
    has_weights = bool((joined.data != 1).any())
    joined = joined.astype(bool)
    is_directed = (joined != joined.T).nnz > 0
    ends = np.column_stack(joined.nonzero())
    edges = ends if is_directed else ends[ends[:, 0] <= ends[:, 1]]
    ignored = _left_out(directions=is_directed, attributes=has_weights)
    return _Graph(edges, range(matrix.shape[0]), ignored, Sample.to_scipy)


def _from_array(edges: Any) -> _Graph:
    ends = np.asarray(edges)
    if ends.size and (ends.ndim != 2 or ends.shape[1] != 2):
        raise _core.InputError(
            f"an edge array has the shape (m, 2), not {ends.shape}; give an adjacency matrix as a SciPy sparse one"
        )
    if ends.dtype.kind == "f":
        if not (np.abs(ends) < 2**53).all() or (ends % 1).any():
            raise _core.InputError("an edge array must hold whole numbers or names")
        ends = ends.astype(np.int64)
    labels: Labels
    if ends.dtype.kind in "iu":
        distinct, indices = np.unique(ends, return_inverse=True)
        labels = distinct.tolist()
    else:
        # NumPy would have turned a mix of numbers and names into text.
        flat = np.asarray(edges, dtype=object).ravel()
        if any(label is None or label != label for label in flat):
            raise _core.InputError("an edge array has a missing value")
        index = {label: place for place, label in enumerate(dict.fromkeys(flat))}
        labels, indices = list(index), np.fromiter(map(index.__getitem__, flat), dtype=np.int64)
    return _Graph(indices, labels, [], lambda sample: sample.edges)


def _colors_of(graph: _Graph, colors: Any, *, by_index: bool) -> list[str]:
    keys: Labels = graph.labels
    if isinstance(colors, str):
        if graph.attribute is None:
            raise _core.InputError("this graph has no vertex attributes; give colors as a mapping or a sequence")
        colors, keys = graph.attribute(colors), range(len(keys)) if by_index else keys
    if hasattr(colors, "keys"):
        values = [colors.get(key) for key in keys]
    elif len(values := list(colors)) != len(keys):
        raise _core.InputError(f"{len(values)} colours are given for {len(keys)} vertices")
    for label, value in zip(graph.labels, values, strict=True):
        if value is None or value != value:
            raise _core.InputError(f"there is no colour for the vertex {label!r}")
    return [str(value) for value in values]


def _from_jdm(counts: Mapping[Any, Any]) -> Source:
    entries = []
    for key, count in counts.items():
        if not isinstance(key, tuple) or len(key) != 2:
            raise _core.InputError(f"a JDM maps pairs (k, l) to edge counts, each edge once; {key!r} is no pair")
        (k, color_k), (l, color_l) = (end if isinstance(end, tuple) else (end, "") for end in key)
        degrees = whole("a degree", k), whole("a degree", l)
        entries.append((*degrees, whole("a count of edges", count), str(color_k), str(color_l)))
    native = _core.Input.of_entries(entries)
    return Source(native, range(native.vertex_count), "the JDM")


def _noted(source: Source) -> Source:
    for note in source.native.notes():
        LOGGER.warning("jdmix: %s", note)
    return source


def labels_of(texts: list[str], count: int) -> Labels:
    """The labels of a file are numbers if they all are spelled as such."""
    if not texts:
        return range(count)
    are_numbers = all(
        text.isascii() and text.isdigit() and len(text) < 19 and str(int(text)) == text for text in texts
    )
    return [int(text) for text in texts] if are_numbers else texts


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    header: bool | None = None,
    colors: str | os.PathLike[str] | None = None,
) -> Source:
    """Read a graph or a JDM. A path can also be passed to any call, unless it needs these options."""
    native = _core.Input.read(path, format or "", header, colors)
    name = os.fsencode(path).decode(errors="replace")
    return _noted(Source(native, labels_of(native.labels(), native.vertex_count), name))


def source_of(graph: Any, colors: Any = None) -> Source:
    if isinstance(graph, (str, os.PathLike)):
        if colors is None or isinstance(colors, (str, os.PathLike)):
            return read(graph, colors=colors)
        graph = read(graph)
    if isinstance(graph, Source):
        if colors is None:
            return graph
        graph = Sample(graph.native.edges(), graph.labels) if len(graph.native.edges()) else {}
    is_igraph = _is_instance(graph, "igraph", "Graph")
    if isinstance(graph, Sample):
        plain = _Graph(graph.edges, graph.labels, [], lambda sample: sample)
    elif _is_instance(graph, "networkx", "Graph"):
        plain = _from_networkx(graph)
    elif is_igraph:
        plain = _from_igraph(graph)
    elif hasattr(graph, "tocsr"):
        plain = _from_scipy(graph)
    elif not isinstance(graph, Mapping):
        plain = _from_array(graph)
    elif colors is None:
        return _from_jdm(graph)
    else:
        raise _core.InputError("a JDM has no vertices to colour; use keys such as ((2, 'red'), (3, 'blue'))")

    count = len(plain.labels)
    native = _core.Input.of_edges(
        count,
        np.ascontiguousarray(plain.edges, dtype=np.uint32).reshape(-1, 2),
        [] if isinstance(plain.labels, range) else [str(label) for label in plain.labels],
        [] if colors is None else _colors_of(plain, colors, by_index=is_igraph),
        plain.ignored,
    )
    return _noted(Source(native, plain.labels, like_input=plain.like_input))


def jdm(graph: Any, *, colors: Any = None) -> dict[tuple[Hashable, Hashable], int]:
    """The joint degree matrix, as {(k, l): edges} with k <= l. With colours, k and l are (degree, colour)."""
    entries = source_of(graph, colors).native.entries()
    if any(color_k or color_l for *_, color_k, color_l in entries):
        return {((k, color_k), (l, color_l)): count for k, l, count, color_k, color_l in entries}
    return {(k, l): count for k, l, count, *_ in entries}
