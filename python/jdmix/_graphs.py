"""One graph in the forms of other libraries, each of which is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import igraph
    import networkx
    import scipy.sparse

Edges = NDArray[np.int32]
Labels = Sequence[Hashable]


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """A graph: `edges` is an (m, 2) array of indices into `labels`.

    Each edge is (tail, head) if the `kind` is directed. If it is bipartite, each is (left, right), and the first
    `left_vertices` of the labels are the left side.
    """

    edges: Edges
    labels: Labels
    kind: str = "undirected"
    left_vertices: int = 0

    def __repr__(self) -> str:
        return f"<jdmix.Sample of {len(self.labels)} vertices and {len(self.edges)} edges>"

    def to_networkx(self) -> networkx.Graph[Any]:
        """The nodes are the labels. Their sides, if any, are the attribute `bipartite`."""
        import networkx

        graph: networkx.Graph[Any] = networkx.DiGraph() if self.kind == "directed" else networkx.Graph()
        if self.kind == "bipartite":
            graph.add_nodes_from(self.labels[: self.left_vertices], bipartite=0)
            graph.add_nodes_from(self.labels[self.left_vertices :], bipartite=1)
        else:
            graph.add_nodes_from(self.labels)
        ends = np.fromiter(self.labels, dtype=object, count=len(self.labels))[self.edges]
        graph.add_edges_from(zip(ends[:, 0], ends[:, 1], strict=True))
        return graph

    def to_igraph(self) -> igraph.Graph:
        """Labels other than the indices become the attribute `name`, and sides the attribute `type`."""
        import igraph

        graph = igraph.Graph(
            n=len(self.labels), edges=zip(*self.edges.T.tolist(), strict=True), directed=self.kind == "directed"
        )
        if self.kind == "bipartite":
            graph.vs["type"] = [vertex >= self.left_vertices for vertex in range(len(self.labels))]
        if not isinstance(self.labels, range):
            graph.vs["name"] = list(self.labels)
        return graph

    def to_scipy(self) -> scipy.sparse.csr_array[np.int64]:
        """The adjacency matrix, in the order of `labels`. It is symmetric unless the graph is directed."""
        import scipy.sparse

        size = len(self.labels)
        cells = self.edges if self.kind == "directed" else np.concatenate([self.edges, self.edges[:, ::-1]])
        return scipy.sparse.csr_array(
            (np.ones(len(cells), dtype=np.int64), (cells[:, 0], cells[:, 1])), shape=(size, size)
        )
