"""Runs the Godot add-on: `pictures.py BINARY GODOT FOLDER`.

The project is imported with default settings, opened in the editor, and exported as a game, which draws the cases in
each renderer and the proofs in two. FOLDER keeps the project and the pictures.
"""

import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import proofs
from compare import agreement, read

RENDERERS = ("forward_plus", "mobile", "gl_compatibility")
PROVEN = ("forward_plus", "gl_compatibility")
# The share of a case's pixels on which Compatibility, which sums its own list of lights, agrees with Forward+. The rest
# are on edges, of which a small picture has many.
LEAST_ALIKE = 0.95
# What a project has of each look. The models are the same in all, so only the first's are imported.
LOOKS = {"addons/inkband": "comic", "looks/manga": "manga"}


@dataclass(frozen=True)
class Godot:
    program: str
    folder: Path

    @property
    def project(self) -> Path:
        return self.folder / "project"

    def run(self, *arguments: str | Path, user: str = "editor") -> str:
        # Two that run at once need a user folder each, or they race to make its shader cache.
        program = ["env", f"XDG_DATA_HOME={self.folder / 'users' / user}", self.program]
        line = ["xvfb-run", "-a", *program, "--audio-driver", "Dummy", *map(str, arguments)]
        done = subprocess.run(
            ["timeout", "900", *line], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )
        # A script says when it is done, since Godot does not always shut down cleanly when it draws in software.
        has_ended = done.returncode == 0 or "\ndone\n" in done.stdout
        # The add-on's own errors are left to the cases, which provoke some.
        if not has_ended or re.search("^FAILED|^(SCRIPT |SHADER )?ERROR: (?!inkband:)", done.stdout, re.MULTILINE):
            sys.exit(f"{' '.join(line)}\n{done.stdout}")
        return done.stdout

    def play(self, renderer: str, script: str) -> str:
        (self.folder / renderer).mkdir(exist_ok=True)
        game = ["--main-pack", str(self.folder / "game.pck"), "--rendering-method", renderer]
        return self.run(*game, "-s", f"res://{script}", "--", self.folder / renderer, user=renderer)


def build(binary: str, godot: Godot, has_models: bool) -> None:
    for earlier in ("project", *RENDERERS):
        shutil.rmtree(godot.folder / earlier, ignore_errors=True)
    shutil.copytree(Path(__file__).parent / "project", godot.project)
    for place, look in LOOKS.items():
        output = godot.project / place
        proofs.run(binary, "export", "--look", look, "--to", "godot", "--model", "builtin:knot", "-o", output)
    unused = [f"{place}/model" for place in list(LOOKS)[1:]]
    if has_models:
        jobs = proofs.prepare(binary, "godot", godot.project)
        unused += ["inkband", *{f"{job.export}/model" for job in jobs if job.export != jobs[0].export}]
    for place in unused:
        (godot.project / place / ".gdignore").touch()
    godot.run("--path", godot.project, "--headless", "--export-pack", "game", godot.folder / "game.pck")


def check_editor(godot: Godot) -> None:
    said = godot.run("--path", godot.project, "--editor", "--rendering-method", "gl_compatibility", "--", godot.folder)
    if "enabled: true" not in said:
        sys.exit(f"the editor has not loaded the add-on:\n{said}")
    if (np.abs(read(godot.folder / "editor.png")[0] - [255, 0, 255]).max(axis=2) < 30).sum() < 500:
        sys.exit("the editor shows no lines")
    saved = (godot.project / "saved.tscn").read_text()
    if (saved.count("[node "), saved.count("[sub_resource ")) != (3, 1) or "material" in saved:
        sys.exit(f"the add-on has saved something into a scene:\n{saved}")
    print("The editor shows the look, and saves nothing of it.")


def check_cases(godot: Godot, renderer: str) -> None:
    source = (godot.project / "cases.gd").read_text()
    count = source.count("\nfunc test_") + source.count("\nfunc gl_test_") * (renderer == "gl_compatibility")
    if f"\n{count} passed" not in (said := godot.play(renderer, "cases.gd")):
        sys.exit(said)
    print(f"{count} cases pass in {renderer}.")


def main() -> None:
    binary, godot = sys.argv[1], Godot(sys.argv[2], Path(sys.argv[3]).resolve())
    has_models = proofs.SHOWCASE.exists()
    build(binary, godot, has_models)

    def check(renderer: str) -> None:
        check_cases(godot, renderer)
        if has_models and renderer in PROVEN:
            godot.play(renderer, "proofs.gd")
        if renderer == "gl_compatibility":
            check_editor(godot)

    # Most of the time goes to compiling shaders, on one core.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, RENDERERS))
    for path in sorted((godot.folder / "forward_plus").glob("case-*.png")):
        share = agreement(path, godot.folder / "gl_compatibility" / path.name)
        print(f"{path.stem}: Compatibility agrees with Forward+ in {share:.1%}")
        if share < LEAST_ALIKE:
            sys.exit(1)
    if has_models:
        verdicts = [proofs.judge(godot.project, godot.folder / renderer) for renderer in PROVEN]
        sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
