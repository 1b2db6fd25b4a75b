"""Time jdmix beside graph-tool, igraph, NetworKit and NetworkX, on one core. Prints a table and draws a plot."""

import os

os.environ["OMP_NUM_THREADS"] = "1"

import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import graph_tool.generation
import igraph
import matplotlib.pyplot as plt
import networkit
import networkx
import numpy as np
from common import (
    Edges,
    best_seconds,
    chosen_graphs,
    parser_for,
    print_table,
    run_sample,
    use_one_core,
    write_edges,
)

PROPOSALS_PER_EDGE = 10
JOB_EDGES = 10**7


def with_graph_tool(edges: Edges) -> Callable[[], object]:
    graph = graph_tool.Graph(directed=False)
    graph.add_edge_list(edges)
    return lambda: graph_tool.generation.random_rewire(
        graph, "constrained-configuration", n_iter=PROPOSALS_PER_EDGE
    )


def with_igraph(edges: Edges) -> Callable[[], object]:
    graph = igraph.Graph(edges=edges.tolist())
    return lambda: graph.rewire(PROPOSALS_PER_EDGE * len(edges))


def with_networkit(edges: Edges) -> Callable[[], object]:
    graph = networkit.Graph(int(edges.max()) + 1)
    for u, v in edges.tolist():
        graph.addEdge(u, v)
    return lambda: networkit.randomization.GlobalCurveball(graph, 2 * PROPOSALS_PER_EDGE, False, False).run()


def with_networkx(edges: Edges) -> Callable[[], object]:
    counts = networkx.degree_mixing_dict(networkx.Graph(edges.tolist()))
    return lambda: networkx.joint_degree_graph(counts)


PEERS = {
    "graph-tool": with_graph_tool,
    "igraph (degrees only)": with_igraph,
    "NetworKit (degrees only)": with_networkit,
    "NetworkX (not uniform)": with_networkx,
}
OURS = {
    "jdmix balanced": ["--space", "balanced"],
    "jdmix all": ["--space", "all"],
    "jdmix all, 10 per edge": ["--space", "all", "--steps-per-edge", str(PROPOSALS_PER_EDGE)],
}


def rates_on(edges: Edges, jdmix: Path) -> dict[str, float]:
    """Million edges of finished samples a second. Only jdmix's include reading, set-up and writing."""
    samples = round(JOB_EDGES / len(edges)) or 1
    with tempfile.TemporaryDirectory() as folder:
        path = write_edges(Path(folder) / "graph.edges", edges)
        seconds = {
            name: run_sample(jdmix, path, "-n", samples, *words)[0] / samples for name, words in OURS.items()
        }
    seconds |= {name: best_seconds(prepare(edges)) for name, prepare in PEERS.items()}
    return {name: len(edges) / time / 1e6 for name, time in seconds.items()}


def draw(rates: dict[str, dict[str, float]], path: Path) -> None:
    figure, axes = plt.subplots(figsize=(9, 4), layout="constrained")
    for place, tool in enumerate([*OURS, *PEERS]):
        axes.bar(np.arange(len(rates)) + (place - 3) / 8, [row[tool] for row in rates.values()], 1 / 8, label=tool)
    axes.set(yscale="log", ylabel="million edges of finished samples a second", title="One core")
    axes.set_xticks(range(len(rates)), list(rates))
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--plot", type=Path, default=Path("peers.png"))
    arguments = parser.parse_args()
    use_one_core()
    rates = {name: rates_on(edges, arguments.jdmix) for name, edges in chosen_graphs(arguments).items()}
    tools = [*OURS, *PEERS]
    means = {tool: geometric_mean(row[tool] for row in rates.values()) for tool in tools}
    rates["geometric mean"] = means
    ratios = {tool: mean / means["graph-tool"] for tool, mean in means.items()}
    print_table(
        ["M edges/s", *tools],
        ([name, *row.values()] for name, row in (rates | {"times graph-tool": ratios}).items()),
    )
    draw(rates, arguments.plot)


if __name__ == "__main__":
    main()
