"""A pinhole camera and a spinning lidar: grids of rays from one point."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Doubles, finite, integer, number, reals

_MAX_SIDE = 2**31 - 1


def _unit(vector: Doubles, complaint: str) -> Doubles:
    length = float(np.linalg.norm(vector))
    if length == 0:
        raise ValueError(complaint)
    return vector / length


def _affine(name: str, value: ArrayLike | None) -> Doubles:
    matrix = np.eye(4) if value is None else finite(name, value, (4, 4), (3, 4))
    if len(matrix) == 4 and np.abs(matrix[3] - (0, 0, 0, 1)).max() > 1e-6:
        raise ValueError(f"{name} must have (0, 0, 0, 1) as its last row")
    if np.linalg.det(matrix[:3, :3]) == 0:
        raise ValueError(f"{name} must be invertible")
    return _frozen(np.vstack([matrix[:3], (0, 0, 0, 1)]))


def _frozen(array: Doubles) -> Doubles:
    array.flags.writeable = False
    return array


def _angles(name: str, value: ArrayLike) -> Doubles:
    array = reals(name, value)
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {array.shape}")
    return _frozen(finite(name, array, array.shape))


class Sensor:
    """Its ray at [row, column] goes along `_across[column] * _gains[row] + _offsets[row]`."""

    def __init__(self, position: Doubles, across: Doubles, gains: Doubles, offsets: Doubles):
        self._position = _frozen(position)
        self._across, self._gains, self._offsets = across, gains[:, None], offsets[:, None]

    @property
    def position(self) -> Doubles:
        return self._position

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return len(self._gains), len(self._across)

    def rays(self) -> tuple[Doubles, Doubles]:
        """Origins and directions, each (rows, columns, 3). The origins are one, broadcast."""
        directions = self._across * self._gains[..., None] + self._offsets
        return np.broadcast_to(self._position, directions.shape), directions


class Camera(Sensor):
    """A pinhole camera that looks along its +Z, with X to the right and Y down.

    `intrinsics` is [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], and `extrinsics` takes the world to
    the camera. Pixel [v, u] looks through (u, v) + `pixel_center`, which is 0.5 in Open3D's
    `create_rays_pinhole` and 0 in OpenCV's calibration. A ray's direction is 1 along the axis.
    """

    def __init__(
        self,
        intrinsics: ArrayLike,
        extrinsics: ArrayLike | None,
        width: int,
        height: int,
        *,
        pixel_center: float = 0.5,
    ) -> None:
        matrix = _frozen(finite("intrinsics", intrinsics, (3, 3)))
        if (matrix[2] != (0, 0, 1)).any() or np.linalg.det(matrix) == 0:
            raise ValueError("intrinsics must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]")
        self._intrinsics, self._extrinsics = matrix, _affine("extrinsics", extrinsics)
        center = number("pixel_center", pixel_center)
        u = np.arange(integer("width", width, 1, _MAX_SIDE), dtype=np.float64) + center
        v = np.arange(integer("height", height, 1, _MAX_SIDE), dtype=np.float64) + center
        to_world = np.linalg.inv(self._extrinsics[:3, :3])
        per_u, per_v, corner = (to_world @ np.linalg.inv(matrix)).T
        position = -to_world @ self._extrinsics[:3, 3]
        super().__init__(position, u[:, None] * per_u, np.ones(len(v)), v[:, None] * per_v + corner)

    @property
    def intrinsics(self) -> Doubles:
        return self._intrinsics

    @property
    def extrinsics(self) -> Doubles:
        return self._extrinsics

    @staticmethod
    def look_at(
        eye: ArrayLike,
        target: ArrayLike,
        *,
        up: ArrayLike = (0, 1, 0),
        fov: float = 60.0,
        width: int = 640,
        height: int = 480,
    ) -> Camera:
        """A camera with square pixels, whose vertical field of view is `fov` degrees."""
        start = finite("eye", eye, (3,))
        forward = _unit(finite("target", target, (3,)) - start, "target must differ from eye")
        right = _unit(np.cross(forward, finite("up", up, (3,))), "up must not lie along the view")
        if not 0 < number("fov", fov) < 180:
            raise ValueError(f"fov must be between 0 and 180 degrees, not {fov}")
        rotation = np.array([right, np.cross(forward, right), forward])
        x, y = (
            integer("width", width, 1, _MAX_SIDE) / 2,
            integer("height", height, 1, _MAX_SIDE) / 2,
        )
        focal = y / np.tan(np.radians(fov) / 2)
        intrinsics = [[focal, 0, x], [0, focal, y], [0, 0, 1]]
        return Camera(intrinsics, np.column_stack([rotation, -rotation @ start]), width, height)


class Lidar(Sensor):
    """A row of rays for each elevation and a column for each azimuth, in degrees.

    It spins about its +Z, from +X toward +Y. `pose` takes the sensor to the world.
    """

    def __init__(
        self, elevations: ArrayLike, azimuths: ArrayLike, pose: ArrayLike | None = None
    ) -> None:
        self._elevations = _angles("elevations", elevations)
        self._azimuths = _angles("azimuths", azimuths)
        self._pose = _affine("pose", pose)
        forward, left, up, position = self._pose[:3].T
        tilt, turn = np.radians(self._elevations), np.radians(self._azimuths)[:, None]
        across = np.cos(turn) * forward + np.sin(turn) * left
        super().__init__(position, across, np.cos(tilt), np.sin(tilt)[:, None] * up)

    @property
    def elevations(self) -> Doubles:
        return self._elevations

    @property
    def azimuths(self) -> Doubles:
        return self._azimuths

    @property
    def pose(self) -> Doubles:
        return self._pose

    @staticmethod
    def spinning(
        position: ArrayLike,
        *,
        channels: int = 64,
        columns: int = 1024,
        elevation: tuple[float, float] = (-25.0, 15.0),
        up: ArrayLike = (0, 1, 0),
        forward: ArrayLike | None = None,
    ) -> Lidar:
        """One whole turn in even steps, with the highest channel in the first row.

        It starts toward `forward`, by default +X, or +Y if the axis is nearer to X.
        """
        axis = _unit(finite("up", up, (3,)), "up must not be zero")
        if forward is None:
            forward = (0, 1, 0) if np.abs(axis).argmax() == 0 else (1, 0, 0)
        left = np.cross(axis, finite("forward", forward, (3,)))
        left = _unit(left, "forward must not lie along up")
        pose = np.column_stack(
            [np.cross(left, axis), left, axis, finite("position", position, (3,))]
        )
        low, high = np.sort(finite("elevation", elevation, (2,)))
        elevations = np.linspace(high, low, integer("channels", channels, 1, _MAX_SIDE))
        azimuths = np.linspace(0, 360, integer("columns", columns, 1, _MAX_SIDE), endpoint=False)
        return Lidar(elevations, azimuths, pose)
