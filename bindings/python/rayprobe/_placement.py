"""Positions, rotations, scales and matrices, and the origins that keep far ones precise."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, Doubles, address, packed, reals
from ._native import lib

# From here out, floats are a thousandth of a unit apart. The C readers judge by the same distance.
FAR = 8192.0
_SAMPLES = 255

ZERO = np.zeros(3)
ZERO.flags.writeable = False
_NO_ROTATION = np.array([0.0, 0.0, 0.0, 1.0])


def sample(rows: Array) -> Array:
    """A few rows that stand for all."""
    return rows[:: len(rows) // _SAMPLES + 1]


def find_center(points: Array) -> Doubles:
    """Zero, unless most of these (n, 3) points lie together and far out. Then it is among them.

    It is of whole numbers, so that floats hold the difference of two centres exactly. The median
    keeps a stray point from moving it.
    """
    if not (np.abs(points) >= FAR).any():
        return ZERO
    points = points[np.isfinite(points).all(axis=1)].astype(np.float64)
    if len(points) == 0:
        return ZERO
    middle = np.median(points, axis=0)
    spread = np.quantile(np.abs(points - middle), 0.75, axis=0)
    center = np.where(np.abs(middle) > 2 * spread, np.round(middle), 0.0)
    return center if np.abs(center).max() >= FAR else ZERO


def rotation_matrix(quaternion: Array) -> Doubles:
    """In doubles: a float's rounding would move a far centre by a good part of a unit."""
    x, y, z, w = quaternion.astype(np.float64)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    with np.errstate(all="ignore"):
        matrix: Doubles = np.eye(3) + 2 * (w * cross + cross @ cross) / (
            x * x + y * y + z * z + w * w
        )
    return matrix


class Anchor(NamedTuple):
    """A shape's far centre, and the caller's 4 x 4 matrix for it in doubles."""

    center: Doubles
    matrix: Doubles
    scale: Doubles | None = None
    """What C keeps through a rotation; None for the lengths of the matrix's axes."""

    def position(self) -> Doubles:
        """Where the centre goes, which is the collider's position in C."""
        with np.errstate(all="ignore"):
            placed: Doubles = self.matrix[:3, :3] @ self.center + self.matrix[:3, 3]
        return placed


class Placement:
    """The arguments that place colliders. A transform's last column is held as `position`."""

    def __init__(
        self,
        position: ArrayLike | None,
        rotation: ArrayLike | None,
        scale: ArrayLike | None,
        transform: ArrayLike | None,
    ) -> None:
        self.position = None if position is None else reals("position", position, (3,))
        self.rotation = None if rotation is None else reals("rotation", rotation, (4,))
        self.scale: Array | None = None
        self.linear: Array | None = None
        if scale is not None:
            factors = reals("scale", scale)
            self.scale = reals("scale", np.full(3, factors) if factors.ndim == 0 else factors, (3,))
        if transform is not None:
            if not (position is None and rotation is None and scale is None):
                raise TypeError("give a transform, or a position, rotation and scale, not both")
            matrix = reals("transform", transform, (4, 4))
            if not (np.abs(matrix[..., 3, :] - (0, 0, 0, 1)) <= 1e-6).all():
                raise ValueError("transform must have (0, 0, 0, 1) as its last row")
            self.linear, self.position = matrix[..., :3, :3], matrix[..., :3, 3]

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The leading shape of each argument that was given."""
        if self.linear is not None:
            return {"transform": self.linear.shape[:-2]}
        given = {"position": self.position, "rotation": self.rotation, "scale": self.scale}
        return {name: array.shape[:-1] for name, array in given.items() if array is not None}

    def flatten(self, shape: tuple[int, ...]) -> None:
        """Broadcasts each argument to `shape`, and gives it one leading axis."""
        for name, axes in (("position", 1), ("rotation", 1), ("scale", 1), ("linear", 2)):
            array = getattr(self, name)
            if array is not None:
                tail = array.shape[-axes:]
                setattr(self, name, np.broadcast_to(array, shape + tail).reshape(-1, *tail))

    def transforms(self, count: int) -> Array:
        """C's transforms, (count, 4, 3), with no position yet."""
        transforms = np.zeros((count, 4, 3), np.float32)
        if self.linear is not None:
            transforms[:, :3] = packed(self.linear, np.float32).swapaxes(1, 2)
            return transforms
        rotation = _NO_ROTATION if self.rotation is None else self.rotation
        scale = 1.0 if self.scale is None else self.scale
        rotations = packed(np.broadcast_to(rotation, (count, 4)), np.float32)
        scales = packed(np.broadcast_to(scale, (count, 3)), np.float32)
        lib.rpb_py_compose(address(rotations), address(scales), count, address(transforms))
        return transforms

    def anchor(self, row: int, before: Anchor) -> Anchor:
        """Where one row puts a shape. What was not given stays as it was."""
        center, matrix, scale = before.center, before.matrix.copy(), before.scale
        if self.position is not None:
            matrix[:3, 3] = self.position[row]
        if self.linear is not None:
            matrix[:3, :3], scale = self.linear[row], None
        elif self.rotation is not None or self.scale is not None:
            if self.scale is not None:
                scale = self.scale[row].astype(np.float64)
            elif scale is None:
                scale = np.linalg.norm(matrix[:3, :3], axis=0)
            rotation = _NO_ROTATION if self.rotation is None else self.rotation[row]
            matrix[:3, :3] = rotation_matrix(rotation) * scale
        return Anchor(center, matrix, scale)
