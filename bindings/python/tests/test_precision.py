"""Doubles far from the origin are answered as well as those near it."""

import pickle

import numpy as np
import pytest

import rayprobe
from rayprobe import Camera, History, Lidar, Shape, World
from support import DOWN, random_rays, torus

# Floats are half a unit apart here.
FAR = np.array([512_345.678, 123.456, 5_412_345.678])
CLOSE = 1e-5


def from_vertices(_):
    vertices, faces = torus()
    world = World()
    world.add(1, pickle.loads(pickle.dumps(Shape.mesh(vertices + FAR, faces))))
    return world


def from_a_position(_):
    world = World()
    world.add(1, Shape.mesh(*torus()), FAR)
    return world


def from_a_move(_):
    world = World()
    world.add(1, Shape.mesh(*torus()))
    world.move(1, FAR)
    return world


def from_a_refit(_):
    vertices, faces = torus()
    world = World()
    world.add(1, Shape.mesh(2 * vertices + FAR, faces).refit(vertices + FAR, faces))
    return world


def from_a_new_shape(_):
    vertices, faces = torus()
    world = World()
    world.add(1, Shape.box(1))
    world.set_shape(1, Shape.mesh(vertices + FAR, faces))
    return world


def from_a_turned_mesh(_):
    vertices, faces = torus()
    angle, world = 0.3, World()
    turn = np.array(
        [[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]]
    )
    world.add(1, Shape.mesh((vertices + FAR) @ turn / 2, faces), scale=2)
    world.move(1, rotation=(0, np.sin(angle / 2), 0, np.cos(angle / 2)))
    return world


def from_a_file(folder):
    vertices, faces = torus()
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in (vertices + FAR).tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in faces + 1]
    (folder / "far.obj").write_text("\n".join(lines))
    return rayprobe.load(folder / "far.obj")


@pytest.mark.parametrize(
    "make",
    [
        from_vertices,
        from_a_position,
        from_a_move,
        from_a_refit,
        from_a_new_shape,
        from_a_turned_mesh,
        from_a_file,
    ],
)
def test_a_far_mesh_answers_as_a_near_one(make, ring, random, tmp_path):
    world = make(tmp_path)
    # A file's origin is a multiple of 256, so its floats reach 128 and not 4.
    close = 8 * CLOSE if make is from_a_file else CLOSE
    origins, directions = random_rays(random, 1000)
    found, near = world.cast(origins + FAR, directions), ring.cast(origins, directions)
    assert np.array_equal(found.hit, near.hit)
    off = (found.position - FAR - near.position)[near.hit]
    assert np.abs((off * near.normal[near.hit]).sum(axis=1)).max() < close
    assert (
        np.abs(world.signed_distance(origins + FAR) - ring.signed_distance(origins)).max() < close
    )
    assert np.array_equal(
        world.cast_all(origins + FAR, directions).position, found.position[found.hit]
    )


def test_far_tiles_share_one_origin():
    vertices, faces = torus()
    world, step = World(), np.array([100.3, 0, 0])
    for tile in range(3):
        world.add(tile, Shape.mesh(vertices + FAR + tile * step, faces))
    tops = FAR + np.arange(3)[:, None] * step + (2, 0.75, 0)
    assert np.abs(world.closest(tops + np.array([0, 1, 0])).position - tops).max() < 4 * CLOSE
    assert np.array_equal(world.get(2).transform, np.eye(4))
    assert np.abs(world.bounds[0] - FAR + (2.75, 0.75, 2.75)).max() < CLOSE


def test_sensors_sweeps_and_histories_work_far_out():
    world = World()
    history = History(world)
    history.record(-1)
    world.add(1, Shape.sphere(1), FAR)
    history.record(0)
    world.move(1, FAR + np.array([0, 1, 0]))
    history.record(1)
    eye = FAR + np.array([0, 1, 5.01])
    image = world.render(Camera.look_at(eye, eye - (0, 0, 1), width=3, height=3))
    assert image.depth[1, 1] == pytest.approx(4.01, abs=CLOSE)
    scan = world.scan(Lidar.spinning(eye, channels=1, columns=4, elevation=(0, 0)))
    assert scan.distance[0, 1] == pytest.approx(4.01, abs=CLOSE)
    past = history.cast(0.5, FAR + np.array([0, 9, 0]), DOWN)
    assert np.abs(past.position - FAR - (0, 1.5, 0)).max() < CLOSE
    far_cube = Shape.hull(FAR + np.indices((2, 2, 2)).reshape(3, -1).T - 0.5)
    assert world.sweep(far_cube, [0, 9, 0], DOWN).distance == pytest.approx(6.5, abs=CLOSE)


def test_high_terrain_keeps_its_heights():
    world = World()
    world.add(1, Shape.heightfield(np.full((2, 2), 6_371_000.123)))
    assert world.cast([0.5, 6_371_001, 0.5], DOWN).distance == pytest.approx(0.877, abs=CLOSE)


def test_a_near_world_keeps_zero_and_warns_of_a_far_collider(ring):
    assert not ring.origin.any()
    with pytest.warns(rayprobe.PrecisionWarning, match="far from the world's origin"):
        ring.add(2, Shape.sphere(1), FAR)


def test_a_recorded_world_keeps_its_origin(ring):
    history = History(ring)
    history.record(0)
    ring.move(1, (1e5, 0, 0))
    assert history.cast(0, [2, 5, 0], DOWN).distance == 4.25
