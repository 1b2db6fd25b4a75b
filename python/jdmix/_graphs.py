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
    """A graph: `edges` is an (m, 2) array of indices into `labels`."""

    edges: Edges
    labels: Labels

    def __repr__(self) -> str:
        return f"<jdmix.Sample of {len(self.labels)} vertices and {len(self.edges)} edges>"

    def to_networkx(self) -> networkx.Graph[Any]:
        """The nodes are the labels."""
        import networkx

        graph: networkx.Graph[Any] = networkx.Graph()
        graph.add_nodes_from(self.labels)
        ends = np.fromiter(self.labels, dtype=object, count=len(self.labels))[self.edges]
        graph.add_edges_from(zip(ends[:, 0], ends[:, 1], strict=True))
        return graph

    def to_igraph(self) -> igraph.Graph:
        """Labels other than the indices become the attribute `name`."""
        import igraph

        graph = igraph.Graph(n=len(self.labels), edges=zip(*self.edges.T.tolist(), strict=True))
        if not isinstance(self.labels, range):
            graph.vs["name"] = list(self.labels)
        return graph

    def to_scipy(self) -> scipy.sparse.csr_array[np.int64]:
        """The symmetric adjacency matrix, in the order of `labels`."""
        import scipy.sparse

        size = len(self.labels)
        places = (self.edges.ravel(), self.edges[:, ::-1].ravel())
        return scipy.sparse.csr_array((np.ones(self.edges.size, dtype=np.int64), places), shape=(size, size))
