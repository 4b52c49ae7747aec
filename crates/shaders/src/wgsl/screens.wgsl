// A screen's cells, and the ink H that each kind of pattern leaves in them.

// Where a pixel lies in a screen's cells.
struct Cells {
    q: Uv,
    // In `surface` space: how far the next finer grid has grown in, from 0 to 1.
    growth: f32,
    nests: bool,
}

// q from p. `turn` is cos θ and sin θ, times the cells in a unit of p; a `filtering` of 0 drops the derivatives.
fn turned(p: Uv, turn: vec2f, filtering: f32) -> Uv {
    let kept = Dual(1.0, filtering, filtering);
    return Uv(combined(p, turn.x, -turn.y, 0.0) * kept, combined(p, turn.y, turn.x, 0.0) * kept);
}

// log2 of the side of a cell in `surface` space, given what it would be on a face that looks at the eye.
fn nest_level(side: f32, n_dot_v: f32) -> f32 {
    return log2(max(side / sqrt(max(abs(n_dot_v), 0.2)), 1e-15));
}

// A mesh's own coordinates, seen along the axis that a face's normal is nearest to.
fn flattened(x: Dual, y: Dual, z: Dual, face: vec3f) -> Uv {
    // The factors keep a face at exactly 45° from wavering between two axes.
    let lean = abs(face) * vec3f(1.0, 0.99, 1.01);
    let sideways = lean.x > lean.y && lean.x > lean.z;
    let upwards = lean.y >= lean.x && lean.y > lean.z;
    return Uv(select(x, -z, sideways), select(-y, z, upwards));
}

// The side of a pixel, in cells.
fn spot_pixel(spot: u32, q: Uv) -> f32 {
    return min(max(select(width_of(q.u), 0.0, spot == SPOT_LINE), width_of(q.v)), 1.0);
}

// H of one grid of spots.
fn grid_spots(spot: u32, q: Uv, limit: Threshold) -> f32 {
    let pixel = spot_pixel(spot, q);
    let width = spot_width(spot, limit.middle, pixel);
    let centre = vec2f(q.u.x, q.v.x);
    // Small cells beat against the pixel grid. Two readings half a pixel apart each way cancel that.
    let apart = vec2f(q.u.y + q.u.z, q.v.y + q.v.z) * (saturate((pixel - 0.12) * 50.0) * 0.25);
    let at = abs(fract(vec4f(centre + apart, centre - apart)) - 0.5);
    let first = tone_true(spot_value(spot, at.x, at.y), width, limit);
    let second = tone_true(spot_value(spot, at.z, at.w), width, limit);
    return faded(0.5 * (first + second), mean_ink(limit), pixel, 0.25, 0.42);
}

// The column and row of a spot's nesting table that hold its size, each from 0 to NEST_STEPS.
fn nest_place(cells: Cells, limit: Threshold) -> vec2f {
    return vec2f(sqrt(mean_ink(limit)), saturate(cells.growth)) * f32(NEST_STEPS);
}

// H of nested grids of spots of that size. Nesting the grids is Rune Skovbo Johansen's idea.
fn nested_spots(spot: u32, cells: Cells, limit: Threshold, size: f32) -> f32 {
    let mean = mean_ink(limit);
    let pixel = spot_pixel(spot, cells.q);
    let at = abs(fract(vec2f(cells.q.u.x, cells.q.v.x)) - 0.5);
    let density = 1.0 + cells.growth;
    // Nested spots stand on the grid's corners, which all finer grids share.
    let h = nested(spot, 0.5 - at.x, 0.5 - at.y, cells.growth, size, pixel + 0.3 * min(limit.span, 1.0) / density);
    // In dark tones the gaps are finer than the cells, and blurring them would lose ink.
    let fineness = density * max(0.25 / max(1.0 - mean, 1e-3), 1.0);
    return faded(saturate(max(h, (mean - 0.97) / 0.03)), mean, pixel * fineness, 0.2, 0.4);
}

// The cells in which a pattern's spots lie: waves bend them, and each of four layers of cross-hatching turns them.
fn layer_cells(pattern: u32, cells: Cells, layer: i32) -> Cells {
    var laid = cells;
    if pattern == WAVES {
        laid.q.v.x += mix(wave(cells.q.u.x), 0.5 * wave(2.0 * cells.q.u.x), cells.growth);
    } else if pattern == CROSSHATCH && layer > 0 {
        let diagonal = vec2f(FRAC_1_SQRT_2, select(-FRAC_1_SQRT_2, FRAC_1_SQRT_2, layer == 2));
        let way = select(diagonal, vec2f(1.0, 0.0), layer == 1);
        laid.q.v = combined(cells.q, way.x, way.y, 0.0);
    }
    return laid;
}

// That layer's threshold. Layers at different angles overlap as chance would have it, so the shares of bare paper
// multiply.
fn layer_limit(pattern: u32, limit: Threshold, layer: i32) -> Threshold {
    if pattern != CROSSHATCH {
        return limit;
    }
    var wanted = 1.0 - mean_ink(limit);
    for (var earlier = 0; earlier < layer; earlier++) {
        wanted *= 1.0 / (1.0 - HATCH);
    }
    return threshold(clamp(wanted, select(0.0, 1.0 - HATCH, layer < 3), 1.0), 0.0, 0.0);
}

// Grains and images cannot nest, so in `surface` space two sizes are blended. This is the share of the finer.
fn finer_share(cells: Cells) -> f32 {
    return smoothstep(0.0, 1.0, 2.0 * cells.growth - 0.5);
}

// H from the P of the four grains round a point. Each is inked on its own, and they are weighed by area.
fn grain_ink(p: vec4f, shares: vec2f, q: Uv, limit: Threshold) -> f32 {
    let pixel = max(width_of(q.u), width_of(q.v));
    let inks = vec4f(inked(p.x, limit), inked(p.y, limit), inked(p.z, limit), inked(p.w, limit));
    let h = bilinear(inks, saturate((shares - 0.5) / clamp(pixel, 1e-6, 1.0) + 0.5));
    return faded(h, mean_ink(limit), pixel, 0.5, 1.0);
}

// H from the P of the four texels round a point, of an image of `size` texels that is not shrunk.
fn texel_ink(p: vec4f, shares: vec2f, size: vec2f, q: Uv, limit: Threshold) -> f32 {
    let rows = mix(p.xz, p.yw, shares.x);
    let rise = vec2f(mix(p.y - p.x, p.w - p.z, shares.y), rows.y - rows.x) * size;
    let slope = width_of(combined(q, rise.x, rise.y, 0.0));
    return inked(bilinear(p, shares), widened(limit, slope * 0.8));
}
