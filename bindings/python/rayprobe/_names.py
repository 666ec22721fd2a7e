"""Traces hits to the names in the file that a world was loaded from."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import MAX_PART, Array, broadcast, ids, integers
from ._native import Handle, lib


class Names:
    def __init__(self, scene: Handle | None) -> None:
        self._scene = scene
        self._replaced: set[tuple[int, int]] = set()

    def forget(self, keys: Array) -> None:
        """Notes that the caller has added these, so they are no longer the file's."""
        if self._scene is not None:
            pairs = zip(keys["id"].tolist(), keys["part"].tolist(), strict=True)
            self._replaced.update(
                key for key in pairs if lib.rpb_scene_name(self._scene, *key) is not None
            )

    def of_colliders(self, id: ArrayLike, part: ArrayLike) -> NDArray[np.object_]:
        return self._look_up(lib.rpb_scene_name, id=id, part=part)

    def of_materials(
        self, id: ArrayLike, part: ArrayLike, triangle: ArrayLike
    ) -> NDArray[np.object_]:
        return self._look_up(lib.rpb_scene_material, id=id, part=part, triangle=triangle)

    def _look_up(
        self, find: Callable[..., bytes | None], **given: ArrayLike
    ) -> NDArray[np.object_]:
        arrays = {
            name: ids(name, value) if name == "id" else integers(name, value, -1, MAX_PART)
            for name, value in given.items()
        }
        shape = broadcast({name: array.shape for name, array in arrays.items()})
        columns = [np.broadcast_to(array, shape).ravel() for array in arrays.values()]

        # Numbers the distinct rows a column at a time, far faster than np.unique does by rows.
        groups: Array = np.zeros(len(columns[0]), np.int64)
        for column in columns:
            values, ranks = np.unique(column, return_inverse=True)
            combined = groups * len(values) + ranks
            _, firsts, groups = np.unique(combined, return_index=True, return_inverse=True)

        texts = np.full(len(firsts), "", object)
        for group, key in enumerate(zip(*(each[firsts].tolist() for each in columns), strict=True)):
            if self._scene is not None and key[:2] not in self._replaced:
                texts[group] = (find(self._scene, *key) or b"").decode(errors="replace")
        names: NDArray[np.object_] = texts[groups.reshape(shape)]
        return names
