"""A world of colliders, and its edits."""

from __future__ import annotations

import ctypes as c
import itertools
import warnings
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as s
from ._arrays import (
    MAX_ID,
    MAX_PART,
    Array,
    Doubles,
    address,
    broadcast,
    finite,
    integer,
    integers,
    layer_bits,
    packed,
)
from ._names import Names
from ._native import DUPLICATE, NOT_FOUND, Handle, check, lib
from ._placement import ZERO, Placement, find_center, sample
from ._shape import Shape, require_shape
from ._snapshot import Queries, Snapshot
from ._threads import Lock

_Key = tuple[int, int]

# Rounding may move a collider by this much with no warning: what it does at 131,072 units.
_TOLERANCE = 2.0**-7


class PrecisionWarning(UserWarning):
    """A collider is too far from its world's origin for floats to place it well."""


class Collider(NamedTuple):
    """What `World.get` returns. `transform` is 4 x 4, in the caller's coordinates."""

    shape: Shape
    transform: Doubles
    layers: int


class _Anchor(NamedTuple):
    """For a collider whose shape has a far centre: that, and the caller's matrix in doubles."""

    center: Doubles
    matrix: Doubles

    def position(self) -> Doubles:
        with np.errstate(all="ignore"):
            placed: Doubles = self.matrix[:3, :3] @ self.center + self.matrix[:3, 3]
        return placed


def _read_keys(
    id: ArrayLike, part: ArrayLike, others: dict[str, tuple[int, ...]]
) -> tuple[Array, tuple[int, ...]]:
    """Flat keys for C, and the shape that they and the other arguments broadcast to."""
    ids, parts = integers("id", id, 0, MAX_ID), integers("part", part, 0, MAX_PART)
    named = broadcast({"id": ids.shape, "part": parts.shape})
    shape = broadcast({"id": ids.shape, "part": parts.shape, **others})
    if np.prod(shape) != np.prod(named):
        raise ValueError(f"id and part name colliders in the shape {named}, but {shape} are given")
    keys = np.empty(shape, s.KEY)
    keys["id"], keys["part"] = ids, parts
    return keys.reshape(-1), shape


def _listed(keys: Array) -> list[_Key]:
    return list(zip(keys["id"].tolist(), keys["part"].tolist(), strict=True))


class World(Queries):
    """Colliders: shapes put in place, each named by an id and a part of the caller's choice.

    An edit takes one id or an array of them, against which its other arguments broadcast. It is
    made whole or not at all, and the next query sees it.

    `origin` is the point about which coordinates are rounded to floats. By default it is zero,
    unless the first colliders that are added lie far out: then it is among them.
    """

    def __init__(self, *, origin: ArrayLike | None = None) -> None:
        self._origin = ZERO if origin is None else finite("origin", origin, (3,))
        self._has_origin = origin is not None
        self._handle = Handle(lib.rpb_world_destroy)
        check(lib.rpb_world_create(None, self._handle.out), "world")
        self._lock = Lock(rank=1)
        # Queries run on this, with no lock. An edit drops it, and so copies only beside a query.
        self._snapshot: Snapshot | None = None
        self._anchors: dict[_Key, _Anchor] = {}
        self._names = Names(None)

    @property
    def origin(self) -> Doubles:
        return self._origin.copy()

    def snapshot(self) -> Snapshot:
        snapshot = self._snapshot
        if snapshot is None:
            with self._lock.mutex:
                handle = Handle(lib.rpb_snapshot_release)
                check(lib.rpb_world_snapshot(self._handle, handle.out), "snapshot")
                self._snapshot = snapshot = Snapshot(handle, self._origin)
        return snapshot

    def add(
        self,
        id: ArrayLike,
        shape: Shape | Sequence[Shape],
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        *,
        transform: ArrayLike | None = None,
        part: ArrayLike = 0,
        layers: ArrayLike = 1,
    ) -> None:
        """Adds colliders, with one shape or a list of them.

        `rotation` is a quaternion (x, y, z, w). In place of position, rotation and scale,
        `transform` is a 4 x 4 matrix with the position in its last column.
        """
        is_list = isinstance(shape, (list, tuple))
        given = shape if isinstance(shape, (list, tuple)) else [shape]
        shapes = [require_shape("shape", each) for each in given]
        placement = Placement(position, rotation, scale, transform)
        bits = layer_bits("layers", layers)
        others = {"shape": (len(shapes),) if is_list else (), "layers": bits.shape}
        keys, grid = _read_keys(id, part, others | placement.shapes())
        if len(keys) == 0:
            return
        placement.flatten(grid)
        which = np.broadcast_to(np.arange(len(shapes)).reshape(others["shape"]), grid).ravel()

        colliders = np.zeros(len(keys), s.COLLIDER)
        colliders["id"], colliders["part"] = keys["id"], keys["part"]
        colliders["layers"] = np.broadcast_to(bits, grid).ravel()
        colliders["shape"] = np.array([each._handle.address for each in shapes])[which]
        colliders["transform"] = placement.transforms(len(keys))
        positions = np.zeros((len(keys), 3))
        if placement.position is not None:
            positions[:] = placement.position
        anchors = {}
        for row in np.flatnonzero(np.array([each._center is not ZERO for each in shapes])[which]):
            anchor = _Anchor(shapes[which[row]]._center, placement.precise(int(row), np.eye(4)))
            anchors[keys[row].item()] = anchor
            positions[row] = anchor.position()
        self._add(colliders, positions, anchors)

    def _add(self, colliders: Array, positions: Doubles, anchors: dict[_Key, _Anchor]) -> None:
        with self._lock.mutex:
            origin = self._origin if self._has_origin else find_center(sample(positions))
            precise = positions - origin
            rounded = packed(precise, np.float32)
            colliders["transform"][:, 3] = rounded
            lost = np.abs(rounded - precise).max() if np.isfinite(rounded).all() else 0
            if lost > _TOLERANCE:
                message = (
                    f"rounding moves a collider by {lost:.2g}, as it is far from the world's "
                    f"origin {origin.tolist()}; give World a nearer one"
                )
                warnings.warn(message, PrecisionWarning, stacklevel=3)
            self._snapshot = None
            status = lib.rpb_world_add_batch(self._handle, address(colliders), len(colliders))
            self._check(status, "add", colliders)
            self._origin, self._has_origin = origin, True
            self._anchors.update(anchors)
            self._names.forget(colliders)

    def move(
        self,
        id: ArrayLike,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        *,
        transform: ArrayLike | None = None,
        part: ArrayLike = 0,
        teleport: bool = False,
    ) -> None:
        """Moves colliders, which keep what is left out. A scale needs a rotation with it.

        With `teleport`, a history does not put them anywhere on the way.
        """
        placement = Placement(position, rotation, scale, transform)
        if not placement.shapes():
            raise TypeError("move needs a position, a rotation or a transform")
        if scale is not None and rotation is None:
            raise TypeError("move needs a rotation with a scale; (0, 0, 0, 1) is none")
        keys, grid = _read_keys(id, part, placement.shapes())
        placement.flatten(grid)
        arrays = {"ids": keys["id"], "parts": keys["part"]}
        if placement.rotation is not None:
            arrays["rotations"] = packed(placement.rotation, np.float32)
        if placement.scale is not None:
            arrays["scales"] = packed(placement.scale, np.float32)
        if teleport:
            arrays["flags"] = np.ones(len(keys), np.uint32)
        with self._lock.mutex:
            positions, anchors = self._find_positions(keys, placement)
            if placement.linear is None:
                arrays["positions"] = positions
            else:
                arrays["transforms"] = placement.transforms(len(keys))
                arrays["transforms"][:, 3] = positions
            moves = s.MoveArrays(count=len(keys))
            for name, array in arrays.items():
                setattr(moves, name, s.Array(address(array), array.strides[0]))
            self._snapshot = None
            self._check(lib.rpb_world_move_arrays(self._handle, c.byref(moves)), "move", keys)
            self._anchors.update(anchors)

    def _find_positions(
        self, keys: Array, placement: Placement
    ) -> tuple[Array, dict[_Key, _Anchor]]:
        """Where a move puts each collider about the origin, and the anchors that it changes."""
        if placement.position is None:
            kept = [self._describe(*key).transform[3] for key in _listed(keys)]
            positions = np.array(kept, np.float64).reshape(-1, 3)
        else:
            positions = placement.position - self._origin
        anchors = {}
        for row, key in enumerate(_listed(keys) if self._anchors else ()):
            if key in self._anchors:
                center, matrix = self._anchors[key]
                anchors[key] = _Anchor(center, placement.precise(row, matrix))
                positions[row] = anchors[key].position() - self._origin
        return packed(positions, np.float32), anchors

    def remove(self, id: ArrayLike, part: ArrayLike | None = None) -> None:
        """Removes colliders: every part of each id, unless `part` is given."""
        keys, _ = _read_keys(id, 0 if part is None else part, {})
        with self._lock.mutex:
            self._snapshot = None
            if part is None and len(keys) == 1:
                only = int(keys["id"][0])
                check(lib.rpb_world_remove_id(self._handle, only), f"id {only}")
                gone = [key for key in self._anchors if key[0] == only]
            else:
                keys = self._find_parts(keys["id"]) if part is None else keys
                status = lib.rpb_world_remove_batch(self._handle, address(keys), len(keys))
                self._check(status, "remove", keys)
                gone = _listed(keys) if self._anchors else []
            for key in gone:
                self._anchors.pop(key, None)

    def _find_parts(self, ids: Array) -> Array:
        keys = self._list()
        for missing in np.setdiff1d(ids, keys["id"])[:1]:
            check(NOT_FOUND, f"id {missing}")
        found: Array = keys[np.isin(keys["id"], ids)]
        return found

    def set_layers(self, id: ArrayLike, layers: ArrayLike, *, part: ArrayLike = 0) -> None:
        """Gives colliders other layers: the 32 bits that a query's `mask` is matched against."""
        given = layer_bits("layers", layers)
        keys, grid = _read_keys(id, part, {"layers": given.shape})
        bits = packed(np.broadcast_to(given, grid), np.uint32)
        with self._lock.mutex:
            self._snapshot = None
            arguments = (address(keys), address(bits), len(keys))
            self._check(lib.rpb_world_set_layers_batch(self._handle, *arguments), "layers", keys)

    def set_shape(self, id: int, shape: Shape, *, part: int = 0) -> None:
        """Gives one collider another shape, in the same place."""
        require_shape("shape", shape)
        key = integer("id", id, 0, MAX_ID), integer("part", part, 0, MAX_PART)
        with self._lock.mutex:
            before = self.get(*key)
            anchor = _Anchor(shape._center, before.transform)
            self._snapshot = None
            check(lib.rpb_world_set_shape(self._handle, *key, shape._handle), "set_shape")
            if (shape._center == before.shape._center).all():
                return
            columns = np.vstack([anchor.matrix[:3, :3].T, anchor.position() - self._origin])
            transform = packed(columns, np.float32)
            status = lib.rpb_world_move(self._handle, *key, address(transform))
            if status:
                lib.rpb_world_set_shape(self._handle, *key, before.shape._handle)
            check(status, "set_shape")
            self._anchors[key] = anchor

    def optimize(self) -> None:
        """Rebuilds the trees, as after adding a level piece by piece. It changes only speed."""
        with self._lock.mutex:
            self._snapshot = None
            check(lib.rpb_world_optimize(self._handle), "optimize")

    def get(self, id: int, part: int = 0) -> Collider:
        """One collider's shape, transform and layers."""
        key = integer("id", id, 0, MAX_ID), integer("part", part, 0, MAX_PART)
        with self._lock.mutex:
            desc = self._describe(*key)
            handle = Handle(lib.rpb_shape_release, lib.rpb_shape_retain(desc.shape))
            if key in self._anchors:
                center, matrix = self._anchors[key]
                return Collider(Shape(handle, center), matrix.copy(), desc.layers)
            matrix = np.eye(4)
            matrix[:3] = np.array(desc.transform).T
            matrix[:3, 3] += self._origin
            return Collider(Shape(handle), matrix, desc.layers)

    def colliders(self) -> list[tuple[int, int]]:
        """The id and part of each collider, in order."""
        return _listed(self._list())

    @property
    def bounds(self) -> Doubles:
        """The least and the greatest corner of a box around every collider, (2, 3)."""
        bounds = np.array([[np.inf] * 3, [-np.inf] * 3])
        with self._lock.mutex:
            for key in self.colliders():
                shape, transform, _ = self.get(*key)
                low, high = shape.bounds
                if (low <= high).all():
                    corners = np.array(list(itertools.product(*shape.bounds.T)))
                    placed = corners @ transform[:3, :3].T + transform[:3, 3]
                    bounds[0] = np.minimum(bounds[0], placed.min(axis=0))
                    bounds[1] = np.maximum(bounds[1], placed.max(axis=0))
        return bounds

    def names(self, id: ArrayLike, part: ArrayLike = 0) -> NDArray[np.object_]:
        """The names that a loaded file gave colliders, such as its nodes'; "" for any other."""
        return self._names.of_colliders(id, part)

    def materials(self, id: ArrayLike, part: ArrayLike, triangle: ArrayLike) -> NDArray[np.object_]:
        """The names of a loaded file's materials at some triangles; "" where there is none."""
        return self._names.of_materials(id, part, triangle)

    def __len__(self) -> int:
        with self._lock.mutex:
            return int(lib.rpb_world_list(self._handle, None, 0))

    def __repr__(self) -> str:
        count = len(self)
        return f"<World of {count} collider{'s' * (count != 1)}>"

    def __reduce__(self) -> NoReturn:
        self._handle.__reduce__()

    def _list(self) -> Array:
        with self._lock.mutex:
            keys = np.empty(len(self), s.KEY)
            lib.rpb_world_list(self._handle, address(keys), len(keys))
        return keys

    def _describe(self, id: int, part: int) -> s.ColliderDesc:
        desc = s.ColliderDesc()
        check(lib.rpb_world_get(self._handle, id, part, c.byref(desc)), f"id {id}, part {part}")
        return desc

    def _check(self, status: int, subject: str, keys: Array) -> None:
        """As `check`, but names the collider that is missing or is there already."""
        if status in (DUPLICATE, NOT_FOUND):
            present = set(self.colliders())
            for id, part in _listed(keys):
                if ((id, part) in present) == (status == DUPLICATE):
                    check(status, f"id {id}, part {part}")
                if status == DUPLICATE:
                    present.add((id, part))
        check(status, subject)
