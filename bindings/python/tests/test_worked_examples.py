"""The programs of docs/python.md print what they say, and draw the pictures that it shows."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

Image = pytest.importorskip("PIL.Image")
pytest.importorskip("trimesh")

ROOT = Path(__file__).parents[3]
PROGRAMS = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.M | re.S)


@pytest.mark.parametrize("program", PROGRAMS, ids=["lidar", "sun hours", "trimesh"])
def test_a_worked_example_does_as_it_says(program, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").mkdir()
    for name in ("courtyard.json", "arch.obj"):
        shutil.copy(ROOT / "examples" / name, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(program, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", program)
    for name in re.findall(r'save\("(.*)"\)', program):
        drawn, shown = (np.asarray(Image.open(at / name)) for at in (tmp_path, ROOT / "docs"))
        assert (drawn == shown).mean() > 0.99
