"""What queries return: an array for each field of a hit."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, address
from ._structs import PyColumns

_MISS, _BACK_FACE, _INSIDE, _EXIT, _OVERLAP = 1, 2, 4, 8, 16


@dataclass(frozen=True, eq=False)
class Hits:
    """A hit or a miss for each ray or point. Indexing it indexes every field."""

    distance: NDArray[np.float32]
    """In world units, whatever a direction's length; inf for a miss."""
    id: NDArray[np.int64]
    """Of the collider; -1 for a miss."""
    part: NDArray[np.int32]
    """Of the collider; -1 for a miss."""
    triangle: NDArray[np.int32]
    """The row of the mesh's faces; -1 for a solid or a miss."""
    position: NDArray[np.float64]
    """(..., 3), in the caller's coordinates; NaN for a miss."""
    normal: NDArray[np.float32]
    """(..., 3), unit: out of a solid, or on a mesh toward the ray or point. Zero for a miss."""
    uv: NDArray[np.float32]
    """(..., 2): the weights of the triangle's second and third corners."""
    flags: NDArray[np.uint8]
    """C's `rpb_hit_flag` bits, which the properties read."""
    penetration: NDArray[np.float32]
    """How far along the normal a sunk probe or point must move to be clear."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.distance.shape

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether anything was hit."""
        return np.logical_not(self._has(_MISS))

    @property
    def back_face(self) -> NDArray[np.bool_]:
        """Whether it is the back of a triangle."""
        return self._has(_BACK_FACE)

    @property
    def inside(self) -> NDArray[np.bool_]:
        """Whether the ray or point started inside this solid."""
        return self._has(_INSIDE)

    @property
    def exit(self) -> NDArray[np.bool_]:
        """Whether it is where the ray leaves a solid."""
        return self._has(_EXIT)

    @property
    def overlap(self) -> NDArray[np.bool_]:
        """Whether the probe started sunk in this collider."""
        return self._has(_OVERLAP)

    def _has(self, flag: int) -> NDArray[np.bool_]:
        return (self.flags & flag).astype(np.bool_)

    def __len__(self) -> int:
        return len(self.distance)

    def __bool__(self) -> bool:
        """Whether a single ray hit. As with an array, more than one is ambiguous."""
        return bool(self.hit)

    def __getitem__(self, index: Any) -> Hits:
        leading = index if isinstance(index, tuple) else (index,)
        picked = {}
        for field in fields(Hits):
            array = getattr(self, field.name)
            is_vector = array.ndim > self.distance.ndim
            picked[field.name] = array[(*leading, slice(None)) if is_vector else leading]
        return Hits(**picked)


@dataclass(frozen=True, eq=False)
class HitList(Hits):
    """Any number of hits for each ray, in flat arrays that go ray by ray."""

    ray: NDArray[np.int64]
    """For each hit, the flat index of its ray."""
    count: NDArray[np.int64]
    """For each ray, in the rays' shape, how many hits it has."""

    def __bool__(self) -> bool:
        return len(self) > 0


@dataclass(frozen=True, eq=False)
class Image(Hits):
    """A hit or a miss for each pixel, in the shape (height, width)."""

    depth: NDArray[np.float32]
    """Along the camera's axis; inf for a miss."""


def allocate(shape: tuple[int, ...], columns: PyColumns, can_sink: bool) -> dict[str, Array]:
    """Makes the fields of `Hits`, and points `columns` at those that C is to fill."""
    arrays: dict[str, Array] = {
        "distance": np.empty(shape, np.float32),
        "id": np.empty(shape, np.int64),
        "part": np.empty(shape, np.int32),
        "triangle": np.empty(shape, np.int32),
        "position": np.empty((*shape, 3), np.float64),
        "normal": np.empty((*shape, 3), np.float32),
        "uv": np.empty((*shape, 2), np.float32),
        "flags": np.empty(shape, np.uint8),
    }
    if can_sink:
        arrays["penetration"] = np.empty(shape, np.float32)
    for name, array in arrays.items():
        setattr(columns, name, address(array))
    if not can_sink:
        arrays["penetration"] = np.ndarray(shape, np.float32, bytes(4), strides=(0,) * len(shape))
    return arrays
