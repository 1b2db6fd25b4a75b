"""Ensembles in memory, in batches and in folders."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from jdmix import _core
from jdmix._graphs import Edges, Labels, Sample
from jdmix._inputs import Source, labels_of, source_of
from jdmix._settings import Settings, Space, native_options, observing, whole

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

BATCH_EDGES = 2**24


class Ensemble:
    """Samples with one JDM. `ensemble[i]` is one of them, and iterating gives them all.

    `labels` names the vertices, `numbers` has each sample's number, and `plan` has the space, method, seed and
    run length. `device` says where they were made, and is None for a folder.
    """

    def __init__(
        self,
        read: Callable[[int, int], Edges],
        numbers: NDArray[np.int64],
        statistics: dict[str, NDArray[np.float64]],
        labels: Labels,
        plan: str,
        device: str | None = None,
    ) -> None:
        self._read = read
        self._statistics = statistics
        self.numbers = numbers
        self.labels = labels
        self.plan: dict[str, Any] = json.loads(plan)
        self.device = device

    @property
    def seed(self) -> int:
        return int(self.plan["seed"])

    @cached_property
    def edges(self) -> Edges:
        """All samples, as an (n, m, 2) array of indices into `labels`."""
        return self._read(0, len(self))

    @cached_property
    def stats(self) -> pandas.DataFrame:
        """The statistics that were asked for, with a row for each sample."""
        import pandas

        return pandas.DataFrame(self._statistics, index=pandas.Index(self.numbers, name="sample"))

    def batches(self, size: int | None = None) -> Iterator[Edges]:
        """The rows of `edges`, a few at a time, for a folder that is larger than memory."""
        step = (
            whole("size", size, 1)
            if size is not None
            else max(1, BATCH_EDGES // max(1, self._read(0, 1).shape[1]))
        )
        return (self._read(start, min(start + step, len(self))) for start in range(0, len(self), step))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: int) -> Sample:
        place = range(len(self))[index]
        return Sample(self._read(place, place + 1)[0], self.labels)

    def __iter__(self) -> Iterator[Sample]:
        return (Sample(edges, self.labels) for batch in self.batches() for edges in batch)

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
    """A sampler with its plan made, for the calls below."""

    def __init__(self, graph: Any, space: Space | None, stats: str | Sequence[str], settings: Settings) -> None:
        options = native_options(space, settings, _names(stats))
        self.quiet = settings.get("quiet", False)
        self.source = source_of(graph, settings.get("colors"))
        with observing(self.quiet) as observer:
            self.sampler = _core.Sampler(self.source.native, options, observer)

    def ensemble(self, numbers: range, keeps_edges: bool = True) -> Ensemble:
        columns = self.sampler.columns()
        edges = np.empty((len(numbers) * keeps_edges, self.source.native.edge_count, 2), dtype=np.int32)
        values = np.empty((len(numbers), len(columns)))
        with observing(self.quiet) as observer:
            device = self.sampler.fill(numbers.start, edges, values, observer)

        def read(start: int, stop: int) -> Edges:
            if not keeps_edges:
                raise _core.InputError("these samples were made with edges=False")
            return edges[start:stop]

        statistics = dict(zip(columns, values.T, strict=True))
        indices = np.arange(numbers.start, numbers.stop)
        return Ensemble(read, indices, statistics, self.source.labels, self.sampler.plan(), device)

    def split(self, numbers: range, size: int | None, edges_each: int) -> Iterator[range]:
        step = (
            max(32, edges_each // max(1, self.source.native.edge_count))
            if size is None
            else whole("size", size, 1)
        )
        return (numbers[start : start + step] for start in range(0, len(numbers), step))


def _names(stats: str | Sequence[str]) -> list[str]:
    return stats.split(",") if isinstance(stats, str) else list(stats)


def _numbers(n: int, first: int, settings: Settings) -> range:
    first = whole("first", first, bits=50)
    if first and settings.get("seed") is None:
        raise _core.InputError("first needs a seed, since it continues the samples of one seed")
    return range(first, first + whole("n", n, 1, bits=50))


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
    """Make `n` independent, uniform samples of the graphs with the joint degree matrix of `graph`.

    `graph` is a NetworkX or igraph graph, a SciPy sparse matrix, an (m, 2) array of edges, a path, or a JDM as
    {(k, l): edges}. `space` must be given. With `out` the samples go to that folder, and not to memory.
    """
    numbers = _numbers(n, first, settings)
    if out is None:
        if resume:
            raise _core.InputError("resume needs out, the folder of the run")
        return _Run(graph, space, stats, settings).ensemble(numbers, edges)
    options = native_options(space, settings, _names(stats))
    source: Source = source_of(graph, settings.get("colors"))
    with observing(settings.get("quiet", False)) as observer:
        _core.write_ensemble(source.native, options, out, numbers.start, len(numbers), edges, resume, observer)
    ensemble = load(out)
    ensemble.labels = source.labels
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
    return (run.ensemble(part) for part in run.split(_numbers(n, first, settings), size, BATCH_EDGES))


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

    def make(part: range) -> GpuBatch:
        with observing(run.quiet) as observer:
            return GpuBatch(run.sampler.on_gpu(part.start, len(part), observer), part, run.source.labels)

    return (make(part) for part in run.split(_numbers(n, first, settings), size, 16 * BATCH_EDGES))


def load(folder: str | os.PathLike[str]) -> Ensemble:
    """Open an ensemble folder. Its edges are read, and their checksums checked, when they are asked for."""
    native = _core.Ensemble(os.path.abspath(folder))  # noqa: PTH100
    ranges = native.ranges()
    numbers = np.concatenate([np.arange(first, first + count) for first, count in ranges])

    def read(start: int, stop: int) -> Edges:
        edges = np.empty((stop - start, native.edge_count, 2), dtype=np.int32)
        wanted = numbers[start:stop]
        with observing() as observer:
            for first, count in ranges:
                low, high = np.searchsorted(wanted, [first, first + count])
                if low < high:
                    native.fill(int(wanted[low]), edges[low:high], observer)
        return edges

    columns = native.columns()
    statistics = dict(zip(columns, native.statistics().reshape(len(numbers), len(columns)).T, strict=True))
    return Ensemble(read, numbers, statistics, labels_of(native.labels(), native.vertex_count), native.plan())
