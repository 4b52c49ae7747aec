// What every kernel knows: the frame, its geometry and its draws. Their records and constants are declared in Rust, and
// `kernels.rs` puts them in front of this.

const TILE = 1 << TILE_BITS;
// Whether what is rasterised into is a visibility buffer, which has ids.
const HAS_IDS = TARGET == TARGET_CAMERA || TARGET == TARGET_REFERENCE;

// 1, or 0 where nothing is filtered.
fn filtering() -> f32 {
    return f32(FOUR_SAMPLES);
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> dispatch: Dispatch;
@group(0) @binding(2) var<storage> vertices: array<vec4f>;
@group(0) @binding(3) var<storage> topology: array<vec4u>;
@group(0) @binding(4) var<storage> draws: array<Draw>;
// Each of these two holds several arrays, at the offsets in `frame.piece`.
@group(0) @binding(9) var<storage, read_write> lists: array<vec2u>;
@group(0) @binding(13) var<storage, read_write> records: array<vec4u>;

// A placement is one cluster of one draw. Its first word is the draw, with the number of the cluster's last triangle
// above that; its second is the index of the cluster's first triangle.
const DRAW_MASK = (1u << DRAW_BITS) - 1u;

// A sample's id in the visibility buffer is its placement × 128 + the triangle's number, inverted, so that the
// greatest is the earliest.
fn triangle_of(id: u32) -> DrawnTriangle {
    let placement = lists[~id >> 7u];
    return DrawnTriangle(placement.x & DRAW_MASK, placement.y + (~id & 127u));
}

struct DrawnTriangle {
    draw: u32,
    triangle: u32,
}

fn draw_has(draw: u32, flag: u32) -> bool {
    return (draws[draw].flags & flag) != 0u;
}

// The visibility buffer has three planes of pixels: one for opaque surfaces, and two that blended layers take in turns.
fn visibility_index(pixel: vec2i, plane: u32) -> u32 {
    let at = pixel - frame.piece.buffer_origin;
    return u32((i32(plane) * frame.piece.buffer_size.y + at.y) * frame.piece.buffer_size.x + at.x);
}

fn current_plane() -> u32 {
    return select(0u, 1u + dispatch.layer % 2u, dispatch.raster_pass == RASTER_BLENDED);
}

// The pixels of the camera's or the occlusion's picture that are rasterised.
struct Window {
    origin: vec2i,
    size: vec2i,
    // Twice the pixel that the projection is centred on.
    axis: vec2i,
}

fn target_window() -> Window {
    if TARGET == TARGET_OCCLUSION {
        return Window(vec2i(0), vec2i(frame.occlusion_size), vec2i(frame.occlusion_size));
    }
    return Window(frame.piece.buffer_origin, frame.piece.buffer_size, frame.axis);
}

fn target_view(lamp_view: u32) -> u32 {
    return select(select(CAMERA_VIEW, OCCLUSION_VIEW, TARGET == TARGET_OCCLUSION), lamp_view, TARGET == TARGET_PAGES);
}

fn target_clip(view: u32, draw: u32) -> mat4x4f {
    if HAS_IDS {
        return draws[draw].clip;
    }
    return frame.views[view].clip * draws[draw].to_eye;
}

fn transformed(matrix: mat4x4f, point: vec3f) -> vec4f {
    return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
}

fn depth_of(nearness: f32) -> f32 {
    return select(frame.far - nearness, 1.0 / nearness, frame.perspective != 0u);
}

// The side of a pixel at a depth.
fn pixel_at(depth: f32) -> f32 {
    return frame.pixel * select(1.0, depth, frame.perspective != 0u);
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>((exponent + 127) << 23u);
}

fn sign_of(value: f32) -> f32 {
    return select(1.0, -1.0, value < 0.0);
}
