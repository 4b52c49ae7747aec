// Dual numbers: values that carry their screen-space derivatives, so that an edge is filtered without a neighbouring
// pixel.

// A value, and its derivatives along x and along y.
alias Dual = vec3f;

// A point of a plane.
struct Uv {
    u: Dual,
    v: Dual,
}

// How much a value changes across a pixel.
fn width_of(value: Dual) -> f32 {
    return length(value.yz);
}

// u × a + v × b + c.
fn combined(uv: Uv, a: f32, b: f32, c: f32) -> Dual {
    return uv.u * a + uv.v * b + Dual(c, 0.0, 0.0);
}

// Between four values, given row by row.
fn bilinear(values: vec4f, shares: vec2f) -> f32 {
    let rows = mix(values.xz, values.yw, shares.x);
    return mix(rows.x, rows.y, shares.y);
}

// Finite for a zero vector.
fn inverse_length(way: vec3f) -> f32 {
    return 1.0 / sqrt(max(dot(way, way), 1e-36));
}

// Of unit length, or zero.
fn unit(way: vec3f) -> vec3f {
    return way * inverse_length(way);
}
