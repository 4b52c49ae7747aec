// The equations of inkband's manual as they stand, with nothing filtered.

// D: N·L in `count` flat steps. With the half step, none is black.
fn banded(n_dot_l: f32, count: f32, half_step: bool) -> f32 {
    return banded_filtered(max(n_dot_l, 0.0), 0.0, count, select(0.5, 1.0, half_step), 0.0);
}

// The Blinn-Phong gloss, from unit vectors: the normal, and those towards the light and the eye.
fn blinn_phong(normal: vec3f, towards: vec3f, view: vec3f, power: f32) -> f32 {
    return gloss(dot(normal, unit(towards + view)), dot(normal, towards), power);
}

// P of a spot at `p`, whose y points down. There are `tiling` cells to a unit of p, turned by `rotation` degrees.
fn pattern_at(spot: u32, p: vec2f, tiling: f32, rotation: f32) -> f32 {
    let turn = vec2f(cos(radians(rotation)), sin(radians(rotation))) * tiling;
    let q = turned(Uv(Dual(p.x, 0.0, 0.0), Dual(p.y, 0.0, 0.0)), turn, 0.0);
    return spot_value(spot, abs(fract(q.u.x) - 0.5), abs(fract(q.v.x) - 0.5));
}

// H: 1 where a pattern's value `p` is inked. Ink is solid where N·L is range.x, and ends at range.y.
fn halftone(n_dot_l: f32, p: f32, range: vec2f, softness: f32) -> f32 {
    return inked(p, threshold((n_dot_l - range.x) / (range.y - range.x), 0.0, softness));
}

// Linear light from sRGB.
fn decoded(color: vec3f) -> vec3f {
    return mix(color / 12.92, pow((max(color, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4)), step(vec3f(0.04045), color));
}
