// Gives each pixel of the reference picture its normal and colour, as `cpu/src/gbuffer/packing.rs` does.

// A cut-out's edge is looked for within about this many pixels.
const CUT_REACH = 6.0;
// Colours are filtered over this much of a pixel, since they are blurred again where lines are found.
const SHARPER = 0.6;

// The same coordinates, with a footprint of so many pixels.
fn filtered_over(uv: Uv, pixels: f32) -> Uv {
    return Uv(Dual(uv.u.x, uv.u.yz * pixels), Dual(uv.v.x, uv.v.yz * pixels));
}

// About 1 beside a sharp edge of the alpha, and 0 or less away from any.
fn near_cut(hit: Hit) -> f32 {
    let material = &materials[hit.material];
    let map = material.maps[MAP_ALPHA];
    let uv = map_uv(hit, map);
    // Here, a pixel to the right, a pixel below, and blurred.
    var alphas: vec4f;
    for (var tap = 0u; tap < 4u; tap++) {
        let way = vec3f(1.0, f32(tap == 1u), f32(tap == 2u));
        let moved = Uv(Dual(dot(uv.u, way), uv.u.yz), Dual(dot(uv.v, way), uv.v.yz));
        alphas[tap] = sample_map(map, filtered_over(moved, select(1.0, CUT_REACH, tap == 3u))).x;
    }
    let excess = (alphas.x - alphas.w) * 4.0;
    if material.sharp_cutoff < 0.0 {
        return excess;
    }
    let slope = (length(alphas.yz - alphas.x) + 1e-6) * CUT_REACH;
    let is_near = saturate(1.0 - (alphas.x * material.color.a - material.sharp_cutoff) / slope);
    return max(excess, (1.0 - saturate(slope)) * is_near);
}

fn packed_color(hit: Hit) -> i32 {
    let material = &materials[hit.material];
    var base = material.color.rgb;
    if COLOR_MAPS && material.maps[MAP_COLOR].level_count != 0u {
        let map = material.maps[MAP_COLOR];
        base *= sample_map(map, filtered_over(map_uv(hit, map), SHARPER));
    }
    var shares = vec4f(sqrt(saturate(base * vertex_color(hit).rgb)), 0.0);
    if ALPHA && draw_has(hit.draw, ALPHA_VARIES) && material.maps[MAP_ALPHA].level_count != 0u {
        shares.a = saturate(near_cut(hit));
    }
    let bytes = vec4i(shares * 255.0 + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return bytes.r | bytes.g | bytes.b | bytes.a;
}

fn packed_normal(normal: vec3f) -> i32 {
    let fields = (vec3i(round(clamp(normal, vec3f(-1.0), vec3f(1.0)) * NORMAL_UNIT)) & vec3i(1023)) << vec3u(0u, 10u, 20u);
    return fields.x | fields.y | fields.z;
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn fill_gbuffer(@builtin(global_invocation_id) thread: vec3u) {
    let sample = sample_of(vec2i(thread.xy));
    var packed = vec2i(0);
    if shows(sample) {
        let at = vec2f(2 * vec2i(thread.xy) + 1 - frame.axis) * 0.5;
        let drawn = triangle_at(sample);
        let hit = hit_at(drawn, draws[drawn.draw].clip, at);
        packed = vec2i(packed_normal(fragment_at(hit, at).normal[0]), packed_color(hit));
    }
    surfaces[sample.index] = packed;
}
