"""What the built-in looks leave untried: images, and a name that would end a string or a comment."""

from pathlib import Path

import numpy as np
from PIL import Image

NAME = "a\"'`${alert(1)}\\*/ </script>\n\u2028é([+"

IMAGES = """
bands.ramp = 'ramp.png'
matcap = { image = 'matcap.png', intensity = 0.3 }
halftone = { pattern = 'pattern.png', tiling = 12, softness = 0.1 }
"""


def write_images(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    y, x = np.mgrid[0:1:16j, 0:1:16j]
    pictures = {
        "ramp": np.array([[[0.2, 0.1, 0.5], [0.8, 0.3, 0.3], [1.0, 0.9, 0.6]]]),
        "matcap": np.dstack([x, y, x * y]),
        "pattern": np.clip(1 - np.hypot(x - 0.4, 2 * y - 0.6), 0, 1),
    }
    for name, values in pictures.items():
        Image.fromarray((values * 255).astype(np.uint8)).save(folder / f"{name}.png")
