// Finds the crossing on each side of a cell, and what it takes from its surface.

// Where a pixel's first sample lies within it.
fn first_sample() -> vec2f {
    return select(vec2f(0.5), vec2f(f32(SAMPLE_X.x), f32(SAMPLE_Y.x)) / 8.0, FOUR_SAMPLES);
}

fn end_at(pixel: vec2i) -> Endpoint {
    let sample = visible_at(pixel);
    let id = sample.id;
    if id == 0u {
        return Endpoint();
    }
    let drawn = triangle_of(id);
    let material = draws[drawn.draw].material;
    let within = first_sample();
    let at = vec2f(2 * pixel - frame.axis) * 0.5 + within;
    let present = materials[material].base.lighting != LIGHTING_GROUND;
    return Endpoint(present, drawn.draw, material, drawn.triangle, sample.nearness, at);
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
    let material = &materials[owner.material];
    let hit = hit_at(DrawnTriangle(owner.draw, owner.triangle), draws[owner.draw].clip, owner.at);
    var share = 1.0;
    if WIDTH_MAPS && material.maps[MAP_WIDTH].level_count != 0u {
        // At full size, since an outline sees its surface edge-on.
        let uv = map_uv(hit, material.maps[MAP_WIDTH]);
        share = sample_map(material.maps[MAP_WIDTH], Uv(Dual(uv.u.x, 0.0, 0.0), Dual(uv.v.x, 0.0, 0.0))).y;
    }
    var color: u32;
    if NORMAL_PASS {
        let normal = draws[owner.draw].normal_to_eye * vector_at(hit, hit.normals)[0];
        color = packed_normal(normal * select(1.0, -1.0, hit.back), 1.0);
    } else {
        let base = base_of(hit);
        let line = material.lines[crossing.kind];
        let ink = ink_color(line.ink_kind, line.ink, base) * mix(vec3f(1.0), base, material.line_mix);
        color = encoded(vec4f(ink, 1.0));
    }
    var record = vec3f(crossing.at, radius * share);
    if HARD_LINES && material.line_pixels > 0.0 {
        record = vec3f(stamp_of(crossing, radius), radius * floor(share + 0.5) - 0.25);
        color &= 0xffffffu;
    }
    return select(vec4u(0u), vec4u(bitcast<vec3u>(record), color), record.z > THINNEST);
}

// Replaces a side of a cell with its crossing.
@compute @workgroup_size(64)
fn trace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = 64u * (group.x + DISPATCH_ROW * group.y) + thread;
    if index >= 4u * atomicLoad(&work[CELLS_TO_TRACE]) {
        return;
    }
    let record = records[frame.piece.first_cell + index];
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
    records[frame.piece.first_cell + index] = result;
}
