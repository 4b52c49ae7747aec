"""Redraws the pictures of docs/print.md from its commands: pictures.py BINARY."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SHOWCASE = ROOT.parent / "shared/models/showcase"
CASTLE, KNIGHT = SHOWCASE / "building_castle_red/building_castle_red.gltf", SHOWCASE / "Knight.glb"
HEIGHT, CROP_WIDTH = 520, 600
PROOF = "--proof shown.png -o page.pdf"
RISO = "--inks Blue=#0078bf,Pink=#ff48b0 --solid-limit 85 --set shading.lift=0.75"
# Each with its model, its flags, where its crop begins in shares of the page, and how many times that is enlarged.
PICTURES = {
    "manga": (CASTLE, "--look manga --page b5 --line-width 0.4mm -o shown.png", (0.425, 0.458), 2),
    "cmyk": (KNIGHT, f"--page a5 --zoom 1.7 --inks cmyk --dpi 1200 --lpi 85 {PROOF}", (0.385, 0.44), 1),
    "two-inks": (CASTLE, f"--page a5 {RISO} {PROOF}", (0.385, 0.432), 2),
}


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    for name, (model, flags, (left, top), times) in PICTURES.items():
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([binary, "print", model, *shlex.split(flags)], cwd=folder, check=True)
            page = Image.open(f"{folder}/shown.png").convert("RGB")
        whole = page.resize((page.width * HEIGHT // page.height, HEIGHT), Image.Resampling.LANCZOS)
        x, y = int(left * page.width), int(top * page.height)
        crop = page.crop((x, y, x + CROP_WIDTH // times, y + HEIGHT // times))
        crop = crop.resize((CROP_WIDTH, HEIGHT), Image.Resampling.NEAREST)
        both = Image.new("RGB", (whole.width + 16 + crop.width, HEIGHT), "white")
        both.paste(whole)
        both.paste(crop, (whole.width + 16, 0))
        both.quantize(160, dither=Image.Dither.NONE).save(ROOT / f"docs/pictures/print-{name}.png", optimize=True)


if __name__ == "__main__":
    main()
