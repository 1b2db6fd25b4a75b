"""Directed, bipartite, degrees-only and connected null models."""

import pickle
from collections import Counter

import igraph
import jdmix
import networkx as nx
import numpy as np
import pytest


def directed_graphs():
    graphs = [nx.gnp_random_graph(30, density, seed=1, directed=True) for density in (0.05, 0.3, 0.9)]
    return [*graphs, nx.DiGraph(nx.scale_free_graph(200, seed=2))]


@pytest.mark.parametrize("graph", directed_graphs())
def test_the_statistics_of_a_directed_graph_are_those_of_networkx(graph):
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    result = jdmix.compare(graph, 2, model="degrees", seed=1)
    expected = {f"triads_{name}": count for name, count in nx.triadic_census(graph).items()}
    expected |= {
        "reciprocity": nx.reciprocity(graph),
        "triangles": sum(nx.triangles(graph.to_undirected()).values()) / 3,
        "transitivity": nx.transitivity(graph.to_undirected()),
        "assortativity": nx.degree_assortativity_coefficient(graph),
        "components": nx.number_weakly_connected_components(graph),
    }
    assert {name: result[name].observed for name in expected} == pytest.approx(expected)


def test_assortativity_varies_only_under_degrees():
    graph = nx.karate_club_graph()
    test = jdmix.compare(graph, 50, model="degrees", seed=1)["assortativity"]
    assert test.observed == pytest.approx(nx.degree_assortativity_coefficient(graph))
    assert test.sd > 0.01
    with pytest.raises(ValueError, match='model="degrees"'):
        jdmix.compare(graph, 2, stats=["assortativity"])


@pytest.mark.parametrize("model", ["jdm", "degrees"])
def test_a_directed_graph_stays_directed(model):
    graph = nx.gnp_random_graph(25, 0.15, seed=3, directed=True)
    for given in (
        graph,
        igraph.Graph.from_networkx(graph),
        nx.to_numpy_array(graph),
        nx.to_scipy_sparse_array(graph),
    ):
        sample = jdmix.sample(given, model=model, seed=1)[0]
        other = sample.to_networkx()
        assert dict(other.in_degree) == dict(graph.in_degree)
        assert dict(other.out_degree) == dict(graph.out_degree)
        assert (jdmix.jdm(other) == jdmix.jdm(graph)) == (model == "jdm")
        assert sample.to_igraph().is_directed()
        assert (sample.to_scipy() != nx.to_scipy_sparse_array(other)).nnz == 0
    assert jdmix.sample(graph, kind="undirected", space="all")[0].kind == "undirected"
    assert jdmix.jdm(jdmix.sample(jdmix.jdm(graph))[0]) == jdmix.jdm(graph)


def test_sides_are_kept_in_whatever_order_the_vertices_come():
    women = nx.davis_southern_women_graph()
    graph = nx.Graph()
    graph.add_nodes_from(sorted(women.nodes(data=True)))
    graph.add_edges_from(women.edges)
    as_igraph = igraph.Graph.Bipartite(
        [side for _, side in graph.nodes(data="bipartite")], nx.convert_node_labels_to_integers(graph).edges
    )

    def crossing(other):
        if isinstance(other, igraph.Graph):
            return sum(other.vs[u]["type"] != other.vs[v]["type"] for u, v in other.get_edgelist())
        return sum(other.nodes[u]["bipartite"] != other.nodes[v]["bipartite"] for u, v in other.edges)

    for given in (graph, as_igraph):
        result = jdmix.compare(given, 20, model="degrees", seed=1, functions={"crossing": crossing})
        assert set(result["crossing"].values) == {89}
        assert result["four_cycles"].sd > 0
    ensemble = jdmix.sample(graph, 3, model="degrees", seed=1, out="out")
    assert (ensemble.edges[..., 0] < 18).all()
    sample = pickle.loads(pickle.dumps(ensemble))[2].to_networkx()
    assert dict(sample.degree) == dict(graph.degree)
    assert dict(sample.nodes(data="bipartite")) == dict(graph.nodes(data="bipartite"))


def test_functions_get_arcs_and_two_id_spaces_as_they_were_given():
    rows = np.array([[0, 0], [0, 1], [1, 1], [2, 0], [2, 2], [3, 2]])

    def keeps_margins(other):
        return all(Counter(other[:, end]) == Counter(rows[:, end]) for end in (0, 1))

    for kind in ("bipartite", "directed"):
        result = jdmix.compare(rows, 30, kind=kind, model="degrees", seed=1, functions={"kept": keeps_margins})
        assert set(result["kept"].values) == {1}
    assert jdmix.read(rows, kind="bipartite").labels[3:5] == ["left 3", "right 0"]


def test_bare_degrees_of_every_kind():
    sample = jdmix.sample([3, 2, 2, 2, 1], model="degrees")[0]
    assert [degree for _, degree in sample.to_networkx().degree] == [3, 2, 2, 2, 1]
    arcs = jdmix.read([(1, 1)] * 3, format="degrees", kind="directed")
    assert jdmix.exact(pickle.loads(pickle.dumps(arcs)), model="degrees").realizations == 2
    margins = jdmix.read(([2, 2, 2], [2, 2, 1, 1]), format="degrees", kind="bipartite")
    assert jdmix.exact(margins, model="degrees").realizations == 15
    with pytest.raises(ValueError, match="Gallai"):
        jdmix.sample([3, 3, 1, 1], model="degrees")
    with pytest.raises(ValueError, match='use model="degrees"'):
        jdmix.sample([1, 1], space="all")
    with pytest.raises(ValueError, match="pairs of a node and its degree"):
        jdmix.sample(nx.path_graph(5).degree, model="degrees")


def test_connected_samples_and_their_command_agree(cli):
    graph = nx.random_labeled_tree(80, seed=4)
    nx.write_edgelist(graph, "tree.edges", data=False)
    cli("sample", "tree.edges", "--model", "degrees", "--connected", "-n", 10, "--seed", 5, "-o", "out")
    ensemble = jdmix.sample(graph, 10, model="degrees", connected=True, seed=5)
    assert all(nx.is_tree(sample.to_networkx()) for sample in ensemble)
    assert np.array_equal(jdmix.load("out").edges, ensemble.edges)
