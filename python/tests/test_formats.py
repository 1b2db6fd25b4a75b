"""NetworkX and igraph read what jdmix writes, and jdmix reads what they write."""

import csv
import json
from pathlib import Path

import igraph
import jdmix
import networkx as nx
import numpy as np
import pytest
import scipy.io

NAMES = ["plain", "a,b", 'say "hi"', "two words", "<tag>", "R&D", "=1+1", "Ζωή", "東京"]


def edge_set(edges):
    return {frozenset(edge) for edge in edges}


def edges_in_file(path):
    replicas = jdmix.Replicas(path, 1, space="all")
    return edge_set(replicas[0].to_networkx().edges)


@pytest.fixture
def graph():
    return nx.relabel_nodes(nx.wheel_graph(len(NAMES)), dict(enumerate(NAMES)))


@pytest.fixture
def sample(graph, cli):
    stored = jdmix.sample(graph, 1, space="all", seed=1, out="out")[0]
    for name in ("edges", "csv", "graphml", "gml", "mtx"):
        cli("export", "out", "--format", name, "-o", name)
    return stored


def test_they_read_our_labels(sample):
    expected = edge_set(sample.to_networkx().edges)
    assert edge_set(nx.read_graphml("graphml/sample-0.graphml").edges) == expected
    assert edge_set(nx.read_gml("gml/sample-0.gml").edges) == expected
    read = igraph.Graph.Read_GraphML("graphml/sample-0.graphml")
    assert edge_set(read.vs[edge.tuple]["name"] for edge in read.es) == expected
    assert edges_in_file("csv/sample-0.csv") == expected
    assert jdmix.load("out").labels == NAMES


@pytest.mark.filterwarnings("ignore:.*entities")
def test_they_read_our_edges(sample):
    expected = edge_set(sample.edges.tolist())
    assert edge_set(igraph.Graph.Read_GML("gml/sample-0.gml").get_edgelist()) == expected
    assert edge_set(igraph.Graph.Read_Edgelist("edges/sample-0.edges").get_edgelist()) == expected
    assert edge_set(nx.read_edgelist("edges/sample-0.edges", nodetype=int).edges) == expected
    assert edge_set(np.column_stack(scipy.io.mmread("mtx/sample-0.mtx").nonzero()).tolist()) == expected
    with Path("edges/vertices.csv").open(encoding="utf-8", newline="") as file:
        assert [row["label"] for row in csv.DictReader(file)] == [name.replace("=1", "'=1") for name in NAMES]


@pytest.mark.filterwarnings("ignore")
def test_we_read_their_files(graph):
    expected = edge_set(graph.edges)
    other = igraph.Graph.TupleList(graph.edges)
    nx.write_graphml(graph, "nx.graphml")
    nx.write_gml(graph, "nx.gml")
    nx.write_edgelist(graph, "nx.tsv", delimiter="\t")
    nx.to_pandas_edgelist(graph).to_csv("pandas.csv")
    other.write_graphml("igraph.graphml")
    other.write_gml("igraph.gml")
    other.write_pajek("igraph.net")
    for path in ("nx.graphml", "nx.gml", "nx.tsv", "pandas.csv", "igraph.graphml", "igraph.gml", "igraph.net"):
        assert edges_in_file(path) == expected, path

    karate = nx.karate_club_graph()
    nx.write_edgelist(karate, "nx.edges.gz")
    nx.write_weighted_edgelist(karate, "weighted.edges")
    nx.write_pajek(karate, "nx.net")
    igraph.Graph.from_networkx(karate).write_edgelist("igraph.edges")
    np.savetxt("numpy.txt", np.array(karate.edges))
    for path in ("nx.edges.gz", "weighted.edges", "nx.net", "igraph.edges", "numpy.txt"):
        assert edges_in_file(path) == edge_set(karate.edges), path
    scipy.io.mmwrite("scipy.mtx", nx.to_scipy_sparse_array(karate))
    assert jdmix.jdm("scipy.mtx") == jdmix.jdm(karate)


def test_jdms_follow_each_tools_convention(cli):
    karate = nx.karate_club_graph()
    written = json.loads(cli("jdm", "examples/karate.edges", "--format", "jdm-networkx"))
    assert {
        int(k): {int(l): count for l, count in row.items()} for k, row in written.items()
    } == nx.degree_mixing_dict(karate)
