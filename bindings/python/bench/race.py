"""Races the package against Open3D's RaycastingScene: one thread each, arrays in to arrays out.

python bindings/python/bench/race.py MESH...
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import open3d
from numpy.typing import NDArray

import rayprobe

ROUNDS = 11
# Of the quick queries, the slow ones, and lidar scans.
MANY, FEW, SCANS = 1 << 19, 1 << 16, 4

Array = NDArray[Any]
Work = Callable[[], Array]


def seconds_of(work: Work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def race(name: str, ours: Work, theirs: Work, tolerance: float) -> None:
    found, expected = ours().astype(float), theirs().astype(float)
    differing = np.count_nonzero(~np.isclose(found, expected, rtol=0, atol=tolerance))
    rounds = np.array([(seconds_of(ours), seconds_of(theirs)) for _ in range(ROUNDS)])
    low, ratio, high = np.quantile(rounds[:, 1] / rounds[:, 0], [0.25, 0.5, 0.75])
    own, other = 1e6 * np.median(rounds, axis=0) / found.size
    print(
        f"{name:16} {ratio:5.2f} ({low:.2f}-{high:.2f})  {own:6.3f} us against {other:6.3f}, "
        f"{differing} of {found.size} differ"
    )


def race_mesh(path: str) -> None:
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    world = rayprobe.load(path)
    mesh = open3d.t.geometry.TriangleMesh.from_legacy(open3d.io.read_triangle_mesh(path))
    scene = open3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(mesh)
    share = open3d.core.Tensor.from_numpy
    low, high = world.bounds
    tolerance = 1e-4 * float(np.linalg.norm(high - low))
    random = np.random.default_rng(1)

    def within(count: int) -> Array:
        return random.uniform(low, high, (count, 3)).astype(np.float32)

    def race_rays(name: str, batches: list[tuple[Array, Array]]) -> None:
        joined = [np.concatenate(np.broadcast_arrays(*rays), axis=-1) for rays in batches]
        race(
            name,
            lambda: np.array([world.cast(*rays, threads=1).distance for rays in batches]),
            lambda: np.array([scene.cast_rays(share(rays), 1)["t_hit"].numpy() for rays in joined]),
            tolerance,
        )

    directions = random.normal(size=(MANY, 3)).astype(np.float32)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    race_rays("random rays", [(within(MANY), directions)])
    beams = rayprobe.Lidar.spinning((0, 0, 0), channels=64, columns=2048).rays()[1]
    middle = (low + high) / 2
    places = (middle + (within(SCANS) - middle) / 2).astype(np.float32)
    race_rays("lidar", [(place, beams.astype(np.float32)) for place in places])

    points = within(FEW)

    def their_closest() -> Array:
        nearest = scene.compute_closest_points(share(points), 1)["points"].numpy()
        return np.linalg.norm(nearest - points, axis=1)

    race(
        "closest points",
        lambda: np.linalg.norm(world.closest(points, threads=1).position - points, axis=1),
        their_closest,
        tolerance,
    )
    if not open3d.io.read_triangle_mesh(path).remove_duplicated_vertices().is_edge_manifold(False):
        return
    samples = within(MANY)
    race(
        "contains",
        lambda: world.contains(samples, threads=1),
        lambda: scene.compute_occupancy(share(samples), 1).numpy(),
        0,
    )
    race(
        "signed distance",
        lambda: world.signed_distance(points, threads=1),
        lambda: scene.compute_signed_distance(share(points), 1).numpy(),
        tolerance,
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for given in sys.argv[1:]:
        print(f"{Path(given).name}, against Open3D {open3d.__version__}")
        race_mesh(given)
