// What a pixel holds in the end, for each pass: see `plan/src/output.rs`.

const COLOR_BITS = 0xffffffu;
const ALPHA_BITS = 0xff000000u;

// The nearest swatch; clear if the pixel is under half opaque.
fn snapped(pixel: u32) -> u32 {
    let cones = TO_CONES * to_linear(unpack4x8unorm(pixel).rgb);
    let oklab = TO_OKLAB * pow(max(cones, vec3f(1e-30)), vec3f(1.0 / 3.0));
    var best = pixel;
    var least = 1e30;
    for (var index = 0u; index < frame.finish.swatch_count; index++) {
        let swatch = frame.finish.swatches[index];
        let square = dot(oklab - swatch.oklab, oklab - swatch.oklab);
        best = select(best, swatch.pixel, square < least);
        least = min(least, square);
    }
    return select(0u, best, pixel >= 0x80000000u);
}

// Lays the sum over the background, and then the `halo` and the `line`, which are pixels of ink.
fn finished(sum: vec4f, halo: u32, line: u32) -> u32 {
    let covered = unpack4x8unorm(line).a;
    if NORMAL_PASS {
        // A surface keeps its normal under a line; beyond it, the line brings that of its edge.
        let under = packed_normal(sum.xyz, sum.a);
        let alpha = unpack4x8unorm(under).a;
        let both = u32(saturate(alpha * (1.0 - covered) + covered) * 255.0 + 0.5);
        return (select(under, line, covered > alpha) & COLOR_BITS) | (both << 24u);
    }
    var pixel = encoded(sum + max(1.0 - sum.a, 0.0) * frame.background);
    if TONES && halo > COLOR_BITS {
        pixel = encoded(decoded(pixel) * (1.0 - unpack4x8unorm(halo).a) + decoded(halo));
    }
    if PRESS_PASS && dot(unpack4x8unorm(line).rgb, LUMA) <= 0.5 {
        return (pixel & COLOR_BITS) | (line & ALPHA_BITS);
    }
    if (LINES || CAPSULES) && covered > 0.0 {
        pixel = encoded(decoded(pixel) * (1.0 - covered) + decoded(line));
    }
    if PALETTE {
        return snapped(pixel);
    }
    return select(pixel, pixel & COLOR_BITS, PRESS_PASS);
}

// The depth or the id of a sample.
fn depth_or_id(id: u32, nearness: f32) -> u32 {
    if id == 0u {
        return 0u;
    }
    let draw = triangle_of(id).draw;
    let depths = frame.finish.depths;
    let depth = u32(saturate((depths.y - depth_of(nearness)) / (depths.y - depths.x)) * 65535.0 + 0.5);
    let label = draws[draw].node * frame.finish.material_count + draws[draw].material_id + 1u;
    return ALPHA_BITS | select(label, depth, DEPTH_PASS);
}
