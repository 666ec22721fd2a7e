"""Rays, distances and depth images over NumPy."""

from ._history import History
from ._hits import HitList, Hits, Image
from ._load import LoadWarning, load
from ._native import lib as _lib
from ._sensors import Camera, Lidar
from ._shape import Probe, Shape
from ._snapshot import Snapshot
from ._world import Collider, PrecisionWarning, World

__version__: str = _lib.rpb_version().decode()

__all__ = [
    "Camera",
    "Collider",
    "History",
    "HitList",
    "Hits",
    "Image",
    "Lidar",
    "LoadWarning",
    "PrecisionWarning",
    "Probe",
    "Shape",
    "Snapshot",
    "World",
    "load",
]
