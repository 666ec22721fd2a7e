"""A drop-in for trimesh's `mesh.ray`. It does not import trimesh."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._hits import Hits
from ._shape import Shape
from ._world import World

__all__ = ["RayMeshIntersector"]

_Indices = NDArray[np.int64]
_Points = NDArray[np.float64]


class _Mesh(Protocol):
    """Its hash follows its vertices and faces."""

    @property
    def vertices(self) -> ArrayLike: ...
    @property
    def faces(self) -> ArrayLike: ...


class RayMeshIntersector:
    """Set `mesh.ray = RayMeshIntersector(mesh)`. It follows the mesh's edits and transforms.

    A ray through an edge or a vertex gets one hit there, and not one for each triangle.
    """

    def __init__(self, mesh: _Mesh) -> None:
        self.mesh = mesh
        self._built: tuple[int, World] | None = None

    def __reduce__(self) -> tuple[type[RayMeshIntersector], tuple[None], dict[str, Any]]:
        # The mesh holds this in turn, so it comes as state. The world is built again on demand.
        return type(self), (None,), {"mesh": self.mesh}

    @property
    def world(self) -> World:
        """The mesh as it is now, as collider 0, for any other query."""
        built, version = self._built, hash(self.mesh)
        if built is None or built[0] != version:
            world = World()
            vertices = np.asarray(self.mesh.vertices, np.float64).reshape(-1, 3)
            world.add(0, Shape.mesh(vertices, np.asarray(self.mesh.faces, np.int64).reshape(-1, 3)))
            self._built = built = version, world
        return built[1]

    def intersects_id(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        return_locations: bool = False,
        multiple_hits: bool = True,
        *,
        max_hits: int | None = None,
        **_tuning: object,
    ) -> tuple[_Indices, _Indices] | tuple[_Indices, _Indices, _Points]:
        """Each hit's triangle, its ray and, if asked, its place: ray by ray, and nearest first."""
        hits, rays = self._find(ray_origins, ray_directions, max_hits if multiple_hits else 1)
        triangles = hits.triangle.astype(np.int64)
        return (triangles, rays, hits.position) if return_locations else (triangles, rays)

    def intersects_location(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        multiple_hits: bool = True,
        *,
        max_hits: int | None = None,
        **_tuning: object,
    ) -> tuple[_Points, _Indices, _Indices]:
        """Each hit's place, its ray and its triangle."""
        hits, rays = self._find(ray_origins, ray_directions, max_hits if multiple_hits else 1)
        return hits.position, rays, hits.triangle.astype(np.int64)

    def intersects_first(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, **_tuning: object
    ) -> _Indices:
        """The first triangle of each ray, or -1."""
        return self.world.cast(ray_origins, ray_directions).triangle.astype(np.int64).ravel()

    def intersects_any(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, **_tuning: object
    ) -> NDArray[np.bool_]:
        """Whether each ray hits the mesh."""
        return self.world.occluded(ray_origins, ray_directions).ravel()

    def contains_points(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Whether each point is inside, which `mesh.contains` asks."""
        return self.world.contains(points).ravel()

    def _find(
        self, origins: ArrayLike, directions: ArrayLike, most: int | None
    ) -> tuple[Hits, _Indices]:
        if most == 1:
            first = self.world.cast(origins, directions)[None]
            return first[first.hit], np.flatnonzero(first.hit)
        hits = self.world.cast_through(origins, directions)
        if most is None:
            return hits, hits.ray
        is_kept = np.arange(len(hits)) - np.searchsorted(hits.ray, hits.ray) < most
        return hits[is_kept], hits.ray[is_kept]
