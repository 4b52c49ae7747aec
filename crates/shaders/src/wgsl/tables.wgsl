// Reads tones, ramps and patterns from `tables`, a storage buffer of words that `tables.rs` packs. No export takes this
// file, so it may use all of WGSL.

fn table_float(at: u32) -> f32 {
    return bitcast<f32>(tables[at]);
}

fn table_color(at: u32) -> vec3f {
    return vec3f(table_float(at), table_float(at + 1u), table_float(at + 2u));
}

fn table_words(at: vec4u) -> vec4u {
    return vec4u(tables[at.x], tables[at.y], tables[at.z], tables[at.w]);
}

fn table_floats(at: vec4u) -> vec4f {
    return bitcast<vec4f>(table_words(at));
}

// From 0 to 1.
fn table_bytes(table: u32, at: vec4u) -> vec4f {
    return vec4f((table_words(table + at / 4u) >> (at % 4u * 8u)) & vec4u(255u)) / 255.0;
}

// A mip level's first texel, width and height.
fn table_level(table: u32, level: u32) -> vec3u {
    let at = table + 3u * level;
    return vec3u(tables[at], tables[at + 1u], tables[at + 2u]);
}

// The four texels about a point.
struct Neighbours {
    // Top left, top right, bottom left, bottom right.
    texels: vec4u,
    // Of the right ones, and of the bottom ones.
    shares: vec2f,
}

// `level` is a mip level's first texel, width and height.
fn neighbours(at: vec2f, level: vec3u, wrap: vec2u) -> Neighbours {
    let size = vec2f(level.yz);
    let repeats = wrap == vec2u(WRAP_REPEAT);
    let mirrored = 1.0 - abs(2.0 * fract(at * 0.5) - 1.0);
    let within = saturate(select(select(mirrored, at, wrap == vec2u(WRAP_CLAMP)), fract(at), repeats)) * size - 0.5;
    let before = floor(within);
    let last = size - 1.0;
    let low = vec2u(select(before, select(vec2f(0.0), last, repeats), before < vec2f(0.0)));
    let high = vec2u(select(before + 1.0, select(last, vec2f(0.0), repeats), before >= last));
    let texels = level.x + vec4u(low.y, low.y, high.y, high.y) * level.y + vec4u(low.x, high.x, low.x, high.x);
    return Neighbours(texels, within - before);
}

// log2 of the texels that a pixel spans.
fn mip_level(uv: Uv, full: vec3u) -> f32 {
    let u = uv.u.yz * f32(full.y);
    let v = uv.v.yz * f32(full.z);
    let spans = u * u + v * v;
    return 0.5 * log2(clamp(max(spans.x, spans.y), 1e-12, 1e30));
}

fn ramp_integral(table: u32, end: f32) -> vec3f {
    let before = min(floor(end), f32(RAMP_STEPS - 1u));
    let at = table + 4u * u32(before);
    return mix(table_color(at), table_color(at + 4u), end - before);
}

fn tabled_band(material: Material, x: f32, width: f32) -> vec3f {
    let table = material.band_table;
    if material.bands == BANDS_TONES {
        var d = table_color(table);
        for (var at = table + TONE_WORDS; at < table + TONE_WORDS * u32(material.band_values.x); at += TONE_WORDS) {
            let rise = table_color(at) - table_color(at - TONE_WORDS);
            d += edge(x, width, table_float(at + 3u), table_float(at + 4u)) * rise;
        }
        return d;
    }
    // The mean of the ramp over the pixel, from its running sums.
    let steps = f32(RAMP_STEPS);
    let half_span = clamp(width * (0.5 * steps), 0.1, steps);
    let ends = clamp(saturate(x) * steps + vec2f(-half_span, half_span), vec2f(0.0), vec2f(steps));
    return (ramp_integral(table, ends.y) - ramp_integral(table, ends.x)) / (ends.y - ends.x);
}

fn nest_size(screen: Screen, spot: u32, cells: Cells, limit: Threshold) -> f32 {
    let place = nest_place(cells, limit);
    let before = min(vec2u(place), vec2u(NEST_STEPS - 1u));
    let row = NEST_STEPS + 1u;
    let about = screen.table + before.y * row + before.x + vec4u(0u, 1u, row, row + 1u);
    return bilinear(table_floats(about), place - vec2f(before));
}

fn grains(screen: Screen, q: Uv, limit: Threshold) -> f32 {
    let ranks = vec3u(screen.table, screen.side, screen.side);
    let about = neighbours(vec2f(q.u.x, q.v.x) / f32(screen.side), ranks, vec2u(WRAP_REPEAT));
    return grain_ink(table_floats(about.texels), about.shares, q, limit);
}

// Near full size the image itself is thresholded; smaller, its prepared coverage is read.
fn image_ink(screen: Screen, q: Uv, t: f32, limit: Threshold) -> f32 {
    let at = vec2f(q.u.x, q.v.x);
    let full = table_level(screen.table, 0u);
    let about = neighbours(at, full, vec2u(WRAP_REPEAT));
    let p = table_bytes(screen.values, about.texels);
    let shrink = clamp(mip_level(q, full) - 0.75, 0.0, f32(screen.side - 1u));
    var h = texel_ink(p, about.shares, vec2f(full.yz), q, limit) * max(1.0 - shrink, 0.0);

    let knot = saturate((t + screen.softness) / (1.0 + screen.softness)) * f32(KNOTS - 1u);
    let before = min(u32(knot), KNOTS - 2u);
    for (var level = max(u32(shrink), 1u); f32(level) < shrink + 1.0 && level < screen.side; level++) {
        let small = neighbours(at, table_level(screen.table, level), vec2u(WRAP_REPEAT));
        let first = small.texels * KNOTS + before;
        let next = table_bytes(screen.coverage, first + 1u);
        let inks = mix(table_bytes(screen.coverage, first), next, knot - f32(before));
        h += bilinear(inks, small.shares) * (1.0 - abs(shrink - f32(level)));
    }
    // P lies within 0 to 1, so a blur must not reach past either end.
    return select(select(0.0, h, t < 1.0), 1.0, t < -screen.softness);
}
