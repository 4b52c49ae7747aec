// Lays a screen on a surface and works out its ink, H.

// Where a pixel lies in a screen's cells.
struct Cells {
    q: Uv,
    // In `surface` space: how far the next finer grid has grown in, from 0 to 1.
    growth: f32,
    nests: bool,
}

// The mesh's own coordinates, seen along the axis that the face is nearest to, in the power-of-two grid that
// is just coarser than `cell` pixels. Nesting the grids is Rune Skovbo Johansen's idea.
fn on_surface(hit: Hit, surface: Surface, cell: f32) -> Cells {
    let slant = sqrt(max(abs(dot(surface.unbent, surface.view)), 0.2));
    let wanted = log2(max(surface.pixel * (cell / draws[hit.draw].scale) / slant, 1e-15));
    let level = ceil(wanted);
    var p = vector_at(hit, hit.corners);
    if draw_has(hit.draw, INVERTIBLE) {
        // Steadier than interpolating across a large triangle.
        p[0] = transformed(draws[hit.draw].to_mesh, surface.position).xyz;
    }
    let axes = transpose(p) * power_of_two(-i32(min(level, 60.0)));
    // The factors keep a face at exactly 45° from wavering between two axes.
    let face = abs(face_of(hit.corners)) * vec3f(1.0, 0.99, 1.01);
    let sideways = face.x > face.y && face.x > face.z;
    let upwards = face.y >= face.x && face.y > face.z;
    return Cells(Uv(select(axes[0], -axes[2], sideways), select(-axes[1], axes[2], upwards)), level - wanted, true);
}

// `centre` is the pixel's, from the picture's.
fn cells_of(screen: Screen, hit: Hit, surface: Surface, centre: vec2f) -> Cells {
    let height = f32(the.frame.size.y);
    var cells = Cells(Uv(Sloped(centre.x, 1.0, 0.0), Sloped(centre.y, 0.0, 1.0)), 0.0, false);
    var scale = screen.tiling / height;
    if screen.space == UV_SPACE {
        cells.q = first_uv(hit);
        scale = screen.tiling;
    } else if SURFACE_SCREENS && screen.space == SURFACE_SPACE {
        cells = on_surface(hit, surface, height / screen.tiling);
        scale = 1.0;
    }
    let turn = screen.turn * scale;
    const SLOPES = Sloped(1.0, FILTERING, FILTERING);
    cells.q = Uv(combined(cells.q, turn.x, -turn.y, 0.0) * SLOPES, combined(cells.q, turn.y, turn.x, 0.0) * SLOPES);
    return cells;
}

const NEST_STEPS = 32u;

fn spots(spot: u32, nesting: u32, cells: Cells, limit: Threshold) -> f32 {
    let mean = mean_ink(limit);
    let pixel = min(max(select(width_of(cells.q.u), 0.0, spot == SPOT_LINE), width_of(cells.q.v)), 1.0);
    let q = vec2f(cells.q.u.x, cells.q.v.x);
    if mean <= 0.0 || mean >= 1.0 {
        return mean;
    }
    if !SURFACE_SCREENS || !cells.nests {
        let width = spot_width(spot, limit.middle, pixel);
        // Small cells beat against the pixel grid. Two readings half a pixel apart each way cancel that.
        let diagonal = vec2f(cells.q.u.y + cells.q.u.z, cells.q.v.y + cells.q.v.z);
        let apart = diagonal * (saturate((pixel - 0.12) * 50.0) * 0.25);
        let at = abs(fract(vec4f(q + apart, q - apart)) - 0.5);
        let first = tone_true(spot_value(spot, at.x, at.y), width, limit);
        return faded(0.5 * (first + tone_true(spot_value(spot, at.z, at.w), width, limit)), mean, pixel, 0.25, 0.42);
    }
    let at = abs(fract(q) - 0.5);
    let place = vec2f(sqrt(mean), saturate(cells.growth)) * f32(NEST_STEPS);
    let before = min(vec2u(place), vec2u(NEST_STEPS - 1u));
    let about = nesting + before.y * (NEST_STEPS + 1u) + before.x + vec4u(0u, 1u, NEST_STEPS + 1u, NEST_STEPS + 2u);
    let size = bilinear(table_floats(about), place - vec2f(before));
    let density = 1.0 + cells.growth;
    // Nested spots stand on the grid's corners, which all finer grids share.
    let h = nested(spot, 0.5 - at.x, 0.5 - at.y, cells.growth, size, pixel + 0.3 * min(limit.span, 1.0) / density);
    // In dark tones the gaps are finer than the cells, and blurring them would lose ink.
    let fineness = density * max(0.25 / max(1.0 - mean, 1e-3), 1.0);
    return faded(saturate(max(h, (mean - 0.97) / 0.03)), mean, pixel * fineness, 0.2, 0.4);
}

// Spots, waves and cross-hatching, which are all one or more layers of spots.
fn drawn_ink(screen: Screen, cells: Cells, limit: Threshold) -> f32 {
    var laid = cells;
    if screen.pattern == WAVES {
        laid.q.v.x += mix(wave(cells.q.u.x), 0.5 * wave(2.0 * cells.q.u.x), cells.growth);
    }
    // Layers at different angles overlap as chance would have it, so the shares of bare paper multiply.
    let hatched = screen.pattern == CROSSHATCH;
    var wanted = 1.0 - mean_ink(limit);
    var own_limit = limit;
    var bare = 1.0;
    for (var layer = 0; layer < select(1, 4, hatched); layer++) {
        if hatched {
            const ACROSS = vec4f(0.0, 1.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2);
            const DOWN = vec4f(1.0, 0.0, FRAC_1_SQRT_2, -FRAC_1_SQRT_2);
            laid.q.v = combined(cells.q, ACROSS[layer], DOWN[layer], 0.0);
            own_limit = threshold(clamp(wanted, select(0.0, 1.0 - HATCH, layer < 3), 1.0), 0.0, 0.0);
            wanted *= 1.0 / (1.0 - HATCH);
        }
        bare *= 1.0 - spots(min(screen.pattern, SPOT_LINE), screen.table, laid, own_limit);
    }
    return 1.0 - bare;
}

// Each of the four grains under a pixel is inked on its own, and they are weighed by area.
fn grains(screen: Screen, q: Uv, limit: Threshold) -> f32 {
    let pixel = max(width_of(q.u), width_of(q.v));
    let ranks = vec3u(screen.table, screen.side, screen.side);
    let about = neighbours(vec2f(q.u.x, q.v.x) / f32(screen.side), ranks, vec2u(REPEAT));
    let p = table_floats(about.texels);
    let inks = vec4f(inked(p.x, limit), inked(p.y, limit), inked(p.z, limit), inked(p.w, limit));
    let h = bilinear(inks, saturate((about.shares - 0.5) / clamp(pixel, 1e-6, 1.0) + 0.5));
    return faded(h, mean_ink(limit), pixel, 0.5, 1.0);
}

const KNOTS = 33u;

// Near full size the image itself is thresholded; smaller, its prepared coverage is read.
fn image_ink(screen: Screen, q: Uv, t: f32, limit: Threshold) -> f32 {
    let at = vec2f(q.u.x, q.v.x);
    let full = table_level(screen.table, 0u);
    let about = neighbours(at, full, vec2u(REPEAT));
    let p = table_bytes(screen.values, about.texels);
    let rows = mix(p.xz, p.yw, about.shares.x);
    let rise = vec2f(mix(p.y - p.x, p.w - p.z, about.shares.y), rows.y - rows.x) * vec2f(full.yz);
    let slope = width_of(combined(q, rise.x, rise.y, 0.0));
    let shrink = clamp(detail_of(q, full) - 0.75, 0.0, f32(screen.side - 1u));
    var h = inked(bilinear(p, about.shares), widened(limit, slope * 0.8)) * max(1.0 - shrink, 0.0);

    let knot = saturate((t + screen.softness) / (1.0 + screen.softness)) * f32(KNOTS - 1u);
    let before = min(u32(knot), KNOTS - 2u);
    for (var level = max(u32(shrink), 1u); f32(level) < shrink + 1.0 && level < screen.side; level++) {
        let small = neighbours(at, table_level(screen.table, level), vec2u(REPEAT));
        let first = small.texels * KNOTS + before;
        let next = table_bytes(screen.coverage, first + 1u);
        let inks = mix(table_bytes(screen.coverage, first), next, knot - f32(before));
        h += bilinear(inks, small.shares) * (1.0 - abs(shrink - f32(level)));
    }
    // P lies within 0 to 1, so a blur must not reach past either end.
    return select(select(0.0, h, t < 1.0), 1.0, t < -screen.softness);
}

// H, for a T that changes by `width` across the pixel.
fn screen_ink(screen: Screen, cells: Cells, t: f32, width: f32) -> f32 {
    let limit = threshold(t, width, screen.softness);
    var h = 0.0;
    if SPOT_SCREENS && screen.pattern < GRAINS {
        h = drawn_ink(screen, cells, limit);
    } else if GRAIN_SCREENS || IMAGE_SCREENS {
        // These cannot nest, so in `surface` space two sizes are blended.
        let finer = smoothstep(0.0, 1.0, 2.0 * cells.growth - 0.5);
        for (var size = 1; size <= 1 + i32(finer > 0.0); size++) {
            let q = Uv(cells.q.u * f32(size), cells.q.v * f32(size));
            let share = select(finer, 1.0 - finer, size == 1);
            if GRAIN_SCREENS && screen.pattern == GRAINS {
                h += grains(screen, q, limit) * share;
            } else if IMAGE_SCREENS {
                h += image_ink(screen, q, t, limit) * share;
            }
        }
    }
    return h;
}
