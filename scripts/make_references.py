"""Write the values of other tools that the tests compare with, to tests/data.

usage: make_references.py GRAPH_FOLDER

GRAPH_FOLDER holds real graphs as NAME.edges.gz. Needs igraph, NumPy, SciPy and arviz-stats.
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import igraph
import numpy as np
from arviz_stats.base import array_stats

DATA = Path(__file__).parent.parent / "tests" / "data"


def four_cycles(graph: igraph.Graph) -> int:
    """Each cycle has two diagonals, and each diagonal is a pair of common neighbours."""
    adjacency = graph.get_adjacency_sparse().astype(np.int64)
    degrees = np.array(graph.degree())
    ordered_pairs = -int((degrees * (degrees - 1) // 2).sum())
    for first in range(0, graph.vcount(), 4096):
        common = (adjacency[first : first + 4096] @ adjacency).data
        ordered_pairs += int((common * (common - 1) // 2).sum())
    return ordered_pairs // 4


def graph_statistics(path: Path) -> dict[str, float]:
    graph = igraph.Graph(edges=np.loadtxt(path, dtype=np.int64).tolist())
    local = np.array(graph.transitivity_local_undirected(mode="zero"))
    degrees = np.array(graph.degree())
    sizes = graph.connected_components().sizes()
    values = {
        "triangles": round(float((local * degrees * (degrees - 1) / 2).sum()) / 3),
        "transitivity": graph.transitivity_undirected(),
        "clustering": float(local.mean()),
        "four_cycles": four_cycles(graph),
        "components": len(sizes),
        "largest_component": max(sizes),
    }
    distinct = np.unique(degrees[degrees > 1])
    for degree in distinct[:: max(1, len(distinct) // 4)]:
        values[f"clustering_k{degree}"] = float(local[degrees == degree].mean())
    return values


def diagnostics(correlation: float, draws: int, spread: float) -> dict[str, Any]:
    """Eight autoregressive chains, in four groups whose means lie `spread` apart."""
    chains = np.random.default_rng(draws).normal(size=(8, draws))
    for draw in range(1, draws):
        chains[:, draw] += correlation * chains[:, draw - 1]
    groups = np.repeat(np.arange(4), 2)
    chains = (chains + spread * groups[:, None]).round(2)
    return {
        "chains": chains.tolist(),
        "nested_rhat": float(array_stats.rhat_nested(chains, groups, method="identity")),
        "split_rhat": float(array_stats.rhat(chains, method="split")),
        "ess": float(array_stats.ess(chains, method="mean")),
    }


def main(folder: Path) -> None:
    graphs = {path.name.split(".")[0]: graph_statistics(path) for path in sorted(folder.glob("*.edges.gz"))}
    statistics = {"source": f"igraph {version('igraph')}", "graphs": graphs}
    (DATA / "graph_statistics.json").write_text(json.dumps(statistics, indent=1) + "\n")
    cases = [diagnostics(0.5, 100, 0), diagnostics(0.9, 61, 1), diagnostics(-0.3, 20, 0.2)]
    traces = {"source": f"arviz-stats {version('arviz-stats')}", "cases": cases}
    (DATA / "diagnostics.json").write_text(json.dumps(traces) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
