"""Files become worlds, with their names, warnings and errors."""

import json

import pytest

import rayprobe
from support import DOWN, EXAMPLES

ROOF = "o Dach über\nusemtl Ziegel\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"


def test_hits_are_traced_to_names_and_materials(tmp_path):
    path = tmp_path / "Höhe 屋根.obj"
    path.write_text(ROOF, encoding="utf-8")
    for spelling in (path, str(path), bytes(path)):
        world = rayprobe.load(spelling)
        hits = world.cast([[[0.2, 1, 0.2], [5, 1, 5]]], DOWN)
        assert world.names(hits.id, hits.part).tolist() == [["Dach über", ""]]
        assert world.materials(hits.id, hits.part, hits.triangle).tolist() == [["Ziegel", ""]]
    assert world.names(1) == "Dach über" and world.names([]).shape == (0,)
    world.remove(1)
    world.add(1, rayprobe.Shape.box(1))
    assert world.names(1) == ""


def test_the_largest_ids_of_a_scene_wrap_and_still_name_their_colliders(tmp_path):
    ball = {"id": str(2**64 - 2), "name": "ball", "type": "sphere", "radius": 1}
    (tmp_path / "a.json").write_text(json.dumps({"version": 1, "colliders": [ball]}))
    world = rayprobe.load(tmp_path / "a.json")
    hit = world.cast([0, 5, 0], DOWN)
    assert hit.id == -2 and world.names(hit.id) == world.names(2**64 - 2) == "ball"


def test_what_is_skipped_is_a_warning(tmp_path):
    (tmp_path / "a.obj").write_text(ROOF + "frobnicate 1\n", encoding="utf-8")
    with pytest.warns(rayprobe.LoadWarning, match="frobnicate") as caught:
        assert len(rayprobe.load(tmp_path / "a.obj")) == 1
    assert caught[0].filename == __file__


def test_a_refused_file_raises_with_the_cause(tmp_path):
    with pytest.raises(FileNotFoundError):
        rayprobe.load(tmp_path / "none.obj")
    with pytest.raises(OSError):
        rayprobe.load(tmp_path)
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 2\n")
    with pytest.raises(ValueError, match=r"a\.obj: line 2"):
        rayprobe.load(tmp_path / "a.obj")
    with pytest.raises(ValueError, match="triangles"):
        rayprobe.load(EXAMPLES / "arch.obj", max_triangles=1)


def test_a_clip_poses_a_model():
    path, lidar = EXAMPLES / "mannequin.glb", rayprobe.Lidar.spinning((2, 1, 0), columns=256)
    first, later = (rayprobe.load(path, clip=0, time=time).scan(lidar) for time in (0, 0.3))
    assert first.hit.any() and (first.distance != later.distance).any()
    with pytest.raises(ValueError, match="Moonwalk"):
        rayprobe.load(path, clip="Moonwalk")
