"""Replicas that stay on their device between calls."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from jdmix import _core
from jdmix._arguments import place, refuse, whole
from jdmix._ensembles import Ensemble
from jdmix._graphs import Edges, Sample
from jdmix._inputs import read_for
from jdmix._settings import Settings, Space, native_options, observing

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Replicas:
    """`count` replicas of a chain, `swap` by default, that start from `graph`, and as many from each of `more`."""

    def __init__(
        self,
        graph: Any,
        count: int,
        *,
        space: Space | None = None,
        more: Sequence[Any] = (),
        **settings: Unpack[Settings],
    ) -> None:
        if not isinstance(more, (list, tuple, Ensemble)):
            refuse("more", "a list of graphs", more)
        sources = [read_for(start, settings) for start in (graph, *more)]
        options = native_options(sources[0].native, space, settings)
        self._source = sources[0]
        self.labels = sources[0].labels
        if any(list(source.labels) != list(self.labels) for source in sources[1:]):
            raise _core.InputError("all starts must have the same vertices, in the same order")
        self._quiet = settings.get("quiet", False)
        self._lock = threading.Lock()  # An advance releases the GIL.
        count = whole("count", count, 1, bits=31)
        with observing(self._quiet) as observer:
            if more:
                self._native = _core.Replicas.from_many(
                    [source.native for source in sources], options, count, observer
                )
            else:
                self._native = _core.Replicas(sources[0].native, options, count, observer)
        self.seed = self._native.seed
        self.device = self._native.device

    def advance(self, steps: int | float) -> None:
        """Advancing by T1 and then by T2 equals advancing by T1 + T2."""
        with self._lock, observing(self._quiet) as observer:
            self._native.advance(str(whole("steps", steps, bits=120)), observer)

    @property
    def elapsed(self) -> int:
        return int(self._native.elapsed)

    @property
    def edges(self) -> Edges:
        """A copy of all replicas, as an (n, m, 2) array of indices into `labels`."""
        with self._lock:
            return np.stack([self._native.edges(replica) for replica in range(len(self))])

    def counters(self, replica: int | None = None) -> dict[str, int]:
        """The proposals by their outcome, of one replica or of all."""
        with self._lock:
            return dict(json.loads(self._native.counters(None if replica is None else place(replica, len(self)))))

    def __reduce__(self) -> NoReturn:
        raise TypeError("replicas stay on their device, so they cannot be pickled or copied; their edges can")

    def __len__(self) -> int:
        return self._native.size

    def __getitem__(self, replica: int) -> Sample:
        with self._lock:
            return self._source.sample_of(self._native.edges(place(replica, len(self))))
