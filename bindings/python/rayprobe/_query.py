"""Describes one query to the glue, and runs it in chunks."""

from __future__ import annotations

import ctypes as c
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as s
from ._arrays import Array, Doubles, address, broadcast, ids, layer_bits, packed, reals
from ._hits import HitList, Hits, Image, allocate
from ._native import Handle, check, lib
from ._sensors import Sensor
from ._shape import Probe, Shape
from ._threads import spread


class PointOptions(TypedDict, total=False):
    """The keywords of every query."""

    mask: ArrayLike
    """Only colliders whose layers share a bit with this count. It broadcasts."""
    ignore: ArrayLike | Iterable[int]
    """Ids that the whole call passes through."""
    threads: int | None
    """At most this many; by default, one for each core that the process may use."""


class ClosestOptions(PointOptions, total=False):
    max_distance: ArrayLike
    """Inclusive. It broadcasts."""


class _PathOptions(ClosestOptions, total=False):
    min_distance: ArrayLike
    """Inclusive. It broadcasts."""
    ignore_id: ArrayLike
    """An id for each ray to pass through, or -1 for none. It broadcasts."""
    cull_back_faces: bool


class RayOptions(_PathOptions, total=False):
    inside: Literal["skip", "start", "exit"]
    """What a ray hits of a solid that it starts in."""


class SweepOptions(_PathOptions, total=False):
    skip_overlaps: bool
    """Pass through what the probe starts sunk in."""


_INSIDE_RULES = ("skip", "start", "exit")

# rpb_py_listing.
ALL, THROUGH, OVERLAP = range(3)

# The most items in a chunk: a few milliseconds of rays, or some tens of other queries.
_MOST_RAYS, _MOST_OTHERS = 1 << 17, 1 << 13
# The hits that a listing has room for at first.
_LIST_ROOM = 1 << 12


def _unwrap(array: Array) -> Array:
    """A NumPy scalar for an array with no axes, as NumPy's own functions give."""
    return array if array.ndim else array[()]


class Query:
    """One call's arguments. It keeps alive all that its C struct points to."""

    def __init__(self, options: Mapping[str, Any], allowed: type) -> None:
        self._desc = s.PyQuery()
        self._inputs: dict[str, tuple[str, Array, tuple[int, ...]]] = {}
        self._probe: Probe | None = None
        self._threads = options.get("threads")
        for name in options:
            if name not in allowed.__annotations__:
                known = ", ".join(sorted(allowed.__annotations__))
                raise TypeError(f"unexpected keyword argument {name!r}; the options are {known}")
        self._read_range(options)
        self._read_filters(options)

    def _read_range(self, options: Mapping[str, Any]) -> None:
        ends = {"min_distance": 0.0, "max_distance": math.inf}
        for name in ends:
            if name in options:
                array = reals(name, options[name])
                self._put(name + "s", name, array)
                if array.ndim == 0:
                    ends[name] = float(array)
        least, most = ends.values()
        if not 0 <= least <= most:
            raise ValueError(f"0 <= min_distance <= max_distance is false of {least} and {most}")

    def _read_filters(self, options: Mapping[str, Any]) -> None:
        rules = self._desc.options
        if "mask" in options:
            self._put("masks", "mask", layer_bits("mask", options["mask"]))
        if "ignore_id" in options:
            self._put("ignore_ids", "ignore_id", ids("ignore_id", options["ignore_id"]))
        if "ignore" in options:
            given = options["ignore"]
            if isinstance(given, Iterable) and not isinstance(given, np.ndarray):
                given = list(given)
            self._ignored = packed(ids("ignore", given), np.int64)
            rules.ignored_ids, rules.ignored_count = address(self._ignored), self._ignored.size
        inside = options.get("inside", "skip")
        if inside not in _INSIDE_RULES:
            raise ValueError(f"inside must be 'skip', 'start' or 'exit', not {inside!r}")
        rules.inside = _INSIDE_RULES.index(inside)
        rules.cull_back_faces = bool(options.get("cull_back_faces"))
        rules.skip_overlaps = bool(options.get("skip_overlaps"))

    def _put(self, field: str, name: str, array: Array, is_vector: bool = False) -> None:
        self._inputs[field] = name, array, array.shape[:-1] if is_vector else array.shape

    def points(self, points: ArrayLike, name: str = "points") -> Query:
        self._put("origins", name, reals(name, points, (3,)), is_vector=True)
        return self

    def rays(self, origins: ArrayLike, directions: ArrayLike) -> Query:
        self.points(origins, "origins")
        self._put("directions", "directions", reals("directions", directions, (3,)), is_vector=True)
        return self

    def sensor(self, sensor: Sensor) -> Query:
        self._put("gains", "the sensor's rows", sensor._gains)
        self._put("offsets", "the sensor's rows", sensor._offsets, is_vector=True)
        self._put("directions", "the sensor's columns", sensor._across, is_vector=True)
        return self.points(sensor.position)

    def probe(self, probe: Shape | Probe) -> Query:
        self._probe = probe if isinstance(probe, Probe) else Probe(probe)
        self._desc.probe = c.pointer(self._probe._desc)
        return self

    def of_world(self, snapshot: Handle, origin: Doubles) -> Query:
        self._desc.world = snapshot.address
        return self._of(snapshot, origin)

    def of_history(self, history: Handle, origin: Doubles, times: Array) -> Query:
        self._desc.history = history.address
        self._put("times", "time", times)
        return self._of(history, origin)

    def _of(self, target: Handle, origin: Doubles) -> Query:
        self._target = target
        self._desc.origin = self._desc.origin_of_inputs = s.Dvec(*origin.tolist())
        if self._probe is not None:
            self._desc.origin_of_inputs = s.Dvec(*(origin - self._probe._offset).tolist())
        return self

    def _lay_out(self) -> tuple[int, ...]:
        """Gives C each input's strides along the axes of the result, and returns its shape."""
        shape = broadcast({name: leading for name, _, leading in self._inputs.values()})
        # Counted from the end, where broadcasting aligns them.
        axes = [axis for axis in range(-len(shape), 0) if shape[axis] > 1]
        if len(axes) > s.MAX_AXES:
            raise ValueError(f"a query has at most {s.MAX_AXES} axes, not {len(axes)}")
        grid = self._desc.grid
        grid.axis_count = len(axes) or 1
        grid.lengths[: grid.axis_count] = [shape[axis] for axis in axes] or [1]
        for field, (_, array, leading) in self._inputs.items():
            desc = getattr(self._desc, field)
            desc.data, desc.is_float32 = address(array), array.itemsize == 4
            strides = array.strides[: len(leading)]
            if array.ndim > len(leading):
                desc.component_stride = array.strides[-1]
            for slot, axis in enumerate(axes):
                if -axis <= len(leading) and leading[axis] > 1:
                    desc.strides[slot] = strides[axis]
        return shape

    @property
    def _has_lone_rays(self) -> bool:
        return "directions" in self._inputs and self._probe is None

    def _run(self, function: Callable[..., int], shape: tuple[int, ...]) -> None:
        def work(first: int, count: int) -> None:
            check(function(c.byref(self._desc), first, count), "query")

        most = _MOST_RAYS if self._has_lone_rays else _MOST_OTHERS
        spread(work, math.prod(shape), most, self._threads)

    def hits(self, function: Callable[..., int]) -> Hits:
        shape = self._lay_out()
        arrays = allocate(shape, self._desc.hits, can_sink=not self._has_lone_rays)
        self._run(function, shape)
        return Hits(**{name: _unwrap(array) for name, array in arrays.items()})

    def image(self) -> Image:
        shape = self._lay_out()
        arrays = allocate(shape, self._desc.hits, can_sink=False)
        depth = np.empty(shape, np.float32)
        self._desc.distances = address(depth)
        self._run(lib.rpb_py_cast, shape)
        return Image(**arrays, depth=depth)

    def answers(self, function: Callable[..., int]) -> NDArray[np.bool_]:
        answers = np.empty(self._lay_out(), np.bool_)
        self._desc.answers = address(answers)
        self._run(function, answers.shape)
        return _unwrap(answers)

    def distances(self, function: Callable[..., int]) -> NDArray[np.float32]:
        distances = np.empty(self._lay_out(), np.float32)
        self._desc.distances = address(distances)
        self._run(function, distances.shape)
        return _unwrap(distances)

    def hit_list(self, listing: int) -> HitList:
        shape = self._lay_out()
        counts = np.empty(math.prod(shape), np.int64)
        pieces: dict[int, Array] = {}

        def work(first: int, count: int) -> None:
            room, end = _LIST_ROOM, first + count
            while first < end:
                found = np.empty((room, c.sizeof(s.Hit) // 8), np.uint64)
                outputs = (address(found), room, address(counts))
                done = lib.rpb_py_list(c.byref(self._desc), listing, first, end - first, *outputs)
                pieces[first] = found[: counts[first : first + done].sum()].copy()
                first += done
                if first < end:
                    room = max(room, 4 * int(counts[first]))

        spread(work, len(counts), _MOST_OTHERS, self._threads)
        columns, row = self._desc.hits, 0
        arrays = allocate((int(counts.sum()),), columns, can_sink=not self._has_lone_rays)
        for first in sorted(pieces):
            piece = pieces.pop(first)
            origin = c.byref(self._desc.origin)
            lib.rpb_py_scatter(address(piece), 1, len(piece), origin, c.byref(columns), row)
            row += len(piece)
        rays = np.repeat(np.arange(len(counts), dtype=np.int64), counts)
        return HitList(**arrays, ray=rays, count=counts.reshape(shape))
