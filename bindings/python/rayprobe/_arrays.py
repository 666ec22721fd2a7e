"""Checks the caller's arguments, and makes them arrays of the types that C reads."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Doubles = NDArray[np.float64]

MAX_ID = 2**63 - 1
MAX_PART = 2**31 - 1
ALL_LAYERS = 2**32 - 1


def _as_array(name: str, value: ArrayLike) -> Array:
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a regular array: {error}") from None


def _describe(value: ArrayLike, array: Array) -> str:
    is_bare = array.ndim == 0 and not isinstance(value, np.ndarray)
    return type(value).__name__ if is_bare else str(array.dtype)


def _distinct(array: Array) -> Array:
    """A view without the repeats that broadcasting made."""
    if 0 not in array.strides:
        return array
    return array[tuple(slice(None) if stride else slice(1) for stride in array.strides)]


def _convert(array: Array, dtype: DTypeLike) -> Array:
    distinct = _distinct(array)
    converted = distinct.astype(dtype, copy=False)
    return converted if distinct is array else np.broadcast_to(converted, array.shape)


def reals(name: str, value: ArrayLike, tail: tuple[int, ...] = ()) -> Array:
    """An array of float32 or float64 whose shape ends in `tail`. One that is so is not copied."""
    array = _as_array(name, value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold real numbers, not {_describe(value, array)}")
    if tail == (3,) and array.shape == (0,):
        array = array.reshape(0, 3)
    if tail and array.shape[-len(tail) :] != tail:
        wanted = ", ".join(map(str, tail))
        raise ValueError(f"{name} must have shape (..., {wanted}), not {array.shape}")
    return array if array.dtype in (np.float32, np.float64) else _convert(array, np.float64)


def finite(name: str, value: ArrayLike, *shapes: tuple[int, ...]) -> Doubles:
    """A new array of finite doubles that has one of these shapes."""
    array = reals(name, value)
    if array.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array.astype(np.float64)


def number(name: str, value: float) -> float:
    return float(finite(name, value, ()))


def integers(name: str, value: ArrayLike, least: int, most: int) -> NDArray[np.int64]:
    """An array of int64, each from `least` to `most`."""
    array = _as_array(name, value)
    if array.size == 0:
        return array.astype(np.int64)
    if array.dtype.kind not in "iu" and not isinstance(value, int):
        raise TypeError(f"{name} must hold integers, not {_describe(value, array)}")
    distinct = _distinct(array)
    for extreme in (int(distinct.min()), int(distinct.max())):
        if not least <= extreme <= most:
            raise ValueError(f"{name} must be from {least} to {most}, not {extreme}")
    return _convert(array, np.int64)


def integer(name: str, value: int, least: int, most: int) -> int:
    array = integers(name, value, least, most)
    if array.ndim:
        raise TypeError(f"{name} must be one integer, not an array of shape {array.shape}")
    return int(array)


def ids(name: str, value: ArrayLike) -> NDArray[np.int64]:
    """Ids to look for. A scene file's from 2**63 up may also be given as hits wrap them."""
    return integers(name, value, -MAX_ID - 1, 2 * MAX_ID + 1)


def layer_bits(name: str, value: ArrayLike) -> NDArray[np.int64]:
    """32 bits, of which C takes the low ones, so that `~4` is every layer but that."""
    return integers(name, value, -ALL_LAYERS - 1, ALL_LAYERS)


def broadcast(shapes: dict[str, tuple[int, ...]]) -> tuple[int, ...]:
    """What the leading shapes of some named arguments broadcast to."""
    distinct = set(shapes.values()) - {()}
    if len(distinct) < 2:
        return distinct.pop() if distinct else ()
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(f"these leading shapes do not broadcast together: {listed}") from None


def packed(array: ArrayLike, dtype: DTypeLike) -> Array:
    """Aligned and in C's order. A number beyond floats becomes infinite, for C to refuse."""
    with np.errstate(over="ignore"):
        return np.require(np.asarray(array, dtype, order="C"), requirements="A")


def address(array: Array) -> int:
    return array.ctypes.data
