"""The queries, which a world and its snapshots share."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Doubles
from ._hits import HitList, Hits, Image
from ._native import Handle, lib
from ._query import (
    ALL,
    OVERLAP,
    THROUGH,
    ClosestOptions,
    PointOptions,
    Query,
    RayOptions,
    SweepOptions,
)
from ._sensors import Camera, Lidar
from ._shape import Probe, Shape

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack


class Queries:
    """Each answers for one state of the colliders, whatever other threads do meanwhile.

    Vectors have shape (..., 3), and broadcast against each other and the options.
    """

    def snapshot(self) -> Snapshot:
        """The colliders as they are now, whatever becomes of them. It copies nothing."""
        raise NotImplementedError

    def _aim(self, query: Query) -> Query:
        snapshot = self.snapshot()
        return query.of_world(snapshot._handle, snapshot._origin)

    def cast(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]
    ) -> Hits:
        """The nearest hit of each ray. A ray that is not finite, or has no direction, misses."""
        return self._aim(Query(options, RayOptions).rays(origins, directions)).hits(lib.rpb_py_cast)

    def occluded(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything: the same answer as `cast`, sooner."""
        query = Query(options, RayOptions).rays(origins, directions)
        return self._aim(query).answers(lib.rpb_py_occluded)

    def cast_all(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]
    ) -> HitList:
        """Each ray's nearest hit on each collider, nearest first."""
        return self._aim(Query(options, RayOptions).rays(origins, directions)).hit_list(ALL)

    def cast_through(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[RayOptions]
    ) -> HitList:
        """Every surface that each ray crosses, in or out, nearest first."""
        return self._aim(Query(options, RayOptions).rays(origins, directions)).hit_list(THROUGH)

    def render(self, camera: Camera, **options: Unpack[RayOptions]) -> Image:
        """What each pixel sees: `cast` of the camera's rays, and the depth along its axis."""
        if not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {type(camera).__name__}")
        return self._aim(Query(options, RayOptions).sensor(camera)).image()

    def scan(self, lidar: Lidar, **options: Unpack[RayOptions]) -> Hits:
        """`cast` of a lidar's rays, in the shape (channels, columns)."""
        if not isinstance(lidar, Lidar):
            raise TypeError(f"lidar must be a Lidar, not {type(lidar).__name__}")
        return self._aim(Query(options, RayOptions).sensor(lidar)).hits(lib.rpb_py_cast)

    def sweep(
        self,
        probe: Shape | Probe,
        origins: ArrayLike,
        directions: ArrayLike,
        **options: Unpack[SweepOptions],
    ) -> Hits:
        """Carries a solid along each ray: how far it gets, and the contact that stops it."""
        query = Query(options, SweepOptions).probe(probe).rays(origins, directions)
        return self._aim(query).hits(lib.rpb_py_cast)

    def sweep_all(
        self,
        probe: Shape | Probe,
        origins: ArrayLike,
        directions: ArrayLike,
        **options: Unpack[SweepOptions],
    ) -> HitList:
        """Each sweep's first contact with each collider, nearest first."""
        query = Query(options, SweepOptions).probe(probe).rays(origins, directions)
        return self._aim(query).hit_list(ALL)

    def overlap(
        self, probe: Shape | Probe, positions: ArrayLike, **options: Unpack[PointOptions]
    ) -> HitList:
        """The colliders that a solid touches at each position, in order of id and part."""
        query = Query(options, PointOptions).probe(probe).points(positions, "positions")
        return self._aim(query).hit_list(OVERLAP)

    def closest(self, points: ArrayLike, **options: Unpack[ClosestOptions]) -> Hits:
        """The nearest point of any collider. Within a solid it is the point itself."""
        return self._aim(Query(options, ClosestOptions).points(points)).hits(lib.rpb_py_closest)

    def contains(self, points: ArrayLike, **options: Unpack[PointOptions]) -> NDArray[np.bool_]:
        """Whether each point is in a solid or within the meshes."""
        return self._aim(Query(options, PointOptions).points(points)).answers(lib.rpb_py_contains)

    def signed_distance(
        self, points: ArrayLike, **options: Unpack[PointOptions]
    ) -> NDArray[np.float32]:
        """To the nearest surface, negative inside. It is NaN for a point that is not finite."""
        query = Query(options, PointOptions).points(points)
        return self._aim(query).distances(lib.rpb_py_signed_distance)


class Snapshot(Queries):
    """A world at one moment, from `World.snapshot` or `History.snapshot`."""

    def __init__(self, handle: Handle, origin: Doubles) -> None:
        self._handle, self._origin = handle, origin

    def snapshot(self) -> Snapshot:
        return self
