"""Geometry, comparisons and child processes for the tests."""

import dataclasses
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import rayprobe

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples"
DOWN = (0, -1, 0)


def torus(around=48, across=24):
    """A closed ring about Y, with radii 2 and 0.75, whose vertices are floats."""
    i, j = np.meshgrid(np.arange(around), np.arange(across), indexing="ij")
    u, v = 2 * np.pi * i / around, 2 * np.pi * j / across
    radius = 2 + 0.75 * np.cos(v)
    vertices = np.stack([radius * np.cos(u), 0.75 * np.sin(v), radius * np.sin(u)], axis=-1)
    a, b, c, d = (
        (i + di) % around * across + (j + dj) % across
        for di, dj in ((0, 0), (0, 1), (1, 1), (1, 0))
    )
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return vertices.reshape(-1, 3).astype(np.float32), faces


def random_rays(random, count, low=-3, high=3):
    """Floats, with unit directions."""
    directions = random.normal(size=(count, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return random.uniform(low, high, (count, 3)).astype(np.float32), directions.astype(np.float32)


def assert_same(found, expected):
    """Every bit of every field, in any shape."""
    for field in dataclasses.fields(rayprobe.Hits):
        a, b = getattr(found, field.name), getattr(expected, field.name)
        assert a.dtype == b.dtype and a.tobytes() == b.tobytes(), field.name


def run_python(program):
    """Runs a program that has `world`, a ring. It must end well and say nothing on stderr."""
    start = (
        "import os, signal, sys, threading, time, numpy as np, rayprobe, support\n"
        "world = rayprobe.World()\n"
        "world.add(1, rayprobe.Shape.mesh(*support.torus()))\n"
    )
    path = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
    command = [sys.executable, "-Wignore::DeprecationWarning", "-c"]
    done = subprocess.run(
        [*command, path + start + textwrap.dedent(program)],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, ""), (done.returncode, done.stderr)
    return done.stdout
