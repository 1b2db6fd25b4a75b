"""compare, diagnose and exact, and their results."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._graphs import Edges, Sample
from jdmix._inputs import source_of
from jdmix._settings import Settings, Space, native_options, observing, whole

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


@dataclass(frozen=True)
class NullTest:
    """One statistic against its null `values`. Where something is None, `reason` says why."""

    observed: float | None
    mean: float | None
    sd: float | None
    z: float | None
    p: float | None
    values: NDArray[np.float64] = field(repr=False, compare=False)
    quantiles: dict[str, float] = field(default_factory=dict, repr=False)
    reason: str | None = None


class _Report:
    """A result that prints as a table, and shows its plots in a notebook."""

    def __init__(
        self, native: _core.Comparison | _core.Diagnosis, subject: str, call: str, keywords: Mapping[str, Any]
    ) -> None:
        self._native = native
        self._subject = subject
        self.summary: dict[str, Any] = json.loads(native.json())
        self.seed: int = self.summary["seed"]
        shown = ", ".join(f"{name}={value!r}" for name, value in {**keywords, "seed": self.seed}.items())
        self._call = f"jdmix.{call}, {shown})"

    def to_html(self) -> str:
        return self._native.html(self._subject, self._call)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page with the plots to a new file."""
        _core.write_new_file(path, self.to_html())

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        """A frame keeps the page's style out of the notebook."""
        page = html.escape(self.to_html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:48rem;border:0"></iframe>'


class Comparison(_Report):
    """`result["triangles"]` is a `NullTest`; `summary` is what the command prints with --json."""

    def __init__(self, native: _core.Comparison, subject: str, call: str, keywords: Mapping[str, Any]) -> None:
        super().__init__(native, subject, call, keywords)
        entries = enumerate(self.summary["statistics"].items())
        self.statistics = {
            name: NullTest(values=native.values(index), **entry) for index, (name, entry) in entries
        }

    def __getitem__(self, name: str) -> NullTest:
        return self.statistics[name]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each statistic."""
        import pandas

        rows = {
            name: [test.observed, test.mean, test.sd, test.z, test.p] for name, test in self.statistics.items()
        }
        return pandas.DataFrame(
            list(rows.values()), index=list(rows), columns=["observed", "mean", "sd", "z", "p"], dtype=float
        )


class Diagnosis(_Report):
    """`traces` has a (replica, checkpoint) array for each statistic, at the `times` given in run lengths."""

    def __init__(self, native: _core.Diagnosis, subject: str, call: str, keywords: Mapping[str, Any]) -> None:
        super().__init__(native, subject, call, keywords)
        self.converged: bool = self.summary["converged"]
        self.verdict: str = self.summary["verdict"]
        self.times = np.array(self.summary["times"])
        self.traces = {name: native.trace(index) for index, name in enumerate(self.summary["statistics"])}

    def to_arviz(self) -> Any:
        """The draws from the run length on, as the group `posterior` with the dimensions (chain, draw)."""
        import arviz

        posterior = {name: values[:, self.times >= 1] for name, values in self.traces.items()}
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(posterior=posterior)
        return arviz.from_dict({"posterior": posterior})


class ExactAnalysis:
    """`summary` is what the command prints with --json."""

    def __init__(self, native: _core.ExactAnalysis) -> None:
        self._text = native.text()
        self.summary: dict[str, Any] = json.loads(native.json())
        self.relaxation_time: float | None = self.summary["relaxation_time"]

    @property
    def realizations(self) -> int:
        from decimal import Decimal  # int() refuses a text of thousands of digits.

        return int(Decimal(self.summary["realizations"]))

    def __repr__(self) -> str:
        return self._text


def compare(
    graph: Any,
    n: int = 1000,
    *,
    space: Space = "all",
    stats: str | Sequence[str] = (),
    functions: Mapping[str, Callable[[Any], float]] | None = None,
    hub: bool = False,
    **settings: Unpack[Settings],
) -> Comparison:
    """Hold `graph` against `n` samples of its null ensemble.

    Each of the named `functions` is one more statistic. It gets graphs of the kind of `graph`, without attributes,
    or (m, 2) arrays of vertex indices if that is a path or an array.
    """
    options = native_options(space, settings, stats.split(",") if isinstance(stats, str) else list(stats))
    source = source_of(graph, settings.get("colors"))
    own = dict(functions or {})
    if taken := [name for name in own if name in _core.statistic_names() or name.startswith("clustering_k")]:
        raise _core.InputError(f"{taken[0]!r} is a built-in statistic; give your function another name")
    values: dict[str, list[float]] = {name: [] for name in own}

    def measure(edges: Edges) -> None:
        for name, function in own.items():
            values[name].append(float(function(source.like_input(Sample(edges.copy(), source.labels)))))

    if own:
        measure(source.native.edges())
    with observing(settings.get("quiet", False)) as observer:
        native = _core.compare(source.native, options, whole("n", n, 1), hub, measure if own else None, observer)
    for name, (observed, *null) in values.items():
        native.add(name, observed, null)
    return Comparison(
        native, source.name, f"compare(graph, {n}", {"space": space, "stats": stats, "hub": hub, **settings}
    )


def diagnose(
    graph: Any,
    *,
    space: Space | None = None,
    replicas: int | None = None,
    draws: int = 8,
    **settings: Unpack[Settings],
) -> Diagnosis:
    """Judge across many replicas, from different starts, whether the run length is enough."""
    options = native_options(space, settings)
    source = source_of(graph, settings.get("colors"))
    with observing(settings.get("quiet", False)) as observer:
        count = whole("replicas", replicas or 0, bits=32)
        native = _core.diagnose(source.native, options, count, whole("draws", draws, bits=32), observer)
    return Diagnosis(
        native, source.name, "diagnose(graph", {"space": space, "replicas": replicas, "draws": draws, **settings}
    )


def exact(
    graph: Any,
    *,
    space: Space | None = None,
    method: Literal["paper", "swap"] = "paper",
    steps: int | None = None,
    colors: Any = None,
    quiet: bool = False,
) -> ExactAnalysis:
    """Count the realizations of a small JDM, and analyse its chain."""
    options = native_options(space, {"method": method, "steps": steps})
    with observing(quiet) as observer:
        return ExactAnalysis(_core.exact(source_of(graph, colors).native, options, observer))
