// Fills the planes.

// A tap of one pass of the kernel 1, 2, 1, or of two.
fn binomial(offset: i32, passes: i32) -> i32 {
    return select(vec3i(6, 4, 1), vec3i(2, 1, 0), passes == 1)[abs(offset)];
}

fn packed_at(pixel: vec2i) -> vec2i {
    return select(vec2i(0), surfaces[u32(is_within(pixel)) * visibility_index(pixel, 0u)], is_within(pixel));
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

// The second dispatch needs what the first has made, or the place that the marks are closed in.
@compute @workgroup_size(BLOCK, BLOCK)
fn blur(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let task = task_of(select(LIST_BLURRED, LIST_BLURRED_LATER, dispatch.second != 0u), group, thread);
    if !task.is_listed {
        return;
    }
    var value: vec4f;
    switch task.stage {
        case STAGE_BLUR_COLORS: { value = blurred_color(task.cell); }
        case STAGE_BLUR_SHADE: { value = blurred_shade(task.cell); }
        default: { value = blurred_normal(task.cell, plane_of(task.stage).step); }
    }
    records[cell_index(plane_of(task.stage), task.cell)] = bitcast<vec4u>(value);
}

// A morphological closing of the lightness and of its negative, in four dispatches: it dilates across and down, and
// then erodes.
@compute @workgroup_size(BLOCK, BLOCK)
fn close_marks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let task = task_of(LIST_CLOSED, group, thread);
    let pixel = task.cell;
    if !task.is_listed {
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
