// Lays a screen on a surface and works out its ink, H.

// The mesh's own coordinates at rest, seen along the axis that the face is nearest to, in the power-of-two grid that
// is just coarser than `cell` pixels. Nesting the grids is Rune Skovbo Johansen's idea.
fn on_surface(hit: Hit, surface: Surface, cell: f32) -> Cells {
    let wanted = nest_level(surface.pixel * (cell / draws[hit.draw].scale), dot(surface.unbent, surface.view));
    let level = ceil(wanted);
    var corners = hit.corners;
    if draw_has(hit.draw, DEFORMS) {
        let at = hit.vertices + (the.frame.first_rest + draws[hit.draw].rest);
        corners = mat3x3f(vertices[at.x].xyz, vertices[at.y].xyz, vertices[at.z].xyz);
    }
    var p = vector_at(hit, corners);
    if draw_has(hit.draw, INVERTIBLE) && !draw_has(hit.draw, DEFORMS) {
        // Steadier than interpolating across a large triangle.
        p[0] = transformed(draws[hit.draw].to_mesh, surface.position).xyz;
    }
    let axes = transpose(p) * power_of_two(-i32(min(level, 60.0)));
    return Cells(flattened(axes[0], axes[1], axes[2], face_of(corners)), level - wanted, true);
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
    cells.q = turned(cells.q, screen.turn * scale, FILTERING);
    return cells;
}

fn spots(spot: u32, nesting: u32, cells: Cells, limit: Threshold) -> f32 {
    let mean = mean_ink(limit);
    if mean <= 0.0 || mean >= 1.0 {
        return mean;
    }
    if !SURFACE_SCREENS || !cells.nests {
        return grid_spots(spot, cells.q, limit);
    }
    let place = nest_place(cells, limit);
    let before = min(vec2u(place), vec2u(NEST_STEPS - 1u));
    let about = nesting + before.y * (NEST_STEPS + 1u) + before.x + vec4u(0u, 1u, NEST_STEPS + 1u, NEST_STEPS + 2u);
    return nested_spots(spot, cells, limit, bilinear(table_floats(about), place - vec2f(before)));
}

// Spots, waves and cross-hatching, which are all one or more layers of spots.
fn drawn_ink(screen: Screen, cells: Cells, limit: Threshold) -> f32 {
    let spot = min(screen.pattern, SPOT_LINE);
    var bare = 1.0;
    for (var layer = 0; layer < select(1, 4, screen.pattern == CROSSHATCH); layer++) {
        let laid = layer_cells(screen.pattern, cells, layer);
        bare *= 1.0 - spots(spot, screen.table, laid, layer_limit(screen.pattern, limit, layer));
    }
    return 1.0 - bare;
}

fn grains(screen: Screen, q: Uv, limit: Threshold) -> f32 {
    let ranks = vec3u(screen.table, screen.side, screen.side);
    let about = neighbours(vec2f(q.u.x, q.v.x) / f32(screen.side), ranks, vec2u(REPEAT));
    return grain_ink(table_floats(about.texels), about.shares, q, limit);
}

const KNOTS = 33u;

// Near full size the image itself is thresholded; smaller, its prepared coverage is read.
fn image_ink(screen: Screen, q: Uv, t: f32, limit: Threshold) -> f32 {
    let at = vec2f(q.u.x, q.v.x);
    let full = table_level(screen.table, 0u);
    let about = neighbours(at, full, vec2u(REPEAT));
    let p = table_bytes(screen.values, about.texels);
    let shrink = clamp(detail_of(q, full) - 0.75, 0.0, f32(screen.side - 1u));
    var h = texel_ink(p, about.shares, vec2f(full.yz), q, limit) * max(1.0 - shrink, 0.0);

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
        let finer = finer_share(cells);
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
