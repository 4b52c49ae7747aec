// Finds where a point of a picture lies within its triangle.

// A vector, and how it changes to the next pixel along x and along y: a column each.
alias DualVector = mat3x3f;

struct Hit {
    draw: u32,
    material: u32,
    vertices: vec3u,
    // In the mesh's space.
    corners: mat3x3f,
    normals: mat3x3f,
    // Of the first set, at the corners.
    us: vec3f,
    vs: vec3f,
    // Of the second and third corners, with perspective.
    weights: Uv,
    // Whether the back of the triangle is seen.
    back: bool,
}

fn ray(clip: mat4x4f, position: vec3f, at: vec2f) -> vec3f {
    let point = transformed(clip, position);
    return vec3f(point.xy - at * point.w, point.w);
}

fn corner_weight(area: vec3f, sum: vec3f) -> Dual {
    let inverse = sign_of(sum.z) / max(abs(sum.z), 1e-20);
    // A sliver can be asked for a point far outside it.
    let at = clamp(area.z * inverse, -8.0, 8.0);
    return Dual(at, (area.xy - at * sum.xy) * inverse);
}

// `at` is in pixels from the projection's centre. No clipping is needed: seen from such a point, a corner's
// weight is the area that the other two span in homogeneous coordinates.
fn hit_at(drawn: DrawnTriangle, clip: mat4x4f, at: vec2f) -> Hit {
    let indices = topology[drawn.triangle].xyz;
    let a = vertices[indices.x];
    let b = vertices[indices.y];
    let c = vertices[indices.z];
    let l = vertices[frame.first_normal + indices.x];
    let m = vertices[frame.first_normal + indices.y];
    let n = vertices[frame.first_normal + indices.z];
    let rays = mat3x3f(ray(clip, a.xyz, at), ray(clip, b.xyz, at), ray(clip, c.xyz, at));
    let second = cross(rays[2], rays[0]);
    let third = cross(rays[0], rays[1]);
    let sum = cross(rays[1], rays[2]) + second + third;
    return Hit(
        drawn.draw,
        draws[drawn.draw].material,
        indices,
        mat3x3f(a.xyz, b.xyz, c.xyz),
        mat3x3f(l.xyz, m.xyz, n.xyz),
        vec3f(a.w, b.w, c.w),
        vec3f(l.w, m.w, n.w),
        Uv(corner_weight(second, sum), corner_weight(third, sum)),
        select(sum.z, -sum.z, draw_has(drawn.draw, MIRRORED)) > 0.0,
    );
}

fn scalar_at(hit: Hit, values: vec3f) -> Dual {
    return Dual(values.x, 0.0, 0.0) + (values.y - values.x) * hit.weights.u + (values.z - values.x) * hit.weights.v;
}

fn vector_at(hit: Hit, values: mat3x3f) -> DualVector {
    let b = values[1] - values[0];
    let c = values[2] - values[0];
    let u = hit.weights.u;
    let v = hit.weights.v;
    return DualVector(values[0] + b * u.x + c * v.x, b * u.y + c * v.y, b * u.z + c * v.z);
}

fn first_uv(hit: Hit) -> Uv {
    return Uv(scalar_at(hit, hit.us), scalar_at(hit, hit.vs));
}

// Each field of an optional stream, at the three corners.
fn stream_at(hit: Hit, offset: u32) -> mat4x3f {
    let at = hit.vertices + offset;
    return transpose(mat3x4f(vertices[at.x], vertices[at.y], vertices[at.z]));
}

// A look's stream among the colours: its first three numbers, and its fourth.
struct Streamed {
    value: DualVector,
    last: f32,
}

fn look_stream(hit: Hit, offset: u32) -> Streamed {
    let at = hit.vertices + (frame.first_color + offset);
    let corners = mat3x4f(vertices[at.x], vertices[at.y], vertices[at.z]);
    let last = scalar_at(hit, vec3f(corners[0].w, corners[1].w, corners[2].w)).x;
    return Streamed(vector_at(hit, mat3x3f(corners[0].xyz, corners[1].xyz, corners[2].xyz)), last);
}

// The coordinates that a map is read at.
fn map_uv(hit: Hit, map: Map) -> Uv {
    var uv = first_uv(hit);
    if (map.flags & SECOND_UVS) != 0u && draw_has(hit.draw, HAS_SECOND_UVS) {
        let second = stream_at(hit, frame.first_second_uv + draws[hit.draw].second_uvs);
        uv = Uv(scalar_at(hit, second[0]), scalar_at(hit, second[1]));
    }
    let m = map.matrix;
    return Uv(combined(uv, m.x, m.z, map.offset.x), combined(uv, m.y, m.w, map.offset.y));
}

fn vertex_color(hit: Hit) -> vec4f {
    if !draw_has(hit.draw, HAS_COLORS) {
        return vec4f(1.0);
    }
    let c = stream_at(hit, frame.first_color + draws[hit.draw].colors);
    return vec4f(scalar_at(hit, c[0]).x, scalar_at(hit, c[1]).x, scalar_at(hit, c[2]).x, scalar_at(hit, c[3]).x);
}

// Perpendicular to the triangle, towards its front, in the mesh's space; of any length.
fn face_of(corners: mat3x3f) -> vec3f {
    return cross(corners[1] - corners[0], corners[2] - corners[0]);
}
