"""Says how closely an engine's picture agrees with inkband's.

Both are drawn on a transparent background. A pixel is covered if inkband's picture or the engine's has any alpha
there. It agrees if, laid over white, all its channels are within 3/255 of one of inkband's nine nearest pixels.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

TOLERANCE = 3


def read(path: Path) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """A picture over white, and where it is covered."""
    rgba = np.asarray(Image.open(path).convert("RGBA"), dtype=np.float64)
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + 255 * (1 - alpha), rgba[..., 3] > 0


def agreement(reference: Path, engine: Path) -> float:
    """The share of covered pixels that agree."""
    (ours, our_cover), (theirs, their_cover) = read(reference), read(engine)
    if ours.shape != theirs.shape or not our_cover.any():
        raise SystemExit(f"{reference} is empty, or not the size of {engine}")
    height, width = our_cover.shape
    padded = np.pad(ours, ((1, 1), (1, 1), (0, 0)), mode="edge")
    gaps = [np.abs(padded[y : y + height, x : x + width] - theirs).max(axis=2) for y in range(3) for x in range(3)]
    return float((np.min(gaps, axis=0) <= TOLERANCE)[our_cover | their_cover].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("engine", type=Path)
    parser.add_argument("--least", type=float, default=0.98)
    args = parser.parse_args()
    share = agreement(args.reference, args.engine)
    print(f"{args.engine.name}: {share:.2%} of covered pixels agree")
    sys.exit(share < args.least)


if __name__ == "__main__":
    main()
