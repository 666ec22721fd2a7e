"""Fixtures that the tests share."""

import os
from pathlib import Path

import numpy as np
import pytest

import rayprobe
from support import EXAMPLES, torus


@pytest.fixture
def random():
    return np.random.default_rng(23)


@pytest.fixture
def courtyard():
    return rayprobe.load(EXAMPLES / "courtyard.json")


@pytest.fixture
def ring():
    world = rayprobe.World()
    world.add(1, rayprobe.Shape.mesh(*torus()))
    return world


@pytest.fixture(params=["zdm2.obj", "skull.obj"])
def real_mesh(request):
    path = Path(os.environ.get("RAYPROBE_DATA", "")) / "meshes" / request.param
    if "RAYPROBE_DATA" not in os.environ or not path.exists():
        pytest.skip("RAYPROBE_DATA does not name a folder with the meshes")
    return path
