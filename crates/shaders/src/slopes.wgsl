// Values that carry their slopes across the pixel, so that an edge is filtered without a neighbouring pixel.

// A value, and how it changes to the next pixel along x and along y.
alias Sloped = vec3f;

// A point of a plane.
struct Uv {
    u: Sloped,
    v: Sloped,
}

// How much a value changes across a pixel.
fn width_of(value: Sloped) -> f32 {
    return length(value.yz);
}

// u × a + v × b + c.
fn combined(uv: Uv, a: f32, b: f32, c: f32) -> Sloped {
    return uv.u * a + uv.v * b + Sloped(c, 0.0, 0.0);
}

// Between four values, given row by row.
fn bilinear(values: vec4f, shares: vec2f) -> f32 {
    let rows = mix(values.xz, values.yw, shares.x);
    return mix(rows.x, rows.y, shares.y);
}

// 0 on a flat face, where a hard glint or rim would be a huge disc or the whole face at once; else 1.
// It takes the normal's slopes, and the picture's height in pixels.
fn roundness(along_x: vec3f, along_y: vec3f, height: f32) -> f32 {
    let bend = sqrt(dot(along_x, along_x) + dot(along_y, along_y));
    return saturate(bend * (4.0 * height) - 0.5);
}
