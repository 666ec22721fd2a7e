"""The drop-in for `mesh.ray`, against trimesh's own intersector."""

import copy
import pickle

import numpy as np
import pytest

from rayprobe.trimesh import RayMeshIntersector

trimesh = pytest.importorskip("trimesh")
pytest.importorskip("rtree")


@pytest.fixture(params=[0, 4e6], ids=["near", "far"])
def case(request):
    """A torus, trimesh's own intersector of it, and rays at it."""
    mesh = trimesh.creation.torus(2, 0.7).apply_translation([request.param] * 3)
    theirs = trimesh.ray.ray_triangle.RayMeshIntersector(mesh)
    mesh.ray = RayMeshIntersector(mesh)
    random = np.random.default_rng(1)
    origins = random.uniform(-4, 4, (300, 3))
    return mesh, theirs, origins + request.param, random.uniform(-2, 2, (300, 3)) - origins


@pytest.mark.parametrize("multiple_hits", [True, False])
def test_locations_are_those_of_trimesh(case, multiple_hits):
    mesh, theirs, *rays = case

    def listed(intersector):
        places, ray, triangle = intersector.intersects_location(*rays, multiple_hits=multiple_hits)
        order = np.lexsort((triangle, ray))
        return places[order], ray[order], triangle[order]

    found, expected = listed(mesh.ray), listed(theirs)
    assert len(found[0]) > 100
    assert [array.dtype for array in found] == [array.dtype for array in expected]
    np.testing.assert_allclose(found[0], expected[0], rtol=0, atol=1e-4)
    np.testing.assert_array_equal(found[1:], expected[1:])


def test_first_any_and_contains_are_those_of_trimesh(case):
    mesh, theirs, *rays = case
    np.testing.assert_array_equal(mesh.ray.intersects_first(*rays), theirs.intersects_first(*rays))
    np.testing.assert_array_equal(mesh.ray.intersects_any(*rays), theirs.intersects_any(*rays))
    inside = mesh.contains(rays[0])
    assert inside.any()
    np.testing.assert_array_equal(inside, theirs.contains_points(rays[0]))


def box():
    mesh = trimesh.creation.box([2, 2, 2])
    mesh.ray = RayMeshIntersector(mesh)
    return mesh


def heights(mesh, **options):
    return mesh.ray.intersects_location([[0, 0, 9]], [[0, 0, -1]], **options)[0][:, 2].tolist()


def test_an_edge_is_hit_once_and_hits_can_be_limited():
    assert heights(box()) == [1, -1]
    assert heights(box(), max_hits=1) == [1]
    origins, directions = [[0.1, 0.2, 9], [5, 5, 5], [0, 0.1, 0]], [[0, 0, -1]] * 3
    assert box().ray.intersects_id(origins, directions, max_hits=2)[1].tolist() == [0, 0, 2]


def test_it_follows_edits_and_copies():
    mesh = box()
    assert heights(mesh) == [1, -1]
    mesh.apply_translation([0, 0, 3])
    assert heights(mesh) == [4, 2]
    mesh.vertices[:, 2] *= 2
    assert heights(mesh) == [8, 4]
    assert heights(pickle.loads(pickle.dumps(mesh))) == heights(copy.deepcopy(mesh)) == [8, 4]


def test_no_rays_and_no_faces_give_empty_arrays():
    places, rays, triangles = box().ray.intersects_location(np.empty((0, 3)), np.empty((0, 3)))
    assert (places.shape, rays.shape, triangles.shape) == ((0, 3), (0,), (0,))
    nothing = RayMeshIntersector(trimesh.Trimesh())
    assert nothing.intersects_first([[0, 0, 0]], [[0, 0, 1]]).tolist() == [-1]
