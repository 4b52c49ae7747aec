"""Measures a plate, given as an array that is true where there is ink. Nothing here knows how it was made."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Plate = NDArray[np.bool_]
Image.MAX_IMAGE_PIXELS = None


def read(path: Path) -> Plate:
    return np.asarray(Image.open(path).convert("L")) < 128


def ruling(plate: Plate, dpi: float) -> tuple[float, float]:
    """Lines an inch, and degrees counter-clockwise from 0 up to 90, of the rows of dots."""
    side = min(*plate.shape, 512)
    window, padded = np.hanning(side), 2048
    tone = plate[:side, :side] - plate.mean()
    power = np.abs(np.fft.rfft2(tone * np.outer(window, window), (padded, padded)))
    rows, columns = np.nonzero(power > 0.5 * power.max())
    rights, ups = columns / padded, -np.fft.fftfreq(padded)[rows]
    # The overtones of very small dots are as strong as the screen itself, so only the lowest waves count.
    lowest = np.hypot(rights, ups) < 1.2 * np.hypot(rights, ups).min()
    peak = (power[rows, columns] * lowest).argmax()
    right, up = rights[peak], ups[peak]
    return float(np.hypot(right, up) * dpi), float(np.degrees(np.arctan2(up, right)) % 90)


def beat(plate: Plate, pitch: float) -> float:
    """How far the tone varies, from its lightest to its darkest, once the dots are blurred away."""
    blur = 1.5 * pitch
    edge = int(5 * blur)
    tone = ndimage.gaussian_filter(plate.astype(np.float32), blur)[edge:-edge, edge:-edge]
    return float(np.ptp(tone))


def repeats(plate: Plate, right: int, up: int) -> bool:
    """Whether it is the same that far away, and as far at right angles."""
    edge = max(abs(right), abs(up))
    inner = (slice(edge, -edge), slice(edge, -edge))
    return all(
        np.array_equal(np.roll(plate, step, (0, 1))[inner], plate[inner]) for step in [(-up, right), (right, up)]
    )


def lone_pixels(plate: Plate) -> int:
    """Those that differ from all eight round them."""
    round_them = ndimage.convolve(plate.astype(np.uint8), np.ones((3, 3), np.uint8))[1:-1, 1:-1]
    return int(np.where(plate[1:-1, 1:-1], round_them == 1, round_them == 8).sum())


def share_near(plate: Plate, other: Plate, pixels: int) -> float:
    """The share of a plate's ink that lies within that many pixels of the other's."""
    return float(ndimage.maximum_filter(other, 2 * pixels + 1)[plate].mean())
