"""The user's own statistics, on the user's own kind of graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from jdmix import _core
from jdmix._arguments import refuse, text
from jdmix._given import Dealer, Ends
from jdmix._graphs import Edges
from jdmix._inputs import Source

DEALT = (
    "your functions got samples with the graph's edge attributes, directions and repeats "
    "dealt at random over their edges, from the seed"
)


class Functions:
    """Has each function's `observed` value at once, and its `values` on the samples that `measure` was given."""

    def __init__(
        self, functions: Mapping[str, Callable[[Any], float]] | None, source: Source, seed: int, model: str
    ) -> None:
        if functions is not None and not isinstance(functions, Mapping):
            refuse("functions", "a mapping from names to functions", functions)
        self._functions = {text("a function's name", name): call for name, call in (functions or {}).items()}
        for name, function in self._functions.items():
            if name in _core.statistic_names(source.native.kind, model) or name.startswith(
                ("clustering_k", "triads_")
            ):
                raise _core.InputError(f"{name!r} is a built-in statistic; give your function another name")
            if not callable(function):
                refuse(f"functions[{name!r}]", "a function", function)
        given = self._given = source.given
        self._origin = source.origin
        self._dealer = None
        if given is not None and self._functions:
            is_split = source.native.vertex_count > len(
                given.labels
            )  # One label then names a vertex on each side.
            keeps_order = is_split or source.native.kind == _core.Kind.directed
            self._dealer = Dealer(given, seed, keeps_order=keeps_order, has_loops=not is_split)
            if self._dealer.pair_count != source.native.edge_count:
                raise _core.InputError("an undirected object cannot hold directed samples; pass a directed one")
        self.caveats = [DEALT] if self._dealer and self._dealer.deals_anything else []
        self.values: dict[str, list[float]] = {name: [] for name in self._functions}
        # compare refuses a bare JDM, which no function should see before.
        self.observed = {
            name: self._value(name, source.native.edges() if given is None else given.copy_of_original())
            for name in (self._functions if source.native.is_graph else ())
        }

    def measure(self, edges: Edges) -> None:
        """Each function gets a sample of its own, which it may change."""
        ends: Ends = edges if self._origin is None else self._origin[edges]
        if self._dealer:
            ends = self._dealer.deal(ends)
        for name, values in self.values.items():
            values.append(self._value(name, ends.copy() if self._given is None else self._given.rebuild(ends)))

    def _value(self, name: str, graph: Any) -> float:
        value = self._functions[name](graph)
        try:
            return float(value)
        except (TypeError, ValueError):
            raise _core.InputError(f"the function {name!r} must return one number, not {value!r:.60}") from None
