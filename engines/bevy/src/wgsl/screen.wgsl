// Lays a screen on a surface, and reads from the tables what its pattern needs.

// What a screen can be fixed to, at one pixel.
struct Anchors {
    // In pixels from the picture's centre.
    centre: vec2f,
    uv: Uv,
    // The mesh's own x, y and z, at rest.
    rest: mat3x3f,
    // How many of the mesh's units the picture is high.
    height: f32,
    n_dot_v: f32,
}

fn cells_of(screen: Screen, anchors: Anchors) -> Cells {
    var cells = Cells(Uv(Sloped(anchors.centre.x, 1.0, 0.0), Sloped(anchors.centre.y, 0.0, 1.0)), 0.0, false);
    var scale = screen.tiling / bound::view.viewport.w;
    if screen.space == UV_SPACE {
        cells.q = anchors.uv;
        scale = screen.tiling;
    } else if screen.space == SURFACE_SPACE {
        let wanted = nest_level(anchors.height / screen.tiling, anchors.n_dot_v);
        let axes = anchors.rest * exp2(-ceil(wanted));
        let slopes = transpose(axes);
        cells = Cells(flattened(axes[0], axes[1], axes[2], cross(slopes[1], slopes[2])), ceil(wanted) - wanted, true);
        scale = 1.0;
    }
    cells.q = turned(cells.q, screen.turn * scale, look.filtering);
    return cells;
}

// The four texels of a repeating table about a point.
struct Neighbours {
    texels: vec4u,
    // Of the right ones, and of the bottom ones.
    shares: vec2f,
}

// `level` is the first texel, the width and the height.
fn neighbours(at: vec2f, level: vec3u) -> Neighbours {
    let within = fract(at) * vec2f(level.yz) - 0.5;
    let high = vec2u(floor(within) + 1.0) % level.yz;
    let low = (high + level.yz - 1u) % level.yz;
    let texels = level.x + vec4u(low.y, low.y, high.y, high.y) * level.y + vec4u(low.x, high.x, low.x, high.x);
    return Neighbours(texels, fract(within));
}

fn spots(spot: u32, nesting: u32, cells: Cells, limit: Threshold) -> f32 {
    let mean = mean_ink(limit);
    if mean <= 0.0 || mean >= 1.0 {
        return mean;
    } else if !cells.nests {
        return grid_spots(spot, cells.q, limit);
    }
    let place = nest_place(cells, limit);
    let before = min(vec2u(place), vec2u(NEST_STEPS - 1u));
    let about = nesting + before.y * (NEST_STEPS + 1u) + before.x + vec4u(0u, 1u, NEST_STEPS + 1u, NEST_STEPS + 2u);
    return nested_spots(spot, cells, limit, bilinear(table_floats(about), place - vec2f(before)));
}

const KNOTS = 33u;

// Near full size the image itself is thresholded; smaller, its prepared coverage is read.
fn image_ink(screen: Screen, q: Uv, t: f32, limit: Threshold) -> f32 {
    let at = vec2f(q.u.x, q.v.x);
    let full = table_level(screen.table, 0u);
    let size = vec2f(full.yz);
    let span = max(length(vec2f(q.u.y, q.v.y) * size), length(vec2f(q.u.z, q.v.z) * size));
    let shrink = clamp(log2(max(span, 1e-6)) - 0.75, 0.0, f32(screen.side - 1u));
    let about = neighbours(at, full);
    var h = texel_ink(table_bytes(screen.values, about.texels), about.shares, size, q, limit) * max(1.0 - shrink, 0.0);

    let knot = saturate((t + screen.softness) / (1.0 + screen.softness)) * f32(KNOTS - 1u);
    let before = min(u32(knot), KNOTS - 2u);
    for (var level = max(u32(shrink), 1u); f32(level) < shrink + 1.0 && level < screen.side; level++) {
        let small = neighbours(at, table_level(screen.table, level));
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
    if screen.pattern < GRAINS {
        let spot = min(screen.pattern, SPOT_LINE);
        var bare = 1.0;
        for (var layer = 0; layer < select(1, 4, screen.pattern == CROSSHATCH); layer++) {
            let laid = layer_cells(screen.pattern, cells, layer);
            bare *= 1.0 - spots(spot, screen.table, laid, layer_limit(screen.pattern, limit, layer));
        }
        return 1.0 - bare;
    }
    let finer = finer_share(cells);
    var h = 0.0;
    for (var size = 1; size <= 1 + i32(finer > 0.0); size++) {
        let q = Uv(cells.q.u * f32(size), cells.q.v * f32(size));
        let share = select(finer, 1.0 - finer, size == 1);
        if screen.pattern == IMAGE {
            h += image_ink(screen, q, t, limit) * share;
        } else {
            let ranks = vec3u(screen.table, screen.side, screen.side);
            let about = neighbours(vec2f(q.u.x, q.v.x) / f32(screen.side), ranks);
            h += grain_ink(table_floats(about.texels), about.shares, q, limit) * share;
        }
    }
    return h;
}

// The lit colour on paper, under all the screens.
fn screened(lit: vec3f, light: Light, anchors: Anchors) -> vec3f {
    var color = on_paper(lit, look.paint, look.paper);
    for (var index = 0u; index < look.screen_count; index++) {
        let screen = look.screens[index];
        var tone = vec2f(printed_tone(screen.tone, lit), 0.0);
        if screen.tone == TONE_LIGHT {
            tone = light.tone;
        } else if screen.tone == TONE_BAND {
            tone.x = light.band;
        }
        let t = (tone.x - screen.dark) * screen.gain;
        let width = min(tone.y * abs(screen.gain), 4.0);
        if t - width < 1.0 {
            let h = screen_ink(screen, cells_of(screen, anchors), t, width) * screen.opacity;
            let under = select(vec3f(1.0), color, screen.multiply != 0u);
            color = mix(color, ink_color(screen.ink_kind, screen.ink, lit) * under, h);
        }
    }
    return saturate(color);
}
