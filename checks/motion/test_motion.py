"""The clips of the `inkband` on the PATH, as other programs read them. `.ci/motion` runs this."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

ROOT = Path(__file__).absolute().parents[2]
MODELS = ROOT.parent / "shared/models"
FOX = MODELS / "features/Fox.glb"
WALKS = [(FOX, "Walk"), (MODELS / "showcase/Knight.glb", "Walking_A")]
PAPER = (0x20, 0xC0, 0x60)
FLAT = ["builtin:sphere", "--look", "flat.toml", "--turntable", 5]
needs_models = pytest.mark.skipif(not MODELS.parent.exists(), reason="needs ../shared")


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("flat.toml").write_text("background = '#20c060'\n[shading]\nunlit = true\ntint = '#d94f30'\n")


def run(*words):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE).stdout


def render(flags, size, *more):
    return run("inkband", "render", *flags, "--size", "{}x{}".format(*size), *more)


def as_frames(raw, size):
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 4).astype(int)


def drawn(flags, size):
    return as_frames(render(flags, size, "-o", "-", "--format", "rgba"), size)


def probe(name):
    report = run("ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{name}")
    (stream,) = json.loads(report)["streams"]
    return stream


def decoded(name):
    """By the file's own tags. Only libvpx reads the alpha of a WebM."""
    stream = probe(name)
    decoder = ["-c:v", "libvpx-vp9"] if name.endswith(".webm") else []
    exact = ["-sws_flags", "bicubic+accurate_rnd+full_chroma_int", "-fps_mode", "passthrough"]
    raw = run(
        "ffmpeg", "-v", "error", *decoder, "-i", f"file:{name}", *exact, "-f", "rawvideo", "-pix_fmt", "rgba", "-"
    )
    return as_frames(raw, (stream["width"], stream["height"]))


def played(name):
    """The frames, and the milliseconds of each."""
    pairs = [
        (np.array(frame.convert("RGBA")), frame.info["duration"]) for frame in ImageSequence.Iterator(Image.open(name))
    ]
    return np.array([pixels for pixels, _ in pairs], int), [delay for _, delay in pairs]


def clip_frames(model, clip, rate):
    clips = json.loads(run("inkband", "info", model, "--json"))["clips"]
    return round(next(entry["seconds"] for entry in clips if entry["name"] == clip) * rate)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
@pytest.mark.parametrize("model, clip", WALKS)
@needs_models
def test_a_video_has_the_frames_of_the_walk_in_order(model, clip, name):
    flags, size = [model, "--clip", clip, "--fps", "30000/1001"], (320, 240)
    render(flags, size, "-o", name)
    stream = probe(name)
    assert int(stream["nb_read_frames"]) == clip_frames(model, clip, 30000 / 1001)
    assert stream["r_frame_rate"] == "30000/1001"
    expected = drawn(flags, size)
    for number, frame in enumerate(decoded(name)):
        errors = np.abs(expected - frame).mean(axis=(1, 2, 3))
        assert errors.argmin() == number and errors[number] < 2.5


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_flat_colours_survive_under_their_tags(name):
    render(FLAT, (256, 128), "-o", name)
    tags = [probe(name)[tag] for tag in ["color_space", "color_primaries", "color_transfer", "color_range", "pix_fmt"]]
    assert tags == ["bt709", "bt709", "iec61966-2-1", "tv", "yuv420p"]
    frames, expected = decoded(name), drawn(FLAT, (256, 128))
    # Eight bits of limited range are good to two levels. The matrix of BT.601 would be off by twenty.
    assert np.abs(frames[:, 8, 8, :3] - PAPER).max() <= 3
    assert np.abs(frames[:, 64, 128] - expected[:, 64, 128]).max() <= 3


def test_an_odd_size_stays_in_webm_and_gains_an_edge_in_mp4():
    for name, shape in [("a.webm", (5, 75, 101, 4)), ("a.mp4", (5, 76, 102, 4))]:
        render(FLAT, (101, 75), "-o", name)
        frames = decoded(name)
        assert frames.shape == shape and np.abs(frames[:, -1, -1, :3] - PAPER).max() <= 3


def test_transparency_is_alpha_in_webm_and_white_in_mp4():
    flags, size = [*FLAT, "--transparent"], (129, 65)
    for name in ["a.webm", "a.mp4"]:
        render(flags, size, "-o", name)
    frames, expected = decoded("a.webm"), drawn(flags, size)
    assert np.abs(frames[..., 3] - expected[..., 3]).mean() < 1 and frames[:, 4, 4, 3].max() <= 1
    assert np.abs(frames[:, 32, 64] - expected[:, 32, 64]).max() <= 3
    assert decoded("a.mp4")[:, 4, 4].min() >= 253


def test_a_lower_quality_makes_a_smaller_video():
    for extension in ["mp4", "webm"]:
        for quality in [10, 90]:
            render(["builtin:knot", "--turntable", 8], (160, 120), "--quality", quality, "-o", f"{quality}.{extension}")
        assert 2 * os.path.getsize(f"10.{extension}") < os.path.getsize(f"90.{extension}")


@pytest.mark.parametrize("name", ["-y.mp4", "pipe:1.mp4", "concat:a|b/it's 100%d é.webm"])
def test_the_name_of_a_video_stays_text(name):
    assert render(FLAT, (64, 64), f"--output={name}") == b""
    assert int(probe(name)["nb_read_frames"]) == 5


def test_a_video_on_stdout_is_the_file():
    render(FLAT, (64, 64), "-o", "a.mp4")
    assert render(FLAT, (64, 64), "-o", "-", "--format", "mp4") == Path("a.mp4").read_bytes()


@pytest.mark.parametrize("background", [[], ["--transparent"]])
@pytest.mark.parametrize("model, clip", WALKS)
@needs_models
def test_gif_and_apng_play_the_walk(model, clip, background):
    flags, size = [model, "--clip", clip, "--hold", 2, *background], (241, 179)
    expected, count = drawn(flags, size), clip_frames(model, clip, 24)
    for name in ["a.gif", "a.apng"]:
        render(flags, size, "-o", name)
        assert int(probe(name)["nb_read_frames"]) == count
    frames, delays = played("a.apng")
    assert np.array_equal(frames, expected) and delays == pytest.approx([1000 / 24] * count)

    frames, delays = played("a.gif")
    assert np.abs(np.cumsum(delays) - np.arange(1, count + 1) * 1000 / 24).max() <= 5.001
    shown = expected[..., 3] >= 128
    for reading in [frames, decoded("a.gif")]:
        assert np.array_equal(reading[..., 3], 255 * shown)
        wanted, got = (pixels[shown][:, :3] for pixels in [expected, reading])
        assert np.abs(wanted - got).mean() < 2
        # No colour flickers: each has one stand-in throughout.
        wanted, got = (colors @ [1 << 16, 1 << 8, 1] for colors in [wanted, got])
        assert len(np.unique(wanted << 24 | got)) == len(np.unique(wanted))


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.mp4", "{frame}.png"])
def test_memory_does_not_grow_with_the_clip(name):
    def peak_kib(frames):
        flags = ["builtin:sphere", "--look", "flat.toml", "--size", "640x360", "--threads", 2, "--turntable", frames]
        run("time", "-f", "%M", "-o", "peak", "inkband", "render", *flags, "-o", name)
        return int(Path("peak").read_text())

    # Even at one byte a pixel, the further frames would take 66 MiB.
    assert peak_kib(400) - peak_kib(100) < 16 * 1024


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_that_is_cut_short_leaves_the_earlier_one_alone(name):
    earlier = Path("out", name)
    earlier.parent.mkdir()
    earlier.write_text("earlier")
    command = ["inkband", "render", "builtin:knot", "--size", "160x120", "-o", earlier, "--turntable"]

    failed = subprocess.run(["prlimit", "--fsize=1000", *command, "8"], stderr=subprocess.PIPE, check=False)
    assert failed.returncode == 1 and b"ffmpeg failed" in failed.stderr

    with subprocess.Popen(["env", "--default-signal=INT", *command, "100000"]) as process:
        while process.poll() is None and not any(earlier.parent.glob(".inkband-*")):
            time.sleep(0.05)
        # Any moment must do; a later one finds ffmpeg at work.
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert os.listdir("out") == [name] and earlier.read_text() == "earlier"


def recipe(word):
    """The first script in the manual that has this word."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/batches.md").read_text(), re.DOTALL)
    return next(block for block in blocks if word in block)


@needs_models
def test_the_gnu_parallel_recipe_gives_the_bytes_of_the_whole_run():
    Path("Fox.glb").symlink_to(FOX)
    run("bash", "-euo", "pipefail", "-c", recipe("| parallel"))
    render(["Fox.glb", "--clip", "Walk", "--fps", 60], (960, 540), "-o", "whole/{frame}.png")
    parts, whole = ({file.name: file.read_bytes() for file in Path(name).glob("*.png")} for name in ["walk", "whole"])
    assert parts == whole and len(set(whole.values())) == clip_frames(FOX, "Walk", 60)

    run("bash", "-euo", "pipefail", "-c", recipe("ffmpeg "))
    assert [probe("walk.mp4")[field] for field in ["nb_read_frames", "color_space"]] == [str(len(whole)), "bt709"]
