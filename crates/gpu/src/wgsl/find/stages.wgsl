// What each stage of a search works on. The stages are declared in `finder/schedule.rs`.

// The plane that it fills or tests.
fn plane_of(stage: u32) -> Plane {
    switch stage {
        case STAGE_BLUR_FINE, STAGE_FINE_FOLDS: { return normals_of(1); }
        case STAGE_BLUR_NORMALS, STAGE_FOLDS: { return normals_of(2); }
        case STAGE_BLUR_COARSE, STAGE_COARSE_FOLDS: { return normals_of(4); }
        case STAGE_BLUR_SHADE, STAGE_VALLEYS: { return SHADES; }
        case STAGE_FILLETS: { return Plane(0u, FILLET_SPACING); }
        default: { return COLORS; }
    }
}

// The filter that it is part of, and for a test, its place among that filter's tests.
fn filter_of(stage: u32) -> vec2u {
    switch stage {
        case STAGE_INTERSECTIONS: { return vec2u(FILTER_INTERSECTIONS, 0u); }
        case STAGE_BLUR_FINE, STAGE_FINE_FOLDS: { return vec2u(FILTER_FINE_FORMS, 0u); }
        case STAGE_BLUR_NORMALS, STAGE_FOLDS: { return vec2u(FILTER_FORMS, 0u); }
        case STAGE_BLUR_COARSE, STAGE_BLUR_SHADE, STAGE_VALLEYS: { return vec2u(FILTER_COARSE_FORMS, 0u); }
        case STAGE_COARSE_FOLDS: { return vec2u(FILTER_COARSE_FORMS, 1u); }
        case STAGE_FILLETS: { return vec2u(FILTER_FILLETS, 0u); }
        default: { return vec2u(FILTER_PAINTED, stage - STAGE_DARK_MARKS); }
    }
}

fn list_of(stage: u32) -> u32 {
    return u32(stage >= STAGE_CLOSE_MARKS) + u32(stage >= STAGE_BLUR_FINE) + u32(stage >= STAGE_INTERSECTIONS);
}

// One thread's work.
struct Task {
    is_listed: bool,
    stage: u32,
    cell: vec2i,
}

fn task_of(list: u32, group: vec3u, thread: vec3u) -> Task {
    let index = group.x + DISPATCH_ROW * group.y;
    let block = lists[u32(frame.search.first_blocks[list]) + index];
    let cell = vec2i(vec2u(block.x & 0xffffu, block.x >> 16u)) * BLOCK + vec2i(thread.xy);
    return Task(index < atomicLoad(&work[BLOCK_COUNTS + list]), block.y, cell);
}
