"""Shapes: immutable geometry that any number of colliders, worlds and threads can share."""

from __future__ import annotations

import ctypes as c
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _structs as s
from ._arrays import Array, Doubles, address, finite, integer, integers, number, packed, reals
from ._native import Handle, check, lib
from ._placement import ZERO, Anchor, Placement, find_center, sample

# In the order of rpb_shape_type.
_TYPES = (
    *("box", "sphere", "capsule", "cylinder", "cone", "hull", "mesh"),
    *("wedge", "corner_wedge", "convex", "heightfield", "skin"),
)
_MAX_SIDE = 8193


def _narrow(points: Array, center: Doubles) -> Array:
    return packed(points - center if center.any() else points, np.float32)


def _read_mesh(vertices: ArrayLike, faces: ArrayLike | None) -> tuple[Array, Array | None]:
    points = reals("vertices", vertices, (3,))
    if faces is None:
        if points.size % 9 or points.shape[1:] not in ((3,), (3, 3)):
            raise ValueError(
                f"with no faces, vertices must have shape (n, 3, 3) or (3 n, 3), not {points.shape}"
            )
        return points.reshape(-1, 3), None
    if points.ndim != 2:
        raise ValueError(f"vertices must have shape (n, 3), not {points.shape}")
    indices = integers(f"faces, for {len(points)} vertices,", faces, 0, len(points) - 1)
    if indices.shape != (0,) and (indices.ndim != 2 or indices.shape[1] != 3):
        raise ValueError(f"faces must be triangles, of shape (n, 3), not {indices.shape}")
    return points, packed(indices.reshape(-1, 3), np.uint32)


def _read_heights(heights: ArrayLike, least: int) -> Array:
    samples = reals("heights", heights)
    if samples.ndim != 2 or min(samples.shape) < least or max(samples.shape) > _MAX_SIDE:
        raise ValueError(
            f"heights must have shape (rows, columns), each from {least} to {_MAX_SIDE}, "
            f"not {samples.shape}"
        )
    if isinstance(heights, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(heights), np.nan, samples)
    return samples


class Shape:
    """Geometry, made by one of the static methods. Solids are centred, with their axis along Y."""

    def __init__(self, handle: Handle, center: Doubles = ZERO) -> None:
        if not isinstance(handle, Handle):
            raise TypeError("make a Shape with one of its static methods, such as Shape.mesh")
        self._handle = handle
        # C holds the points less this, which a world adds to the collider's position in doubles.
        self._center = center

    @staticmethod
    def box(size: ArrayLike) -> Shape:
        """A box with these full extents, or a cube with one."""
        return _make_box("box", lib.rpb_shape_box, size)

    @staticmethod
    def wedge(size: ArrayLike) -> Shape:
        """A box cut along a slope, from its bottom edge at -Z up to its top edge at +Z."""
        return _make_box("wedge", lib.rpb_shape_wedge, size)

    @staticmethod
    def corner_wedge(size: ArrayLike) -> Shape:
        """The pyramid from a box's bottom face to its top corner at +X and -Z."""
        return _make_box("corner wedge", lib.rpb_shape_corner_wedge, size)

    @staticmethod
    def sphere(radius: float) -> Shape:
        desc = s.SphereDesc(radius=number("radius", radius))
        return _make("sphere", lib.rpb_shape_sphere, c.byref(desc))

    @staticmethod
    def capsule(radius: float, height: float) -> Shape:
        """`height` is between the centres of the caps."""
        desc = s.CapsuleDesc(radius=number("radius", radius), height=number("height", height))
        return _make("capsule", lib.rpb_shape_capsule, c.byref(desc))

    @staticmethod
    def cylinder(radius: float, height: float, *, radius_top: float | None = None) -> Shape:
        """With `radius_top` it tapers from `radius` at the bottom."""
        desc = s.CylinderDesc(
            radius_bottom=number("radius", radius),
            radius_top=number("radius_top", radius if radius_top is None else radius_top),
            height=number("height", height),
        )
        return _make("cylinder", lib.rpb_shape_cylinder, c.byref(desc))

    @staticmethod
    def cone(radius: float, height: float) -> Shape:
        """Its apex is at +Y."""
        desc = s.ConeDesc(radius=number("radius", radius), height=number("height", height))
        return _make("cone", lib.rpb_shape_cone, c.byref(desc))

    @staticmethod
    def hull(points: ArrayLike) -> Shape:
        """The convex hull of points of shape (..., 3), as a solid."""
        given = reals("points", points, (3,)).reshape(-1, 3)
        center = find_center(sample(given))
        floats = _narrow(given, center)
        desc = s.HullDesc(points=address(floats), point_count=len(floats))
        return _make("hull", lib.rpb_shape_hull, c.byref(desc), center=center)

    @staticmethod
    def mesh(vertices: ArrayLike, faces: ArrayLike | None = None) -> Shape:
        """Triangles, open or closed: (n, 3) vertices and (m, 3) faces, or (m, 3, 3) corners."""
        points, indices = _read_mesh(vertices, faces)
        used = sample(points) if indices is None else points[sample(indices).ravel()]
        return _make_mesh(points, indices, find_center(used), lib.rpb_shape_mesh)

    @staticmethod
    def heightfield(heights: ArrayLike, spacing: ArrayLike = 1.0) -> Shape:
        """Terrain with `heights[row, column]` at x = column * spacing[0], z = row * spacing[1].

        A NaN or a masked sample is a hole.
        """
        samples = _read_heights(heights, least=2)
        steps = np.broadcast_to(finite("spacing", spacing, (), (2,)), 2)
        if (steps <= 0).any():
            raise ValueError(f"spacing must be above 0, not {steps.tolist()}")
        center = find_center(sample(samples.reshape(-1, 1)) * np.array([0.0, 1.0, 0.0]))
        floats = _narrow(samples, center[1:2])
        grid = s.HeightfieldGrid(floats.shape[1], floats.shape[0], tuple(steps))
        desc = s.HeightfieldDesc(grid=grid, samples=address(floats))
        return _make("height field", lib.rpb_shape_heightfield, c.byref(desc), center=center)

    def refit(self, vertices: ArrayLike, faces: ArrayLike | None = None) -> Shape:
        """This mesh with moved vertices, made several times as fast as a new one."""
        self._require("mesh", "refit")
        points, indices = _read_mesh(vertices, faces)
        count = len(points) // 3 if indices is None else len(indices)
        if count != self.triangle_count:
            raise ValueError(f"refit needs {self.triangle_count} triangles, not {count}")
        return _make_mesh(points, indices, self._center, lib.rpb_shape_refit, self._handle)

    def with_heights(self, heights: ArrayLike, row: int = 0, column: int = 0) -> Shape:
        """This height field with other heights from one sample on. The two share the rest."""
        self._require("heightfield", "with_heights")
        floats = _narrow(_read_heights(heights, least=1), self._center[1:2])
        region = s.HeightfieldRegion(
            integer("column", column, 0, _MAX_SIDE),
            integer("row", row, 0, _MAX_SIDE),
            *floats.shape[::-1],
        )
        subject = f"heights of shape {floats.shape} at row {row}, column {column}"
        arguments = (self._handle, c.byref(region), address(floats))
        return _make(subject, lib.rpb_heightfield_edit, *arguments, center=self._center)

    @property
    def type(self) -> str:
        """The name of the method that makes such a shape."""
        return _TYPES[int(self._info().type)]

    @property
    def bounds(self) -> Doubles:
        """The least and the greatest corner, (2, 3)."""
        return np.array(self._info().bounds, np.float64).reshape(2, 3) + self._center

    @property
    def triangle_count(self) -> int:
        return int(self._info().triangle_count)

    def triangles(self) -> Doubles:
        """The corners of a surface's, a hull's or a wedge's triangles, (n, 3, 3)."""
        corners = np.empty((self.triangle_count, 3, 3), np.float32)
        lib.rpb_shape_get_triangles(self._handle, address(corners), len(corners))
        return corners.astype(np.float64) + self._center

    def _info(self) -> s.ShapeInfo:
        info = s.ShapeInfo()
        check(lib.rpb_shape_get_info(self._handle, c.byref(info)), "shape")
        return info

    def _require(self, wanted: str, method: str) -> None:
        if self.type != wanted:
            raise TypeError(f"{method} needs a {wanted}, not a {self.type}")

    def __repr__(self) -> str:
        count = self.triangle_count
        return f"<Shape {self.type}{f' of {count} triangles' if count else ''}>"

    def __reduce__(self) -> tuple[Any, ...]:
        size = c.c_size_t()
        check(lib.rpb_shape_save(self._handle, None, 0, c.byref(size)), "saving a shape")
        saved = c.create_string_buffer(size.value)
        check(lib.rpb_shape_save(self._handle, saved, size, c.byref(size)), "saving a shape")
        return _unpickle, (saved.raw, self._center)


def _make(
    subject: str, maker: Callable[..., int], *inputs: object, center: Doubles = ZERO
) -> Shape:
    handle = Handle(lib.rpb_shape_release)
    check(maker(*inputs, handle.out), subject)
    return Shape(handle, center)


def _make_box(subject: str, maker: Callable[..., int], size: ArrayLike) -> Shape:
    desc = s.BoxDesc(size=tuple(np.broadcast_to(finite("size", size, (), (3,)), 3)))
    return _make(subject, maker, c.byref(desc))


def _make_mesh(
    points: Array, indices: Array | None, center: Doubles, maker: Callable[..., int], *first: object
) -> Shape:
    floats = _narrow(points, center)
    desc = s.MeshDesc(vertices=address(floats), vertex_count=len(floats))
    if indices is not None:
        desc.indices, desc.triangle_count = address(indices), len(indices)
    return _make("mesh", maker, *first, c.byref(desc), center=center)


def _unpickle(saved: bytes, center: Doubles) -> Shape:
    desc = s.SavedDesc(bytes=saved, size=len(saved))
    center = center if center.any() else ZERO
    return _make("a pickled shape", lib.rpb_shape_load, c.byref(desc), center=center)


def require_shape(name: str, value: object) -> Shape:
    if not isinstance(value, Shape):
        raise TypeError(f"{name} must be a Shape, not {type(value).__name__}")
    return value


class Probe:
    """A solid to sweep or overlap with, turned or scaled, and with room to keep around it."""

    def __init__(
        self,
        shape: Shape,
        *,
        rotation: ArrayLike = (0, 0, 0, 1),
        scale: ArrayLike = 1.0,
        gap: float = 0.0,
    ) -> None:
        self._shape = require_shape("a probe's shape", shape)
        if shape.type in ("mesh", "heightfield"):
            raise TypeError(f"a probe must be a solid, not a {shape.type}; try Shape.hull")
        turn = finite("rotation", rotation, (4,))
        factors = np.broadcast_to(finite("scale", scale, (), (3,)), 3)
        placement = Placement(None, turn[None], factors[None], None)
        transform = placement.transforms(1)
        # A far hull's centre. It is taken off the world's origin in doubles, not added in floats.
        self._offset = placement.anchor(0, Anchor(shape._center, np.eye(4))).position()
        self._desc = s.Probe(shape._handle.address, tuple(transform.ravel()), number("gap", gap))
        check(lib.rpb_probe_check(c.byref(self._desc)), "probe")
