"""Shapes, edits and each kind of query do what their manual says."""

import copy
import pickle

import numpy as np
import pytest

from rayprobe import History, Probe, Shape, World
from support import DOWN, assert_same, random_rays, torus

QUARTER_ABOUT_Z = (0, 0, 1, 1)
SQUARE = [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], [[0, 1, 2], [0, 2, 3]]

# Each with its height above (0, 0).
SHAPES = {
    "box": (lambda: Shape.box((1, 2, 3)), 1),
    "sphere": (lambda: Shape.sphere(2), 2),
    "capsule": (lambda: Shape.capsule(0.5, 2), 1.5),
    "cylinder": (lambda: Shape.cylinder(1, 3, radius_top=0.5), 1.5),
    "cone": (lambda: Shape.cone(1, 4), 2),
    "wedge": (lambda: Shape.wedge(2), 0),
    "corner_wedge": (lambda: Shape.corner_wedge(2), 0),
    "hull": (lambda: Shape.hull([*SQUARE[0], [0, 3, 0]]), 3),
    "mesh": (lambda: Shape.mesh(*SQUARE), 0),
    "heightfield": (lambda: Shape.heightfield(np.full((3, 4), 7)), 7),
}


def world_of(shape, **placement):
    world = World()
    world.add(1, shape, **placement)
    return world


@pytest.fixture
def row():
    """Unit spheres 1, 2 and 3, at x = 5, 10 and 15, on layers 1, 2 and 4."""
    world = World()
    world.add([1, 2, 3], Shape.sphere(1), [[5, 0, 0], [10, 0, 0], [15, 0, 0]], layers=[1, 2, 4])
    return world


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_is_hit_and_survives_pickling(name):
    make, top = SHAPES[name]
    for shape in (make(), pickle.loads(pickle.dumps(make()))):
        assert shape.type == name
        assert world_of(shape).cast([0, 10, 0], DOWN).distance == 10 - top


def test_a_mesh_may_be_bare_corners_or_empty():
    vertices, faces = torus()
    assert np.array_equal(Shape.mesh(vertices[faces]).triangles(), vertices[faces])
    for empty in (Shape.mesh([], []), Shape.mesh(vertices, np.empty((0, 3), int)), Shape.mesh([])):
        assert empty.triangle_count == 0 and not world_of(empty).cast([0, 1, 0], DOWN)


def test_a_refitted_mesh_answers_as_a_new_one(random):
    vertices, faces = torus()
    moved, rays = vertices * (1, 2, 1), random_rays(random, 500)
    world = world_of(Shape.mesh(vertices, faces))
    world.set_shape(1, world.get(1).shape.refit(moved, faces))
    assert_same(world.cast(*rays), world_of(Shape.mesh(moved, faces)).cast(*rays))


def test_a_height_field_has_rows_along_z_and_holes_and_can_be_dug():
    heights = np.ma.masked_equal(np.arange(20).reshape(4, 5), 19)
    field = Shape.heightfield(heights, spacing=(2, 3))
    assert world_of(field).cast([[2, 50, 6], [8, 50, 9]], DOWN).distance.tolist() == [39, np.inf]
    assert (
        world_of(field.with_heights([[-1]], row=2, column=1)).cast([2, 50, 6], DOWN).distance == 51
    )


@pytest.mark.parametrize(
    ("make", "kind", "cause"),
    [
        (lambda: Shape.sphere(-1), ValueError, "sphere: "),
        (lambda: Shape.sphere("1"), TypeError, "radius must hold real numbers"),
        (lambda: Shape.box((1, 2)), ValueError, "size must have shape"),
        (lambda: Shape.mesh(SQUARE[0], [[0, 1, 4]]), ValueError, "4 vertices.*not 4"),
        (lambda: Shape.mesh(SQUARE[0], [[0, 1, -1]]), ValueError, "not -1"),
        (lambda: Shape.mesh(SQUARE[0], [[0, 1, 2, 3]]), ValueError, "faces must be triangles"),
        (lambda: Shape.mesh(SQUARE[0], [[0.0, 1, 2]]), TypeError, "must hold integers"),
        (lambda: Shape.mesh(SQUARE[0]), ValueError, "with no faces"),
        (lambda: Shape.mesh(np.full((3, 3), np.nan)), ValueError, "mesh: "),
        (lambda: Shape.mesh(*SQUARE).refit(*torus()), ValueError, "needs 2 triangles"),
        (lambda: Shape.heightfield([1, 2]), ValueError, r"\(rows, columns\)"),
        (lambda: Shape.heightfield(np.eye(2)).with_heights(np.eye(3)), ValueError, r"\(3, 3\)"),
        (lambda: Probe(Shape.mesh(*SQUARE)), TypeError, "must be a solid"),
        (lambda: Probe(Shape.box(1), gap=-1), ValueError, "probe: "),
    ],
)
def test_a_wrong_shape_raises_with_the_cause(make, kind, cause):
    with pytest.raises(kind, match=cause):
        make()


def test_filters_choose_what_a_ray_sees(row):
    def seen(**options):
        return row.cast([0, 0, 0], [1, 0, 0], **options).id.tolist()

    assert seen(mask=[1, 2, 4, ~1, 0]) == [1, 2, 3, 2, -1]
    assert seen(ignore={1, 2}) == 3 and seen(ignore=1) == 2 and seen(ignore=[]) == 1
    assert seen(ignore_id=[1, 2, -1]) == [2, 1, 1]
    assert seen(max_distance=[3.9, 4]) == [-1, 1]
    assert seen(min_distance=5) == 2 and seen(min_distance=5, inside="exit") == 1
    row.set_layers([1, 2], 8)
    assert seen(mask=7) == 3


def test_back_faces_are_flagged_or_culled():
    world = world_of(Shape.mesh(*SQUARE))
    rays = [[0, 1, 0], [0, -1, 0]], [DOWN, [0, 1, 0]]
    assert world.cast(*rays).back_face.tolist() == [False, True]
    assert world.occluded(*rays, cull_back_faces=True).tolist() == [True, False]


def test_all_hits_are_listed_ray_by_ray(row):
    origins = [[0, 0, 0], [0, 5, 0], [12, 0, 0]]
    each = row.cast_all(origins, [1, 0, 0])
    assert (each.ray.tolist(), each.id.tolist()) == ([0, 0, 0, 2], [1, 2, 3, 3])
    through = row.cast_through(origins, [1, 0, 0])
    assert through.count.tolist() == [6, 0, 2]
    assert through.distance.tolist() == [4, 6, 9, 11, 14, 16, 2, 4]
    assert through.exit.tolist() == [False, True] * 4


def test_one_ray_may_have_more_hits_than_a_listing_starts_with():
    world, count = World(), 5000
    world.add(np.arange(count), Shape.sphere(0.25), np.arange(count)[:, None] * (1, 0, 0))
    hits = world.cast_all([[count - 2.5, 0, 0], [-1, 0, 0], [0, 1, 0], [-1, 0, 0]], [1, 0, 0])
    assert hits.id.tolist() == [count - 2, count - 1, *range(count), *range(count)]


def test_solids_are_swept_and_overlapped(row):
    ball, rod = Shape.sphere(0.5), Probe(Shape.capsule(0.5, 2), rotation=QUARTER_ABOUT_Z, gap=0.25)
    assert row.sweep(ball, [0, 0, 0], [1, 0, 0]).distance == 3.5
    assert row.sweep(rod, [0, 0, 0], [1, 0, 0]).distance == 2.25
    assert row.sweep_all(ball, [0, 0, 0], [1, 0, 0]).distance.tolist() == [3.5, 8.5, 13.5]
    sunk = row.sweep(ball, [4, 0, 0], [1, 0, 0])
    assert sunk.overlap and sunk.penetration == 0.5
    assert row.sweep(ball, [4, 0, 0], [1, 0, 0], skip_overlaps=True).id == 2
    touched = row.overlap(Shape.sphere(2), [[7.5, 0, 0], [0, 9, 0]])
    assert (touched.id.tolist(), touched.count.tolist()) == ([1, 2], [2, 0])


def test_points_are_inside_solids_and_closed_meshes(ring):
    ring.add(2, Shape.sphere(1), (0, 10, 0))
    points = [[2, 0.5, 0], [0, 0, 0], [0, 10.25, 0], [0, 13, 0]]
    assert ring.contains(points).tolist() == [True, False, True, False]
    assert ring.signed_distance(points) == pytest.approx([-0.25, 1.25, -0.75, 2], abs=0.01)
    assert ring.closest(points).id.tolist() == [1, 1, 2, 2]
    assert World().signed_distance([0, 0, 0]) == np.inf


def test_a_move_keeps_what_it_leaves_out():
    world = world_of(Shape.box(1), position=(1, 2, 3), scale=(2, 4, 6))
    world.move(1, (4, 5, 6))
    world.move(1, rotation=QUARTER_ABOUT_Z)
    expected = [[0, -4, 0, 4], [2, 0, 0, 5], [0, 0, 6, 6], [0, 0, 0, 1]]
    assert world.get(1).transform.tolist() == expected
    assert world.bounds.tolist() == [[2, 4, 3], [6, 6, 9]]
    assert world_of(Shape.box(1), transform=expected).get(1).transform.tolist() == expected


def test_moves_in_bulk_are_those_made_one_by_one(random):
    ids, shape = np.arange(50), Shape.box((1, 2, 3))
    moves = random.normal(size=(50, 3)), random.normal(size=(50, 4)), random.uniform(1, 2, (50, 3))
    bulk, single, added, by_matrix = World(), World(), World(), World()
    added.add(ids, [shape] * 50, *moves)
    for world in (bulk, single, by_matrix):
        world.add(ids, shape)
    bulk.move(ids, *moves)
    for id, *move in zip(ids, *moves, strict=True):
        single.move(id, *move)
    by_matrix.move(ids, transform=[bulk.get(id).transform for id in ids])
    rays = random_rays(random, 500, -6, 6)
    for world in (single, added, by_matrix):
        assert_same(world.cast(*rays), bulk.cast(*rays))


def test_ids_are_removed_whole_or_by_part():
    world = World()
    world.add([[1], [2], [3], [4]], Shape.box(1), part=[0, 7])
    world.remove(1)
    world.remove(2, part=7)
    assert world.colliders() == [(2, 0), (3, 0), (3, 7), (4, 0), (4, 7)]
    world.remove([3, 4])
    world.remove([])
    assert len(world) == 1


@pytest.mark.parametrize(
    ("edit", "kind", "cause"),
    [
        (lambda w: w.add([9, 2], Shape.box(1)), ValueError, "id 2, part 0"),
        (lambda w: w.add([9, 9], Shape.box(1)), ValueError, "id 9, part 0"),
        (lambda w: w.add(-1, Shape.box(1)), ValueError, "id must be from 0"),
        (lambda w: w.add(9, "box"), TypeError, "must be a Shape"),
        (lambda w: w.add(9, Shape.box(1), np.eye(3)), ValueError, r"\(3,\) are given"),
        (lambda w: w.add(9, Shape.box(1), (np.nan, 0, 0)), ValueError, "add: "),
        (lambda w: w.add(9, Shape.box(1), transform=np.ones((4, 4))), ValueError, "last row"),
        (lambda w: w.move([1, 8], (9, 0, 0)), KeyError, "id 8, part 0"),
        (lambda w: w.move([1, 2, 3], (1e6, 0, 0), (0, 0, 0, 0)), ValueError, "move: "),
        (lambda w: w.move(1, DOWN, transform=np.eye(4)), TypeError, "not both"),
        (lambda w: w.move(1, scale=2), TypeError, "needs a rotation"),
        (lambda w: w.remove([1, 8]), KeyError, "id 8"),
        (lambda w: w.set_layers([1, 8], 0), KeyError, "id 8"),
        (lambda w: w.set_shape(8, Shape.box(1)), KeyError, "id 8"),
        (copy.deepcopy, TypeError, "cannot be pickled"),
    ],
)
def test_a_refused_edit_names_the_cause_and_changes_nothing(row, edit, kind, cause):
    before = row.cast_through([0, 0, 0], [1, 0, 0])
    with pytest.raises(kind, match=cause):
        edit(row)
    assert_same(row.cast_through([0, 0, 0], [1, 0, 0]), before)


def test_a_snapshot_outlasts_edits_and_its_world():
    world = world_of(Shape.sphere(1))
    snapshot = world.snapshot()
    world.remove(1)
    assert not world.cast([0, 5, 0], DOWN)
    del world
    assert snapshot.cast([0, 5, 0], DOWN).distance == 4


def test_a_history_answers_between_its_ticks():
    world = world_of(Shape.sphere(1))
    history = History(world, max_ticks=3)
    with pytest.raises(ValueError, match="no ticks"):
        history.cast(0, [0, 20, 0], DOWN)
    for tick in range(4):
        world.move(1, (0, 4 * tick, 0), teleport=tick == 3)
        history.record(tick)
    assert (history.span, len(history)) == ((1, 3), 3)
    assert history.cast([1, 1.5, 2.5, 3], [0, 20, 0], DOWN).distance.tolist() == [15, 13, 11, 7]
    assert history.occluded([1, 3], [0, 20, 0], DOWN, max_distance=8).tolist() == [False, True]
    assert history.sweep(1.5, Shape.sphere(1), [0, 20, 0], DOWN).distance == 12
    assert history.snapshot(1.5).closest([0, 20, 0]).distance == 13
    for time in (0.5, [2, 3.5], np.nan):
        with pytest.raises(ValueError, match=r"outside the history, from 1\.0 to 3\.0"):
            history.cast(time, [0, 20, 0], DOWN)
    with pytest.raises(ValueError, match="not after the last"):
        history.record(3)
    history.clear()
    assert history.span is None
