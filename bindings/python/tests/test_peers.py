"""Answers agree with trimesh's, which are in doubles, and with Open3D's, which are in floats."""

import numpy as np
import pytest

import rayprobe
from support import random_rays, torus


def open3d_scene(vertices, faces):
    open3d = pytest.importorskip("open3d")
    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(vertices.astype(np.float32), faces.astype(np.uint32))
    return scene


@pytest.fixture
def ring_of_trimesh():
    pytest.importorskip("rtree")
    return pytest.importorskip("trimesh").Trimesh(*torus(), process=False)


def test_crossings_are_those_of_trimesh(ring, ring_of_trimesh, random):
    from trimesh.ray.ray_triangle import RayMeshIntersector

    origins, directions = random_rays(random, 500)
    peer = RayMeshIntersector(ring_of_trimesh)
    places, rays, triangles = peer.intersects_location(origins, directions)
    order = np.lexsort((np.linalg.norm(places - origins[rays], axis=1), rays))
    hits = ring.cast_through(origins, directions)
    assert len(hits) > 100 and np.array_equal(hits.ray, rays[order])
    assert np.array_equal(hits.triangle, triangles[order])
    assert np.abs(hits.position - places[order]).max() < 1e-6
    first = ring.cast(origins, directions).triangle
    assert np.array_equal(first, peer.intersects_first(origins, directions))


def test_distances_and_insides_are_those_of_trimesh(ring, ring_of_trimesh, random):
    points, _ = random_rays(random, 500, (-3, -1, -3), (3, 1, 3))
    # trimesh's distance is positive inside.
    expected = -ring_of_trimesh.nearest.signed_distance(points)
    assert np.abs(ring.closest(points).distance - np.abs(expected)).max() < 1e-5
    assert np.abs(ring.signed_distance(points) - expected).max() < 1e-5
    assert np.array_equal(ring.contains(points), ring_of_trimesh.contains(points))


def test_rays_and_points_are_those_of_open3d(ring, random):
    scene = open3d_scene(*torus())
    origins, directions = random_rays(random, 5000)
    hits, expected = (
        ring.cast(origins, directions),
        scene.cast_rays(np.hstack([origins, directions])),
    )
    assert hits.distance == pytest.approx(expected["t_hit"].numpy(), abs=1e-4)
    assert np.array_equal(hits.triangle, expected["primitive_ids"].numpy().view(np.int32))
    assert np.abs(hits.uv - expected["primitive_uvs"].numpy()).max() < 1e-3
    facing = np.where(hits.back_face[:, None], -hits.normal, hits.normal)
    assert np.abs(facing - expected["primitive_normals"].numpy()).max() < 1e-5
    assert np.array_equal(ring.contains(origins), scene.compute_occupancy(origins).numpy())
    signed = scene.compute_signed_distance(origins).numpy()
    assert np.abs(ring.signed_distance(origins) - signed).max() < 1e-5


def test_a_depth_image_is_that_of_open3d(ring):
    scene = open3d_scene(*torus())
    camera = rayprobe.Camera.look_at((3, 4, 5), (0.1, 0, 0), width=120, height=90)
    rays = scene.create_rays_pinhole(camera.intrinsics.copy(), camera.extrinsics.copy(), 120, 90)
    assert np.abs(np.concatenate(camera.rays(), axis=-1) - rays.numpy()).max() < 1e-6
    assert ring.render(camera).depth == pytest.approx(
        scene.cast_rays(rays)["t_hit"].numpy(), abs=1e-3
    )


def test_real_meshes_answer_as_in_open3d(real_mesh, random):
    world = rayprobe.load(real_mesh)
    corners = np.vstack([world.get(*key).shape.triangles() for key in world.colliders()])
    scene = open3d_scene(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3))
    close = 1e-5 * np.linalg.norm(np.ptp(world.bounds, axis=0))
    origins, directions = random_rays(random, 5000, *world.bounds)
    expected = scene.cast_rays(np.hstack([origins, directions]))["t_hit"].numpy()
    assert world.cast(origins, directions).distance == pytest.approx(expected, abs=close)
    nearest = scene.compute_distance(origins).numpy()
    assert np.abs(world.closest(origins).distance - nearest).max() < close
    if real_mesh.stem == "skull":
        inside = scene.compute_occupancy(origins, nsamples=3).numpy()
        assert np.array_equal(world.contains(origins), inside)
