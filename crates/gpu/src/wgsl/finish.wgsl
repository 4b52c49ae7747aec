// What a pixel holds in the end, for each pass: see `finish.rs` in the plan.

const COLOR_BITS = 0xffffffu;
const ALPHA_BITS = 0xff000000u;

// From linear sRGB to the cone responses of Björn Ottosson's Oklab, and from their cube roots to it.
const TO_CONES = mat3x3f(
    0.41222146, 0.2119035, 0.08830246,
    0.53633255, 0.6806995, 0.28171885,
    0.051445995, 0.10739696, 0.6299787,
);
const TO_OKLAB = mat3x3f(
    0.21045426, 1.9779985, 0.025904037,
    0.7936178, -2.4285922, 0.78277177,
    -0.004072047, 0.4505937, -0.80867577,
);

// The nearest swatch; clear if the pixel is under half opaque.
fn snapped(pixel: u32) -> u32 {
    let cones = TO_CONES * to_linear(unpack4x8unorm(pixel).rgb);
    let oklab = TO_OKLAB * pow(max(cones, vec3f(1e-30)), vec3f(1.0 / 3.0));
    var best = pixel;
    var least = 1e30;
    for (var index = 0u; index < the.frame.finish.swatch_count; index++) {
        let swatch = the.frame.finish.swatches[index];
        let square = dot(oklab - swatch.oklab, oklab - swatch.oklab);
        best = select(best, swatch.pixel, square < least);
        least = min(least, square);
    }
    return select(0u, best, pixel >= 0x80000000u);
}

// Lays the sum over the background, and the `line`, a pixel of ink, over that.
fn finished(sum: vec4f, line: u32) -> u32 {
    let covered = unpack4x8unorm(line).a;
    if NORMALS {
        // A surface keeps its normal under a line; beyond it, the line brings that of its edge.
        let under = packed_normal(sum.xyz, sum.a);
        let alpha = unpack4x8unorm(under).a;
        let both = u32(saturate(alpha * (1.0 - covered) + covered) * 255.0 + 0.5);
        return (select(under, line, covered > alpha) & COLOR_BITS) | (both << 24u);
    }
    var pixel = encoded(sum + max(1.0 - sum.a, 0.0) * the.frame.background);
    if PRESS && dot(unpack4x8unorm(line).rgb, LUMA) <= 0.5 {
        return (pixel & COLOR_BITS) | (line & ALPHA_BITS);
    }
    if LINES && covered > 0.0 {
        pixel = encoded(decoded(pixel) * (1.0 - covered) + decoded(line));
    }
    if PALETTE {
        return snapped(pixel);
    }
    return select(pixel, pixel & COLOR_BITS, PRESS);
}

// The depth or the id of a sample.
fn labelled(id: u32, nearness: f32) -> u32 {
    if id == 0u {
        return 0u;
    }
    let draw = shown(id).draw;
    let depths = the.frame.finish.depths;
    let depth = u32(saturate((depths.y - depth_of(nearness)) / (depths.y - depths.x)) * 65535.0 + 0.5);
    return ALPHA_BITS | select(draws[draw].node * the.frame.finish.materials + draws[draw].material + 1u, depth, DEPTHS);
}
