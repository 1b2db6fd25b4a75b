"""The graph that a user passed, and samples that are made to look like it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._graphs import Labels

Ends = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Reading:
    """The keywords of `read` that apply to an object."""

    format: str | None = None
    columns: Sequence[Hashable] | None = None
    skip_missing: bool | None = None
    skip_zero_weights: bool | None = None
    kind: _core.Kind | None = None


@dataclass(eq=False)
class Given:
    """A user's object as records: its edges, rows or cells, with their directions, loops and repeats."""

    original: Any
    labels: Labels
    ends: Ends  # An (r, 2) array of indices into the labels, with a row for each record.
    directions: _core.Directions = _core.Directions.undeclared
    has_attributes: bool = False
    is_right: Sequence[Any] = ()  # By vertex, if it declares two sides.
    sides_are_a_guess: bool = False
    ignored: list[str] = field(default_factory=list)

    def find_sides(self, has_attribute: Callable[[str], bool]) -> None:
        """NetworkX keeps them in the attribute "bipartite", and igraph in "type", which can mean other things."""
        for name in filter(has_attribute, ("type", "bipartite")):
            values = self.vertex_attribute(name)
            if all(isinstance(value, (Real, np.bool_)) and value in (0, 1) for value in values):
                self.is_right, self.sides_are_a_guess = values, name == "type"

    def rebuild(self, ends: Ends) -> Any:
        """An object like the original, whose records have these ends."""
        raise NotImplementedError

    def edges(self) -> Ends:
        """The records that count as edges of their own."""
        return self.ends

    def vertex_attribute(self, name: str) -> list[Any]:
        raise _core.InputError(f"this graph has no vertex attribute {name!r}; give colors as a mapping or a list")

    def copy_of_original(self) -> Any:
        """A function may change its argument. Labels are kept, since some are equal only to themselves."""
        return copy.deepcopy(self.original, {id(label): label for label in self.labels})

    def labels_at(self, ends: Ends) -> NDArray[np.object_]:
        return self._label_array[ends]

    @cached_property
    def _label_array(self) -> NDArray[np.object_]:
        return np.fromiter(self.labels, dtype=object, count=len(self.labels))


class Dealer:
    """Deals the records of a graph over the edges of a sample.

    All records of one pair of vertices go to one edge, so the sample has as many repeated and mutual edges as the
    graph, with the same attributes. Loops stay where they are. If the null model keeps which end of an edge comes
    first, the pairs are ordered.
    """

    def __init__(self, given: Given, seed: int, *, keeps_order: bool, has_loops: bool) -> None:
        self._keeps_order = keeps_order
        self._random = np.random.default_rng(seed)
        self._ends = given.ends.astype(np.int64)
        self._is_edge = (self._ends[:, 0] != self._ends[:, 1]) | (not has_loops)
        first, second = self._ends[self._is_edge].T
        low, high = (first, second) if keeps_order else (np.minimum(first, second), np.maximum(first, second))
        keys = low * len(given.labels) + high
        is_directed = given.directions == _core.Directions.arcs and not keeps_order
        pairs, self._pair_of = np.unique(keys, return_inverse=True)
        self._is_reversed = first > second
        self._is_first = np.bincount(first, minlength=len(given.labels)) > 0
        self._has_sides = not self._is_first[second].any()
        self._is_ascending = not is_directed and not self._is_reversed.any()
        self.deals_anything = given.has_attributes or is_directed or len(pairs) < len(keys)
        self.pair_count = len(pairs)

    def deal(self, edges: Ends) -> Ends:
        """The new ends of each record. Which end comes first is random, unless the graph has a rule for it."""
        ends = self._ends.copy()
        order = self._random.permutation(edges)
        if self._keeps_order:
            ends[self._is_edge] = order[self._pair_of]
            return ends
        order = np.sort(order, axis=1)
        if not self._is_ascending:
            order = self._random.permuted(order, axis=1)
        dealt = order[self._pair_of]
        is_turned = self._is_reversed
        if self._has_sides:
            is_turned = self._is_first[dealt[:, 1]] & ~self._is_first[dealt[:, 0]]
        ends[self._is_edge] = np.where(is_turned[:, None], dealt[:, ::-1], dealt)
        return ends
