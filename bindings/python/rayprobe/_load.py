"""Reads a model or a scene file into a world."""

from __future__ import annotations

import ctypes as c
import os
import warnings

from numpy.typing import ArrayLike

from . import _structs as s
from ._arrays import integer, number
from ._names import Names
from ._native import FILE, OUT_OF_MEMORY, Handle, check, lib
from ._world import World


class LoadWarning(UserWarning):
    """Something in a file was skipped."""


def _limit(name: str, value: int | None, bits: int) -> int:
    return 0 if value is None else integer(name, value, 1, 2**bits - 1)


def load(
    path: str | bytes | os.PathLike[str],
    *,
    clip: str | int | None = None,
    time: float = 0.0,
    origin: ArrayLike | None = None,
    encoding: str | None = None,
    allow_outside_folder: bool = False,
    max_bytes: int | None = None,
    max_triangles: int | None = None,
    max_nodes: int | None = None,
) -> World:
    """Reads a scene file, or a glTF, GLB, OBJ, STL or PLY model, whose parts then have id 1.

    `clip` poses the models by the animation of that name or number, at `time` seconds. `origin`
    is the world's; by default it is near the middle of a file that lies far out. `encoding` is of
    text with no byte-order mark. The limits default to 2 GiB, 50 million and 4 million.

    Raises OSError if a file cannot be read, and ValueError if it is refused.
    """
    if clip is None and time != 0:
        raise ValueError("time needs a clip")
    # Raises the subclass of OSError that callers expect, and refuses a path with a NUL in it.
    os.stat(path := os.fspath(path))
    messages: list[bytes] = []
    options = s.ReadOptions(
        allow_outside_folder=allow_outside_folder,
        warn=s.Warn(lambda _, message: messages.append(message)),
        max_bytes=_limit("max_bytes", max_bytes, 63),
        max_triangles=_limit("max_triangles", max_triangles, 32),
        max_nodes=_limit("max_nodes", max_nodes, 32),
        encoding=None if encoding is None else encoding.encode(),
        clip=None if clip is None else str(clip).encode(),
        clip_time=number("time", time),
    )
    scene, error = Handle(lib.rpb_scene_destroy), s.Error()
    status = lib.rpb_scene_read(os.fsencode(path), c.byref(options), scene.out, c.byref(error))
    for message in messages:
        warnings.warn(message.decode(errors="replace"), LoadWarning, stacklevel=2)
    if status:
        kind = {OUT_OF_MEMORY: MemoryError, FILE: OSError}.get(status, ValueError)
        raise kind(error.message.decode(errors="replace"))

    middle = lib.rpb_scene_origin(scene)
    world = World(origin=(middle.x, middle.y, middle.z) if origin is None else origin)
    about = s.Dvec(*world.origin.tolist())
    check(lib.rpb_scene_add_about(scene, world._handle, about), os.fsdecode(path))
    world._keeps_origin = origin is not None
    world._names = Names(scene)
    return world
