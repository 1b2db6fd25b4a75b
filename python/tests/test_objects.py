"""Python objects as inputs, what the user's functions see of them, and the manners of results."""

import copy
import logging
import multiprocessing
import pickle
import subprocess
import sys

import igraph
import jdmix
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

KARATE = "examples/karate.edges"


def outline(graph, **keywords):
    source = jdmix.read(graph, **keywords)
    return {frozenset(source.labels[end] for end in edge) for edge in source.native.edges().tolist()}


def karate_in_every_form():
    graph = nx.karate_club_graph()
    edges = np.array(graph.edges)
    frame = nx.to_pandas_edgelist(graph)
    return {
        "view": graph.edges,
        "view with data": graph.edges(data=True),
        "multigraph view": nx.MultiGraph(graph).edges,
        "set": set(graph.edges),
        "frozensets": set(map(frozenset, graph.edges)),
        "generator": (edge for edge in graph.edges),
        "weighted tuples": list(graph.edges(data="weight")),
        "frame": frame.assign(kind="tie")[["kind", "weight", "target", "source"]],
        "frame with other names": frame.set_axis(["giver", "taker", "weight"], axis=1),
        "array": edges,
        "edge index": edges.T,
        "lists of ends": edges.T.tolist(),
        "dense": nx.to_numpy_array(graph),
        "nested lists": nx.to_numpy_array(graph, weight=None).tolist(),
        "dense frame": nx.to_pandas_adjacency(graph),
        "shuffled frame": nx.to_pandas_adjacency(graph).iloc[::-1],
        "sparse": scipy.sparse.csc_matrix(nx.to_numpy_array(graph)),
        "dictionary of keys": scipy.sparse.dok_array(nx.to_numpy_array(graph)),
        "keys and data": list(nx.MultiGraph(graph).edges(keys=True, data=True)),
        "igraph": igraph.Graph.from_networkx(graph),
        "directed": nx.DiGraph(graph),
    }


@pytest.mark.parametrize("form", karate_in_every_form())
def test_each_form_is_the_same_graph_and_its_samples_have_that_form(form):
    assert outline(karate_in_every_form()[form]) == outline(nx.karate_club_graph())
    seen = []
    given = karate_in_every_form()[form]
    jdmix.compare(given, 2, seed=1, functions={"keep": lambda graph: seen.append(graph) or 0})
    observed, first, second = seen
    assert outline(observed) == outline(nx.karate_club_graph()) != outline(first) != outline(second)
    assert jdmix.jdm(first) == jdmix.jdm(observed)
    assert type(first) is (list if form in ("generator", "view with data") else type(given))


def test_labels_may_be_tuples_and_repeated_names_merge_nothing():
    grid = nx.grid_2d_graph(2, 3)
    for edges in (grid.edges, list(grid.edges), set(grid.edges), nx.to_pandas_edgelist(grid)):
        assert outline(edges) == outline(grid)
    path = igraph.Graph([(0, 1), (1, 2), (2, 3)], vertex_attrs={"name": ["ann", "bob", "ann", "cy"]})
    assert jdmix.sample(path, space="all")[0].to_networkx().number_of_nodes() == 4
    assert "repeated" in jdmix.read(path).notes[0]


def test_a_set_gives_the_same_samples_in_every_process(monkeypatch):
    code = "import jdmix; e = jdmix.sample({(a, b) for a, b in zip('abcdefg', 'bcdefga')}, space='all', seed=1); "
    outputs = set()
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        outputs.add(subprocess.check_output([sys.executable, "-c", code + "print(e.labels, e.edges)"]))
    assert len(outputs) == 1


def test_an_incidence_matrix_stays_bipartite():
    frame = pd.DataFrame([[1, 0, 2, 1], [0, 1, 1, 0], [1, 1, 0, 0]], index=list("abc"), columns=list("wxyz"))
    functions = {"sum": lambda table: table.sum().sum(), "of_a": lambda table: (table.loc["a"] > 0).sum()}
    result = jdmix.compare(frame, 30, seed=1, functions=functions)
    assert set(result["sum"].values) == {8}
    assert set(result["of_a"].values) == {3}
    assert set(result["triangles"].values) == {0}


@pytest.mark.parametrize(
    ("graph", "advice", "keywords", "edges"),
    [
        (np.array([[0, 1], [2, 3]]), "format='edge_index'", {"format": "edge_index"}, [(0, 2), (1, 3)]),
        (np.array([[0, 1, 5], [1, 2, 6]]), "format='edges'", {"format": "edges"}, [(0, 1), (1, 2)]),
        (np.array([[0, 1, 5], [1, 2, 6], [2, 0, 7]]), "'edges'", {"format": "edges"}, [(0, 1), (1, 2), (0, 2)]),
        (pd.DataFrame({"x": ["a"], "how": ["likes"], "z": ["b"]}), "columns=", {"columns": ("x", "z")}, ["ab"]),
        ([("a", "likes", "b")], "columns=", {"columns": (1, 3)}, ["ab"]),
        (pd.DataFrame({"from": ["a", "b"], "to": ["b", None]}), "missing='skip'", {"missing": "skip"}, ["ab"]),
        ([("a", "b", 1), ("b", "c", 0)], "zero_weights='skip'", {"zero_weights": "skip"}, ["ab"]),
        (
            pd.DataFrame({"x": ["a", "b"], "z": ["b", "c"], "score": [2, 0]}),
            "weight 0",
            {"zero_weights": "skip"},
            ["ab"],
        ),
        ([("a", "b"), ("b", "")], "missing='skip'", {"missing": "skip"}, ["ab"]),
        (np.array([[0, 2, np.inf], [2, 0, 1], [np.inf, 1, 0]]), "infinite", {"missing": "skip"}, [(0, 1), (1, 2)]),
        (np.eye(4)[[0, 2, 3, 1]], "'incidence'", {"format": "adjacency"}, [(1, 2), (2, 3), (1, 3)]),
        (list(pd.DataFrame({"x": [5], "z": [6]}).itertuples()), "fields", {"columns": (2, 3)}, [(5, 6)]),
        (pd.DataFrame({"site_id": [1, 2], "bird_id": [2, 3]}), "for two", {"columns": (1, 2)}, [(1, 2), (2, 3)]),
    ],
)
def test_a_shape_with_two_meanings_says_how_to_settle_it(graph, advice, keywords, edges):
    with pytest.raises(jdmix.InputError, match=advice):
        jdmix.read(graph)
    assert outline(graph, **keywords) == set(map(frozenset, edges))


def test_an_object_that_would_give_another_graph_says_how_to_mend_it():
    frame = nx.to_pandas_edgelist(nx.karate_club_graph())
    for graph, advice in [
        (frame.set_index("source"), "reset_index"),
        (frame.astype({"source": str}), "astype"),
        (pd.crosstab(frame["source"], frame["target"]), "reindex"),
        (np.ma.masked_less(nx.to_numpy_array(nx.karate_club_graph()), 3), "filled"),
    ]:
        with pytest.raises(jdmix.InputError, match=advice):
            jdmix.read(graph)


def test_functions_see_the_users_attributes():
    graph = nx.karate_club_graph()
    functions = {
        "same_club": lambda g: sum(g.nodes[u]["club"] == g.nodes[v]["club"] for u, v in g.edges),
        "weight": lambda g: g.size("weight"),
        "strength": lambda g: g.degree(0, "weight"),
        "destructive": lambda g: g.clear() or 0,
    }
    result = jdmix.compare(graph, 200, seed=1, functions=functions)
    assert (result["same_club"].observed, result["strength"].observed) == (67, 42)
    assert set(result["weight"].values) == {231}
    assert result["strength"].mean == pytest.approx(16 * 231 / 78, abs=1.5)  # Five standard errors.
    assert "dealt at random" in repr(result)
    assert "dealt at random" in result.to_html()
    assert nx.utils.graphs_equal(graph, nx.karate_club_graph())
    again = jdmix.compare(graph, 200, seed=1, functions=functions, threads=1)
    np.testing.assert_array_equal(again["strength"].values, result["strength"].values)


def test_functions_see_a_frames_ids_and_a_paths_indices(tmp_path):
    frame = nx.to_pandas_edgelist(nx.relabel_nodes(nx.karate_club_graph(), lambda node: node + 100))
    functions = {"hub": lambda table: (table[["source", "target"]] == 133).sum().sum()}
    result = jdmix.compare(frame, 5, functions=functions)
    assert {result["hub"].observed, *result["hub"].values} == {17}
    frame.to_csv("frame.csv", index=False)
    result = jdmix.compare("frame.csv", 5, functions={"hub": lambda edges: (edges == 33).sum()})
    assert (result["hub"].mean, result.labels[33]) == (17, 133)


def test_directions_loops_and_repeats_reach_the_functions():
    graph = nx.MultiDiGraph([*nx.cycle_graph(8).edges, (1, 0), (2, 3), (5, 5)])
    functions = {
        "edges": lambda g: g.number_of_edges(),
        "mutual": nx.overall_reciprocity,
        "loop": lambda g: g.has_edge(5, 5),
    }
    result = jdmix.compare(graph, 20, seed=1, kind="undirected", functions=functions)
    for name in functions:
        assert set(result[name].values) == {result[name].observed}


def test_results_pickle_and_copy():
    ensemble = jdmix.sample(KARATE, 4, space="all", seed=1, stats="triangles")
    stored = jdmix.sample(KARATE, 4, space="all", seed=1, stats="triangles", out="out")
    comparison = jdmix.compare(nx.karate_club_graph(), 9, functions={"order": lambda graph: len(graph)})
    sources = [jdmix.read(nx.karate_club_graph(), colors="club"), jdmix.read(KARATE), jdmix.read({(2, 2): 6})]
    others = [ensemble[0], jdmix.diagnose(KARATE, space="all", replicas=32), jdmix.exact({(2, 2): 6}, space="all")]
    for clone in (lambda value: pickle.loads(pickle.dumps(value)), copy.copy, copy.deepcopy):
        for original in (ensemble, stored):
            np.testing.assert_array_equal(clone(original).edges, ensemble.edges)
            assert clone(original).stats.equals(ensemble.stats)
        assert clone(comparison).to_html() == comparison.to_html()
        assert [jdmix.jdm(clone(source)) for source in sources] == [jdmix.jdm(source) for source in sources]
        assert [repr(clone(other)) for other in others] == list(map(repr, others))


def test_multiprocessing_returns_results_and_errors():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(jdmix.compare, (KARATE, 9))["triangles"].observed == 45
        with pytest.raises(jdmix.InputError, match="choose a space"):
            pool.apply(jdmix.sample, (KARATE,))


@pytest.mark.parametrize("out", [None, "out"])
def test_an_ensemble_takes_slices(out):
    ensemble = jdmix.sample(KARATE, 9, space="all", seed=1, first=5, stats="triangles", out=out)
    for places in (slice(2, 5), slice(None, None, -2), slice(4, 4)):
        part = ensemble[places]
        np.testing.assert_array_equal(part.edges, ensemble.edges[places])
        assert part.stats.equals(ensemble.stats.iloc[places])
        assert len(list(part)) == len(part)


@pytest.mark.parametrize(
    "call",
    [
        lambda: jdmix.sample(KARATE, space=1),
        lambda: jdmix.sample(KARATE, space="all", method=2),
        lambda: jdmix.sample(KARATE, space="all", tolerance="low"),
        lambda: jdmix.sample(KARATE, space="all", steps_per_edge="9"),
        lambda: jdmix.sample(KARATE, space="all", stats=[1]),
        lambda: jdmix.sample(KARATE, space="all", device=0),
        lambda: jdmix.sample(KARATE, space="all", out=5),
        lambda: jdmix.sample(KARATE, space="all", out="out", edges="no"),
        lambda: jdmix.sample(KARATE, space="all", colors=5),
        lambda: jdmix.sample(None, space="all"),
        lambda: jdmix.sample(["ab", "bc"], space="all"),
        lambda: jdmix.compare(KARATE, hub="yes"),
        lambda: jdmix.compare(KARATE, functions=[len]),
        lambda: jdmix.compare(KARATE, functions={1: len}),
        lambda: jdmix.compare(KARATE, functions={"all": list}),
        lambda: jdmix.compare(KARATE, 5).save(5),
        lambda: jdmix.read(KARATE, header="yes"),
        lambda: jdmix.read(KARATE, format=5),
        lambda: jdmix.load(None),
        lambda: jdmix.Replicas(KARATE, 1, space="all", more=KARATE),
    ],
)
def test_a_wrong_argument_gets_a_sentence(call):
    with pytest.raises(jdmix.InputError, match=r"needs|no graph|is none|must return"):
        call()


def test_batches_open_their_device_once_and_stop_when_dropped(caplog):
    with caplog.at_level(logging.INFO):
        parts = list(jdmix.batches(KARATE, 100, space="all", seed=1, size=7, stats="triangles", device="cpu"))
    assert sum("device:" in message for message in caplog.messages) == 1
    whole = jdmix.sample(KARATE, 100, space="all", seed=1, stats="triangles", device="cpu")
    assert pd.concat([part.stats for part in parts]).equals(whole.stats)
    assert parts[-1].device == whole.device
    endless = "import jdmix; b = jdmix.batches({(2, 2): 6}, 1e14, space='all', size=5); next(b)"
    subprocess.run([sys.executable, "-c", endless], check=True, timeout=60)
