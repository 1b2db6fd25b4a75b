import json
import math
from pathlib import Path

import arviz
import jdmix
import networkx as nx
import numpy as np
import pytest

KARATE = "examples/karate.edges"


def test_compare_equals_the_command_and_networkx(cli):
    graph = nx.karate_club_graph()
    functions = {"nx_transitivity": nx.transitivity, "nx_clustering": nx.average_clustering}
    result = jdmix.compare(graph, 50, seed=1, functions=functions)
    printed = json.loads(cli("compare", KARATE, "-n", 50, "--seed", 1, "--json"))
    assert result.summary["statistics"]["triangles"] == printed["statistics"]["triangles"]
    for name in ("transitivity", "clustering"):
        np.testing.assert_allclose(result[f"nx_{name}"].values, result[name].values)
        assert (result[f"nx_{name}"].z, result[f"nx_{name}"].p) == pytest.approx((result[name].z, result[name].p))
    assert result.to_pandas().loc["triangles", "observed"] == 45
    assert "<iframe" in result._repr_html_()


def test_an_error_in_the_users_function_reaches_the_user():
    calls = iter([1, 1, 0])
    with pytest.raises(ZeroDivisionError):
        jdmix.compare(KARATE, 50, functions={"inverse": lambda edges: 1 / next(calls)})


@pytest.mark.filterwarnings("ignore:More chains")
def test_arviz_loads_the_traces_and_agrees(cli):
    diagnosis = jdmix.diagnose(KARATE, space="all", seed=2, replicas=32, draws=100)
    assert diagnosis.converged
    data = diagnosis.to_arviz()
    ours = diagnosis.summary["statistics"]["triangles"]
    assert float(arviz.rhat(data, method="split")["triangles"]) == pytest.approx(ours["split_rhat"])
    assert float(arviz.ess(data, method="mean")["triangles"]) == pytest.approx(ours["split_ess"])

    cli("diagnose", KARATE, "--space", "all", "--seed", 2, "-n", 32, "--draws", 100, "--traces", "traces.json")
    stored = json.loads(Path("traces.json").read_text())["posterior"]["triangles"]
    np.testing.assert_array_equal(stored, data.posterior["triangles"])


def test_exact_counts_in_big_integers():
    small = jdmix.exact({(2, 2): 6}, space="balanced")
    assert (small.realizations, round(small.relaxation_time, 6)) == (70, 25.876054)
    assert jdmix.exact({(1, 1): 2000}, space="balanced").realizations == math.prod(range(1, 4000, 2))
