// What every kernel knows: the frame, its geometry and its draws. The records mirror those of `job.rs`.
//
// `TARGET` and `EFFECTS` are put in front of this by `kernels.rs`.

const CAMERA_TARGET = 0u;
const PAGES_TARGET = 1u;
const OCCLUSION_TARGET = 2u;

const FOUR_SAMPLES = (EFFECTS & 0x1u) != 0u;
const ALPHA = (EFFECTS & 0x2u) != 0u;
const LAYERS = (EFFECTS & 0x4u) != 0u;
const SHADOWS = (EFFECTS & 0x8u) != 0u;
const NEAR_LAMPS = (EFFECTS & 0x10u) != 0u;
const OCCLUSION = (EFFECTS & 0x20u) != 0u;
const VERTEX_LIGHT = (EFFECTS & 0x40u) != 0u;
const NORMAL_MAPS = (EFFECTS & 0x80u) != 0u;
const TABLED_BANDS = (EFFECTS & 0x100u) != 0u;
const SURFACE_SCREENS = (EFFECTS & 0x200u) != 0u;
const LINES = (EFFECTS & 0x400u) != 0u;
const COLOR_MAPS = (EFFECTS & 0x800u) != 0u;
const TOOLKIT_MAPS = (EFFECTS & 0x1000u) != 0u;
const SPOT_SCREENS = (EFFECTS & 0x2000u) != 0u;
const GRAIN_SCREENS = (EFFECTS & 0x4000u) != 0u;
const IMAGE_SCREENS = (EFFECTS & 0x8000u) != 0u;
const MEAN_SCREENS = (EFFECTS & 0x10000u) != 0u;
const SHIFT_MAPS = (EFFECTS & 0x20000u) != 0u;
const WIDTH_MAPS = (EFFECTS & 0x40000u) != 0u;
const HARD_LINES = (EFFECTS & 0x80000u) != 0u;
const PALETTE = (EFFECTS & 0x100000u) != 0u;
const LINES_ALONE = (EFFECTS & 0x200000u) != 0u;
const TONE_ALONE = (EFFECTS & 0x400000u) != 0u;
const SHADOW_ALONE = (EFFECTS & 0x800000u) != 0u;
const NORMALS = (EFFECTS & 0x1000000u) != 0u;
const DEPTHS = (EFFECTS & 0x2000000u) != 0u;
const LABELS = (EFFECTS & 0x4000000u) != 0u;
const PRESS = (EFFECTS & 0x8000000u) != 0u;

// 1, or 0 where nothing is filtered.
const FILTERING = f32(FOUR_SAMPLES);

// A long list is dispatched in rows of this many workgroups.
const FOLD = 1024u;
const TILE = 32;
const TILE_BITS = 5u;
const PAGE_SIDE = 64;
// Pages overlap by three texels, so that a filter of four by four never needs two.
const PAGE_STEP = 61;
// Vulkan's standard positions, in eighths of a pixel.
const SAMPLE_X = vec4i(3, 7, 1, 5);
const SAMPLE_Y = vec4i(1, 3, 5, 7);

struct View {
    clip: mat4x4f,
    nearest: f32,
}

const CAMERA_VIEW = 0u;
const OCCLUSION_VIEW = 1u;
const FIRST_LAMP_VIEW = 2u;

struct Lamp {
    radiance: vec3f,
    weight: f32,
    // L, or a near lamp's position.
    place: vec3f,
    near: u32,
    axis: vec3f,
    edge: f32,
    fade: f32,
    full: f32,
    gain: f32,
    // That of its first face; 0 if it casts no shadows.
    view: u32,
    rotation: mat3x3f,
    origin: vec3f,
    texel: f32,
    finest: f32,
    perspective: u32,
}

struct Swatch {
    oklab: vec3f,
    pixel: u32,
}

struct Finish {
    depths: vec2f,
    // The length in the world of one unit of eye space.
    unit: f32,
    materials: u32,
    swatch_count: u32,
    swatches: array<Swatch, 256>,
}

struct Frame {
    background: vec4f,
    size: vec2u,
    occlusion_size: vec2u,
    perspective: u32,
    pixel: f32,
    far: f32,
    focus: f32,
    occlusion_strength: f32,
    occlusion_scale: f32,
    occlusion_radius: f32,
    line_reach: f32,
    first_normal: u32,
    first_color: u32,
    first_second_uv: u32,
    first_link: u32,
    first_cluster: u32,
    draw_count: u32,
    // How many clusters the draws have between them.
    placements: u32,
    lamp_count: u32,
    view_count: u32,
    stroke_slices: u32,
    // Twice the point that the camera looks straight at.
    axis: vec2i,
    first_rest: u32,
    lamps: array<Lamp, 32>,
    views: array<View, 196>,
    taps: array<vec4i, 48>,
    finish: Finish,
}

// The rectangle that is being drawn, and where its lists lie. It mirrors `scratch.rs`.
struct Piece {
    origin: vec2i,
    size: vec2i,
    // Whole tiles that hold the piece and every line that can reach it.
    canvas_origin: vec2i,
    canvas_size: vec2i,
    most_pairs: u32,
    most_pages: u32,
    most_cells: u32,
    page_slots: u32,
    // In `lists`, which begins with the placements.
    first_page_name: u32,
    first_occluded: u32,
    first_pair: u32,
    // In `records`, which begins with the layers' sums.
    first_cell: u32,
    // In `maxima`, which begins with the nearness of the occlusion picture.
    first_ink: u32,
    first_page: u32,
}

struct Settings {
    piece: Piece,
    @align(16) frame: Frame,
}

// What differs between dispatches of one kernel.
struct Sweep {
    surfaces: u32,
    // The render queue × `MOST_LAYERS`, plus the layer within it.
    layer: u32,
    // The rasteriser finds nearness, then ids; the shader marks shadow pages, then shades.
    second: u32,
}

const MOST_LAYERS = 16u;

const SOLID_SURFACES = 0u;
const BLENDED_SURFACES = 1u;
const CASTING_SURFACES = 2u;

struct Draw {
    // From the geometry to the camera's X, Y, Z and W.
    clip: mat4x4f,
    to_eye: mat4x4f,
    to_mesh: mat4x4f,
    normal_to_eye: mat3x3f,
    triangles: vec2u,
    scale: f32,
    flags: u32,
    first_cluster: u32,
    first_placement: u32,
    colors: u32,
    second_uvs: u32,
    paint: u32,
    node: u32,
    material: u32,
    rest: u32,
}

// The four lowest bits of a draw's flags tell which kinds of surfaces it has.
const MIRRORED = 0x10u;
const BOTH_SIDES = 0x20u;
const HAS_COLORS = 0x40u;
const HAS_SECOND_UVS = 0x80u;
const ALPHA_VARIES = 0x100u;
const INVERTIBLE = 0x200u;
const DEFORMS = 0x400u;
const FADES = 0x800u;
// Above these bits: how many render queues lie over it.
const QUEUE_SHIFT = 16u;

@group(0) @binding(0) var<uniform> the: Settings;
@group(0) @binding(1) var<uniform> sweep: Sweep;
@group(0) @binding(2) var<storage> vertices: array<vec4f>;
@group(0) @binding(3) var<storage> topology: array<vec4u>;
@group(0) @binding(4) var<storage> draws: array<Draw>;
@group(0) @binding(9) var<storage, read_write> lists: array<vec2u>;
@group(0) @binding(13) var<storage, read_write> records: array<vec4u>;

// A placement is its draw, above that its last triangle's number, and then its first triangle's index.
const DRAW_BITS = 25u;
const DRAW_MASK = (1u << DRAW_BITS) - 1u;

// A sample's id is its placement × 128 + the triangle's number, inverted, so that the greatest is the earliest.
fn shown(id: u32) -> Shown {
    let placement = lists[~id >> 7u];
    return Shown(placement.x & DRAW_MASK, placement.y + (~id & 127u));
}

struct Shown {
    draw: u32,
    triangle: u32,
}

fn draw_has(draw: u32, flag: u32) -> bool {
    return (draws[draw].flags & flag) != 0u;
}

// The canvas has three planes of pixels: one for solid surfaces, and two that layers take in turns.
fn canvas_index(pixel: vec2i, plane: u32) -> u32 {
    let at = pixel - the.piece.canvas_origin;
    return u32((i32(plane) * the.piece.canvas_size.y + at.y) * the.piece.canvas_size.x + at.x);
}

fn current_plane() -> u32 {
    return select(0u, 1u + sweep.layer % 2u, sweep.surfaces == BLENDED_SURFACES);
}

// The pixels of the camera's or the occlusion's picture that are rasterised.
struct Window {
    origin: vec2i,
    size: vec2i,
    // Twice the pixel that the projection is centred on.
    axis: vec2i,
}

fn target_window() -> Window {
    if TARGET == OCCLUSION_TARGET {
        return Window(vec2i(0), vec2i(the.frame.occlusion_size), vec2i(the.frame.occlusion_size));
    }
    return Window(the.piece.canvas_origin, the.piece.canvas_size, the.frame.axis);
}

fn target_view(lamp_view: u32) -> u32 {
    return select(select(CAMERA_VIEW, OCCLUSION_VIEW, TARGET == OCCLUSION_TARGET), lamp_view, TARGET == PAGES_TARGET);
}

fn target_clip(view: u32, draw: u32) -> mat4x4f {
    if TARGET == CAMERA_TARGET {
        return draws[draw].clip;
    }
    return the.frame.views[view].clip * draws[draw].to_eye;
}

fn transformed(matrix: mat4x4f, point: vec3f) -> vec4f {
    return matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3];
}

fn depth_of(nearness: f32) -> f32 {
    return select(the.frame.far - nearness, 1.0 / nearness, the.frame.perspective != 0u);
}

// The side of a pixel at a depth.
fn pixel_at(depth: f32) -> f32 {
    return the.frame.pixel * select(1.0, depth, the.frame.perspective != 0u);
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>((exponent + 127) << 23u);
}

// Finite for a zero vector.
fn inverse_length(vector: vec3f) -> f32 {
    return 1.0 / sqrt(max(dot(vector, vector), 1e-36));
}

// Of unit length, or zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverse_length(vector);
}

fn sign_of(value: f32) -> f32 {
    return select(1.0, -1.0, value < 0.0);
}
