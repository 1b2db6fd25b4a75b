"""The options that all calls share, and their progress."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal, TypedDict

from jdmix import _core
from jdmix._arguments import flag, names, real, text, whole

Space = Literal["balanced", "all"]
Kind = Literal["undirected", "directed", "bipartite"]
Model = Literal["jdm", "degrees"]
LOGGER = logging.getLogger("jdmix")


class Settings(TypedDict, total=False):
    """The keywords that the sampling calls share. Each is the command-line option of that name."""

    kind: Kind | None
    model: Model
    connected: bool
    method: Literal["factor", "sweep", "swap", "paper"] | None
    tolerance: float
    steps: int | float | None
    steps_per_edge: float | None
    seed: int | None
    device: str
    threads: int | None
    steps_per_launch: int | None
    colors: Any
    quiet: bool


def native_options(
    source: _core.Input, space: Space | None, settings: Settings, stats: str | Sequence[str] = ()
) -> _core.Options:
    if unknown := settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"there is no setting {min(unknown)!r}; choose from {', '.join(Settings.__annotations__)}")
    steps, per_edge, seed = settings.get("steps"), settings.get("steps_per_edge"), settings.get("seed")
    return _core.Options(
        source.kind,
        text("model", settings.get("model")) or "jdm",
        bool(flag("connected", settings.get("connected"))),
        text("space", space),
        text("method", settings.get("method")) or None,
        real("tolerance", settings.get("tolerance", 0.001)),
        None if steps is None else str(whole("steps", steps, bits=120)),
        None if per_edge is None else real("steps_per_edge", per_edge),
        None if seed is None else whole("seed", seed),
        names("stats", stats),
        text("device", settings.get("device")) or "auto",
        whole("threads", settings.get("threads") or 0, bits=32),
        whole("steps_per_launch", settings.get("steps_per_launch") or 0),
    )


def _tell(line: str, end: str) -> None:
    """That standard error is closed or full is no reason to stop a run."""
    if sys.stderr is not None:
        with suppress(OSError, ValueError):
            print(line, end=end, file=sys.stderr, flush=True)


@contextmanager
def observing(quiet: bool = False) -> Iterator[_core.Observer]:
    """Show a call that takes over a second on one line in a terminal or notebook, and once a minute elsewhere."""
    is_live = "ipykernel" in sys.modules or (
        sys.stderr is not None and not getattr(sys.stderr, "closed", False) and sys.stderr.isatty()
    )
    due = time.monotonic() + (1 if is_live else 60)
    width = 0

    def show(stage: str, done: int, total: int) -> None:
        nonlocal due, width
        if quiet or done == total or time.monotonic() < due:
            return
        due = time.monotonic() + (0.2 if is_live else 60)
        line = f"jdmix: {stage}: {done} of {total}"
        width = max(width, len(line))
        _tell(line.ljust(width), "\r" if is_live else "\n")

    try:
        yield _core.Observer(show, _log_note)
    finally:
        if is_live and width:
            _tell(" " * width, "\r")


def _log_note(note: str, is_warning: bool) -> None:
    """Python shows a warning even where logging is not set up."""
    LOGGER.log(logging.WARNING if is_warning else logging.INFO, "jdmix: %s", note)
