"""Gives each test a folder to print into. INKBAND names the binary."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

BINARY = Path(os.environ["INKBAND"]).resolve()
SHARED = Path(__file__).resolve().parents[3] / "shared"
SHOWCASE = SHARED / "models/showcase"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wall.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n")


@pytest.fixture
def models(folder: None) -> None:
    """Puts the castle and the knight in the folder."""
    if not SHARED.exists():
        pytest.skip("needs ../shared")
    for source in [*(SHOWCASE / "building_castle_red").iterdir(), SHOWCASE / "Knight.glb"]:
        Path("castle.gltf" if source.suffix == ".gltf" else source.name).write_bytes(source.read_bytes())


@pytest.fixture
def run():
    """Runs a command that must succeed without a complaint, and returns its output."""

    def run(line):
        program, *rest = shlex.split(line)
        done = subprocess.run([BINARY if program == "inkband" else program, *rest], capture_output=True, check=False)
        # A flat tone need not take every ink.
        complaints = [said for said in done.stderr.splitlines() if b"is blank" not in said]
        assert (done.returncode, complaints) == (0, []), line
        return done.stdout.decode(errors="replace")

    return run


@pytest.fixture
def printed(run):
    """Runs `inkband print`, and returns its report."""
    return lambda line: json.loads(run(f"inkband print --json {line}"))["pages"][0]


@pytest.fixture
def flat(printed):
    """Prints a wall that fills the page. N·L is 1 on it, so the range gives it the tone 1 - T."""

    def flat(tone, line):
        Path("flat.toml").write_text(
            "shading.paint = 0\n[[lights]]\ndirection = [0, 0, 1]\n"
            f"[halftone]\nink = '#000000'\nrange = [{tone}, {tone + 1}]\n"
        )
        return printed(f"wall.obj --look flat.toml --eye=0,0,50 --target=0,0,0 --ortho 1 {line}")

    return flat
