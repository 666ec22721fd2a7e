"""The package agrees with C: in the layout of each struct, and in every bit of the answers."""

import ctypes as c
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

import rayprobe
from rayprobe import _hits, _native, _query, _shape, _structs
from support import EXAMPLES, ROOT, random_rays


def run_c(folder, body, *flags):
    compiler = shutil.which("cc") or pytest.skip("there is no C compiler")
    headers = ("rayprobe/rayprobe.h", "rayprobe/scene.h", "query.h", "stdio.h")
    (folder / "main.c").write_text("".join(f'#include "{name}"\n' for name in headers) + body)
    includes = (f"-I{ROOT / 'include'}", f"-I{ROOT / 'bindings/python/glue'}")
    subprocess.run([compiler, *includes, "main.c", *flags, "-o", "main"], cwd=folder, check=True)
    return subprocess.run([folder / "main"], cwd=folder, check=True, capture_output=True).stdout


def test_structs_and_constants_match_the_headers(tmp_path):
    facts = {"RPB_PY_MAX_AXES": _structs.MAX_AXES, "RPB_MAX_HEIGHTFIELD_SIDE": _shape._MAX_SIDE}
    for struct in _structs.Struct.__subclasses__():
        name = "rpb" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), struct.__name__)
        facts[f"sizeof({name})"] = c.sizeof(struct)
        for field in (field for field, _ in struct._fields_ if not field.startswith("_")):
            facts[f"offsetof({name}, {field})"] = getattr(struct, field).offset
            facts[f"sizeof((({name} *)0)->{field})"] = getattr(struct, field).size
    facts |= {"sizeof(rpb_key)": _structs.KEY.itemsize}
    facts |= {"sizeof(rpb_collider_desc)": _structs.COLLIDER.itemsize}
    facts |= {f"RPB_SHAPE_{name.upper()}": i for i, name in enumerate(_shape._TYPES)}
    facts |= {f"RPB_INSIDE_{name.upper()}": i for i, name in enumerate(_query._INSIDE_RULES)}
    facts |= {f"RPB_PY_{name}": getattr(_query, name) for name in ("ALL", "THROUGH", "OVERLAP")}
    for name in ("OUT_OF_MEMORY", "DUPLICATE", "NOT_FOUND", "FILE", "TIME"):
        facts[f"RPB_ERROR_{name}"] = getattr(_native, name)
    for name in ("MISS", "BACK_FACE", "INSIDE", "EXIT", "OVERLAP"):
        facts[f"RPB_HIT_{name}"] = getattr(_hits, "_" + name)
    checks = [f'_Static_assert({fact} == {value}, "{fact}");' for fact, value in facts.items()]
    run_c(tmp_path, "\n".join([*checks, "int main(void) { return 0; }\n"]))


def test_functions_have_as_many_arguments_as_their_headers_say():
    folders = (ROOT / "include/rayprobe", ROOT / "bindings/python/glue")
    text = "".join(path.read_text("utf-8") for folder in folders for path in folder.glob("*.h"))
    for name, (result, *arguments) in _native.SIGNATURES.items():
        declared = re.search(rf"RPB_API ([^;(]*)\brpb_{name}\(([^)]*)\)", text)
        assert (declared[1] == "void ") == (result is None), name
        assert len(arguments) == (declared[2] != "void") + declared[2].count(","), name


def test_the_package_has_the_version_of_the_library():
    assert f'\nversion = "{rayprobe.__version__}"\n' in (ROOT / "pyproject.toml").read_text()


# Makes one call for each ray, and writes a record of ANSWERS.
PROGRAM = """
int main(void) {
    rpb_scene *scene; rpb_world *world; rpb_shape *ball; rpb_vec3 given[2];
    if (rpb_scene_read(SCENE, NULL, &scene, NULL) || rpb_world_create(NULL, &world) ||
        rpb_scene_add_to_world(scene, world) ||
        rpb_shape_sphere(&(rpb_sphere_desc){.radius = 0.25f}, &ball)) return 1;
    rpb_probe probe = rpb_probe_from(ball);
    for (FILE *file = fopen("rays", "rb"); fread(given, sizeof given, 1, file);) {
        rpb_ray ray = rpb_ray_from(given[0], given[1]);
        rpb_hit hits[3] = {{.flags = 1}, {.flags = 1}, {.flags = 1}};
        rpb_cast(world, &ray, NULL, &hits[0]);
        rpb_sweep(world, &probe, &ray, NULL, &hits[1]);
        rpb_find_closest(world, ray.origin, ray.max_distance, ray.mask, NULL, &hits[2]);
        float rest[] = {rpb_signed_distance(world, ray.origin, ray.mask, NULL),
                        rpb_contains(world, ray.origin, ray.mask, NULL),
                        (float)rpb_cast_through(world, &ray, NULL, NULL, 0)};
        fwrite(hits, sizeof hits, 1, stdout);
        fwrite(rest, sizeof rest, 1, stdout);
    }
    return 0;
}
"""
HIT = np.dtype(
    [
        *[("id", "i8"), ("part", "i4"), ("flags", "u4"), ("position", "3f4"), ("distance", "f4")],
        *[("normal", "3f4"), ("triangle", "i4"), ("uv", "2f4"), ("penetration", "f4"), ("_", "u4")],
    ]
)
ANSWERS = np.dtype([("hits", HIT, 3), ("signed", "f4"), ("inside", "f4"), ("crossings", "f4")])


def test_answers_are_those_of_a_c_program_bit_for_bit(courtyard, random, tmp_path):
    origins, directions = random_rays(random, 5000, (-7, -1, -6), (7, 4, 6))
    np.hstack([origins, directions]).tofile(tmp_path / "rays")
    scene = f"-DSCENE={json.dumps(str(EXAMPLES / 'courtyard.json'), ensure_ascii=False)}"
    library = os.path.abspath(_native.lib._name)
    expected = np.frombuffer(run_c(tmp_path, PROGRAM, scene, library), ANSWERS)
    found = (
        courtyard.cast(origins, directions),
        courtyard.sweep(rayprobe.Shape.sphere(0.25), origins, directions),
        courtyard.closest(origins),
    )
    for hits, records in zip(found, expected["hits"].T, strict=True):
        assert np.array_equal(hits.hit, records["flags"] != 1) and hits.hit.mean() > 0.3
        for name in HIT.names[:-1]:
            ours = getattr(hits, name)[hits.hit]
            assert ours.tobytes() == records[name][hits.hit].astype(ours.dtype).tobytes(), name
    assert courtyard.signed_distance(origins).tobytes() == expected["signed"].tobytes()
    assert np.array_equal(courtyard.contains(origins), expected["inside"])
    assert np.array_equal(courtyard.cast_through(origins, directions).count, expected["crossings"])


def test_answers_and_names_are_those_of_the_command(courtyard, random, tmp_path):
    command = os.environ.get("RAYPROBE_BIN") or pytest.skip("RAYPROBE_BIN is not set")
    origins, directions = random_rays(random, 500, (-7, 0, -6), (7, 4, 6))
    rays = zip(origins.tolist(), directions.tolist(), strict=True)
    lines = [json.dumps({"origin": origin, "direction": direction}) for origin, direction in rays]
    (tmp_path / "rays.jsonl").write_text("\n".join(lines))
    arguments = [command, "cast", EXAMPLES / "courtyard.json", tmp_path / "rays.jsonl"]
    output = subprocess.run([*arguments, "--query", "all"], check=True, capture_output=True).stdout
    expected = [hit for line in output.splitlines() for hit in json.loads(line)["hits"]]
    hits = courtyard.cast_all(origins, directions)
    for name in ("id", "part", "distance", "position", "normal"):
        assert np.array_equal(getattr(hits, name), np.float32([hit[name] for hit in expected]))
    assert courtyard.names(hits.id, hits.part).tolist() == [hit.get("name", "") for hit in expected]
