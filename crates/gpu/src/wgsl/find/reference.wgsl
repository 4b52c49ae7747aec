// The reference picture, as `lines/src/reference.rs` reads it. Positions are pixels from its top left corner.

// Each triangle's component, and then each component's size, which is negative if it is scattered.
@group(0) @binding(6) var<storage> components: array<u32>;
// Each pixel's id and nearness. A second plane has those of the nearest blended surface.
@group(0) @binding(10) var<storage, read_write> visible: array<vec2u>;
// Each pixel's packed normal and colour.
@group(0) @binding(12) var<storage, read_write> surfaces: array<vec2i>;
// What is read back: an entry for each tile, the tiles that show anything, and the points of lines.
@group(0) @binding(14) var<storage, read_write> findings: array<u32>;

// From 0 at `start` to 1 at `end`, either of which may be the larger.
fn ramp(value: f32, start: f32, end: f32) -> f32 {
    let share = (value - start) / (end - start);
    return min(select(0.0, share, share > 0.0), 1.0);
}

fn perp(way: vec2f) -> vec2f {
    return vec2f(-way.y, way.x);
}

fn unit_or(way: vec2f, otherwise: vec2f) -> vec2f {
    return select(otherwise, way / length(way), length(way) > 0.0);
}

fn axis_of(axis: u32) -> vec2i {
    return vec2i(vec2u(1u - axis, axis));
}

// It rounds as the CPU does, since many positions lie exactly between pixels.
fn pixel_of(at: vec2f) -> vec2i {
    return vec2i(round(at - 0.49999));
}

fn is_wanted(code: u32) -> bool {
    return ((frame.search.filters >> code) & 1u) != 0u;
}

fn is_within(pixel: vec2i) -> bool {
    return all(vec2u(pixel) < vec2u(frame.piece.buffer_size));
}

// Where a tile's entry lies in `findings`.
fn entry_of(tile: vec2i) -> u32 {
    return ENTRY_WORDS * u32(tile.y * (frame.piece.buffer_size.x / REFERENCE_TILE) + tile.x);
}

// Where the first tile lies, after the entries.
fn first_tile() -> u32 {
    return entry_of(vec2i(0, frame.piece.buffer_size.y / REFERENCE_TILE));
}

// The greatest of one word of the entries of the tiles between two pixels.
fn most_between(low: vec2i, high: vec2i, word: u32) -> u32 {
    let first = max(low, vec2i(0)) / REFERENCE_TILE;
    let last = min(high, frame.piece.buffer_size - 1) / REFERENCE_TILE;
    var most = 0u;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            most = max(most, findings[entry_of(vec2i(x, y)) + word]);
        }
    }
    return most;
}

// A pixel. Its nearness is 0 for the background, and the rest then means nothing.
struct Sample {
    index: u32,
    id: u32,
    nearness: f32,
}

fn sample_of(pixel: vec2i) -> Sample {
    let index = select(0u, visibility_index(pixel, 0u), is_within(pixel));
    let words = visible[index];
    return Sample(index, words.x, select(0.0, bitcast<f32>(words.y), is_within(pixel)));
}

fn sample_at(at: vec2f) -> Sample {
    return sample_of(pixel_of(at));
}

fn shows(sample: Sample) -> bool {
    return sample.nearness > 0.0;
}

fn depth_at(sample: Sample) -> f32 {
    return depth_of(sample.nearness);
}

fn triangle_at(sample: Sample) -> DrawnTriangle {
    return triangle_of(sample.id);
}

fn normal_fields(packed: i32) -> vec3i {
    return (vec3i(packed) << vec3u(22u, 12u, 2u)) >> vec3u(22u);
}

fn color_fields(packed: i32) -> vec4i {
    return (vec4i(packed) >> vec4u(0u, 8u, 16u, 24u)) & vec4i(255);
}

fn normal_at(sample: Sample) -> vec3f {
    return vec3f(normal_fields(surfaces[sample.index].x)) * (1.0 / NORMAL_UNIT);
}

// The square root of the base colour.
fn color_at(sample: Sample) -> vec3f {
    return vec3f(color_fields(surfaces[sample.index].y).rgb) * (1.0 / 255.0);
}

// From 0 to 1, how near it is to a sharp edge of its surface's alpha.
fn cut_at(sample: Sample) -> f32 {
    return f32(color_fields(surfaces[sample.index].y).a) * (1.0 / 255.0);
}

fn material_at(sample: Sample) -> u32 {
    return draws[triangle_at(sample).draw].material;
}

// Equal for triangles that share their vertices.
fn island_at(sample: Sample) -> vec2u {
    let drawn = triangle_at(sample);
    return vec2u(drawn.draw, topology[drawn.triangle].w & ISLAND);
}

// Equal for the triangles of one connected part of one node.
fn part_at(sample: Sample) -> vec2u {
    let drawn = triangle_at(sample);
    return vec2u(draws[drawn.draw].node, components[drawn.triangle]);
}

// The size in pixels of a triangle's component at a depth; negative if it is scattered.
fn component_size(drawn: DrawnTriangle, depth: f32) -> f32 {
    let size = bitcast<f32>(components[frame.search.first_size + components[drawn.triangle]]);
    return size * draws[drawn.draw].scale / pixel_at(depth);
}

fn link_of(triangle: u32) -> vec4u {
    return topology[frame.first_link + triangle];
}

// Whether two samples lie within so many pixels of each other in depth.
fn is_level(a: Sample, b: Sample, pixels: f32) -> bool {
    return abs(depth_at(a) - depth_at(b)) < pixels * pixel_at(depth_at(a));
}

// In eye space.
fn corners_of(drawn: DrawnTriangle) -> mat3x3f {
    let at = topology[drawn.triangle];
    let to_eye = draws[drawn.draw].to_eye;
    return mat3x3f(
        transformed(to_eye, vertices[at.x].xyz).xyz,
        transformed(to_eye, vertices[at.y].xyz).xyz,
        transformed(to_eye, vertices[at.z].xyz).xyz,
    );
}

// A triangle's unit normal in eye space, by its winding.
fn face_normal(drawn: DrawnTriangle) -> vec3f {
    let corners = corners_of(drawn);
    let face = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return select(vec3f(0.0), face / length(face), length(face) > 0.0);
}

// Where the ray through a point meets a triangle's plane: the weights of its second and third corners, and the depth.
fn plane_hit(drawn: DrawnTriangle, at: vec2f) -> vec3f {
    let corners = corners_of(drawn);
    let across = vec3f((at - vec2f(frame.axis) / 2.0) * vec2f(1.0, -1.0), 0.0) * frame.pixel;
    let origin = select(across, vec3f(0.0), frame.perspective != 0u) - corners[0];
    let way = select(vec3f(0.0), across, frame.perspective != 0u) - vec3f(0.0, 0.0, 1.0);
    let p = cross(way, corners[2] - corners[0]);
    let q = cross(origin, corners[1] - corners[0]);
    return vec3f(dot(origin, p), dot(way, q), dot(corners[2] - corners[0], q)) / dot(corners[1] - corners[0], p);
}

// The radius of a kind of line on a sample's material, at a depth; 0 if it has none.
fn radius_at(sample: Sample, kind: u32, depth: f32) -> f32 {
    let material = material_at(sample);
    return pen_radius(material, materials[material].pen_widths[kind], depth, frame.search.rows);
}

// A point of a line. With no strength or no radius it is none.
struct Point {
    at: vec2f,
    facing: vec2f,
    depth: f32,
    // What it lies on, and the place where that is read.
    site: Sample,
    site_at: vec2f,
    radius: f32,
    strength: f32,
    importance: f32,
    shift: f32,
}

fn has_ink(point: Point) -> bool {
    return point.strength * point.radius > 0.0;
}

fn point_on(sample: Sample, at: vec2f, facing: vec2f, kind: u32, strength: f32, importance: f32) -> Point {
    let depth = depth_at(sample);
    return Point(at, facing, depth, sample, at, radius_at(sample, kind, depth), strength, importance, 0.0);
}
