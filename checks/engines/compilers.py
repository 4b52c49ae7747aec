"""Gives the exports of every built-in look to glslang.

Godot and Unity cannot be run, so their shaders are compiled as GLSL and HLSL, with `godot.glsl` and `urp.hlsl` standing
in for what those engines declare. That finds mistakes of syntax and type, and no misunderstanding of an engine.

Usage: compilers.py BINARY FOLDER
"""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gdtoolkit.parser import parser as gdscript

from looks import IMAGES, NAME, write_images

HERE = Path(__file__).resolve().parent

SHADE = """
    InkbandSurface surface = inkband_surface_at(n, n, n, n, n.xy, n.yz);
    InkbandLights lights = inkband_add_light(inkband_no_lights(), surface, inkband_lamp_on(surface, n, n, n.x));
"""
COLOR = "inkband_shade(lights, surface, n, n, n, false) + inkband_crease_color(n) * inkband_border_width(n.x)"

# What Godot takes for its own, beyond GLSL's keywords. Nor may a variable there have a built-in function's name.
GODOT_WORDS = (
    "instance|global|light|fragment|vertex|source_color|render_mode|shader_type|group_uniforms|TIME|PI|TAU|E|abs|ceil|"
    "clamp|cos|cross|degrees|distance|dot|exp|floor|fract|inverse|length|log|max|min|mix|mod|normalize|pow|radians|"
    "reflect|round|sign|sin|sqrt|step|tan|texture|trunc|all|any|not|equal"
)
UNITY_KEYWORDS = [
    [],
    ["_ADDITIONAL_LIGHTS", "_ALPHATEST_ON", "_CASTING_PUNCTUAL_LIGHT_SHADOW"],
    ["_CLUSTER_LIGHT_LOOP", "_MAIN_LIGHT_SHADOWS_SCREEN"],
]


def glslang(path: Path, source: str, *flags: str) -> None:
    path.write_text(source)
    done = subprocess.run(["glslangValidator", *flags, path], capture_output=True, text=True, check=False)
    if done.returncode or "ERROR" in done.stdout:
        sys.exit(done.stdout + done.stderr)


def hlsl(path: Path, source: str, entry: str, *flags: str) -> None:
    glslang(path, source, "-D", "-V", "-Od", "--auto-map-bindings", "-e", entry, "-o", f"{path}.spv", *flags)


def whole(path: Path) -> str:
    """A file with those that it includes; URP's headers become the stand-in."""

    def included(match: re.Match[str]) -> str:
        return whole(HERE / "urp.hlsl" if match[1].startswith("Packages/") else path.parent / match[1])

    return re.sub(r'#include "(.*)"', included, path.read_text())


def flattened(source: str) -> str:
    """What is in each pair of brackets, moved to a statement of its own."""
    inner: list[str] = []
    while found := re.findall(r"\([^()]*\)", source):
        inner += found
        source = re.sub(r"\([^()]*\)", "", source)
    return ";".join([source, *inner])


def check_glsl(folder: Path) -> None:
    main = f"in vec3 n;\nout vec3 color;\nvoid main() {{{SHADE} color = {COLOR}; }}"
    glslang(folder / "main.frag", f"#version 300 es\n{whole(folder / 'inkband.glsl')}{main}")


def check_hlsl(folder: Path) -> None:
    main = f"float3 main(float3 n : NORMAL) : SV_Target {{{SHADE} return {COLOR}; }}"
    hlsl(folder / "main.frag", whole(folder / "inkband.hlsl") + main, "main")


def check_godot(folder: Path) -> None:
    for name in ("opaque", "cut_two_sided", "blend", "outline"):
        source = re.sub(r"//.*", "", whole(folder / f"{name}.gdshader"))
        variables = re.findall(r"\b(?:bool|int|uint|float|i?vec\d|sampler2D|Inkband\w+) (\w+)\s*[=;,:)]", source)
        uniforms = re.findall(r"^(?:uniform|varying|const) \w+ (\w+)", source, re.MULTILINE)
        taken = [
            word for word in variables if re.fullmatch(GODOT_WORDS, word) or word.startswith("gl_") or "__" in word
        ]
        if taken := taken + [word for word in uniforms if variables.count(word) > 1]:
            sys.exit(f"{folder}: Godot reserves, or lets nothing hide, {taken}")
        if chain := re.search(r"\?[^;,()?]*\?", flattened(source)):
            sys.exit(f"{folder}: Godot groups ?: from the left, so {chain[0]} needs brackets")
        # A default becomes a constant, so that its type is checked too.
        source = re.sub(
            r"^uniform (\w+) (\w+)[^=;]*= (.*);", r"uniform \1 \2; const \1 \2_0 = \3;", source, flags=re.MULTILINE
        )
        source = re.sub(r"^(uniform \w+ \w+) :.*;", r"\1;", source, flags=re.MULTILINE)
        source = re.sub(r"^(shader_type|render_mode|group_uniforms)\b.*|^varying ", "", source, flags=re.MULTILINE)
        glslang(folder / f"{name}.frag", (HERE / "godot.glsl").read_text() + source + "void main() {}")


def check_unity(folder: Path, variants: list[list[str]]) -> None:
    lab, passes = (folder / "Inkband.shader").read_text(), whole(folder / "Passes.hlsl")
    buffer = re.findall(
        r"CBUFFER_START\(UnityPerMaterial\)(.*)CBUFFER_END", (folder / "Look.hlsl").read_text(), re.DOTALL
    )[0]
    if missing := [name for name in re.findall(r"float4? (\w+?)(?:_ST)?;", buffer) if f' {name} ("' not in lab]:
        sys.exit(f"{folder}: {missing} are not properties")
    for keywords in variants:
        for stage, entry in sorted(set(re.findall(r"#pragma (vert|frag)\w+ (\w+)", lab))):
            hlsl(folder / f"pass.{stage}", passes, entry, *(f"-D{keyword}" for keyword in keywords))
    graph = """float main(float3 n : NORMAL) : SV_Target {
        float tone, bands, ink; float2 p; float3 color, gloss;
        InkbandLights_float(n, n, n.xy, 8.0, tone, color, gloss);
        InkbandBands_float(tone, 3.0, true, 0.0, bands);
        InkbandScreenPosition_float(n.xy, p);
        InkbandHalftone_float(tone, p, 0.0, 120.0, 45.0, float2(-0.3, 0.6), 0.0, ink);
        return bands + ink;
    }"""
    for keyword in ("_CLUSTER_LIGHT_LOOP", "SHADERGRAPH_PREVIEW")[: len(variants) - 1]:
        hlsl(
            folder / "graph.frag",
            whole(HERE / "urp.hlsl") + whole(folder / "ShaderGraph.hlsl") + graph,
            "main",
            f"-D{keyword}",
        )


def main() -> None:
    binary, folder = sys.argv[1], Path(sys.argv[2])
    write_images(folder)
    own = folder / "own.toml"
    own.write_text(f"{IMAGES}[[overrides]]\nmaterial = {json.dumps(NAME)}\nscreens = [{{}}]\nbands.tones = [{{}}]")
    listed = subprocess.run([binary, "looks"], capture_output=True, text=True, check=True).stdout
    looks = [line.split()[0] for line in listed.splitlines()]
    if "comic" not in looks:
        sys.exit(f"no looks in {listed}")

    def check(look: str) -> None:
        place = folder / Path(look).stem
        for target in ("glsl", "hlsl", "godot", "unity"):
            subprocess.run(
                [binary, "export", "--look", look, "--to", target, "-o", place / target],
                check=True,
                capture_output=True,
            )
        check_glsl(place / "glsl")
        check_hlsl(place / "hlsl")
        check_godot(place / "godot")
        check_unity(place / "unity", UNITY_KEYWORDS if look == str(own) else UNITY_KEYWORDS[-1:])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, [str(own), *looks]))
    # One at a time, since the parser keeps its indentation between calls.
    for script in folder.glob("*/godot/*.gd"):
        gdscript.parse(script.read_text())
    print(f"{len(looks)} built-in looks and one with images compile as GLSL and HLSL, and for Godot and Unity")


if __name__ == "__main__":
    main()
