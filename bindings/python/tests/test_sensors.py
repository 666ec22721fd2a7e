"""Cameras and lidars make the rays that their conventions say."""

import numpy as np
import pytest

from rayprobe import Camera, Lidar, Shape, World
from support import assert_same

INTRINSICS = np.array([[90, 0.5, 41], [0, 80, 29], [0, 0, 1]])


def flat(world, sensor, **options):
    return world.cast(*(each.reshape(-1, 3) for each in sensor.rays()), **options)


def test_depth_is_along_the_axis():
    world = World()
    world.add(7, Shape.box((100, 100, 2)), (0, 0, 6))
    image = world.render(Camera(INTRINSICS, np.eye(4), 80, 60))
    assert image.shape == (60, 80) and image.distance.max() > 5.5
    assert np.abs(image.depth - 5).max() < 1e-6
    assert (image.id == 7).all() and (image.normal == (0, 0, -1)).all()


@pytest.mark.parametrize("center", [0, 0.5])
def test_hits_project_onto_their_pixels(courtyard, center):
    extrinsics = Camera.look_at((5, 4, 7), (0, 1, 0)).extrinsics
    image = courtyard.render(Camera(INTRINSICS, extrinsics, 80, 60, pixel_center=center))
    seen = (image.position[image.hit] @ extrinsics[:3, :3].T + extrinsics[:3, 3]) @ INTRINSICS.T
    assert np.abs(seen[:, 2] - image.depth[image.hit]).max() < 1e-5
    pixels = np.argwhere(image.hit)[:, ::-1] + center
    assert np.abs(seen[:, :2] / seen[:, 2:] - pixels).max() < 1e-3
    assert not image.hit.all() and np.isinf(image.depth[~image.hit]).all()


def test_look_at_has_up_at_the_top_and_its_field_of_view():
    _, directions = Camera.look_at((0, 0, 0), (0, 0, -1), fov=90, width=4, height=2).rays()
    assert directions[0, 0] == pytest.approx([-1.5, 0.5, -1])


def test_a_lidar_spins_to_the_left_from_its_highest_channel():
    lidar = Lidar.spinning((1, 2, 3), channels=3, columns=4, elevation=(-90, 90), up=(0, 0, 1))
    origins, directions = lidar.rays()
    assert (origins == (1, 2, 3)).all() and origins.strides[:2] == (0, 0)
    assert np.allclose(directions[1], [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    assert np.allclose(directions[0], (0, 0, 1))


@pytest.mark.parametrize(
    "rows, columns", [(1, 900), (900, 1), (2, 300), (37, 101), (300, 7), (67, 1031)]
)
@pytest.mark.parametrize("steps", [(0.3, 0.3), (0.01, 0.5), (0.5, 0.1)])
def test_tiles_change_no_bit(courtyard, random, rows, columns, steps):
    pose = Lidar.spinning((-2, 3, 1)).pose
    lidar = Lidar(-10 - steps[0] * np.arange(rows), steps[1] * np.arange(columns), pose)
    reach = random.uniform(0, 20, lidar.shape)
    scan = courtyard.scan(lidar, max_distance=reach, threads=3)
    assert_same(scan, flat(courtyard, lidar, max_distance=reach.ravel(), threads=1))


def test_images_and_stacks_of_them_are_casts_of_their_rays(courtyard):
    camera = Camera.look_at((5, 4, 7), (0, 1, 0), width=93, height=61)
    assert_same(courtyard.render(camera), flat(courtyard, camera))
    eyes, directions = np.array([[5, 4, 7], [4, 4, 6], [5, 3, 7]]), camera.rays()[1]
    stack = courtyard.cast(eyes[:, None, None], directions)
    for eye, image in zip(eyes, stack, strict=True):
        assert_same(image, courtyard.cast(eye, directions.reshape(-1, 3)))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Camera(np.eye(4), np.eye(4), 4, 4), r"intrinsics must have shape \(3, 3\)"),
        (lambda: Camera(INTRINSICS.T, np.eye(4), 4, 4), "intrinsics must be"),
        (lambda: Camera(INTRINSICS, np.ones((4, 4)), 4, 4), "last row"),
        (lambda: Camera(INTRINSICS, np.zeros((3, 4)), 4, 4), "invertible"),
        (lambda: Camera(INTRINSICS, np.eye(4), 0, 4), "width must be from 1"),
        (lambda: Camera.look_at((0, 5, 0), (0, 0, 0)), "up must not lie along the view"),
        (lambda: Lidar([[0]], [0]), "elevations must have shape"),
    ],
)
def test_a_wrong_sensor_raises_with_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
