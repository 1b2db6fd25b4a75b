import logging
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import igraph
import jdmix
import networkx as nx
import numpy as np
import pytest

KARATE = "examples/karate.edges"


def edge_set(edges):
    return {frozenset(edge) for edge in edges}


def test_every_kind_of_input_gives_the_same_samples():
    graph = nx.karate_club_graph()
    edges = np.array(graph.edges)
    expected = jdmix.sample(KARATE, 5, space="all", seed=1).edges
    assert (expected.shape, expected.dtype) == ((5, 78, 2), np.int32)
    for given in (
        graph,
        nx.MultiDiGraph(graph),
        nx.read_edgelist(KARATE, nodetype=int),
        igraph.Graph(edges=edges.tolist()),
        nx.to_scipy_sparse_array(graph),
        edges[::-1] * 10,
        edges.astype(float),
        list(graph.edges),
        jdmix.read(Path(KARATE)),
    ):
        np.testing.assert_array_equal(jdmix.sample(given, 5, space="all", seed=1).edges, expected)
    assert nx.utils.graphs_equal(graph, nx.karate_club_graph())


def test_samples_keep_the_labels_and_the_jdm():
    graph = nx.les_miserables_graph()
    graph.add_nodes_from([("a", "tuple"), 7])
    sample = jdmix.sample(graph, 2, space="balanced", seed=2)[-1]
    as_networkx = sample.to_networkx()
    assert dict(as_networkx.degree) == dict(graph.degree)
    assert jdmix.jdm(as_networkx) == jdmix.jdm(graph)
    as_igraph = sample.to_igraph()
    assert edge_set(as_igraph.vs[edge.tuple]["name"] for edge in as_igraph.es) == edge_set(as_networkx.edges)
    assert (sample.to_scipy() != nx.to_scipy_sparse_array(as_networkx, nodelist=sample.labels)).nnz == 0


def test_a_jdm_is_an_input():
    assert jdmix.jdm(nx.path_graph(4)) == {(1, 2): 2, (2, 2): 1}
    triangles = jdmix.sample({(2, 2): 6}, 14000, space="balanced", seed=3, stats="triangles", edges=False).stats
    assert abs((triangles["triangles"] == 2).sum() - 2000) < 4.9 * (14000 * 6 / 49) ** 0.5


def test_colors_come_from_attributes_mappings_and_files():
    graph = nx.karate_club_graph()
    clubs = dict(graph.nodes(data="club"))
    expected = jdmix.jdm(graph, colors="club")
    assert jdmix.jdm(graph, colors=clubs) == expected
    assert jdmix.jdm(KARATE, colors=list(clubs.values())) == expected
    assert jdmix.jdm(igraph.Graph.from_networkx(graph), colors="club") == expected
    assert jdmix.jdm(KARATE, colors="examples/karate.colors") == expected
    assert jdmix.jdm(expected) == expected
    assert jdmix.jdm(jdmix.sample(graph, space="all", colors="club")[0], colors=clubs) == expected
    with pytest.raises(ValueError, match="no colour for the vertex 1"):
        jdmix.jdm(graph, colors={0: "red"})


@pytest.mark.parametrize("space", ["balanced", "all"])
def test_python_the_command_and_a_merged_array_agree(cli, space):
    ensemble = jdmix.sample(nx.karate_club_graph(), 30, space=space, seed=4, stats=["triangles"])
    cli("sample", KARATE, "--space", space, "-n", 30, "--seed", 4, "--stats", "triangles", "-o", "whole")
    np.testing.assert_array_equal(np.load(next(Path("whole").glob("edges-*.npy")), mmap_mode="r"), ensemble.edges)
    for first in (0, 20):
        jdmix.sample(KARATE, 10, space=space, seed=4, stats="triangles", first=first, out=f"part-{first}")
    assert "10 to 19" in cli("merge", "part-0", "part-20", "-o", "merged")
    merged = jdmix.load("merged")
    np.testing.assert_array_equal(merged.edges, ensemble.edges[merged.numbers])
    assert merged.stats.equals(ensemble.stats.loc[merged.numbers])
    assert [sum(nx.triangles(sample.to_networkx()).values()) / 3 for sample in merged] == list(
        merged.stats["triangles"]
    )


def test_the_slurm_array_script_makes_the_samples_of_one_run(cli):
    for task in ("0", "1", "1"):
        variables = {**os.environ, "SLURM_ARRAY_TASK_ID": task, "SAMPLES_PER_TASK": "5"}
        subprocess.run(["bash", "examples/slurm/array.sbatch", KARATE, "out", "9"], env=variables, check=True)
    cli("merge", "out-part-0", "out-part-1", "-o", "out")
    np.testing.assert_array_equal(jdmix.load("out").edges, jdmix.sample(KARATE, 10, space="all", seed=9).edges)


def test_batches_are_the_same_samples():
    whole = jdmix.sample(KARATE, 25, space="balanced", seed=5).edges
    parts = [batch.edges for batch in jdmix.batches(KARATE, 25, space="balanced", seed=5, size=10)]
    assert [len(part) for part in parts] == [10, 10, 5]
    np.testing.assert_array_equal(np.concatenate(parts), whole)


def test_replicas_advance_in_parts():
    replicas = jdmix.Replicas(KARATE, 4, space="all", seed=6)
    replicas.advance(100)
    replicas.advance(1e2)
    np.testing.assert_array_equal(
        replicas.edges, jdmix.sample(KARATE, 4, space="all", seed=6, method="swap", steps=200).edges
    )
    assert (replicas.elapsed, replicas.counters()["proposals"], replicas.counters(-1)["proposals"]) == (
        200,
        800,
        200,
    )
    mixed = jdmix.Replicas(KARATE, 2, space="all", more=[replicas[0]])
    assert edge_set(mixed[3].edges.tolist()) == edge_set(replicas[0].edges.tolist())


@pytest.mark.parametrize(
    ("graph", "keywords", "message"),
    [
        (KARATE, {}, "choose a space"),
        (KARATE, {"space": "all", "seed": -1}, "seed needs a whole number"),
        (KARATE, {"space": "all", "first": 3}, "first needs seed"),
        (KARATE, {"space": "all", "method": "factor"}, 'use method="sweep"'),
        ("missing.edges", {"space": "all"}, "No such file"),
        ({(2, 2): 2}, {"space": "all"}, "2 vertices allow 1 edge"),
        ({2: {2: 6}}, {"space": "all"}, "is no pair"),
        (np.ones((3, 3, 3)), {"space": "all"}, "shape"),
        ([(0.5, 1)], {"space": "all"}, "whole numbers"),
    ],
)
def test_bad_input_is_a_value_error(graph, keywords, message):
    with pytest.raises(ValueError, match=message):
        jdmix.sample(graph, **keywords)


def test_a_misspelt_setting_is_refused():
    with pytest.raises(TypeError, match="'sed'"):
        jdmix.sample(KARATE, space="all", sed=1)


def test_what_is_dropped_is_told(caplog):
    with caplog.at_level(logging.WARNING):
        jdmix.jdm(nx.DiGraph([(0, 1), (1, 0), (1, 1), (1, 2)]), kind="undirected")
    assert caplog.messages == [
        "jdmix: dropped 1 loop",
        "jdmix: dropped 1 repeated edge",
        "jdmix: ignored edge directions",
    ]


def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        jdmix.sample(KARATE, 4, space="all", steps=2e9, device="cpu")


def test_no_graph_library_is_imported():
    code = "import jdmix, sys; jdmix.sample([(0, 1)], space='all'); "
    code += "print({'networkx', 'igraph', 'scipy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
