// Fills the planes.

// How far from a cell where lines are looked for the planes are read, or the filters that make them reach.
const PAINT_REACH = 16;
const FORM_REACH = 8;

// A tap of one pass of the kernel 1, 2, 1, or of two.
fn binomial(offset: i32, passes: i32) -> i32 {
    return select(vec3i(6, 4, 1), vec3i(2, 1, 0), passes == 1)[abs(offset)];
}

fn packed_at(pixel: vec2i) -> vec2i {
    return select(vec2i(0), surfaces[sample_of(pixel).index], is_within(pixel));
}

fn blurred_color(pixel: vec2i) -> vec4f {
    var sum = vec3i(0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            sum += color_fields(packed_at(pixel + vec2i(x, y)).y).rgb * (binomial(x, 1) * binomial(y, 1));
        }
    }
    let color = vec3f(sum) * (WEIGHTS / (16.0 * 255.0));
    return vec4f(color, dot(color, WEIGHTS));
}

// Two rows of a larger cell are enough.
fn blurred_normal(cell: vec2i, step: i32) -> vec4f {
    let passes = select(2, 1, step > 2);
    let rows = min(step, 2);
    var sum = vec2i(0);
    for (var y = -passes; y <= passes; y++) {
        for (var x = -passes; x <= passes; x++) {
            var own = vec2i(0);
            for (var tap = 0; tap < step * rows; tap++) {
                let within = vec2i(tap >> u32(rows - 1), (tap & (rows - 1)) * (step >> 1u));
                own += normal_fields(packed_at((cell + vec2i(x, y)) * step + within).x).xy;
            }
            sum += own * (binomial(x, passes) * binomial(y, passes));
        }
    }
    let normal = vec2f(sum) / (f32((step * rows) << u32(4 * passes)) * NORMAL_UNIT);
    return vec4f(normal, sqrt(abs(1.001 - dot(normal, normal))), 0.0);
}

// From a light above the eye. It is not the look's, so lines stay put as lamps move.
fn blurred_shade(cell: vec2i) -> vec4f {
    var sum = 0.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let normal = cell_of(normals_of(SHADES.step), cell + vec2i(x, y));
            sum += (0.35 * normal.y + 0.94 * normal.z) * f32(binomial(x, 1) * binomial(y, 1));
        }
    }
    return vec4f(sum / 16.0);
}

// The first dispatch blurs the colours, and the two coarser levels of normals. The second blurs the finest, and the shade.
@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn blur(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    let step = 1 << (thread.z << dispatch.second);
    if dispatch.second == 0u && step == 1 {
        if is_near_paint(cell, PAINT_REACH) {
            records[cell_index(COLORS, cell)] = bitcast<vec4u>(blurred_color(cell));
        }
    } else if is_near_forms(cell, step, FORM_REACH) {
        if dispatch.second != 0u && step == SHADES.step {
            records[cell_index(SHADES, cell)] = bitcast<vec4u>(blurred_shade(cell));
        } else {
            records[cell_index(normals_of(step), cell)] = bitcast<vec4u>(blurred_normal(cell, step));
        }
    }
}

// A morphological closing of the lightness and of its negative, in four dispatches: it dilates across and down, and
// then erodes.
@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn close_marks(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = vec2i(thread.xy);
    if !is_near_paint(pixel, PAINT_REACH) {
        return;
    }
    let is_down = dispatch.layer % 2u == 1u;
    let source = Plane(select(select(GROUNDS.first, COLORS.first, dispatch.layer == 0u), SPARE.first, is_down), 1);
    let radii = select(vec4i(6, 3, 2, 2), vec4i(6, 3, 0, 0), dispatch.layer > 1u);
    let sense = select(1.0, -1.0, dispatch.layer > 1u);
    var most = vec4f(-1e9);
    for (var tap = -6; tap <= 6; tap++) {
        let cell = cell_of(source, pixel + axis_of(u32(is_down)) * tap);
        let value = select(cell, cell.w * vec4f(1.0, -1.0, -1.0, 1.0), dispatch.layer == 0u);
        most = select(most, max(most, value * sense), vec4i(abs(tap)) <= radii);
    }
    records[cell_index(Plane(select(SPARE.first, GROUNDS.first, is_down), 1), pixel)] = bitcast<vec4u>(most * sense);
}
