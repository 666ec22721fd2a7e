"""Loads the C library, declares its functions, and owns the objects that it makes."""

from __future__ import annotations

import ctypes as c
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ._structs import Dvec

_pointer, _size, _status = c.c_void_p, c.c_size_t, c.c_int
_id, _u32 = c.c_int64, c.c_uint32
_maker = (_status, _pointer, _pointer)
_range = (_status, _pointer, _size, _size)

# The result and then the arguments of each function, which is named without its `rpb_`.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c.c_char_p,),
    "status_text": (c.c_char_p, _status),
    "shape_box": _maker,
    "shape_sphere": _maker,
    "shape_capsule": _maker,
    "shape_cylinder": _maker,
    "shape_cone": _maker,
    "shape_wedge": _maker,
    "shape_corner_wedge": _maker,
    "shape_hull": _maker,
    "shape_mesh": _maker,
    "shape_heightfield": _maker,
    "shape_load": _maker,
    "shape_refit": (_status, _pointer, _pointer, _pointer),
    "shape_save": (_status, _pointer, _pointer, _size, _pointer),
    "shape_retain": (_pointer, _pointer),
    "shape_release": (None, _pointer),
    "shape_get_info": (_status, _pointer, _pointer),
    "shape_get_triangles": (_size, _pointer, _pointer, _size),
    "heightfield_edit": (_status, _pointer, _pointer, _pointer, _pointer),
    "probe_check": (_status, _pointer),
    "world_create": _maker,
    "world_destroy": (None, _pointer),
    "world_add_batch": (_status, _pointer, _pointer, _size),
    "world_move_arrays": (_status, _pointer, _pointer),
    "world_move": (_status, _pointer, _id, _u32, _pointer),
    "world_set_shape": (_status, _pointer, _id, _u32, _pointer),
    "world_set_layers_batch": (_status, _pointer, _pointer, _pointer, _size),
    "world_remove_batch": (_status, _pointer, _pointer, _size),
    "world_remove_id": (_status, _pointer, _id),
    "world_optimize": (_status, _pointer),
    "world_list": (_size, _pointer, _pointer, _size),
    "world_get": (_status, _pointer, _id, _u32, _pointer),
    "world_snapshot": _maker,
    "snapshot_release": (None, _pointer),
    "history_create": _maker,
    "history_destroy": (None, _pointer),
    "history_record": (_status, _pointer, _pointer, c.c_double),
    "history_clear": (None, _pointer),
    "history_get_info": (_status, _pointer, _pointer),
    "history_snapshot": (_status, _pointer, c.c_double, _pointer),
    "scene_read": (_status, c.c_char_p, _pointer, _pointer, _pointer),
    "scene_destroy": (None, _pointer),
    "scene_origin": (Dvec, _pointer),
    "scene_add_about": (_status, _pointer, _pointer, Dvec),
    "scene_name": (c.c_char_p, _pointer, _id, _u32),
    "scene_material": (c.c_char_p, _pointer, _id, _u32, _u32),
    "py_cast": _range,
    "py_occluded": _range,
    "py_closest": _range,
    "py_contains": _range,
    "py_signed_distance": _range,
    "py_list": (_size, _pointer, c.c_int, _size, _size, _pointer, _size, _pointer),
    "py_scatter": (None, _pointer, _size, _size, _pointer, _pointer, _size),
    "py_compose": (None, _pointer, _pointer, _size, _pointer),
}


def _open() -> c.CDLL:
    path = os.environ.get("RAYPROBE_LIBRARY") or Path(__file__).with_name("librayprobe-python.so")
    try:
        library = c.CDLL(os.fspath(path))
    except OSError as error:
        raise ImportError(
            f"rayprobe cannot load its library: {error}. Install the package with pip, or set "
            "RAYPROBE_LIBRARY to a build's librayprobe-python.so"
        ) from error
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, "rpb_" + name)
        function.restype, function.argtypes = result, arguments
    return library


# ctypes releases the GIL for each call.
lib = _open()

OUT_OF_MEMORY, DUPLICATE, NOT_FOUND, FILE, TIME = 1, 11, 12, 15, 17


def check(status: int, subject: str) -> None:
    """Raises the exception that suits a status, unless it is a success."""
    if status:
        kind = {OUT_OF_MEMORY: MemoryError, NOT_FOUND: KeyError}.get(status, ValueError)
        raise kind(f"{subject}: {lib.rpb_status_text(status).decode()}")


class Handle:
    """Owns a C object, and stands for it in calls.

    It is freed with the last reference and never at exit, when a daemon thread may still use it.
    """

    def __init__(self, free: Callable[[c.c_void_p], None], address: int | None = None) -> None:
        self._free = free
        self._as_parameter_ = c.c_void_p(address)

    @property
    def address(self) -> int | None:
        return self._as_parameter_.value

    @property
    def out(self) -> object:
        """Where a maker puts the object, so that an interrupt cannot come before it is owned."""
        return c.byref(self._as_parameter_)

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a world or a history cannot be pickled or copied; a Shape can")
