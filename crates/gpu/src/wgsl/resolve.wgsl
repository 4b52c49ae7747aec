// Shades each surface in a pixel once, behind the layers so far. The opaque ones come last, and finish the pixel.

@group(0) @binding(12) var<storage, read_write> maxima: array<u32>;
@group(0) @binding(14) var<storage, read_write> picture: array<u32>;

fn patch_at(id: u32) -> u32 {
    return patch_of(triangle_of(select(id, ~0u, id == 0u)));
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    // Only the last dispatch has work where nothing is covered.
    let is_last = dispatch.second != 0u && dispatch.raster_pass == RASTER_OPAQUE;
    var pixel = frame.piece.origin + vec2i(thread.xy);
    if !is_last {
        pixel = covered_window().xy + vec2i(thread.xy);
    }
    let within = vec2u(pixel - frame.piece.origin);
    if any(within >= vec2u(frame.piece.size)) {
        return;
    }
    let index = within.y * u32(frame.piece.size.x) + within.x;
    let centre = vec2f(2 * pixel + 1 - frame.axis) * 0.5;
    let first = first_samples[visibility_index(pixel, current_plane())];
    if DEPTH_PASS || ID_PASS {
        picture[index] = depth_or_id(first.x, bitcast<f32>(first.y));
        return;
    }
    var last = vec4u(0u);
    if FOUR_SAMPLES {
        last = last_samples[visibility_index(pixel, current_plane())];
    }
    var id = vec4u(first.xz, last.xz);
    if LINES_PASS {
        id = vec4u(0u);
    }
    if all(id == vec4u(0u)) && !is_last {
        return;
    }
    var nearness = vec4f(0.0);
    var patches = vec4u(0u);
    if !FOUR_SAMPLES {
        id = id.xxxx;
    } else if any(id != id.xxxx) {
        nearness = bitcast<vec4f>(vec4u(first.yw, last.yw));
        patches = vec4u(patch_at(id.x), patch_at(id.y), patch_at(id.z), patch_at(id.w));
    }

    // For each sample, the share that the layers in front have taken.
    var taken = vec4f(0.0);
    var sum = vec4f(0.0);
    if BLENDING && dispatch.second != 0u {
        sum = bitcast<vec4f>(records[2u * index]);
        taken = bitcast<vec4f>(records[2u * index + 1u]);
    }
    var left = id != vec4u(0u);
    while any(left) {
        // The first sample that is left leads, and takes along the others of its surface.
        let lead = select(select(select(3, 2, left.z), 1, left.y), 0, left.x);
        let close = abs(nearness - nearness[lead]) <= vec4f(tolerance(nearness[lead], TOGETHER));
        let joins = left & (((patches == vec4u(patches[lead])) & close) | (id == vec4u(id[lead])));
        left &= !joins;
        let covered = vec4f(joins);
        let offset = vec2f(dot(covered, vec4f(SAMPLE_X - 4)), dot(covered, vec4f(SAMPLE_Y - 4))) * 0.125;
        let point = shaded(triangle_of(id[lead]), centre + offset / dot(covered, vec4f(1.0)), centre);
        sum += point.color * (0.25 * dot(covered, 1.0 - taken));
        taken += covered * (1.0 - taken) * point.cover;
    }

    if dispatch.second == 0u {
        return;
    }
    if dispatch.raster_pass == RASTER_OPAQUE {
        var line = 0u;
        if LINES || CAPSULES {
            line = maxima[frame.piece.first_ink + index] ^ COLOR_BITS;
        }
        var halo = 0u;
        if TONES && CAPSULES {
            halo = maxima[frame.piece.first_ink + u32(frame.piece.size.x * frame.piece.size.y) + index] ^ COLOR_BITS;
        }
        picture[index] = finished(sum, halo, line);
    } else if BLENDING {
        records[2u * index] = bitcast<vec4u>(sum);
        records[2u * index + 1u] = bitcast<vec4u>(taken);
    }
}
