"""Times the default job in the space `all` beside another build of jdmix: the whole command, on one core."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import Edges, chosen_graphs, parser_for, print_table, run_sample, use_one_core, write_edges

EDGES_IN_ALL = 10_000_000
REPEATS = 3


def rows_of(graphs: dict[str, Edges], builds: tuple[Path, Path]) -> Iterator[list[str | float]]:
    ratios = []
    for name, edges in graphs.items():
        samples = max(EDGES_IN_ALL // len(edges), 1)
        with tempfile.TemporaryDirectory() as folder:
            path = write_edges(Path(folder) / "graph.edges", edges)
            # The builds take turns, so that other work on the machine meets both alike.
            runs = [run_sample(build, path, "--space", "all", "-n", samples) for build in builds * REPEATS]
        own, other = (min(seconds for seconds, _ in runs[index::2]) for index in range(2))
        steps = runs[0][1]["run_length"]["steps"]
        ratios.append(other / own)
        yield [name, steps / len(edges), *(1e9 * time / samples / len(edges) for time in (own, other)), ratios[-1]]
    yield ["geometric mean", "", "", "", statistics.geometric_mean(ratios)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("other", type=Path, help="the other build's command")
    arguments = parser.parse_args()
    use_one_core()
    print_table(
        ["graph", "steps per edge", "ns/edge", "the other build, ns/edge", "times as fast"],
        rows_of(chosen_graphs(arguments), (arguments.jdmix, arguments.other)),
    )


if __name__ == "__main__":
    main()
