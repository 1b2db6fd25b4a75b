"""What the benchmarks share: graphs, timers and tables."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import numpy as np
from numpy.typing import NDArray

Edges = NDArray[np.int64]


def parser_for(description: str | None, *, takes_graphs: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--jdmix", default=Path(__file__).parents[1] / "build" / "jdmix", help="the command to time"
    )
    if not takes_graphs:
        return parser
    parser.add_argument("--graphs", type=Path, help="a folder of NAME.edges.gz files (default: generated graphs)")
    parser.add_argument("--only", help="names of graphs, with commas between them")
    return parser


def edges_of(graph: igraph.Graph) -> Edges:
    return np.array(graph.simplify().get_edgelist(), dtype=np.int64)


def read_edges(path: Path) -> Edges:
    return np.loadtxt(path, dtype=np.int64)


def chosen_graphs(arguments: argparse.Namespace) -> dict[str, Edges]:
    """By ascending size."""
    makers: dict[str, Callable[[], Edges]] = {
        "karate": lambda: edges_of(igraph.Graph.Famous("Zachary")),
        "small-world": lambda: edges_of(igraph.Graph.Watts_Strogatz(1, 1000, 5, 0.1)),
        "geometric": lambda: edges_of(igraph.Graph.GRG(5000, 0.04)),
        "power-law": lambda: edges_of(igraph.Graph.Barabasi(50_000, 3)),
    }
    if arguments.graphs:
        paths = arguments.graphs.glob("*.edges.gz")
        makers = {path.name.split(".")[0]: partial(read_edges, path) for path in paths}
    random.seed(1)
    names = arguments.only.split(",") if arguments.only else makers
    return dict(sorted(((name, makers[name]()) for name in names), key=lambda item: len(item[1])))


def write_edges(path: Path, edges: Edges) -> Path:
    with path.open("w") as file:
        for part in np.array_split(edges, 1 + len(edges) // 100_000):
            file.write(("%d %d\n" * len(part)) % tuple(part.ravel().tolist()))
    return path


def best_seconds(call: Callable[[], object], budget: float = 0.6) -> float:
    """The least wall time of the calls that fit in the budget, which other work on the machine disturbs least."""
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def run_sample(jdmix: Path, *words: object, launcher: Sequence[str] = ()) -> tuple[float, dict[str, Any]]:
    """The wall time of a whole `jdmix sample` command, which writes to the temporary folder, and its manifest."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *launcher,
            str(jdmix),
            "sample",
            *map(str, words),
            "--seed",
            "1",
            "--device",
            "cpu",
            "-q",
            "-o",
            folder,
        ]
        start = time.perf_counter()
        subprocess.run(command, check=True)
        return time.perf_counter() - start, json.loads((Path(folder) / "manifest.json").read_text())


def use_one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """In Markdown, a row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (
            cell if isinstance(cell, str) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}" for cell in row
        )
        print("| " + " | ".join(cells) + " |", flush=True)
