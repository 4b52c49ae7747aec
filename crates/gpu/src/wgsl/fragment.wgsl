// A hit in eye space: where it is and which way it faces.

struct Fragment {
    position: vec3f,
    // N, on the side that is seen, with any normal map.
    normal: DualVector,
    // N without a normal map.
    unbent: vec3f,
    // V.
    view: vec3f,
    // The side of a pixel there.
    pixel: f32,
    // -1 where the back is seen, else 1.
    side: f32,
}

fn to_viewer(position: vec3f) -> vec3f {
    return select(vec3f(0.0, 0.0, 1.0), -unit(position), frame.perspective != 0u);
}

fn turned_to_eye(draw: u32, vector: vec3f) -> vec3f {
    return (draws[draw].to_eye * vec4f(vector, 0.0)).xyz;
}

// How the position changes from one pixel to the next.
fn steps_of(hit: Hit) -> mat2x3f {
    let slopes = vector_at(hit, hit.corners);
    return mat2x3f(turned_to_eye(hit.draw, slopes[1]), turned_to_eye(hit.draw, slopes[2]));
}

fn fragment_at(hit: Hit, at: vec2f) -> Fragment {
    // From the pixel rather than from the corners, which may be far away.
    let z = transformed(draws[hit.draw].to_eye, vector_at(hit, hit.corners)[0]).z;
    let pixel = max(pixel_at(-z), 1e-12);
    let position = vec3f(at.x * pixel, -at.y * pixel, z);

    let side = select(1.0, -1.0, hit.back);
    let raw = draws[hit.draw].normal_to_eye * vector_at(hit, hit.normals);
    let scale = inverse_length(raw[0]) * side;
    let n = raw[0] * scale;
    let normal = DualVector(n, (raw[1] - n * dot(raw[1], n)) * scale, (raw[2] - n * dot(raw[2], n)) * scale);
    var fragment = Fragment(position, normal, n, to_viewer(position), pixel, side);
    if TONES && draw_has(hit.draw, HAS_FORM) {
        var form = draws[hit.draw].form_to_eye * look_stream(hit, draws[hit.draw].form).value;
        form[0] += draws[hit.draw].form_bias;
        if draw_has(hit.draw, IS_BALL) {
            let across = form[0] - fragment.view * dot(form[0], fragment.view);
            form[0] = across + fragment.view * sqrt(max(1.0 - dot(across, across), 0.04));
        }
        let way = unit(form[0]);
        let inverse = inverse_length(form[0]);
        let across = mat2x3f(form[1] - way * dot(form[1], way), form[2] - way * dot(form[2], way)) * inverse;
        fragment.normal = DualVector(way, across[0], across[1]);
    } else if NORMAL_MAPS && materials[hit.material].maps[MAP_NORMAL].level_count != 0u {
        fragment.normal = bumped(hit, fragment);
    }
    return fragment;
}

// Bends the normal by a map, in the frame that the texture coordinates give the surface.
fn bumped(hit: Hit, fragment: Fragment) -> DualVector {
    let map = materials[hit.material].maps[MAP_NORMAL];
    let uv = map_uv(hit, map);
    let steps = steps_of(hit);
    let n = fragment.unbent;
    let hand = sign_of(uv.u.y * uv.v.z - uv.u.z * uv.v.y);
    let along = (steps[0] * uv.v.z - steps[1] * uv.v.y) * hand;
    let down = (steps[1] * uv.u.y - steps[0] * uv.u.z) * hand;
    let right = unit(along - n * dot(along, n));
    let up = cross(n, right) * sign_of(-dot(cross(n, right), down));
    let scale = fragment.side * materials[hit.material].normal_strength;
    // One pixel over each way as well, so that band edges are filtered across bumps.
    var bent: mat3x3f;
    for (var over = 0u; over < 3u; over++) {
        let way = vec3f(1.0, f32(over == 1u), f32(over == 2u));
        let tilt = sample_map(map, Uv(Dual(dot(uv.u, way), uv.u.yz), Dual(dot(uv.v, way), uv.v.yz))) * 2.0 - 1.0;
        bent[over] = unit((right * tilt.x + up * tilt.y) * scale + n * max(tilt.z, 0.01));
    }
    return DualVector(bent[0], fragment.normal[1] + (bent[1] - bent[0]), fragment.normal[2] + (bent[2] - bent[0]));
}
