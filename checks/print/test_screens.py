"""Tone, ruling, angle, beat and seams, measured from the files."""

import numpy as np
import pytest
from PIL import Image

import measure

SCREENS = [(600, 60, 45), (600, 60, 15), (600, 60, 75), (600, 85, 0), (300, 60, 45), (300, 50, 15), (1200, 60, 45)]


def assert_as_reported(plate, dpi, screen):
    lpi, angle = measure.ruling(plate, dpi)
    assert lpi == pytest.approx(screen["lpi"], rel=0.02)
    assert abs((angle - screen["angle"] + 45) % 90 - 45) < 0.5
    assert measure.repeats(plate, *screen["repeat"])
    assert measure.beat(plate, dpi / lpi) < 0.005
    assert measure.lone_pixels(plate) == 0


def moire(plate, dpi, lpi):
    """The beat within 5 mm. Rosettes may change over several inches, but must not make stripes."""
    pitch = 1.3 * dpi / lpi
    side = int(0.2 * dpi + 15 * pitch)
    return measure.beat(plate[:side, :side], pitch)


@pytest.mark.parametrize(("dpi", "lpi", "angle"), SCREENS)
def test_a_flat_tone_has_its_share_of_ink_and_the_reported_screen(flat, dpi, lpi, angle):
    for percent in range(5, 100, 5):
        report = flat(percent / 100, f"--page 1x1in --dpi {dpi} --lpi {lpi} --angle {angle} -o a.tif")
        plate = measure.read("a.tif")
        assert plate.mean() == pytest.approx(percent / 100, abs=0.01)
        if percent in (5, 50, 95):
            assert_as_reported(plate, dpi, report["plates"][0]["screen"])


@pytest.mark.parametrize("dot", ["ellipse", "square", "diamond", "line"])
def test_every_dot_keeps_tone_and_ruling(flat, dot):
    report = flat(0.3, f"--page 1x1in --lpi 45 --angle 22.5 --dot {dot} -o a.png")
    plate = measure.read("a.png")
    assert plate.mean() == pytest.approx(0.3, abs=0.01)
    assert_as_reported(plate, 600, report["plates"][0]["screen"])


@pytest.mark.parametrize(("dpi", "lpi"), [(300, 60), (600, 60), (1200, 133)])
def test_process_plates_lie_at_their_own_angles_without_moire(flat, dpi, lpi):
    page = f"--page 1.5x1.5in --dpi {dpi} --lpi {lpi} --inks cmyk"
    # A slate blue takes the three dark inks.
    report = flat(1, f"--set halftone.ink=#505080 {page} -o {{ink}}.tif")
    flat(1, f"--set halftone.ink=#ffe080 {page} -o sand-{{ink}}.tif")
    plates = [measure.read(f"{name}.tif") for name in ("cyan", "magenta", "sand-yellow", "black")]
    for plate, told, angle in zip(plates, report["plates"], [15, 75, 0, 45], strict=True):
        assert told["screen"]["angle"] == pytest.approx(angle, abs=3.5)
        assert_as_reported(plate, dpi, told["screen"])
    assert moire(plates[0] | plates[1] | plates[3], dpi, lpi) < 0.015


def test_strips_leave_no_seam(flat):
    # 50 million pixels are several strips.
    report = flat(0.4, "--page 260x85mm --dpi 1200 --angle 15 -o a.tif")
    assert measure.repeats(measure.read("a.tif"), *report["plates"][0]["screen"]["repeat"])


def test_dot_gain_and_dot_limits(flat):
    def share(tone, flags):
        flat(tone, f"--page 1x1in --dpi 1200 {flags} -o a.png")
        return measure.read("a.png").mean()

    # A 50% dot that gains 20% prints as 70%.
    assert share(0.7, "--dot-gain 20") == pytest.approx(0.5, abs=0.01)
    limited = [share(tone, "--min-dot 10 --max-dot 80") for tone in (0.04, 0.07, 0.87, 0.93)]
    assert limited == pytest.approx([0, 0.1, 0.8, 1], abs=0.005)
    assert share(1, "--solid-limit 85") == pytest.approx(0.85, abs=0.01)


@pytest.mark.usefixtures("models")
def test_a_manga_page_has_solid_lines_clean_paper_and_no_stray_pixel(printed, run):
    width, height = printed("castle.gltf --look manga --page b6 --dpi 600 --lpi 60 -o page.tif")["size"]
    page = measure.read("page.tif")
    same = f"castle.gltf --look manga --size {width}x{height} --samples 1"
    run(f"inkband render {same} --pass lines -o lines.png")
    run(f"inkband render {same} --transparent -o picture.png")
    lines, picture = (np.asarray(Image.open(name))[..., 3] > 0 for name in ("lines.png", "picture.png"))
    assert measure.lone_pixels(page) == 0
    assert page[lines].mean() > 0.9999
    assert page[~picture].sum() < 20


@pytest.mark.usefixtures("models")
def test_the_ink_limit_holds_everywhere(printed):
    def most(flags):
        files = printed(f"castle.gltf --page 40x60mm --inks cmyk --greys {flags} -o {{ink}}.tif")["files"]
        return sum(1 - np.asarray(Image.open(name)) / 255 for name in files).max()

    assert most("") > 2.4
    assert 1.9 < most("--ink-limit 200") < 2.001


def test_screens_that_are_snapped_one_by_one_do_show_moire(flat):
    def plate(angle):
        flat(0.4, f"--page 0.65x0.65in --angle {angle} -o a.png")
        return measure.read("a.png")

    assert moire(plate(15) | plate(75) | plate(45), 600, 60) > 0.02
