"""Time every way in which jdmix is called, on the CPU: odd graphs, file formats, Python, threads and ranks."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import igraph
import jdmix
import networkx
import numpy as np
import pandas
import scipy.io
from common import Edges, best_seconds, chosen_graphs, edges_of, parser_for, print_table, run_sample, write_edges

Rows = Iterator[list[str | float]]
RANDOM = np.random.default_rng(1)


def random_edges(vertices: int, count: int) -> Edges:
    return RANDOM.integers(vertices, size=(count, 2))


def with_hub() -> Edges:
    spokes = np.column_stack([np.full(100_000, 200_000), RANDOM.choice(200_000, 100_000, replace=False)])
    return np.concatenate([edges_of(igraph.Graph.Barabasi(200_000, 2)), spokes])


def nested() -> Edges:
    """As in networks of trade, two vertices are the more likely to be joined the heavier both are."""
    weights = RANDOM.lognormal(0, 1.5, 540)
    return np.argwhere(np.triu(RANDOM.random((540, 540)) < np.outer(weights, weights), 1))


def kinds(command: Path, folder: Path) -> Rows:
    """Most are jobs of about ten million edges, or of ten million samples."""
    sides = write_edges(folder / "sides.txt", np.column_stack([np.arange(40_000), np.arange(40_000) % 2]))
    ramp = np.arange(3000)
    cases: dict[str, tuple[Callable[[], Edges], int, list[object]]] = {
        "random regular": (lambda: edges_of(igraph.Graph.K_Regular(20_000, 10)), 100, []),
        "grid": (lambda: edges_of(igraph.Graph.Lattice([224, 224], circular=False)), 100, []),
        "70% full": (lambda: edges_of(igraph.Graph.Erdos_Renyi(535, 0.7)), 100, []),
        "99% full": (lambda: edges_of(igraph.Graph.Erdos_Renyi(450, 0.99)), 10, []),
        "nested": (nested, 100, []),
        "bipartite, with colours": (lambda: 2 * random_edges(20_000, 100_000) + [0, 1], 100, ["--colors", sides]),
        "hub of degree 100,000": (with_hub, 20, []),
        "3,000 classes": (
            lambda: np.column_stack([np.repeat(ramp, ramp), 3000 + RANDOM.integers(10**6, size=ramp.sum())]),
            2,
            [],
        ),
        "one sample": (lambda: random_edges(10**6, 10**7), 1, []),
        "ten million samples": (lambda: edges_of(igraph.Graph.Ring(10)), 10**7, []),
    }
    for name, (make, samples, words) in cases.items():
        path = write_edges(folder / "graph.edges", make())
        runs = [
            run_sample(command, path, "--space", space, "-n", samples, *words) for space in ("balanced", "all")
        ]
        manifest = runs[1][1]
        edges = manifest["input"]["edges"]
        yield [
            name,
            edges,
            samples,
            *(1e9 * seconds / edges / samples for seconds, _ in runs),
            manifest["run_length"]["steps"] / edges,
        ]


def readers(command: Path, folder: Path) -> Rows:
    """Through the whole `jdmix info` command, which also builds the JDM and tests the balance."""
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    for count in (10**7, 10**6):
        graph = igraph.Graph(edges=random_edges(count // 10, count)).simplify()
        path = write_edges(folder / "graph.edges", RANDOM.permutation(np.array(graph.get_edgelist())))
        formats = {"edges": igraph.Graph.Read_Edgelist}
        if count == 10**6:
            formats |= {
                "gml": igraph.Graph.Read_GML,
                "graphml": igraph.Graph.Read_GraphML,
                "net": igraph.Graph.Read_Pajek,
            }
        for extension, read in formats.items():
            if extension != "edges":
                graph.write(str(path := folder / f"graph.{extension}"))
            times = best_seconds(partial(run, [command, "info", path])), best_seconds(partial(read, str(path)))
            yield [extension, count, *(count / seconds / 1e6 for seconds in times)]
    scipy.io.mmwrite(folder / "graph.mtx", graph.get_adjacency_sparse(), field="pattern", symmetry="symmetric")
    lines = (" ".join(str(neighbor + 1) for neighbor in neighbors) for neighbors in graph.get_adjlist())
    (folder / "graph.metis").write_text(f"{graph.vcount()} {graph.ecount()}\n" + "\n".join(lines) + "\n")
    for extension in ("mtx", "metis"):
        seconds = best_seconds(partial(run, [command, "info", folder / f"graph.{extension}"]))
        yield [extension, count, count / seconds / 1e6, "no reader"]


def matrices(folder: Path) -> Rows:
    """`jdmix.read` also builds the graph and its JDM, where pandas only parses."""
    size = 3000
    for name, density, is_weighted in (
        ("0/1, 1% full", 0.01, False),
        ("0/1, half full", 0.5, False),
        ("weights, all full", 1, True),
    ):
        upper = np.triu(RANDOM.random((size, size)) < density, 1) * (
            RANDOM.uniform(0.1, 1, (size, size)).round(4) if is_weighted else 1
        )
        pandas.DataFrame(upper + upper.T).to_csv(path := folder / "matrix.csv")
        times = best_seconds(partial(jdmix.read, path)), best_seconds(partial(pandas.read_csv, path, index_col=0))
        yield [name, *(size * size / seconds / 1e6 for seconds in times)]


def triangles(graphs: dict[str, Edges]) -> Rows:
    for name, edges in graphs.items():
        count = max(2, 10**6 // len(edges))
        sample = partial(jdmix.sample, edges, count, space="all", seed=1, threads=1, device="cpu")
        ensemble = sample()
        # Measuring a replica that has made no steps times the statistic alone, here on a sample of the null.
        measure = partial(
            jdmix.sample, ensemble[0], count, space="all", steps=0, edges=False, threads=1, device="cpu"
        )
        counting = best_seconds(partial(measure, stats="triangles")) - best_seconds(measure)
        peer = best_seconds(ensemble[0].to_igraph().transitivity_undirected) * count
        yield [name, *(1e9 * seconds / count / len(edges) for seconds in (best_seconds(sample), counting, peer))]


def calls(command: Path, folder: Path, edges: Edges) -> Rows:
    path = write_edges(folder / "graph.edges", edges)
    karate = networkx.from_edgelist(networkx.karate_club_graph().edges)
    karate_path = write_edges(folder / "karate.edges", np.array(karate.edges))
    source = jdmix.read(path)
    for space in ("balanced", "all"):
        yield [
            f"Python: one karate sample, {space}",
            1e3 * best_seconds(partial(jdmix.sample, karate, 1, space=space)),
            "ms",
        ]
        times = [run_sample(command, karate_path, "--space", space, "-n", 100)[0] for _ in range(9)]
        yield [f"command: 100 karate samples, {space}", 1e3 * float(np.median(times)), "ms"]

    count = 5 * 10**7 // len(edges)
    words: tuple[object, ...] = (path, "--space", "balanced", "-n", count)
    in_python = best_seconds(partial(jdmix.sample, source, count, space="balanced", threads=1, device="cpu"))
    yield ["Python: a large job on one thread", count * len(edges) / in_python / 1e6, "M edges/s"]
    alone = run_sample(command, *words, "--threads", 1)[0]
    yield ["command: the same job", count * len(edges) / alone / 1e6, "M edges/s"]
    yield ["command: two threads", alone / run_sample(command, *words, "--threads", 2)[0], "times one"]
    if shutil.which("mpirun"):
        words = (path, "--space", "all", "-n", 8 * (2**23 // len(edges) // 32 * 32), "--threads", 1)
        one, two = (
            run_sample(command, *words, launcher=["mpirun", "--allow-run-as-root", "-n", ranks])[0]
            for ranks in "12"
        )
        yield ["command: two MPI ranks", one / two, "times one"]
    # With no steps to make, the command is as fast as its writing, which a GPU would wait for.
    size, sample_size = 2**31, len(edges) * (4 if edges.max() < 2**16 else 8)
    seconds = min(
        run_sample(command, path, "--space", "all", "--steps", 0, "-n", size // sample_size)[0] for _ in range(3)
    )
    yield ["command: writing", size / seconds / 1e9, "GB/s"]
    dd = [
        "dd",
        "if=/dev/zero",
        f"of={folder / 'zeros'}",
        "bs=8M",
        f"count={size >> 23}",
        "conv=fdatasync",
        "status=none",
    ]
    yield [
        "dd: writing",
        size / min(best_seconds(partial(subprocess.run, dd, check=True)) for _ in range(3)) / 1e9,
        "GB/s",
    ]
    yield ["Python: compare, 1,000 samples", best_seconds(partial(jdmix.compare, source, 1000, device="cpu")), "s"]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "parts", nargs="*", help="some of kinds, readers, matrices, triangles and calls (default: all)"
    )
    arguments = parser.parse_args()
    graphs = chosen_graphs(arguments)
    middle = min(graphs, key=lambda name: abs(len(graphs[name]) - 100_000))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = {
            "kinds": (
                ["graph", "edges", "samples", "balanced, ns/edge", "all, ns/edge", "all, proposals/edge"],
                kinds(arguments.jdmix, folder),
            ),
            "readers": (
                ["format", "edges", "jdmix, M edges/s", "igraph, M edges/s"],
                readers(arguments.jdmix, folder),
            ),
            "matrices": (["matrix", "jdmix, M cells/s", "pandas, M cells/s"], matrices(folder)),
            "triangles": (
                ["ns/edge", "a sample in all", "its triangles", "igraph's transitivity"],
                triangles(graphs),
            ),
            "calls": (
                [f"call (large jobs: {middle})", "value", "unit"],
                calls(arguments.jdmix, folder, graphs[middle]),
            ),
        }
        for part in arguments.parts or tables:
            print_table(*tables[part])


if __name__ == "__main__":
    main()
