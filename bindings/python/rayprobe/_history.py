"""Queries into a world's past."""

from __future__ import annotations

import ctypes as c
import sys
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as s
from ._arrays import integer, number, reals
from ._hits import Hits
from ._native import TIME, Handle, check, lib
from ._query import Query, RayOptions, SweepOptions
from ._shape import Probe, Shape
from ._snapshot import Snapshot
from ._threads import Lock
from ._world import World

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack


class History:
    """Records a world each tick, and answers for any time from its oldest tick to its newest.

    Between ticks, colliders are on their way. The oldest ticks are dropped to keep within both
    limits. A query's `time` broadcasts against its rays; one that is not held raises ValueError.
    """

    def __init__(self, world: World, *, max_ticks: int = 64, max_memory: int = 256 << 20) -> None:
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, not {type(world).__name__}")
        options = s.HistoryOptions(
            max_ticks=integer("max_ticks", max_ticks, 1, 1 << 20),
            max_memory=integer("max_memory", max_memory, 1, 2**63 - 1),
        )
        self._world = world
        self._handle = Handle(lib.rpb_history_destroy)
        check(lib.rpb_history_create(c.byref(options), self._handle.out), "history")
        self._lock = Lock(rank=0)

    def record(self, time: float) -> None:
        """Records the world as it is now, at a time later than the last, in any unit."""
        now = number("time", time)
        with self._lock.mutex, self._world._lock.mutex:
            status = lib.rpb_history_record(self._handle, self._world._handle, now)
            if status == TIME:
                raise ValueError(f"time {now} is not after the last, {self._info().newest_time}")
            check(status, "record")
            self._world._keeps_origin |= len(self._world) > 0

    def clear(self) -> None:
        """Forgets every tick."""
        with self._lock.mutex:
            lib.rpb_history_clear(self._handle)

    @property
    def span(self) -> tuple[float, float] | None:
        """The oldest and the newest time, or None with no ticks."""
        info = self._info()
        return (info.oldest_time, info.newest_time) if info.tick_count else None

    def __len__(self) -> int:
        return int(self._info().tick_count)

    def snapshot(self, time: float) -> Snapshot:
        """The world at one time, for every query. It copies nothing, and outlives its ticks."""
        then, handle = number("time", time), Handle(lib.rpb_snapshot_release)
        with self._lock.mutex:
            self._require(then)
            check(lib.rpb_history_snapshot(self._handle, then, handle.out), "snapshot")
            return Snapshot(handle, self._world._origin)

    def cast(
        self,
        time: ArrayLike,
        origins: ArrayLike,
        directions: ArrayLike,
        **options: Unpack[RayOptions],
    ) -> Hits:
        """`World.cast`, with each ray at its own time."""
        query = Query(options, RayOptions).rays(origins, directions)
        with self._lock.mutex:
            return self._aim(query, time).hits(lib.rpb_py_cast)

    def occluded(
        self,
        time: ArrayLike,
        origins: ArrayLike,
        directions: ArrayLike,
        **options: Unpack[RayOptions],
    ) -> NDArray[np.bool_]:
        """`World.occluded`, with each ray at its own time."""
        query = Query(options, RayOptions).rays(origins, directions)
        with self._lock.mutex:
            return self._aim(query, time).answers(lib.rpb_py_occluded)

    def sweep(
        self,
        time: ArrayLike,
        probe: Shape | Probe,
        origins: ArrayLike,
        directions: ArrayLike,
        **options: Unpack[SweepOptions],
    ) -> Hits:
        """`World.sweep`, with each sweep at its own time."""
        query = Query(options, SweepOptions).probe(probe).rays(origins, directions)
        with self._lock.mutex:
            return self._aim(query, time).hits(lib.rpb_py_cast)

    def _aim(self, query: Query, time: ArrayLike) -> Query:
        times = reals("time", time)
        if times.size:
            self._require(float(times.min()))
            self._require(float(times.max()))
        return query.of_history(self._handle, self._world._origin, times)

    def _require(self, time: float) -> None:
        span = self.span
        if span is None:
            raise ValueError("the history has no ticks")
        if not span[0] <= time <= span[1]:
            raise ValueError(f"time {time} is outside the history, from {span[0]} to {span[1]}")

    def _info(self) -> s.HistoryInfo:
        info = s.HistoryInfo()
        with self._lock.mutex:
            check(lib.rpb_history_get_info(self._handle, c.byref(info)), "history")
        return info
