// Reads the visibility buffer: a nearness and a triangle's id for each of a pixel's four samples.

// Each holds two: an id and then a nearness, twice.
@group(0) @binding(10) var<storage, read_write> first_samples: array<vec4u>;
@group(0) @binding(11) var<storage, read_write> last_samples: array<vec4u>;

struct Visible {
    id: u32,
    nearness: f32,
}

fn visible_at(pixel: vec2i) -> Visible {
    let words = first_samples[visibility_index(pixel, current_plane())].xy;
    return Visible(words.x, bitcast<f32>(words.y));
}

// Equal for triangles that shade as one surface. It is the CPU's hash, so that the two even collide alike.
fn patch_of(drawn: DrawnTriangle) -> u32 {
    return (topology[drawn.triangle].w + drawn.draw * 0x9e3779b1u) >> 17u;
}

// The change of nearness that a step of so many pixels in depth makes.
fn tolerance(nearness: f32, pixels: f32) -> f32 {
    return pixels * frame.pixel * select(1.0, nearness, frame.perspective != 0u);
}
