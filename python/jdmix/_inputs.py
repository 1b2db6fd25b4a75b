"""Whatever the user has, as a native input. The user's object is only read."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from jdmix import _core
from jdmix._arguments import Path, choice, flag, path_of, text, texts_of
from jdmix._edge_tables import is_missing
from jdmix._given import Ends, Given, Reading
from jdmix._graphs import Edges, Labels, Sample
from jdmix._margins import DirectedJdm, input_of_degrees, input_of_jdm, is_degrees, jdm_of
from jdmix._settings import Kind, Settings, observing
from jdmix._shapes import given_of, is_jdm

PATHS = (str, bytes, os.PathLike)


@dataclass(frozen=True, repr=False, eq=False)
class Source:
    """A graph, a JDM or degrees that have been read, and can be passed to any call."""

    native: _core.Input
    labels: Labels
    name: str = "the graph"
    given: Given | None = None
    origin: Ends | None = None  # The place of each vertex among the given labels, if the sides had to be sorted.

    @property
    def kind(self) -> str:
        return self.native.kind.name

    def sample_of(self, edges: Edges) -> Sample:
        return Sample(edges, self.labels, self.kind, self.native.left_vertices)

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


def _from_object(graph: Any, reading: Reading) -> Source:
    given = given_of(graph, reading)
    texts = [] if isinstance(given.labels, range) else texts_of(given.labels)
    if len(set(texts)) < len(texts):  # Such as 1 and "1", which a stored ensemble must keep apart.
        texts = texts_of(map(repr, given.labels))
    ignored = ["edge weights or other attributes"] * given.has_attributes + given.ignored
    edges = np.ascontiguousarray(given.edges(), dtype=np.uint32).reshape(-1, 2)
    is_right = np.array(given.is_right, dtype=np.uint8)
    native, origin = _core.Input.of_edges(
        len(given.labels), edges, texts, given.directions, is_right, given.sides_are_a_guess, reading.kind, ignored
    )
    if not origin:
        return Source(native, given.labels, given=given)
    labels = native.labels() if len(origin) > len(given.labels) else [given.labels[place] for place in origin]
    return Source(native, labels, given=given, origin=np.array(origin))


def _from_anything(graph: Any, reading: Reading) -> Source:
    if is_jdm(graph):
        native = input_of_jdm(graph, _core.Kind.directed if isinstance(graph, DirectedJdm) else reading.kind)
        return Source(native, range(native.vertex_count), "the JDM")
    if is_degrees(graph, reading):
        native = input_of_degrees(graph, reading.kind)
        return Source(native, range(native.vertex_count), "the degrees")
    return _from_object(graph, reading)


def _from_file(path: Path, options: _core.ReadOptions) -> Source:
    native = _core.Input.read(path_of("graph", path), options)
    return Source(
        native, labels_of(native.labels(), native.vertex_count), os.fsencode(path).decode(errors="replace")
    )


def _colored(source: Source, colors: Any) -> Source:
    if not source.native.is_graph:
        raise _core.InputError(
            "only a graph has vertices to colour; a JDM has keys such as ((2, 'red'), (3, 'blue'))"
        )
    labels = source.given.labels if source.given else source.labels
    if isinstance(colors, str) and source.given is not None:
        values = source.given.vertex_attribute(colors)
    elif hasattr(colors, "keys"):
        values = [colors.get(label) for label in labels]
    elif isinstance(colors, PATHS) or not isinstance(colors, Iterable):
        raise _core.InputError(f"colors needs a mapping or a sequence here, not {colors!r:.60}")
    elif len(values := list(colors)) != len(labels):
        raise _core.InputError(f"{len(values)} colours are given for {len(labels)} vertices")
    for label, value in zip(labels, values, strict=True):
        if is_missing(value):
            raise _core.InputError(f"there is no colour for the vertex {label!r}")
    if source.origin is not None:
        values = [values[place] for place in source.origin]
    return replace(source, native=source.native.with_colors(texts_of(values)))


def read(
    path: Any,
    *,
    format: str | None = None,
    kind: Kind | None = None,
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
    `zero_weights`, and as its `format` one of "edges", "edge_index", "matrix", "adjacency", "incidence" and
    "degrees".
    """
    if columns is not None and not isinstance(columns, Iterable):
        raise _core.InputError(f"columns needs two columns, by name or by number from 1, not {columns!r}")
    chosen = None if columns is None else columns.split(",") if isinstance(columns, str) else list(columns)
    wanted = None if kind is None else _core.parse_kind(text("kind", kind))
    reading = Reading(format, chosen, choice("missing", missing), choice("zero_weights", zero_weights), wanted)
    if isinstance(path, PATHS):
        options = _core.ReadOptions()
        options.format, options.columns = text("format", format), texts_of(chosen or ())
        options.color_column = "" if color_column is None else texts_of([color_column])[0]
        options.encoding, options.separator = text("encoding", encoding), text("separator", separator)
        options.header, options.comments = flag("header", header), flag("comments", comments)
        options.kind = wanted
        options.row_names = flag("row_names", row_names)
        options.skip_missing, options.skip_zero_weights = reading.skip_missing, reading.skip_zero_weights
        if isinstance(colors, PATHS):
            options.colors, colors = path_of("colors", colors), None
        source = _from_file(path, options)
    elif any(value is not None for value in (header, color_column, encoding, separator, comments, row_names)):
        raise _core.InputError("header, color_column, encoding, separator, comments and row_names are for files")
    elif isinstance(path, Source):
        if kind not in (None, path.kind):
            raise _core.InputError(f"this input was read as {path.kind}; give the kind to jdmix.read")
        return path if colors is None else _colored(path, colors)
    else:
        source = _from_anything(path, reading)
    with observing() as observer:
        source.native.report(observer)
    return source if colors is None else _colored(source, colors)


def read_for(graph: Any, settings: Settings) -> Source:
    return read(graph, colors=settings.get("colors"), kind=settings.get("kind"))


def jdm(graph: Any, *, colors: Any = None, kind: Kind | None = None) -> dict[tuple[Hashable, Hashable], int]:
    """The joint degree matrix, as {(k, l): edges} with k <= l. With colours, k and l are (degree, colour).

    For a directed graph the arcs lead from k to l, which are (in, out) or (in, out, colour).
    """
    return jdm_of(read(graph, colors=colors, kind=kind).native)
