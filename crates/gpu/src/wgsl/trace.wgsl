// Finds the crossing on each side of a cell, and what it takes from its surface.

// Where a pixel's first sample lies within it.
fn first_sample() -> vec2f {
    return select(vec2f(0.5), vec2f(f32(SAMPLE_X.x), f32(SAMPLE_Y.x)) / 8.0, FOUR_SAMPLES);
}

// A little over a half, so that an edge that runs exactly between pixels does not waver.
const ROUNDING = 0.51;

fn end_at(pixel: vec2i) -> End {
    let index = canvas_index(pixel, current_plane());
    let id = ids[index].x;
    if id == 0u {
        return End();
    }
    let what = shown(id);
    let paint = draws[what.draw].paint;
    let within = first_sample();
    let at = vec2f(2 * pixel - the.frame.axis) * 0.5 + within;
    return End(paints[paint].lighting != GROUND, what.draw, paint, what.triangle, nearnesses[index].x, at);
}

// One dot for each crossing, always on the same side of an outline and else on the nearest pixel, makes a line whose
// pixels touch at their corners where it steps.
fn stamp_of(crossing: Crossing, radius: f32) -> vec2f {
    let corner = crossing.owner.at - first_sample();
    let at = select(crossing.at, crossing.owner.at + crossing.beyond * (0.5 + radius), any(crossing.beyond != vec2f(0.0)));
    return corner + floor(at - corner - radius + ROUNDING) + radius;
}

// Its place from the picture's centre, its radius, and its sRGB colour or its normal. A hard one has no alpha.
fn record_of(crossing: Crossing, radius: f32) -> vec4u {
    let owner = crossing.owner;
    let paint = &paints[owner.paint];
    let hit = hit_at(Shown(owner.draw, owner.triangle), draws[owner.draw].clip, owner.at);
    var share = 1.0;
    if WIDTH_MAPS && paint.maps[WIDTH_MAP].level_count != 0u {
        // At full size, since an outline sees its surface edge-on.
        let uv = map_uv(hit, paint.maps[WIDTH_MAP]);
        share = sample_map(paint.maps[WIDTH_MAP], Uv(Sloped(uv.u.x, 0.0, 0.0), Sloped(uv.v.x, 0.0, 0.0))).y;
    }
    var color: u32;
    if NORMALS {
        let normal = draws[owner.draw].normal_to_eye * vector_at(hit, hit.normals)[0];
        color = packed_normal(normal * select(1.0, -1.0, hit.back), 1.0);
    } else {
        let base = base_of(hit);
        color = encoded(vec4f(ink_on(paint.inks[crossing.kind], base) * mix(vec3f(1.0), base, paint.line_mix), 1.0));
    }
    var record = vec3f(crossing.at, radius * share);
    if HARD_LINES && paint.line_pixels > 0.0 {
        record = vec3f(stamp_of(crossing, radius), radius * floor(share + 0.5) - 0.25);
        color &= 0xffffffu;
    }
    return select(vec4u(0u), vec4u(bitcast<vec3u>(record), color), record.z > THINNEST);
}

// Replaces a side of a cell with its crossing.
@compute @workgroup_size(64)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = 64u * (group.x + FOLD * group.y) + thread;
    if index >= 4u * atomicLoad(&work[CELLS_TO_TRACE]) {
        return;
    }
    let record = records[the.piece.first_cell + index];
    if record.z == 0u {
        return;
    }
    var step = select(vec2i(1, 0), vec2i(0, 1), index % 4u >= 2u);
    var a = end_at(vec2i(record.xy));
    var b = end_at(vec2i(record.xy) + step);
    if b.present && (!a.present || a.nearness < b.nearness) {
        let nearer = b;
        b = a;
        a = nearer;
        step = -step;
    }
    var result = vec4u(0u);
    if a.present {
        let crossing = between(a, b, vec2f(step));
        let radius = radius_of(crossing);
        if radius > 0.0 {
            result = record_of(crossing, radius);
        }
    }
    records[the.piece.first_cell + index] = result;
}
