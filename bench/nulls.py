"""Times the null models other than the undirected JDM beside igraph, NetworKit and pybirewirex, on one core.

graph-tool joins them if it is installed. The folder of graphs has clean/, directed/ and bipartite/.
"""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import importlib.util
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

import igraph
import networkit
import numpy as np
import pybirewirex
from common import Edges, best_seconds, parser_for, print_table, read_edges, run_sample, use_one_core, write_edges

PROPOSALS_PER_EDGE = 10
CURVEBALL_ROUNDS = 20
LARGEST_DENSE_MATRIX = 10**8
GRAPHS = {
    "undirected": ["karate", "football", "power", "polblogs", "as-22july06", "ego-facebook"],
    "directed": ["ecoli", "celegans-neural", "polblogs-directed"],
    "bipartite": ["sipoo", "mite", "marvel"],
}
Call = Callable[[], object]
Row = list[str | float]


def apart(edges: Edges, kind: str) -> Edges:
    """The peers keep two sides if the edges are arcs from one to the other."""
    return edges + np.array([0, edges[:, 0].max() + 1]) if kind == "bipartite" else edges


def with_igraph(edges: Edges, kind: str) -> Call | None:
    graph = igraph.Graph(edges=apart(edges, kind).tolist(), directed=kind != "undirected")
    return lambda: graph.rewire(PROPOSALS_PER_EDGE * len(edges))


def with_networkit(edges: Edges, kind: str) -> Call | None:
    edges = apart(edges, kind)
    graph = networkit.Graph(int(edges.max()) + 1, directed=kind != "undirected")
    for u, v in edges.tolist():
        graph.addEdge(u, v)
    return lambda: networkit.randomization.GlobalCurveball(
        graph, CURVEBALL_ROUNDS, False, kind == "directed"
    ).run()


def with_birewire(edges: Edges, kind: str) -> Call | None:
    """At its own default length."""
    ends = np.column_stack([np.unique(side, return_inverse=True)[1] for side in edges.T])
    shape = ends.max(axis=0) + 1 if kind == "bipartite" else (edges.max() + 1,) * 2
    if kind == "directed" or np.prod(shape) > LARGEST_DENSE_MATRIX:
        return None
    matrix = np.zeros(shape, dtype=np.int16)
    if kind == "bipartite":
        matrix[ends[:, 0], ends[:, 1]] = 1
        return lambda: pybirewirex.rewire_bipartite(matrix, seed=1)
    matrix[edges[:, 0], edges[:, 1]] = matrix[edges[:, 1], edges[:, 0]] = 1
    return lambda: pybirewirex.rewire_undirected(matrix, seed=1)


def with_graph_tool(edges: Edges) -> Call:
    import graph_tool.generation

    graph = graph_tool.Graph(directed=True)
    graph.add_edge_list(edges)
    return lambda: graph_tool.generation.random_rewire(
        graph, "constrained-configuration", n_iter=PROPOSALS_PER_EDGE
    )


def with_viger_latapy(edges: Edges) -> Call:
    degrees = np.unique(edges, return_counts=True)[1].tolist()
    return lambda: igraph.Graph.Degree_Sequence(degrees, method="vl")


class Timer:
    """In nanoseconds for each edge of a sample."""

    def __init__(self, jdmix: Path, folder: Path) -> None:
        self._jdmix = jdmix
        self._folder = folder

    def edges(self, kind: str, name: str) -> Edges:
        return read_edges(self._folder / ("clean" if kind == "undirected" else kind) / f"{name}.edges.gz")

    def own(self, edges: Edges, job_edges: int, *words: str) -> float:
        samples = max(job_edges // len(edges), 1)
        with tempfile.TemporaryDirectory() as folder:
            path = write_edges(Path(folder) / "graph.edges", edges)
            return 1e9 * run_sample(self._jdmix, path, "-n", samples, *words)[0] / samples / len(edges)

    @staticmethod
    def peer(edges: Edges, call: Call | None) -> float:
        return np.nan if call is None else 1e9 * best_seconds(call, 0.3) / len(edges)


def with_mean(rows: Iterator[Row]) -> Iterator[Row]:
    """The last cell of each row is a ratio."""
    ratios = []
    for row in rows:
        ratios.append(float(row[-1]))
        yield row
    yield ["geometric mean", *[""] * (len(row) - 2), geometric_mean(ratios)]


def degree_rows(timer: Timer) -> Iterator[Row]:
    for kind, names in GRAPHS.items():
        for name in names:
            edges = timer.edges(kind, name)
            own = timer.own(edges, 5 * 10**6, "--kind", kind, "--model", "degrees")
            peers = [timer.peer(edges, peer(edges, kind)) for peer in (with_igraph, with_networkit, with_birewire)]
            yield [f"{name}, {kind}", own, *peers, np.nanmin(peers) / own]


def directed_jdm_rows(timer: Timer) -> Iterator[Row]:
    for name in GRAPHS["directed"]:
        edges = timer.edges("directed", name)
        own, peer = timer.own(edges, 10**7, "--kind", "directed"), timer.peer(edges, with_graph_tool(edges))
        yield [name, own, peer, peer / own]


def connected_rows(timer: Timer) -> Iterator[Row]:
    for name in ("power", "as-22july06"):
        edges = timer.edges("undirected", name)
        own = timer.own(edges, 2 * 10**6, "--model", "degrees", "--connected")
        peer = timer.peer(edges, with_viger_latapy(edges))
        yield [name, own, peer, peer / own]


def main() -> None:
    parser = parser_for(__doc__, takes_graphs=False)
    parser.add_argument("graphs", type=Path)
    arguments = parser.parse_args()
    use_one_core()
    timer = Timer(arguments.jdmix, arguments.graphs)
    peers = ["igraph", "NetworKit", "pybirewirex"]
    print_table(["degrees, ns/edge", "jdmix", *peers, "times the fastest"], with_mean(degree_rows(timer)))
    print_table(["connected, ns/edge", "jdmix", "igraph", "times as fast"], with_mean(connected_rows(timer)))
    if importlib.util.find_spec("graph_tool"):
        header = ["directed JDM, ns/edge", "jdmix", "graph-tool", "times as fast"]
        print_table(header, with_mean(directed_jdm_rows(timer)))


if __name__ == "__main__":
    main()
