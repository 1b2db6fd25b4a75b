"""compare, diagnose and exact, and their results."""

from __future__ import annotations

import html
import json
import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._arguments import flag, path_of, whole
from jdmix._functions import Functions
from jdmix._inputs import Source, read_for
from jdmix._settings import Kind, Model, Settings, Space, native_options, observing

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
    """A result that prints as a table, and shows its plots in a notebook.

    `labels` names the vertices, and `notes` say how the input was read.
    """

    def __init__(
        self,
        native: _core.Comparison | _core.Diagnosis,
        source: Source,
        call: str,
        keywords: Mapping[str, Any],
        caveats: Sequence[str] = (),
    ) -> None:
        self.summary: dict[str, Any] = json.loads(native.json())
        self.seed: int = self.summary["seed"]
        self.labels = source.labels
        self.notes = [*source.notes, *caveats]
        shown = ", ".join(f"{name}={value!r}" for name, value in {**keywords, "seed": self.seed}.items())
        # Nothing native is kept, so that the result can be pickled.
        self._text = native.text() + "".join(f"{caveat}\n" for caveat in caveats)
        self._html = native.html(source.name, "\n# ".join([f"jdmix.{call}, {shown})", *caveats]))

    def to_html(self) -> str:
        return self._html

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page with the plots to a new file."""
        _core.write_new_file(path_of("path", path), self._html)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        """A frame keeps the page's style out of the notebook."""
        page = html.escape(self.to_html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:48rem;border:0"></iframe>'


class Comparison(_Report):
    """`result["triangles"]` is a `NullTest`; `summary` is what the command prints with --json.

    `warning` is None unless a length that was set by hand is too short.
    """

    def __init__(
        self,
        native: _core.Comparison,
        source: Source,
        call: str,
        keywords: Mapping[str, Any],
        caveats: Sequence[str],
    ) -> None:
        super().__init__(native, source, call, keywords, caveats)
        self.warning: str | None = self.summary.get("warning")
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

    def __init__(self, native: _core.Diagnosis, source: Source, call: str, keywords: Mapping[str, Any]) -> None:
        super().__init__(native, source, call, keywords)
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

    Each of the named `functions` is one more statistic. Its observed value is that of `graph` itself. It then gets
    samples of the same type, with the same labels and vertex attributes, and with the edge attributes dealt at
    random over their edges. For a path it gets (m, 2) arrays of indices into the result's `labels`.
    """
    seed = settings.get("seed")
    # The attributes are dealt from the seed while the samples are made, so it is drawn here.
    settings["seed"] = seed = secrets.randbits(53) if seed is None else whole("seed", seed)
    n, hub = whole("n", n), bool(flag("hub", hub))
    source = read_for(graph, settings)
    options = native_options(source.native, space, settings, stats)
    own = Functions(functions, source, seed, settings.get("model") or "jdm")
    with observing(settings.get("quiet", False)) as observer:
        native = _core.compare(source.native, options, n, hub, own.measure if own.observed else None, observer)
    for name, observed in own.observed.items():
        native.add(name, observed, own.values[name])
    keywords = {"space": space, "stats": stats, "hub": hub, **settings}
    return Comparison(native, source, f"compare(graph, {n}", keywords, own.caveats)


def diagnose(
    graph: Any,
    *,
    space: Space | None = None,
    replicas: int | None = None,
    draws: int = 8,
    **settings: Unpack[Settings],
) -> Diagnosis:
    """Judge across many replicas, from different starts, whether the run length is enough."""
    source = read_for(graph, settings)
    options = native_options(source.native, space, settings)
    with observing(settings.get("quiet", False)) as observer:
        count = whole("replicas", replicas or 0, bits=32)
        native = _core.diagnose(source.native, options, count, whole("draws", draws, bits=32), observer)
    return Diagnosis(
        native, source, "diagnose(graph", {"space": space, "replicas": replicas, "draws": draws, **settings}
    )


def exact(
    graph: Any,
    *,
    space: Space | None = None,
    kind: Kind | None = None,
    model: Model = "jdm",
    connected: bool = False,
    method: Literal["paper", "swap"] | None = None,
    steps: int | None = None,
    colors: Any = None,
    quiet: bool = False,
) -> ExactAnalysis:
    """Count the realizations of a small case, and analyse its chain."""
    native = read_for(graph, {"colors": colors, "kind": kind}).native
    options = native_options(
        native, space, {"model": model, "connected": connected, "method": method, "steps": steps}
    )
    with observing(quiet) as observer:
        return ExactAnalysis(_core.exact(native, options, observer))
