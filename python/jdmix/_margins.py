"""Inputs without a graph: a JDM as a mapping, and bare degrees."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from jdmix import _core
from jdmix._arguments import texts_of, whole
from jdmix._given import Reading
from jdmix._libraries import is_instance


def _class_of(key: Any, is_directed: bool) -> tuple[int, int, str]:
    """The degree, the out-degree and the colour."""
    parts = key if isinstance(key, tuple) else (key,)
    degrees = 2 if is_directed else 1
    if len(parts) not in (degrees, degrees + 1):
        shapes = "(in, out) or (in, out, colour)" if is_directed else "a degree or (degree, colour)"
        raise _core.InputError(f"a class of this JDM is {shapes}, and {key!r} is neither")
    counts = [whole("a degree", part) for part in parts[:degrees]]
    return sum(counts), counts[-1] * is_directed, "".join(texts_of(parts[degrees:]))


def input_of_jdm(counts: Mapping[Any, Any], kind: _core.Kind | None) -> _core.Input:
    if kind == _core.Kind.bipartite:
        raise _core.InputError("a bipartite JDM has its sides as colours, as in ((2, 'left'), (3, 'right'))")
    is_directed = kind == _core.Kind.directed
    entries = []
    for key, count in counts.items():
        if not isinstance(key, tuple) or len(key) != 2:
            raise _core.InputError(f"a JDM maps pairs (k, l) to edge counts, each edge once; {key!r} is no pair")
        (k, out_k, color_k), (l, out_l, color_l) = (_class_of(end, is_directed) for end in key)
        entries.append((k, l, whole("a count of edges", count), color_k, color_l, out_k, out_l))
    return _core.Input.of_entries(entries, is_directed)


class DirectedJdm(dict[tuple[Hashable, Hashable], int]):
    """Its type tells (in, out) from (degree, colour), so it needs no `kind`."""


def jdm_of(native: _core.Input) -> dict[tuple[Hashable, Hashable], int]:
    if native.has_only_degrees:
        raise _core.InputError("bare degrees have no JDM")
    entries = native.entries()
    is_directed = native.kind == _core.Kind.directed
    has_colors = any(entry[3] or entry[4] for entry in entries)

    def key(degree: int, out: int, color: str) -> Hashable:
        parts = ((degree - out, out) if is_directed else (degree,)) + (color,) * has_colors
        return parts if len(parts) > 1 else degree

    counts = {(key(k, out_k, a), key(l, out_l, b)): count for k, l, count, a, b, out_k, out_l in entries}
    return DirectedJdm(counts) if is_directed else counts


def is_degrees(graph: Any, reading: Reading) -> bool:
    """A flat list of numbers can be nothing else. Pairs and two lists could be edges, so they need the format."""
    if is_instance(graph, "networkx.classes.reportviews", "DiDegreeView"):
        raise _core.InputError("G.degree holds pairs of a node and its degree; pass [d for _, d in G.degree]")
    if reading.format is not None:
        return reading.format == "degrees"
    is_flat = isinstance(graph, (list, tuple)) or getattr(graph, "ndim", None) == 1
    return is_flat and len(graph) > 0 and all(isinstance(value, Real) for value in graph)


def input_of_degrees(degrees: Any, kind: _core.Kind | None) -> _core.Input:
    def numbers(values: Any) -> list[int]:
        return [whole("a degree", value) for value in values]

    rows = list(degrees)
    if kind in (None, _core.Kind.undirected):
        return _core.Input.of_degrees(_core.Kind.undirected, numbers(rows), [])
    are_lists = all(isinstance(row, (Sequence, np.ndarray)) for row in rows)
    if kind == _core.Kind.directed:
        if not are_lists or any(len(row) != 2 for row in rows):
            raise _core.InputError("directed degrees are pairs of an in-degree and an out-degree")
        return _core.Input.of_degrees(kind, numbers(row[0] for row in rows), numbers(row[1] for row in rows))
    if not are_lists or len(rows) != 2:
        raise _core.InputError("bipartite degrees are two lists: those of the left side, and those of the right")
    return _core.Input.of_degrees(_core.Kind.bipartite, numbers(rows[0]), numbers(rows[1]))
