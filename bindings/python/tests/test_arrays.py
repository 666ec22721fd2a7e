"""Queries take arrays of any shape, type and layout, and refuse others with the cause."""

import numpy as np
import pytest

from support import DOWN, assert_same, random_rays


@pytest.mark.parametrize("shape", [(), (1,), (0,), (5, 0), (7,), (3, 1, 700), (1, 1), (700, 2, 3)])
def test_results_keep_the_leading_shape(ring, random, shape):
    origins, directions = (
        each.reshape(*shape, 3) for each in random_rays(random, int(np.prod(shape)))
    )
    hits = ring.cast(origins, directions)
    assert hits.shape == hits.id.shape == hits.hit.shape == hits.penetration.shape == shape
    assert hits.position.shape == hits.normal.shape == (*shape, 3)
    assert_same(hits, ring.cast(origins.reshape(-1, 3), directions.reshape(-1, 3)))
    assert np.array_equal(ring.occluded(origins, directions), hits.hit)
    assert ring.cast_through(origins, directions).count.shape == shape
    for query in (ring.closest, ring.contains, ring.signed_distance):
        assert query(origins).shape == shape


def unaligned(array):
    moved = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), offset=1)
    moved[:] = array
    return moved


LAYOUTS = {
    "doubles": lambda a: a.astype(np.float64),
    "long doubles": lambda a: a.astype(np.longdouble),
    "big-endian": lambda a: a.astype(">f4"),
    "list": lambda a: a.tolist(),
    "Fortran": np.asfortranarray,
    "backwards": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "columns of a table": lambda a: np.hstack([a, a, a])[:, 3:6],
    "unaligned": unaligned,
    "read-only": lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_changes_no_bit(ring, random, layout):
    origins, directions = random_rays(random, 3000)
    change = LAYOUTS[layout]
    assert_same(ring.cast(change(origins), change(directions)), ring.cast(origins, directions))
    assert_same(ring.closest(change(origins)), ring.closest(origins))


def test_integers_and_an_empty_list_are_taken(ring):
    assert ring.cast(np.array([2, 5, 0], np.uint8), np.array(DOWN, np.int16)).distance == 4.25
    assert ring.cast([], []).shape == (0,)


def test_vectors_and_options_broadcast(ring, random):
    origins, directions = random_rays(random, 60)
    reach, masks = random.uniform(0, 3, (4, 1, 1)), np.arange(60) % 3
    found = ring.cast(origins[:, None], directions, max_distance=reach, mask=masks)
    assert found.shape == (4, 60, 60) and found.hit.any()

    def full(array, *tail):
        return np.broadcast_to(array, found.shape + tail).reshape(-1, *tail)

    rays = full(origins[:, None], 3), full(directions, 3)
    assert_same(found, ring.cast(*rays, max_distance=full(reach), mask=full(masks)))


def test_points_take_a_mask_and_a_reach_each(ring, random):
    points, _ = random_rays(random, 500)
    reach, masks = random.uniform(0, 2, 500), random.integers(0, 2, 500)
    within = ring.closest(points).distance <= reach
    assert np.array_equal(ring.closest(points, max_distance=reach, mask=masks).hit, within & masks)
    assert np.array_equal(ring.contains(points, mask=masks), ring.contains(points) & masks)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_ray_that_is_not_finite_misses(ring, bad):
    origins = [[2, 5, 0], [bad, 5, 0], [2, 5, 0], [2, 5, 0]]
    directions = [DOWN, DOWN, [0, bad, 0], [0, 0, 0]]
    hits = ring.cast(origins, directions)
    assert hits.distance.tolist() == [4.25, np.inf, np.inf, np.inf]
    assert hits.id.tolist() == [1, -1, -1, -1]
    assert (hits.part[1:] == -1).all() and (hits.triangle[1:] == -1).all()
    assert np.isnan(hits.position[1:]).all() and not hits.normal[1:].any()
    assert ring.occluded(origins, directions).tolist() == [True, False, False, False]
    assert ring.cast_all(origins, directions).count.tolist() == [1, 0, 0, 0]
    assert not ring.closest(origins[1]) and not ring.contains(origins[1])
    assert np.isnan(ring.signed_distance(origins[1]))


@pytest.mark.parametrize("length", [1e-300, 1e-50, 3, 1e50, 1e300])
def test_a_direction_may_have_any_length(ring, length):
    assert ring.cast([2, 5, 0], [0, -length, 0]).distance == 4.25


def test_hits_are_indexed_as_arrays_are(ring, random):
    origins, directions = (each.reshape(10, 20, 3) for each in random_rays(random, 200))
    hits = ring.cast(origins, directions)
    assert_same(hits[hits.hit], ring.cast(origins[hits.hit], directions[hits.hit]))
    assert_same(hits[..., 3], ring.cast(origins[:, 3], directions[:, 3]))
    assert_same(hits[2, 5], ring.cast(origins[2, 5], directions[2, 5]))
    assert {ring.cast([2, 5, 0], DOWN).id} == {1}


@pytest.mark.parametrize(
    ("origins", "options", "kind", "cause"),
    [
        (np.zeros((4, 2)), {}, ValueError, r"origins must have shape \(\.\.\., 3\), not \(4, 2\)"),
        (5, {}, ValueError, "origins must have shape"),
        (np.zeros((5, 3)), {}, ValueError, r"origins \(5,\), directions \(4,\)"),
        ([[1, 2, 3], [1, 2]], {}, ValueError, "origins is not a regular array"),
        (np.zeros(3, complex), {}, TypeError, "real numbers, not complex128"),
        (np.zeros(3, bool), {}, TypeError, "real numbers, not bool"),
        (None, {}, TypeError, "real numbers, not NoneType"),
        (["1", "2", "3"], {}, TypeError, "origins must hold real numbers"),
        (DOWN, {"max_distance": -1}, ValueError, "max_distance"),
        (DOWN, {"max_distance": np.nan}, ValueError, "max_distance"),
        (DOWN, {"min_distance": 2, "max_distance": 1}, ValueError, "min_distance"),
        (DOWN, {"max_distance": [1, 2]}, ValueError, r"max_distance \(2,\)"),
        (DOWN, {"mask": 1.5}, TypeError, "mask must hold integers"),
        (DOWN, {"mask": 1 << 70}, ValueError, "mask must be from"),
        (DOWN, {"inside": "in"}, ValueError, "inside must be"),
        (DOWN, {"threads": 0}, ValueError, "threads must be from 1"),
        (DOWN, {"maximum": 1}, TypeError, "'maximum'.*max_distance"),
    ],
)
def test_a_wrong_argument_raises_with_the_cause(ring, origins, options, kind, cause):
    with pytest.raises(kind, match=cause):
        ring.cast(origins, np.ones((4, 3)), **options)
