// Filtered copies of the reference picture, in `records`. Each is worked out only near where it is read.

// How much each channel counts in a difference of colour. A step from black to white is 1.
const WEIGHTS = vec3f(0.55, 0.75, 0.37);

// Cells of `step` pixels a side. `first` is counted in sixteenths of the picture's pixels.
struct Plane {
    first: u32,
    step: i32,
}

// The weighted colour, and its lightness. `PLANE_SIXTEENTHS` in `finder/layout.rs` is where the last plane ends.
const COLORS = Plane(0u, 1);
// What a top-hat compares the lightness with: the grounds of dark and of light marks, then the negatives of their cores.
const GROUNDS = Plane(16u, 1);
// The finest normals take its place once the grounds are made.
const SPARE = Plane(32u, 1);
const SHADES = Plane(53u, 4);

fn normals_of(step: i32) -> Plane {
    return Plane(select(select(52u, 48u, step == 2), SPARE.first, step == 1), step);
}

fn cell_index(plane: Plane, cell: vec2i) -> u32 {
    let size = frame.piece.buffer_size / plane.step;
    let at = clamp(cell, vec2i(0), size - 1);
    return plane.first * u32(frame.piece.buffer_size.x * frame.piece.buffer_size.y / 16) + u32(at.y * size.x + at.x);
}

fn cell_of(plane: Plane, cell: vec2i) -> vec4f {
    return bitcast<vec4f>(records[cell_index(plane, cell)]);
}

// Between its cells, whose middles are at whole numbers.
fn interpolated(plane: Plane, at: vec2f) -> vec4f {
    let first = pixel_of(at);
    let share = at - vec2f(first);
    let upper = mix(cell_of(plane, first), cell_of(plane, first + vec2i(1, 0)), share.x);
    return mix(upper, mix(cell_of(plane, first + vec2i(0, 1)), cell_of(plane, first + 1), share.x), share.y);
}

// The change from cell to cell along each axis.
fn slopes_of(plane: Plane, cell: vec2i) -> mat2x3f {
    let across = cell_of(plane, cell + vec2i(1, 0)) - cell_of(plane, cell - vec2i(1, 0));
    let down = cell_of(plane, cell + vec2i(0, 1)) - cell_of(plane, cell - vec2i(0, 1));
    return mat2x3f(across.xyz, down.xyz) * 0.5;
}

fn to_picture(plane: Plane, at: vec2f) -> vec2f {
    return (at + 0.5) * f32(plane.step);
}
