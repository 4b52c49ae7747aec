// Finds the points of lines in two steps. A quick test of every cell lists the few that may have one, so that the
// long inspection of each keeps all of a workgroup's threads busy.

fn sense_of(stage: u32) -> f32 {
    return select(-1.0, 1.0, stage == STAGE_DARK_MARKS);
}

fn add_candidate(stage: u32, cell: vec2i, axis: u32) {
    let index = atomicAdd(&work[CELL_COUNT], 1u);
    if index < frame.piece.most_cells {
        lists[frame.search.first_candidate + index] = vec2u(u32(cell.x | (cell.y << 16u)), 2u * stage + axis);
    }
}

@compute @workgroup_size(BLOCK, BLOCK)
fn list_candidates(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let task = task_of(LIST_TESTED, group, thread);
    let cell = task.cell;
    let stage = task.stage;
    if !task.is_listed {
        return;
    }
    // Along each axis.
    var is_due = vec2(false);
    switch stage {
        case STAGE_INTERSECTIONS: {
            is_due = vec2(is_valley(cell, 0u), is_valley(cell, 1u));
        }
        case STAGE_DARK_MARKS, STAGE_LIGHT_MARKS: {
            is_due = vec2(is_crossed(cell, 0u, sense_of(stage)), is_crossed(cell, 1u, sense_of(stage)));
        }
        case STAGE_FILLETS: {
            is_due.x = profile_at(cell * FILLET_SPACING).straightness > 0.0;
        }
        default: {
            let of_forms = 0.2 * select(VALLEY.x, SHADE.x, stage == STAGE_VALLEYS);
            is_due.x = is_peak(stage, cell, select(of_forms, 0.22 * SHAPE.x, stage == STAGE_SHAPES));
        }
    }
    for (var axis = 0u; axis < 2u; axis++) {
        if is_due[axis] {
            add_candidate(stage, cell, axis);
        }
    }
}

// A candidate's place in the CPU's search, which takes all of an area's intersections along one axis first.
fn order_of(stage: u32, cell: vec2i, axis: u32) -> u32 {
    let side = select(REFERENCE_TILE, PAINTED_AREA, filter_of(stage).x == FILTER_PAINTED);
    let area = u32(cell.y / side * (frame.piece.buffer_size.x / side + 1) + cell.x / side);
    let turn = select(filter_of(stage).y, axis, stage == STAGE_INTERSECTIONS);
    return (area << 15u) | (turn << 13u) | u32((cell.y % side * side + cell.x % side) << 1u) | axis;
}

// As a `FoundPoint`.
fn add_point(point: Point, stage: u32, order: u32) {
    let tiles = first_tile() + atomicLoad(&work[TILE_WORD_COUNT]);
    let first = tiles + POINT_WORDS * atomicAdd(&work[POINT_COUNT], 1u);
    if first + POINT_WORDS > frame.search.most_words {
        return;
    }
    let drawn = triangle_at(point.site);
    let hit = plane_hit(drawn, point.site_at).xy;
    let weights = select(vec2f(0.0), max(hit, vec2f(0.0)), all(abs(hit) < vec2f(1e30)));
    let places = bitcast<vec4u>(vec4f(point.at, point.facing));
    let site = bitcast<vec3u>(vec3f(weights / max(weights.x + weights.y, 1.0), point.depth));
    let ink = bitcast<vec4u>(vec4f(point.radius, point.strength, point.importance, point.shift));
    var words = array<u32, POINT_WORDS>(
        places.x, places.y, places.z, places.w, site.x, site.y, site.z, drawn.draw, drawn.triangle,
        ink.x, ink.y, ink.z, ink.w, filter_of(stage).x, order,
    );
    for (var word = 0u; word < POINT_WORDS; word++) {
        findings[first + word] = words[word];
    }
}

// Shapes give way to marks, so they wait for a second dispatch.
@compute @workgroup_size(INSPECTED_CELLS)
fn inspect(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = (group.x + DISPATCH_ROW * group.y) * INSPECTED_CELLS + thread;
    if index >= atomicLoad(&work[CELLS_TO_TRACE]) {
        return;
    }
    let candidate = lists[frame.search.first_candidate + index];
    let cell = vec2i(vec2u(candidate.x & 0xffffu, candidate.x >> 16u));
    let stage = candidate.y / 2u;
    let axis = candidate.y % 2u;
    if (stage == STAGE_SHAPES) != (dispatch.second != 0u) {
        return;
    }
    var point: Point;
    switch stage {
        case STAGE_INTERSECTIONS: { point = intersection(cell, axis); }
        case STAGE_DARK_MARKS, STAGE_LIGHT_MARKS: { point = mark(cell, axis, sense_of(stage)); }
        case STAGE_SHAPES: { point = shape_edge(cell); }
        case STAGE_VALLEYS: { point = shade_valley(cell); }
        case STAGE_FILLETS: { point = fillet(cell * FILLET_SPACING); }
        default: { point = fold(stage, cell); }
    }
    if has_ink(point) {
        add_point(point, stage, order_of(stage, cell, axis));
    }
}
