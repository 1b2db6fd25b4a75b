"""Checks of arguments. A native call would meet a wrong one only with a list of its signatures."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from jdmix import _core

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def refuse(name: str, needed: str, value: Any) -> NoReturn:
    raise _core.InputError(f"{name} needs {needed}, not {value!r:.60}") from None


def whole(name: str, value: Any, least: int = 0, bits: int = 64) -> int:
    """Accepts 1e6 too."""
    try:
        if value == int(value) and least <= int(value) < 2**bits:
            return int(value)
    except (TypeError, ValueError, OverflowError):
        pass
    refuse(name, f"a whole number from {least} to {2**bits - 1}", value)


def real(name: str, value: Any) -> float:
    if not isinstance(value, Real) or (isinstance(value, int) and abs(value) > 1e300):
        refuse(name, "a number", value)
    return float(value)


def text(name: str, value: Any) -> str:
    """None is no text."""
    if value is not None and not isinstance(value, str):
        refuse(name, "a string", value)
    return (value or "").encode(errors="backslashreplace").decode()


def names(name: str, value: Any) -> list[str]:
    """A list, or one string with commas."""
    if value is not None and not isinstance(value, Iterable):
        refuse(name, "a list of names", value)
    given = () if value is None else value.split(",") if isinstance(value, str) else value
    return [text(f"each of {name}", each) for each in given]


def flag(name: str, value: Any) -> bool | None:
    """A string would be true whatever it says."""
    if value is not None and not (isinstance(value, (int, np.integer, np.bool_)) and value in (0, 1)):
        refuse(name, "True or False", value)
    return None if value is None else bool(value)


def choice(name: str, value: Any) -> bool | None:
    """True for "skip", and False for "keep"."""
    if text(name, value) not in ("", "skip", "keep"):
        refuse(name, "'skip' or 'keep'", value)
    return value == "skip" if value else None


def path_of(name: str, value: Any) -> str:
    if not isinstance(value, (str, bytes, os.PathLike)) or "\0" in os.fsdecode(value):
        refuse(name, "a path", value)
    return os.fsdecode(value)


def place(index: Any, count: int) -> int:
    """An index as a sequence takes it, counted from the start."""
    try:
        return range(count)[operator.index(index)]
    except TypeError:
        raise TypeError(f"an index must be a whole number, not {index!r:.60}") from None
    except IndexError:
        raise IndexError(f"there is no index {index} among {count}") from None


def texts_of(values: Iterable[Any]) -> list[str]:
    """The native side takes only UTF-8, which a lone surrogate is not."""
    return [
        word if word.isascii() else word.encode(errors="backslashreplace").decode() for word in map(str, values)
    ]
