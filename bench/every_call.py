"""Time every command and Python call on the CPU, on the karate club and on a power law of a million edges."""

import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import igraph
import jdmix
from common import Edges, best_seconds, edges_of, parser_for, print_table, write_edges

SAMPLES = 32
STEPS_PER_EDGE = 2

# The name of a call, the call, and the number of graphs that it handles.
Calls = Iterator[tuple[str, Callable[[], object], int]]


def commands(command: Path, folder: Path, edges: Edges) -> Calls:
    path = write_edges(folder / "graph.edges", edges)
    out, stored = folder / "out", folder / "stored"

    def run(*words: object) -> None:
        shutil.rmtree(out, ignore_errors=True)
        subprocess.run([command, *map(str, words), "-q"], check=True, stdout=subprocess.DEVNULL)

    job = ("-n", SAMPLES, "--seed", 1, "--device", "cpu")
    run("sample", path, "--space", "balanced", *job, "-o", stored)
    yield "info", partial(run, "info", path), 1
    yield "jdm", partial(run, "jdm", path), 1
    for space in ("balanced", "all"):
        yield f"sample --space {space}", partial(run, "sample", path, "--space", space, *job, "-o", out), SAMPLES
    yield "verify", partial(run, "verify", stored), SAMPLES
    yield "merge", partial(run, "merge", stored, "-o", out), SAMPLES
    for extension in ("edges", "graphml"):
        yield (
            f"export --format {extension}",
            partial(run, "export", stored, "--format", extension, "-o", out),
            SAMPLES,
        )
    yield "compare", partial(run, "compare", path, *job), SAMPLES
    yield "compare --hub", partial(run, "compare", path, "--hub", *job), SAMPLES
    yield "diagnose --space all", partial(run, "diagnose", path, "--space", "all", *job), SAMPLES


def python_calls(folder: Path, edges: Edges) -> Calls:
    source = jdmix.read(folder / "graph.edges")
    settings: jdmix.Settings = {"seed": 1, "device": "cpu", "quiet": True}
    stored = jdmix.load(folder / "stored")
    sample = stored[0]
    yield "jdmix.read", partial(jdmix.read, folder / "graph.edges"), 1
    yield "jdmix.jdm of an array", partial(jdmix.jdm, edges), 1
    for library, convert in (
        ("SciPy", sample.to_scipy),
        ("igraph", sample.to_igraph),
        ("NetworkX", sample.to_networkx),
    ):
        yield f"a sample to {library}", convert, 1
        yield f"jdmix.jdm of a graph from {library}", partial(jdmix.jdm, convert()), 1
    yield "jdmix.sample, balanced", partial(jdmix.sample, source, SAMPLES, space="balanced", **settings), SAMPLES
    yield (
        "jdmix.batches, balanced",
        lambda: list(jdmix.batches(source, SAMPLES, space="balanced", **settings)),
        SAMPLES,
    )
    yield "jdmix.load(...).edges", lambda: jdmix.load(folder / "stored").edges, SAMPLES
    yield "one sample of a loaded folder", lambda: stored[SAMPLES // 2], 1
    yield "jdmix.compare", partial(jdmix.compare, source, SAMPLES, **settings), SAMPLES
    make_replicas = partial(jdmix.Replicas, source, SAMPLES, space="all", **settings)
    replicas = make_replicas()
    yield "jdmix.Replicas", make_replicas, SAMPLES
    yield (
        f"their advance by {STEPS_PER_EDGE} swaps per edge",
        partial(replicas.advance, STEPS_PER_EDGE * len(edges)),
        SAMPLES,
    )
    yield "their edges", lambda: replicas.edges, SAMPLES


def seconds_of_calls(command: Path, edges: Edges) -> dict[str, tuple[float, int]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return {
            title: (best_seconds(call, budget=2), graphs)
            for calls in (commands(command, folder, edges), python_calls(folder, edges))
            for title, call, graphs in calls
        }


def main() -> None:
    command = parser_for(__doc__, takes_graphs=False).parse_args().jdmix
    random.seed(1)
    large_edges = edges_of(igraph.Graph.Static_Power_Law(300_000, 1_000_000, 2.1))
    tiny = seconds_of_calls(command, edges_of(igraph.Graph.Famous("Zachary")))
    large = seconds_of_calls(command, large_edges)
    print_table(
        ["call", "graphs", "karate, ms", "a million edges, s", "the same, ns/edge"],
        (
            [title, graphs, 1e3 * tiny[title][0], seconds, 1e9 * seconds / graphs / len(large_edges)]
            for title, (seconds, graphs) in large.items()
        ),
    )


if __name__ == "__main__":
    main()
