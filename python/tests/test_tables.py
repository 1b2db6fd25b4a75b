"""Random graphs, written as people's programs write them, are read right or refused, and never misread."""

import csv
import io
import os
import random
from collections import Counter
from pathlib import Path
from string import ascii_lowercase

import igraph
import jdmix
import networkx as nx
import numpy as np
import pandas as pd
import pytest

TRIALS = int(os.environ.get("JDMIX_TRIALS", "1500"))
ENDS = [
    ("source", "target"),
    ("Source", "Target"),
    ("from", "to"),
    ("FROM", "TO"),
    ("src", "dst"),
    ("from_id", "to_id"),
    ("FromNodeId", "ToNodeId"),
    ("Source Name", "Target Name"),
    ("sender", "receiver"),
    ("node1", "node2"),
    ("Gene A", "Gene B"),
]
OTHER_HEADERS = [("u", "v"), ("V1", "V2"), ("X1", "X2"), ("person", "friend"), ("var1", "var2"), ("i", "j")]
WORDS = "giver taker lender boss mentor pupil airport hub school club topic total tool sourdough frost".split()  # noqa: SIM905
SYLLABLES = ["an", "bo", "cy", "del", "ek", "fa", "gus", "hi", "jo", "lum", "mé", "ny", "or", "Ζω", "東"]
AWKWARD = [
    "{} Jr",
    "{}, A.",
    "O'{}",
    '{} "Red" Lee',
    "{};x",
    "#{}",
    "@{}",
    "{} (1)",
    "{}|b",
    "R&{}",
    "%{}",
    "to {}",
]


def names_for(count, rng):
    def word(index):
        return (
            "".join(rng.choices(SYLLABLES, k=3)).title()
            + ascii_lowercase[index % 26]
            + ascii_lowercase[index // 26]
        )

    return rng.choice(
        [
            lambda: list(range(count)),
            lambda: list(range(1, count + 1)),
            lambda: rng.sample(range(10**6), count),
            lambda: [f"n{index}" for index in range(count)],
            lambda: [word(index) for index in range(count)],
            lambda: [f"{word(index)} {rng.choice(['Lee', 'of Ea', '2'])}" for index in range(count)],
            lambda: [rng.choice(AWKWARD + ["{}"] * 30).format(word(index)) for index in range(count)],
        ]
    )()


def random_graph(rng):
    count = rng.randint(5, 60) if rng.random() < 0.97 else 250  # More than a reader looks ahead.
    graph = nx.gnm_random_graph(count, rng.randint(count, 3 * count), seed=rng.randrange(2**32))
    return nx.relabel_nodes(graph, dict(enumerate(names_for(count, rng))))


def random_frame(graph, rng):
    """An edge table, and whether its header names the ends."""
    edges = list(graph.edges)
    if rng.random() < 0.5:
        edges = [rng.sample(edge, 2) for edge in rng.sample(edges, len(edges))]
    header = rng.choice([rng.choice(ENDS), rng.choice(ENDS), rng.choice(OTHER_HEADERS), rng.sample(WORDS, 2)])
    frame = pd.DataFrame(edges, columns=list(header))
    extras = {
        "weight": lambda: rng.choice([rng.randint(1, 9), 1]),
        "score": lambda: round(rng.uniform(0.01, 5), 3),
        "year": lambda: rng.randint(1990, 2020),
        "Source Type": lambda: rng.choice(["firm", "bank"]),
        "date": lambda: f"2020-0{rng.randint(1, 9)}-11",
        "note": lambda: rng.choice(["", "seen twice", "a, b"]),
    }
    is_named = header in ENDS
    for name in rng.sample(sorted(extras), rng.choice([0, 0, 0, 1, 1, 2, 3])):
        place = rng.randint(0, frame.shape[1]) if is_named and rng.random() < 0.5 else frame.shape[1]
        frame.insert(place, name, [extras[name]() for _ in edges])
    return frame, is_named


def as_r_writes(frame, separator, *, corner, row_names, header):
    """write.table escapes a quote with a backslash, and write.csv, which has a `corner`, doubles it."""

    def field(value):
        return '"' + value.replace('"', '""' if corner else '\\"') + '"' if isinstance(value, str) else str(value)

    rows = [
        [str(name)] * row_names + row
        for name, row in zip(frame.index, frame.to_numpy(object).tolist(), strict=True)
    ]
    top = [[""] * (corner and row_names) + list(map(str, frame.columns))] * header
    return "".join(separator.join(map(field, row)) + "\n" for row in top + rows)


def write_pandas(frame, header, rng):
    separator, path = rng.choice(
        [(",", "a.csv"), (",", "a.csv.gz"), (",", "a.txt"), ("\t", "a.tsv"), (" ", "a.txt")]
    )
    index = rng.random() < 0.4
    quoting = rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_NONNUMERIC])
    frame.to_csv(path, sep=separator, index=index, header=header, quoting=quoting)
    return path, frame.shape[1] + index


def write_r(frame, header, rng):
    separator, corner, path = rng.choice(
        [(",", True, "a.csv"), (";", True, "a.csv"), (" ", False, "a.txt"), ("\t", False, "a")]
    )
    row_names = rng.random() < 0.6
    frame.index += 1
    Path(path).write_text(
        as_r_writes(frame, separator, corner=corner, row_names=row_names, header=header), "utf-8"
    )
    return path, frame.shape[1] + row_names


def write_excel(frame, header, rng):
    separator, decimal, encoding, path = rng.choice(
        [(",", ".", "utf-8-sig", "a.csv"), (";", ",", "utf-8-sig", "a.csv"), ("\t", ".", "utf-16", "a.txt")]
    )
    text = io.StringIO()
    padding = separator * (frame.shape[1] - 1)
    text.write(f"Ties in the village{padding}\r\n{padding}\r\n" * (header and rng.random() < 0.3))
    frame.to_csv(text, sep=separator, decimal=decimal, index=False, header=header, lineterminator="\r\n")
    text.write(f"{padding}\r\n" * rng.randint(0, 2))
    Path(path).write_bytes(text.getvalue().encode(encoding))
    return path, frame.shape[1]


def write_table(graph, rng):
    """The path, and whether the file has two columns or a header that names the ends."""
    frame, is_named = random_frame(graph, rng)
    header = rng.random() < 0.8 or frame.shape[1] > 2
    path, width = rng.choice([write_pandas, write_r, write_excel])(frame, header, rng)
    return path, width == 2 or (header and is_named)


def write_gephi(graph, rng):
    rows = [(u, v, "Undirected", index, "", "", 1.0) for index, (u, v) in enumerate(graph.edges)]
    frame = pd.DataFrame(rows, columns=["Source", "Target", "Type", "Id", "Label", "timeset", "Weight"])
    frame.to_csv("a.csv", index=False, sep=rng.choice(",;\t"))
    return "a.csv", True


def write_networkx(graph, rng):
    # Its edge lists have no quotes, so names that hold the separator are lost to every reader.
    free = [letter for letter in " ,\t" if not any(letter in str(name) for name in graph)]
    data = rng.choice([False, True, ["weight"]])
    nx.set_edge_attributes(graph, {edge: rng.randint(1, 9) for edge in graph.edges}, "weight")
    nx.write_edgelist(graph, "a.edgelist", delimiter=rng.choice(free), data=data)
    return "a.edgelist", data is False


def write_igraph(graph, rng):
    other = igraph.Graph.TupleList((str(u), str(v)) for u, v in graph.edges)
    if any(set(name) & set(' "') or not name.isascii() for name in other.vs["name"]):
        other.write_graphml("a.graphml")
        return "a.graphml", False
    other.es["weight"] = [rng.uniform(1, 2) for _ in other.es]
    weights = rng.choice([None, "weight"])
    other.write_ncol("a.ncol", weights=weights)
    return "a.ncol", weights is None


def edges_read(path):
    source = jdmix.read(path)
    edges = {frozenset(str(source.labels[end]) for end in edge) for edge in source.native.edges().tolist()}
    return edges, len(source.labels)


def outcome(path, edges, vertices):
    try:
        found = edges_read(path)
    except jdmix.InputError:
        return "refused"
    assert found == ({frozenset(map(str, edge)) for edge in edges}, vertices), Path(path).read_bytes()[:300]
    return "read"


def test_edge_tables_are_read_right_or_refused():
    counts = Counter()
    for seed in range(TRIALS):
        rng = random.Random(seed)
        graph = random_graph(rng)
        graph.remove_nodes_from(list(nx.isolates(graph)))
        path, is_plain = rng.choice([write_table] * 5 + [write_gephi, write_networkx, write_igraph])(graph, rng)
        counts[is_plain, outcome(path, graph.edges, len(graph))] += 1
    share = counts[True, "read"] / (counts[True, "read"] + counts[True, "refused"])
    print(f"read unasked: {share:.1%} of the plain files; {dict(counts)}")
    assert share >= 0.9


@pytest.mark.parametrize("is_bipartite", [False, True])
def test_matrices_are_read_right_or_refused(is_bipartite):
    counts = Counter()
    for seed in range(TRIALS // 3):
        rng = random.Random(seed)
        graph = random_graph(rng)
        nx.set_edge_attributes(graph, {edge: rng.randint(1, 40) for edge in graph.edges}, "weight")
        frame = nx.to_pandas_adjacency(graph, weight=rng.choice([None, "weight"]), dtype=rng.choice([int, float]))
        has_rows, has_columns = rng.choice(
            [(True, True), (True, True), (False, False), (True, False), (False, True)]
        )
        rows = columns = list(graph) if has_rows or has_columns else range(1, len(graph) + 1)
        if is_bipartite:
            cut = rng.choice([cut for cut in range(2, len(graph) - 1) if 2 * cut != len(graph)])
            frame = frame.iloc[:cut, cut:]
            rows = frame.index if has_rows else [f"row {place + 1}" for place in range(cut)]
            columns = frame.columns if has_columns else [f"column {place + 1}" for place in range(frame.shape[1])]
            if min(frame.shape) < 4:  # So thin a matrix of numbers is an edge list too.
                continue
        if rng.random() < 0.5:
            frame.to_csv("a.csv", index=has_rows, header=has_columns)
        else:
            corner = rng.random() < 0.5
            text = as_r_writes(
                frame, "," if corner else " ", corner=corner, row_names=has_rows, header=has_columns
            )
            Path("a.csv").write_text(text, "utf-8")
        edges = [(rows[row], columns[column]) for row, column in np.argwhere(frame.to_numpy())]
        counts[outcome("a.csv", edges, len(graph))] += 1
    print(f"matrices: {dict(counts)}")
    assert counts["read"] >= 0.8 * counts.total()
