"""The graphs of NetworkX and igraph, and jdmix's own samples."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from jdmix import _core
from jdmix._given import Ends, Given
from jdmix._graphs import Sample


def is_instance(value: object, module: str, name: str) -> bool:
    """An object cannot come from a library that was never imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _directions_of(graph: Any) -> _core.Directions:
    return _core.Directions.arcs if graph.is_directed() else _core.Directions.both_ways


class NetworkxGraph(Given):
    def __init__(self, graph: Any) -> None:
        labels = list(graph)
        if all(isinstance(label, Integral) for label in labels):
            labels.sort()  # As the readers do, so that a file and its graph give the same samples.
        index = {label: place for place, label in enumerate(labels)}
        ends = np.fromiter(map(index.__getitem__, chain.from_iterable(graph.edges())), dtype=np.uint32)
        has_attributes = any(data for *_, data in graph.edges(data=True))
        super().__init__(graph, labels, ends.reshape(-1, 2), _directions_of(graph), has_attributes)
        self._graph = graph
        self.find_sides(lambda name: bool(labels) and name in graph.nodes[labels[0]])

    @cached_property
    def _keys_and_data(self) -> list[Any]:
        keys = {"keys": True} if self._graph.is_multigraph() else {}
        return [edge[2:] for edge in self._graph.edges(data=True, **keys)]

    def rebuild(self, ends: Ends) -> Any:
        sample = type(self._graph)()
        sample.graph.update(self._graph.graph)
        sample.add_nodes_from(self._graph.nodes(data=True))
        pairs = self.labels_at(ends).tolist()
        sample.add_edges_from((*pair, *rest) for pair, rest in zip(pairs, self._keys_and_data, strict=True))
        return sample

    def vertex_attribute(self, name: str) -> list[Any]:
        return [self._graph.nodes[label].get(name) for label in self.labels]


class NetworkxEdges(NetworkxGraph):
    """`G.edges`, which maps each edge to its attributes."""

    def __init__(self, view: Any) -> None:
        import networkx

        kind = type(view).__name__
        name = "Multi" * ("Multi" in kind) + "Di" * kind.startswith(("In", "Out")) + "Graph"
        graph = getattr(networkx, name)()
        graph.add_edges_from((*edge, data) for edge, data in view.items())
        super().__init__(graph)
        self.original = view

    def rebuild(self, ends: Ends) -> Any:
        return super().rebuild(ends).edges


class IgraphGraph(Given):
    def __init__(self, graph: Any) -> None:
        ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), dtype=np.uint32).reshape(-1, 2)
        super().__init__(graph, range(graph.vcount()), ends, _directions_of(graph), bool(graph.es.attributes()))
        self.find_sides(lambda name: name in graph.vs.attributes())
        if "name" not in graph.vs.attributes():
            return
        names = graph.vs["name"]
        if len(set(names) - {None}) == len(names):
            self.labels = names
        else:
            self.ignored.append("vertex names (some are missing or repeated, so the indices are the labels)")

    def rebuild(self, ends: Ends) -> Any:
        sample = self.original.copy()
        sample.delete_edges()
        sample.add_edges(ends.tolist(), {name: self.original.es[name] for name in self.original.es.attributes()})
        return sample

    def vertex_attribute(self, name: str) -> list[Any]:
        if name not in self.original.vs.attributes():
            return super().vertex_attribute(name)
        return list(self.original.vs[name])


class OwnSample(Given):
    def __init__(self, sample: Sample) -> None:
        super().__init__(sample, sample.labels, sample.edges)
        self.directions = _core.Directions.arcs if sample.kind == "directed" else _core.Directions.both_ways
        if sample.kind == "bipartite":
            self.is_right = [vertex >= sample.left_vertices for vertex in range(len(sample.labels))]

    def rebuild(self, ends: Ends) -> Sample:
        sample: Sample = replace(self.original, edges=ends.astype(np.int32))
        return sample
