"""Draws the same models, cameras and lights with inkband and with three.js, and compares the pictures.

Usage: pictures.py BINARY FOLDER [CASE...]. FOLDER also gets the manual's figure, as figure.webp.
Without ../shared, only the built-in models are drawn.
"""

import json
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from compare import agreement
from looks import IMAGES, NAME, write_images

HERE = Path(__file__).resolve().parent
MODELS = HERE.parents[2] / "shared" / "models"
KNIGHT = str(MODELS / "showcase" / "Knight.glb")
BARE = "lines.enabled = false\nshadows.enabled = false\n"
TWO_LIGHTS = "[[lights]]\ndirection = [-0.8, 0.3, 0.5]\n[[lights]]\ndirection = [0.9, 0.2, 0.3]\nintensity = 0.6\n"


@dataclass
class Case:
    name: str
    look: str
    model: str = KNIGHT
    size: int = 480
    eye: tuple[float, float, float] = (2.2, 2.2, 4.4)
    target: tuple[float, float, float] = (0, 1.15, 0)
    fov: float = 32
    clip: str | None = None
    time: float = 0
    # What three.js is given instead of `look`, and then told through its interface.
    exported: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    # Whether to draw straight on an anti-aliased canvas.
    canvas: bool = False
    # The share of covered pixels that must agree.
    least: float = 0.98


def ball(name: str, look: str, **more: Any) -> Case:
    return Case(name, look, "builtin:sphere", 320, (1.0, 0.8, 4.0), (0, 0, 0), **more)


def built_in(name: str, rest: str = BARE) -> str:
    return f"extends = '{name}'\n{rest}"


def sample(name: str) -> str:
    return str(MODELS / "features" / name)


def screen(**keys: Any) -> str:
    return "shading.ambient = '#888'\n[halftone]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items())


MAIN = ("banded", "halftone", "comic")
# With four samples, the pixels on a triangle's edge differ, since WebGL covers them otherwise. Their share falls as the
# picture grows. With one sample, nothing hides a fault in the shading.
SHARP = "samples = 1\n" + BARE

CASES = [
    *(Case(name, built_in(name), size=1440) for name in MAIN),
    *(Case(f"{name}-sharp", built_in(name, SHARP), least=0.995) for name in MAIN),
    *(Case(f"{name}-small", built_in(name), least=0.95) for name in MAIN),
    Case("canvas", built_in("comic"), canvas=True, least=0.93),
    Case("animated", built_in("comic", SHARP), clip="Running_A", time=0.3),
    Case("inked", built_in("comic", ""), clip="Running_A", time=0.3, least=0.83),
    Case("morphed", built_in("banded"), sample("AnimatedMorphCube.glb"), 240, (3, 3, 5), (0, 0, 0), 32, "Square", 1.5),
    Case("instanced", built_in("banded", SHARP), sample("SimpleInstancing.glb"), 480, (20, 18, 34), (6, 6, 6)),
    Case(
        "morphed-inked",
        built_in("comic", "lines.width = 12"),
        sample("AnimatedMorphCube.glb"),
        240,
        (3, 3, 5),
        (0, 0, 0),
        32,
        "Square",
        1.5,
        least=0.88,
    ),
    Case(
        "instanced-inked",
        built_in("comic", ""),
        sample("SimpleInstancing.glb"),
        480,
        (20, 18, 34),
        (6, 6, 6),
        least=0.84,
    ),
    Case(
        "bumped",
        built_in("banded", "[normal_maps]"),
        sample("NormalTangentMirrorTest.glb"),
        360,
        (2, 1.5, 5),
        (0, 0, 0),
        least=0.96,
    ),
    Case("unlit", built_in("comic", SHARP), sample("UnlitTest.glb"), 240, (1, 2, 9), (0, 0, 0)),
    Case(
        "spot",
        "samples = 1\n[bands]\n[shadows]\n[[lights]]\nkind = 'spot'\nspace = 'world'\nposition = [-2, 5, 3]\n"
        "direction = [-2, 4, 3]\ncone = [40, 50]",
    ),
    Case(
        "overridden",
        built_in("comic", SHARP)
        + f"[[overrides]]\nnode = ['Knight_H*', {json.dumps(NAME)}]\nshading.tint = '#f80'\nbands.count = 2\n"
        + "[[overrides]]\nnode = 'hand.?'\nhalftone.ink = '#00f'\n",
    ),
    Case(
        "set",
        built_in("comic", SHARP)
        + "bands.count = 5\nhalftone.ink = 'grey'\n[[overrides]]\nnode = '*Shield'\nshading.unlit = true",
        exported=built_in("comic", SHARP),
        options={"overrides": [{"node": "*Shield", "settings": {"shading.unlit": True}}]},
        settings={"bands.count": 5, "halftone.ink": "grey"},
    ),
    ball("one-light", "bands.count = 3"),
    ball("two-lights", "bands.count = 3\n" + TWO_LIGHTS),
    ball("brightest", "bands.count = 3\nshading.combine = 'brightest'\n" + TWO_LIGHTS + "color = '#fa6'"),
    ball("each", "bands.count = 3\nshading.combine = 'each'\nshading.diffuse = 0.5\n" + TWO_LIGHTS),
    ball(
        "point",
        "[bands]\n[specular]\n[[lights]]\nkind = 'point'\nspace = 'world'\nposition = [-2, 2, 2]\ncolor = '#fc9'",
    ),
    *(
        ball(name, built_in(name, BARE + "occlusion.enabled = false"))
        for name in ("anime", "engraving", "newsprint", "noir", "riso")
    ),
    ball("waves", screen(pattern="waves", tiling=24, softness=0.2)),
    ball("bayer", screen(pattern="bayer", tiling=60, rotation=10)),
    ball("uv", screen(pattern="diamonds", tiling=12, space="uv")),
    ball("surface", screen(tiling=16, space="surface"), least=0.95),
    ball("images", IMAGES),
]
# Each is exported with `comic`, and its page is tried.
PAGES = {
    "page": "builtin:demo",
    "page-vrm": str(MODELS / "showcase" / "Godette_vrm_v4.vrm"),
    "page-draco": sample("RiggedSimple-Draco/RiggedSimple.gltf"),
    "page-spaces": sample("Box With Spaces/Box With Spaces.gltf"),
}
FIGURE = [*(f"{name}-small" for name in MAIN), "inked"]


def at_hand(model: str) -> bool:
    return model.startswith("builtin:") or MODELS.parent.exists()


def export(binary: str, look: str, model: str, folder: Path) -> None:
    line = [binary, "export", "--look", look, "--to", "three", "--model", model, "-o", str(folder)]
    if (done := subprocess.run(line, capture_output=True, text=True, check=False)).returncode:
        sys.exit(done.stderr)


def prepare(binary: str, folder: Path, case: Case) -> None:
    """Draws inkband's picture, and exports the look."""
    look = folder / f"{case.name}.toml"
    look.write_text(case.look)
    camera = [f"--{flag}={','.join(map(str, point))}" for flag, point in (("eye", case.eye), ("target", case.target))]
    pose = ["--clip", case.clip, "--time", str(case.time)] if case.clip else []
    render = [binary, "render", case.model, "--look", str(look), "--size", f"{case.size}x{case.size}", "--transparent"]
    subprocess.run([*render, *camera, *pose, "--fov", str(case.fov), "-o", folder / f"{case.name}.png"], check=True)
    look.write_text(case.exported or case.look)
    export(binary, str(look), case.model, folder / case.name)


def tones(path: Path) -> int:
    """How many colours each fill a part of the picture, and not only an edge."""
    rgba = np.asarray(Image.open(path).convert("RGBA")).reshape(-1, 4)
    _, counts = np.unique(rgba[rgba[:, 3] == 255], axis=0, return_counts=True)
    return int((counts > 0.005 * counts.sum()).sum())


def figure(folder: Path) -> None:
    """inkband above, and three.js below."""
    side = Case.size
    sheet = Image.new("RGBA", (side * len(FIGURE), side * 2), "white")
    for column, name in enumerate(FIGURE):
        for row, suffix in enumerate(("png", "three.png")):
            sheet.alpha_composite(Image.open(folder / f"{name}.{suffix}").convert("RGBA"), (column * side, row * side))
    sheet.convert("RGB").save(folder / "figure.webp", quality=80, method=6)


def main() -> None:
    binary, folder, chosen = sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]
    cases = [case for case in CASES if (case.name in chosen or not chosen) and at_hand(case.model)]
    write_images(folder)
    for case in cases:
        prepare(binary, folder, case)
    pages = [name for name in PAGES if (name in chosen or not chosen) and at_hand(PAGES[name])]
    for name in pages:
        export(binary, "comic", PAGES[name], folder / name)
    jobs = {"jobs": [asdict(case) for case in cases], "pages": pages}
    (folder / "jobs.json").write_text(json.dumps(jobs))
    subprocess.run(["node", HERE / "browser.js", folder], check=True)

    failed = []
    for case in cases:
        share = agreement(folder / f"{case.name}.png", folder / f"{case.name}.three.png")
        print(f"{case.name:16}{share:8.2%} of covered pixels agree; {case.least:.1%} must")
        failed += [case.name] * (share < case.least)
    if not chosen:
        steps = [tones(folder / f"{name}.three.png") for name in ("one-light", "two-lights", "each")]
        print(f"3 bands give {steps[0]} tones under one light, {steps[1]} under two, and {steps[2]} if each is banded")
        failed += ["a second light"] * (steps[:2] != [3, 3] or steps[2] <= 3)
    if cases == CASES:
        figure(folder)
    if failed:
        sys.exit(f"these differ too much: {', '.join(failed)}")


if __name__ == "__main__":
    main()
