"""A world of colliders, and its edits."""

from __future__ import annotations

import ctypes as c
import itertools
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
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
    ids,
    integers,
    layer_bits,
    packed,
)
from ._names import Names
from ._native import DUPLICATE, NOT_FOUND, Handle, check, lib
from ._placement import ZERO, Anchor, Placement, find_center, sample
from ._shape import Shape, require_shape
from ._snapshot import Queries, Snapshot
from ._threads import Lock

_Key = tuple[int, int]

# From here out, floats are 1/64 of a unit apart.
_COARSE = 2.0**17


class PrecisionWarning(UserWarning):
    """A collider is too far from its world's origin for floats to place it well."""


class Collider(NamedTuple):
    """What `World.get` returns. `transform` is 4 x 4, in the caller's coordinates."""

    shape: Shape
    transform: Doubles
    layers: int


def _read_keys(
    id: ArrayLike, part: ArrayLike, others: dict[str, tuple[int, ...]]
) -> tuple[Array, tuple[int, ...]]:
    """Flat keys for C, and the shape that they and the other arguments broadcast to."""
    given, parts = ids("id", id), integers("part", part, 0, MAX_PART)
    named = broadcast({"id": given.shape, "part": parts.shape})
    shape = broadcast({"id": given.shape, "part": parts.shape, **others})
    if math.prod(shape) != math.prod(named):
        raise ValueError(f"id and part name colliders in the shape {named}, but {shape} are given")
    keys = np.empty(shape, s.KEY)
    keys["id"], keys["part"] = given, parts
    return keys.reshape(-1), shape


def _read_key(id: int, part: int) -> _Key:
    keys, shape = _read_keys(id, part, {})
    if shape:
        raise TypeError(f"id and part must name one collider, not an array of shape {shape}")
    return _listed(keys)[0]


def _round_about(origin: Doubles, positions: Doubles) -> Array:
    """Positions as C takes them, with a warning to an edit's caller if floats are coarse there."""
    rounded = packed(positions - origin, np.float32)
    if _COARSE <= (reach := np.abs(rounded).max()) < np.inf:
        message = (
            f"a collider is so far from the world's origin, {origin.tolist()}, that coordinates "
            f"there are rounded to steps of {np.spacing(reach):.2g}; give World a nearer origin"
        )
        warnings.warn(message, PrecisionWarning, stacklevel=3)
    return rounded


def _listed(keys: Array) -> list[_Key]:
    return list(zip(keys["id"].tolist(), keys["part"].tolist(), strict=True))


class World(Queries):
    """Colliders: shapes put in place, each named by an id and a part of the caller's choice.

    An edit takes one id or an array of them, against which its other arguments broadcast. It is
    made whole or not at all, and the next query sees it.

    `origin` is the point about which coordinates are rounded to floats. By default it is zero,
    unless the first colliders lie far out, or one move takes them all far off: then it is among
    them. It stays once a history has recorded the world.
    """

    def __init__(self, *, origin: ArrayLike | None = None) -> None:
        self._origin = ZERO if origin is None else finite("origin", origin, (3,))
        self._keeps_origin = origin is not None
        self._handle = Handle(lib.rpb_world_destroy)
        check(lib.rpb_world_create(None, self._handle.out), "world")
        self._lock = Lock(rank=1)
        # Queries run on this, with no lock. An edit drops it, and so copies only beside a query.
        self._snapshot: Snapshot | None = None
        self._anchors: dict[_Key, Anchor] = {}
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
        keys, grid = _read_keys(integers("id", id, 0, MAX_ID), part, others | placement.shapes())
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
            anchor = placement.anchor(int(row), Anchor(shapes[which[row]]._center, np.eye(4)))
            # C is given a whole transform, from which it takes the scale.
            anchors[keys[row].item()] = anchor._replace(scale=None)
            positions[row] = anchor.position()
        with self._lock.mutex:
            is_settled = self._keeps_origin or len(self) > 0
            origin = self._origin if is_settled else find_center(sample(positions))
            colliders["transform"][:, 3] = _round_about(origin, positions)
            arguments = (address(colliders), len(colliders))
            status = self._edit(lib.rpb_world_add_batch, arguments, anchors, origin)
            self._check(status, "add", keys)
            self._names.forget(keys)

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
        if len(keys) == 0:
            return
        placement.flatten(grid)
        arrays = {"ids": keys["id"], "parts": keys["part"]}
        if placement.rotation is not None:
            arrays["rotations"] = packed(placement.rotation, np.float32)
        if placement.scale is not None:
            arrays["scales"] = packed(placement.scale, np.float32)
        if teleport:
            arrays["flags"] = np.ones(len(keys), np.uint32)
        with self._lock.mutex:
            precise, anchors = self._find_positions(keys, placement)
            origin = self._follow(keys, precise)
            positions = _round_about(origin, precise)
            if placement.linear is None:
                arrays["positions"] = positions
            else:
                arrays["transforms"] = placement.transforms(len(keys))
                arrays["transforms"][:, 3] = positions
            moves = s.MoveArrays(count=len(keys))
            for name, array in arrays.items():
                setattr(moves, name, s.Array(address(array), array.strides[0]))
            status = self._edit(lib.rpb_world_move_arrays, (c.byref(moves),), anchors, origin)
            self._check(status, "move", keys)

    def _find_positions(
        self, keys: Array, placement: Placement
    ) -> tuple[Doubles, dict[_Key, Anchor]]:
        """Where a move puts each collider, and the anchors that it changes."""
        if placement.position is None:
            kept = [self._describe(*key).transform[3] for key in _listed(keys)]
            positions = np.array(kept, np.float64) + self._origin
        else:
            positions = placement.position.astype(np.float64)
        anchors = {}
        for row, key in enumerate(_listed(keys) if self._anchors else ()):
            if key in self._anchors:
                anchors[key] = placement.anchor(row, self._anchors[key])
                positions[row] = anchors[key].position()
        return positions, anchors

    def _follow(self, keys: Array, positions: Doubles) -> Doubles:
        """The origin after a move: a new one if that takes every collider far from this one."""
        if self._keeps_origin or len(keys) < len(self):
            return self._origin
        few = sample(positions)
        if find_center(few - self._origin) is ZERO or len(set(_listed(keys))) < len(self):
            return self._origin
        return find_center(few)

    def remove(self, id: ArrayLike, part: ArrayLike | None = None) -> None:
        """Removes colliders: every part of each id, unless `part` is given."""
        keys, _ = _read_keys(id, 0 if part is None else part, {})
        with self._lock.mutex:
            if part is None and len(keys) == 1:
                only = int(keys["id"][0])
                gone = dict.fromkeys(key for key in self._anchors if key[0] == only)
                check(self._edit(lib.rpb_world_remove_id, (only,), gone), f"id {only}")
                return
            keys = self._find_parts(keys["id"]) if part is None else keys
            gone = dict.fromkeys(_listed(keys) if self._anchors else ())
            status = self._edit(lib.rpb_world_remove_batch, (address(keys), len(keys)), gone)
            self._check(status, "remove", keys)

    def _find_parts(self, wanted: Array) -> Array:
        # Sets, since np.unique aborts the process if a daemon thread is in it at exit.
        keys, chosen = self._list(), set(wanted.tolist())
        present = keys["id"].tolist()
        if missing := chosen.difference(present):
            check(NOT_FOUND, f"id {min(missing)}")
        found: Array = keys[np.array([id in chosen for id in present], np.bool_)]
        return found

    def set_layers(self, id: ArrayLike, layers: ArrayLike, *, part: ArrayLike = 0) -> None:
        """Gives colliders other layers: the 32 bits that a query's `mask` is matched against."""
        given = layer_bits("layers", layers)
        keys, grid = _read_keys(id, part, {"layers": given.shape})
        bits = packed(np.broadcast_to(given, grid), np.uint32)
        with self._lock.mutex:
            arguments = (address(keys), address(bits), len(keys))
            self._check(self._edit(lib.rpb_world_set_layers_batch, arguments), "set_layers", keys)

    def set_shape(self, id: int, shape: Shape, *, part: int = 0) -> None:
        """Gives one collider another shape, in the same place."""
        require_shape("shape", shape)
        key = _read_key(id, part)
        with self._lock.mutex:
            before = self.get(*key)
            anchor = Anchor(shape._center, before.transform)
            if (shape._center == before.shape._center).all():
                check(self._edit(lib.rpb_world_set_shape, (*key, shape._handle)), "set_shape")
                return
            position = anchor.position()[None]
            origin = self._follow(np.array([key], s.KEY), position)
            columns = np.vstack([anchor.matrix[:3, :3].T, _round_about(origin, position)])
            transform = packed(columns, np.float32)
            check(self._edit(lib.rpb_world_set_shape, (*key, shape._handle)), "set_shape")
            arguments = (*key, address(transform))
            status = self._edit(lib.rpb_world_move, arguments, {key: anchor}, origin)
            if status:
                self._edit(lib.rpb_world_set_shape, (*key, before.shape._handle))
            check(status, "set_shape")

    def optimize(self) -> None:
        """Rebuilds the trees, as after adding a level piece by piece. It changes only speed."""
        with self._lock.mutex:
            check(self._edit(lib.rpb_world_optimize, ()), "optimize")

    def get(self, id: int, part: int = 0) -> Collider:
        """One collider's shape, transform and layers."""
        key = _read_key(id, part)
        with self._lock.mutex:
            desc = self._describe(*key)
            handle = Handle(lib.rpb_shape_release, lib.rpb_shape_retain(desc.shape))
            if key in self._anchors:
                center, matrix, _ = self._anchors[key]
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

    def _edit(
        self,
        edit: Callable[..., int],
        arguments: tuple[object, ...],
        anchors: Mapping[_Key, Anchor | None] = {},
        origin: Doubles | None = None,
    ) -> int:
        """Makes an edit in C, under the caller's lock, with the anchors and origin that go with it.

        Those are set first and undone on failure, since Ctrl-C during the edit is raised as soon
        as it returns.
        """
        old_anchors, old_origin = {key: self._anchors.get(key) for key in anchors}, self._origin
        self._snapshot = None
        self._adopt(anchors, old_origin if origin is None else origin)
        status = edit(self._handle, *arguments)
        if status:
            self._adopt(old_anchors, old_origin)
        return status

    def _adopt(self, anchors: Mapping[_Key, Anchor | None], origin: Doubles) -> None:
        self._origin = origin
        for key, anchor in anchors.items():
            if anchor is None:
                self._anchors.pop(key, None)
            else:
                self._anchors[key] = anchor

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
