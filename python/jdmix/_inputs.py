"""Whatever the user has, as a native input. The user's object is only read."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from jdmix import _core
from jdmix._arguments import Path, choice, flag, path_of, text, whole
from jdmix._edge_tables import is_missing
from jdmix._given import Given, Reading
from jdmix._graphs import Labels
from jdmix._settings import observing
from jdmix._shapes import given_of, is_jdm

PATHS = (str, bytes, os.PathLike)


@dataclass(frozen=True, repr=False, eq=False)
class Source:
    """A graph or a JDM that has been read, and can be passed to any call."""

    native: _core.Input
    labels: Labels
    name: str = "the graph"
    given: Given | None = None

    @property
    def notes(self) -> list[str]:
        """How the input was read, and what was dropped or ignored."""
        return self.native.notes()

    def __repr__(self) -> str:
        return f"<jdmix.Source of {self.native.vertex_count} vertices and {self.native.edge_count} edges>"


def labels_of(texts: list[str], count: int) -> Labels:
    """The labels of a file are numbers if they all are spelled as such."""
    if not texts:
        return range(count)
    are_numbers = all(
        label.isascii() and label.isdigit() and len(label) < 19 and str(int(label)) == label for label in texts
    )
    return [int(label) for label in texts] if are_numbers else texts


def _texts_of(values: Iterable[Any]) -> list[str]:
    """The native side takes only UTF-8, which a lone surrogate is not."""
    return [
        word if word.isascii() else word.encode(errors="backslashreplace").decode() for word in map(str, values)
    ]


def _from_object(graph: Any, reading: Reading) -> Source:
    given = given_of(graph, reading)
    texts = [] if isinstance(given.labels, range) else _texts_of(given.labels)
    if len(set(texts)) < len(texts):  # Such as 1 and "1", which a stored ensemble must keep apart.
        texts = _texts_of(map(repr, given.labels))
    ignored = ["edge directions"] * given.is_directed + ["edge weights or other attributes"] * given.has_attributes
    edges = np.ascontiguousarray(given.edges(), dtype=np.uint32).reshape(-1, 2)
    native = _core.Input.of_edges(len(given.labels), edges, texts, given.left_vertices, ignored + given.ignored)
    return Source(native, given.labels, given=given)


def _from_jdm(counts: Mapping[Any, Any]) -> Source:
    entries = []
    for key, count in counts.items():
        ends = [end if isinstance(end, tuple) else (end, "") for end in key] if isinstance(key, tuple) else []
        if [len(end) for end in ends] != [2, 2]:
            raise _core.InputError(f"a JDM maps pairs (k, l) to edge counts, each edge once; {key!r} is no pair")
        (k, color_k), (l, color_l) = ends
        degrees = whole("a degree", k), whole("a degree", l)
        color_k, color_l = _texts_of((color_k, color_l))
        entries.append((*degrees, whole("a count of edges", count), color_k, color_l))
    native = _core.Input.of_entries(entries)
    return Source(native, range(native.vertex_count), "the JDM")


def _from_file(path: Path, options: _core.ReadOptions) -> Source:
    native = _core.Input.read(path_of("graph", path), options)
    return Source(
        native, labels_of(native.labels(), native.vertex_count), os.fsencode(path).decode(errors="replace")
    )


def _colored(source: Source, colors: Any) -> Source:
    if not source.native.is_graph:
        raise _core.InputError("a JDM has no vertices to colour; use keys such as ((2, 'red'), (3, 'blue'))")
    if isinstance(colors, str) and source.given is not None:
        values = source.given.vertex_attribute(colors)
    elif hasattr(colors, "keys"):
        values = [colors.get(label) for label in source.labels]
    elif isinstance(colors, PATHS) or not isinstance(colors, Iterable):
        raise _core.InputError(f"colors needs a mapping or a sequence here, not {colors!r:.60}")
    elif len(values := list(colors)) != len(source.labels):
        raise _core.InputError(f"{len(values)} colours are given for {len(source.labels)} vertices")
    for label, value in zip(source.labels, values, strict=True):
        if is_missing(value):
            raise _core.InputError(f"there is no colour for the vertex {label!r}")
    return replace(source, native=source.native.with_colors(_texts_of(values)))


def read(
    path: Any,
    *,
    format: str | None = None,
    header: bool | None = None,
    colors: Any = None,
    columns: str | Sequence[Hashable] | None = None,
    color_column: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    comments: bool | None = None,
    row_names: bool | None = None,
    missing: Literal["skip", "keep"] | None = None,
    zero_weights: Literal["skip", "keep"] | None = None,
) -> Source:
    """Read a file, or any other input. Each can also be passed to any call, unless it needs these keywords.

    They are the command's options of the same names. An array or a frame takes `columns`, `missing`,
    `zero_weights`, and as its `format` one of "edges", "edge_index", "matrix", "adjacency" and "incidence".
    """
    if columns is not None and not isinstance(columns, Iterable):
        raise _core.InputError(f"columns needs two columns, by name or by number from 1, not {columns!r}")
    chosen = None if columns is None else columns.split(",") if isinstance(columns, str) else list(columns)
    reading = Reading(format, chosen, choice("missing", missing), choice("zero_weights", zero_weights))
    if isinstance(path, PATHS):
        options = _core.ReadOptions()
        options.format, options.columns = text("format", format), _texts_of(chosen or ())
        options.color_column = "" if color_column is None else _texts_of([color_column])[0]
        options.encoding, options.separator = text("encoding", encoding), text("separator", separator)
        options.header, options.comments = flag("header", header), flag("comments", comments)
        options.row_names = flag("row_names", row_names)
        options.skip_missing, options.skip_zero_weights = reading.skip_missing, reading.skip_zero_weights
        if isinstance(colors, PATHS):
            options.colors, colors = path_of("colors", colors), None
        source = _from_file(path, options)
    elif any(value is not None for value in (header, color_column, encoding, separator, comments, row_names)):
        raise _core.InputError("header, color_column, encoding, separator, comments and row_names are for files")
    elif isinstance(path, Source):
        return path if colors is None else _colored(path, colors)
    else:
        source = _from_jdm(path) if is_jdm(path) else _from_object(path, reading)
    with observing() as observer:
        source.native.report(observer)
    return source if colors is None else _colored(source, colors)


def jdm(graph: Any, *, colors: Any = None) -> dict[tuple[Hashable, Hashable], int]:
    """The joint degree matrix, as {(k, l): edges} with k <= l. With colours, k and l are (degree, colour)."""
    entries = read(graph, colors=colors).native.entries()
    if any(color_k or color_l for *_, color_k, color_l in entries):
        return {((k, color_k), (l, color_l)): count for k, l, count, color_k, color_l in entries}
    return {(k, l): count for k, l, count, *_ in entries}
