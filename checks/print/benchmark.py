"""Times an A3 page at 1200 dpi beside a 1080p picture of the same model and look: benchmark.py BINARY [FLAG...]."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASTLE = Path(__file__).resolve().parents[3] / "shared/models/showcase/building_castle_red/building_castle_red.gltf"
A3 = ["print", "--page", "a3", "--dpi", "1200"]
# Each with its pixels, its command and its output.
CASES = [
    ("1080p PNG", 1920 * 1080, ["render", "--look", "manga"], "a.png"),
    ("B5, 600 dpi, TIFF", 4299 * 6071, ["print", "--page", "b5", "--look", "manga"], "a.tif"),
    ("A3, 1200 dpi, TIFF", 14031 * 19843, [*A3, "--look", "manga"], "a.tif"),
    ("1080p PNG, colour", 1920 * 1080, ["render"], "a.png"),
    ("A3, 1200 dpi, CMYK PDF", 14031 * 19843, [*A3, "--inks", "cmyk"], "a.pdf"),
]


def run(command: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of all cores, and the most megabytes resident."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    binary, *flags = sys.argv[1:]
    print("| Page | Seconds | ns a pixel | CPU ns a pixel | Peak MB |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, pixels, words, output in CASES:
            command = [binary, *words, str(CASTLE), *flags, "-o", f"{folder}/{output}"]
            runs = [run(command) for _ in range(3 if pixels > 1e7 else 11)]
            clock, cores, memory = (statistics.median(column) for column in zip(*runs, strict=True))
            print(f"| {name} | {clock:.3f} | {clock / pixels * 1e9:.1f} | {cores / pixels * 1e9:.1f} | {memory:.0f} |")


if __name__ == "__main__":
    main()
