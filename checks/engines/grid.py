"""Runs the exported WGSL, GLSL and HLSL libraries on a grid of inputs, against the renderer's Rust functions.

Usage: grid.py BINARY TWINS.json FOLDER, with the output of the export crate's example `twins`.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import wgpu

TOLERANCE = 1e-3

# Each reads a point, and writes the value of every call there.
ENTRIES = {
    "wgsl": """LIBRARY
        @group(0) @binding(0) var<storage, read_write> points: array<vec4f>;
        @group(0) @binding(1) var<storage, read_write> found: array<f32>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
            let a = points[id.x].x; let b = points[id.x].y; let c = points[id.x].z; let d = points[id.x].w;
            CALLS
        }""",
    "glsl": """#version 310 es\nLIBRARY
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer Points { vec4 points[]; };
        layout(std430, binding = 1) buffer Found { float found[]; };
        void main() {
            uvec3 id = gl_GlobalInvocationID;
            float a = points[id.x].x, b = points[id.x].y, c = points[id.x].z, d = points[id.x].w;
            CALLS
        }""",
    "hlsl": """LIBRARY
        RWStructuredBuffer<float4> points : register(u0);
        RWStructuredBuffer<float> found : register(u1);
        [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
            float a = points[id.x].x, b = points[id.x].y, c = points[id.x].z, d = points[id.x].w;
            CALLS
        }""",
}
VECTORS = {"wgsl": r"vec\1f(", "glsl": r"vec\1(", "hlsl": r"float\1("}


def shader(binary: str, folder: Path, language: str, calls: list[str]) -> str | bytes:
    """The exported library with an entry point: WGSL as it is, and the others through glslang."""
    subprocess.run([binary, "export", "--to", language, "-o", folder], check=True, capture_output=True)
    lines = "\n".join(f"found[id.x * {len(calls)}u + {index}u] = {call};" for index, call in enumerate(calls))
    source = ENTRIES[language].replace("CALLS", re.sub(r"vec(\d)\(", VECTORS[language], lines))
    source = source.replace("LIBRARY", (folder / f"inkband.{language}").read_text())
    if language == "wgsl":
        return source
    (folder / "grid.comp").write_text(source)
    flags = ["-D", "-e", "main", "-Od"] if language == "hlsl" else []
    subprocess.run(["glslangValidator", "--quiet", "-V", *flags, "grid.comp", "-o", "grid.spv"], check=True, cwd=folder)
    return (folder / "grid.spv").read_bytes()


def main() -> None:
    binary, twins, folder = sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), Path(sys.argv[3])
    calls = [call for call, _ in twins["calls"]]
    points = np.array(twins["points"], dtype=np.float32)
    expected = np.array([values for _, values in twins["calls"]], dtype=np.float32).T
    if np.ptp(expected, axis=0).min() < 0.01:
        sys.exit("a function is constant on the grid")
    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    for language in ENTRIES:
        module = device.create_shader_module(code=shader(binary, folder / language, language, calls))
        pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": "main"})
        blank = np.full(expected.shape, np.nan, dtype=np.float32)
        buffers = [device.create_buffer_with_data(data=data, usage=usage) for data in (points, blank)]
        entries = [{"binding": index, "resource": {"buffer": buffer}} for index, buffer in enumerate(buffers)]
        encoder = device.create_command_encoder()
        work = encoder.begin_compute_pass()
        work.set_pipeline(pipeline)
        work.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
        work.dispatch_workgroups(len(points) // 64)
        work.end()
        device.queue.submit([encoder.finish()])
        found = np.frombuffer(device.queue.read_buffer(buffers[1]), dtype=np.float32).reshape(expected.shape)
        gaps = np.abs(found - expected).max(axis=0)
        print(f"{language}: {len(calls)} calls at {len(points)} points, at most {gaps.max():.1e} from Rust")
        if wrong := [call for call, gap in zip(calls, gaps, strict=True) if not gap <= TOLERANCE]:
            sys.exit(f"these differ in {language}: {wrong}")


if __name__ == "__main__":
    main()
