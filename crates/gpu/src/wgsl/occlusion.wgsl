// Ambient occlusion, from a small depth picture of the whole view.

fn occlusion_index(at: vec2i) -> u32 {
    return u32(at.y) * frame.occlusion_size.x + u32(at.x);
}

fn unblurred_index(at: vec2i) -> u32 {
    return frame.piece.first_occluded + frame.occlusion_size.x * frame.occlusion_size.y + occlusion_index(at);
}

// A pixel of the small picture, in eye space but for the signs of y and z.
fn small_point(at: vec2i) -> vec3f {
    let nearness = bitcast<f32>(maxima[occlusion_index(at)]);
    let depth = select(NOTHING, depth_of(nearness), nearness > 0.0);
    let centre = vec2f(at) + 0.5 - vec2f(frame.occlusion_size) / 2.0;
    return vec3f(centre * (pixel_at(depth) / frame.occlusion_scale), depth);
}

// The step to whichever neighbour along `axis` more likely lies on the same surface.
fn small_tangent(here: vec3f, at: vec2i, axis: vec2i) -> vec3f {
    let ahead = small_point(at + axis);
    let behind = small_point(at - axis);
    let bend_ahead = abs(small_point(at + 2 * axis).z - 2.0 * ahead.z + here.z);
    let bend_behind = abs(small_point(at - 2 * axis).z - 2.0 * behind.z + here.z);
    return unit(select(here - behind, ahead - here, bend_ahead < bend_behind));
}

// Sums how far the neighbours rise above each pixel's own plane.
@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn occlude(@builtin(global_invocation_id) thread: vec3u) {
    let at = vec2i(thread.xy);
    let size = vec2i(frame.occlusion_size);
    if any(at >= size) {
        return;
    }
    let margin = i32(frame.occlusion_radius + 0.5);
    let here = small_point(at);
    var result = vec2f(NOTHING, 0.0);
    if all(at >= vec2i(margin)) && all(at < size - margin) && here.z < NOTHING {
        let normal = unit(cross(small_tangent(here, at, vec2i(0, 1)), small_tangent(here, at, vec2i(1, 0))));
        let reach = pixel_at(here.z) / frame.occlusion_scale * (2.5 * frame.occlusion_radius);
        var sum = 0.0;
        for (var tap = 0u; tap < OCCLUSION_TAPS; tap++) {
            let offset = small_point(at + frame.taps[tap].xy) - here;
            let rise = max(dot(offset, normal) * inverse_length(offset) - 0.15, 0.0);
            sum += rise * max(1.0 - dot(offset, offset) / (reach * reach), 0.0);
        }
        result = vec2f(here.z, saturate(sum * (6.0 / f32(OCCLUSION_TAPS))));
    }
    lists[unblurred_index(at)] = bitcast<vec2u>(result);
}

// Averages each pixel with the pairs of neighbours that lie in line with it, so that facets and the kernel's steps do
// not fray the edges of bands.
@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn blur_occlusion(@builtin(global_invocation_id) thread: vec3u) {
    let at = vec2i(thread.xy);
    if any(thread.xy >= frame.occlusion_size) {
        return;
    }
    let own = bitcast<vec2f>(lists[unblurred_index(at)]);
    var sums = vec2f(own.y, 1.0);
    // The first half of a square of five by five.
    for (var tap = 0; tap < 12 && own.x < NOTHING; tap++) {
        let step = vec2i(tap % 5 - 2, tap / 5 - 2);
        let both = bitcast<vec2f>(lists[unblurred_index(at + step)]) + bitcast<vec2f>(lists[unblurred_index(at - step)]);
        let bend = abs(both.x - 2.0 * own.x) * frame.occlusion_scale / pixel_at(own.x);
        sums += vec2f(both.y, 2.0) * saturate(1.0 - 0.25 * bend);
    }
    lists[frame.piece.first_occluded + occlusion_index(at)] = bitcast<vec2u>(vec2f(own.x, sums.x / sums.y));
}

// The share of light that is lost at a point of the picture. Pixels at another depth count for little.
fn occluded_at(point: vec2f, fragment: Fragment) -> f32 {
    let size = vec2f(frame.occlusion_size);
    let at = clamp(point * frame.occlusion_scale + (0.5 * size - 0.5), vec2f(0.0), size - 2.0);
    let sharpness = 0.15 * frame.occlusion_scale / fragment.pixel;
    var sums = vec2f(0.0, 1e-4);
    for (var corner = 0; corner < 4; corner++) {
        let over = vec2i(corner & 1, corner >> 1u);
        let shares = select(1.0 - fract(at), fract(at), over == vec2i(1));
        let small = bitcast<vec2f>(lists[frame.piece.first_occluded + occlusion_index(vec2i(at) + over)]);
        let apart = min(abs((small.x + fragment.position.z) * sharpness), 1e4);
        sums += vec2f(small.y, 1.0) * (shares.x * shares.y / (1.0 + apart * apart * apart * apart));
    }
    return saturate(sums.x / sums.y * frame.occlusion_strength);
}
