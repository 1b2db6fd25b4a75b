"""Ensembles in memory, in batches and in folders."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._arguments import flag, path_of, place, whole
from jdmix._graphs import Edges, Labels, Sample
from jdmix._inputs import labels_of, read_for
from jdmix._settings import Settings, Space, native_options, observing

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

BATCH_EDGES = 2**24
Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class _InMemory:
    edges: Edges | None

    def read(self, places: slice = slice(None)) -> Edges:
        if self.edges is None:
            raise _core.InputError("these samples were made with edges=False")
        return self.edges[places]

    def part(self, places: slice) -> _InMemory:
        return _InMemory(None if self.edges is None else self.edges[places])


def _open(folder: str) -> _core.Ensemble:
    with observing() as observer:
        return _core.Ensemble(folder, observer)


class _InFolder:
    """Some samples of a folder. A copy opens the folder anew."""

    def __init__(self, folder: str, numbers: Numbers, native: _core.Ensemble | None = None) -> None:
        self._folder = folder
        self._numbers = numbers
        self._native = native

    def read(self, places: slice = slice(None)) -> Edges:
        native = self._native = self._native or _open(self._folder)
        numbers = self._numbers[places]
        edges = np.empty((len(numbers), native.edge_count, 2), dtype=np.int32)
        starts = np.flatnonzero(np.diff(numbers, prepend=-2) != 1).tolist()  # Of the runs of consecutive numbers.
        with observing() as observer:
            for start, stop in pairwise([*starts, len(numbers)]):
                native.fill(int(numbers[start]), edges[start:stop], observer)
        return edges

    def part(self, places: slice) -> _InFolder:
        return _InFolder(self._folder, self._numbers[places], self._native)

    def __reduce__(self) -> tuple[Any, ...]:
        return _InFolder, (self._folder, self._numbers)


class Ensemble:
    """Samples of one null model. `ensemble[i]` is one, a slice is an ensemble, and iterating gives them all.

    `labels` names the vertices, `numbers` has each sample's number, and `plan` has the kind, model, space,
    method, seed and run length. The first `left_vertices` labels are the left side of a bipartite graph.
    `device` says where they were made, and is None for a folder.
    """

    def __init__(
        self,
        store: _InMemory | _InFolder,
        numbers: Numbers,
        statistics: dict[str, NDArray[np.float64]],
        labels: Labels,
        plan: dict[str, Any],
        left_vertices: int,
        device: str | None = None,
    ) -> None:
        self._store = store
        self._statistics = statistics
        self.numbers = numbers
        self.labels = labels
        self.plan = plan
        self.left_vertices = left_vertices
        self.device = device

    @property
    def seed(self) -> int:
        return int(self.plan["seed"])

    @cached_property
    def edges(self) -> Edges:
        """All samples, as an (n, m, 2) array of indices into `labels`."""
        return self._store.read()

    @cached_property
    def stats(self) -> pandas.DataFrame:
        """The statistics that were asked for, with a row for each sample."""
        import pandas

        return pandas.DataFrame(self._statistics, index=pandas.Index(self.numbers, name="sample"))

    def batches(self, size: int | None = None) -> Iterator[Edges]:
        """The rows of `edges`, a few at a time, for a folder that is larger than memory."""
        edge_count = self._store.read(slice(0)).shape[1]
        step = max(1, BATCH_EDGES // max(1, edge_count)) if size is None else whole("size", size, 1)
        return (self._store.read(slice(start, start + step)) for start in range(0, len(self), step))

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> Ensemble: ...
    def __getitem__(self, index: int | slice) -> Sample | Ensemble:
        if isinstance(index, slice):
            statistics = {name: values[index] for name, values in self._statistics.items()}
            store = self._store.part(index)
            return Ensemble(
                store, self.numbers[index], statistics, self.labels, self.plan, self.left_vertices, self.device
            )
        start = place(index, len(self))
        return self._sample_of(self._store.read(slice(start, start + 1))[0])

    def _sample_of(self, edges: Edges) -> Sample:
        return Sample(edges, self.labels, self.plan["kind"], self.left_vertices)

    def __iter__(self) -> Iterator[Sample]:
        return (self._sample_of(edges) for batch in self.batches() for edges in batch)

    def __getstate__(self) -> dict[str, Any]:
        """What is cached would be stored twice."""
        return {name: value for name, value in vars(self).items() if name not in ("edges", "stats")}

    def __repr__(self) -> str:
        setting = ", ".join(f"{name} {self.plan[name]}" for name in ("space", "method", "seed"))
        return f"<jdmix.Ensemble of {len(self)} samples on {len(self.labels)} vertices; {setting}>"


@dataclass(frozen=True)
class GpuBatch:
    """Samples in a GPU's memory. `torch.from_dlpack(batch.edges)` or CuPy's takes them without a copy."""

    edges: Any
    numbers: range
    labels: Labels


class _Run:
    """An input and its options, for the calls below."""

    def __init__(self, graph: Any, space: Space | None, stats: str | Sequence[str], settings: Settings) -> None:
        self.quiet = settings.get("quiet", False)
        self.source = read_for(graph, settings)
        self.options = native_options(self.source.native, space, settings, stats)

    def numbers(self, n: int, first: int) -> range:
        first, n = whole("first", first), whole("n", n)
        _core.check_request(first, n, self.options)
        return range(first, first + n)

    @cached_property
    def sampler(self) -> _core.Sampler:
        with observing(self.quiet) as observer:
            return _core.Sampler(self.source.native, self.options, observer)

    def ensemble(self, maker: _core.Sampler | _core.Stream, numbers: range, keeps_edges: bool = True) -> Ensemble:
        columns = self.sampler.columns()
        edges = np.empty((len(numbers) * keeps_edges, self.source.native.edge_count, 2), dtype=np.int32)
        values = np.empty((len(numbers), len(columns)))
        with observing(self.quiet) as observer:
            device = maker.fill(numbers.start, edges, values, observer)
        return Ensemble(
            _InMemory(edges if keeps_edges else None),
            np.arange(numbers.start, numbers.stop),
            dict(zip(columns, values.T, strict=True)),
            self.source.labels,
            json.loads(self.sampler.plan()),
            self.source.native.left_vertices,
            device,
        )

    def split(self, numbers: range, size: int | None, edges_each: int) -> Iterator[range]:
        step = (
            max(32, edges_each // max(1, self.source.native.edge_count))
            if size is None
            else whole("size", size, 1)
        )
        return (numbers[start : start + step] for start in range(0, len(numbers), step))


def sample(
    graph: Any,
    n: int = 1,
    *,
    space: Space | None = None,
    stats: str | Sequence[str] = (),
    edges: bool = True,
    first: int = 0,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    **settings: Unpack[Settings],
) -> Ensemble:
    """Make `n` independent, uniform samples of the graphs with the JDM of `graph`, or with its degrees.

    `graph` is a NetworkX or igraph graph, edges as an array, a frame or pairs, a matrix, a path, a JDM as
    {(k, l): edges}, or a list of degrees. The JDM of an undirected or bipartite graph needs a `space`.
    With `out` the samples go to that folder, and not to memory.
    """
    run = _Run(graph, space, stats, settings)
    numbers = run.numbers(n, first)
    edges, resume = bool(flag("edges", edges)), bool(flag("resume", resume))
    if out is None:
        if resume:
            raise _core.InputError("resume needs out, the folder of the run")
        return run.ensemble(run.sampler, numbers, edges)
    out = path_of("out", out)
    with observing(run.quiet) as observer:
        _core.write_ensemble(
            run.source.native, run.options, out, numbers.start, len(numbers), edges, resume, observer
        )
    ensemble = load(out)
    ensemble.labels = run.source.labels
    return ensemble


def batches(
    graph: Any,
    n: int,
    *,
    space: Space | None = None,
    size: int | None = None,
    stats: str | Sequence[str] = (),
    first: int = 0,
    **settings: Unpack[Settings],
) -> Iterator[Ensemble]:
    """The samples of `sample`, `size` at a time, for an ensemble that is larger than memory."""
    run = _Run(graph, space, stats, settings)
    numbers = run.numbers(n, first)
    sampler = run.sampler

    def make(parts: Iterator[range]) -> Iterator[Ensemble]:
        stream = _core.Stream(sampler, numbers.start, len(numbers))
        for part in parts:
            yield run.ensemble(stream, part)

    return make(run.split(numbers, size, BATCH_EDGES))


def gpu_batches(
    graph: Any,
    n: int,
    *,
    space: Space | None = None,
    size: int | None = None,
    first: int = 0,
    **settings: Unpack[Settings],
) -> Iterator[GpuBatch]:
    """Like `batches`, but the edges stay on the GPU."""
    settings.setdefault("device", "cuda")
    run = _Run(graph, space, (), settings)
    numbers = run.numbers(n, first)
    sampler = run.sampler

    def make(part: range) -> GpuBatch:
        with observing(run.quiet) as observer:
            return GpuBatch(sampler.on_gpu(part.start, len(part), observer), part, run.source.labels)

    return (make(part) for part in run.split(numbers, size, 16 * BATCH_EDGES))


def load(folder: str | os.PathLike[str]) -> Ensemble:
    """Open an ensemble folder. Its edges are read, and their checksums checked, when they are asked for.

    Of a run that was cut short it gives the finished samples, and logs a warning.
    """
    path = os.path.abspath(path_of("folder", folder))  # noqa: PTH100
    native = _open(path)
    numbers = np.concatenate([np.arange(first, first + count) for first, count in native.ranges()])
    columns = native.columns()
    statistics = dict(zip(columns, native.statistics().reshape(len(numbers), len(columns)).T, strict=True))
    labels = labels_of(native.labels(), native.vertex_count)
    return Ensemble(
        _InFolder(path, numbers, native),
        numbers,
        statistics,
        labels,
        json.loads(native.plan()),
        native.left_vertices,
    )
