// Reads what the rasteriser has found.

@group(0) @binding(10) var<storage, read_write> nearnesses: array<vec4f>;
@group(0) @binding(11) var<storage, read_write> ids: array<vec4u>;

// Equal for triangles that shade as one surface. It is the CPU's hash, so that the two even collide alike.
fn patch_of(what: Shown) -> u32 {
    return (topology[what.triangle].w + what.draw * 0x9e3779b1u) >> 17u;
}

// The change of nearness that a step of so many pixels in depth makes.
fn tolerance(nearness: f32, pixels: f32) -> f32 {
    return pixels * the.frame.pixel * select(1.0, nearness, the.frame.perspective != 0u);
}
