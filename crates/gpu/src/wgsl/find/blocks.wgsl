// Lists the blocks of cells that each stage has work in. Most of a picture has none, and a workgroup that is launched
// for nothing takes nearly as long as one that filters.

// How far from a cell where lines are looked for the planes are read, or the filters that make them reach.
const PAINT_REACH = 16;
const FORM_REACH = 8;

// Whether painted lines are looked for between two pixels.
fn has_paint(low: vec2i, high: vec2i) -> bool {
    let first = max(low, vec2i(0)) / PAINTED_AREA * PAINTED_AREA;
    let last = (high / PAINTED_AREA + 1) * PAINTED_AREA - 1;
    return most_between(first - 4, last + 4, ENTRY_PAINTED) != 0u && most_between(first, last, ENTRY_TRIANGLES) != 0u;
}

fn has_work(stage: u32, block: vec2i) -> bool {
    let step = plane_of(stage).step;
    let code = filter_of(stage).x;
    let reach = select(0, select(FORM_REACH, PAINT_REACH, code == FILTER_PAINTED), list_of(stage) != LIST_TESTED);
    // A crest lies up to half a cell from its own.
    let margin = step * (reach + i32(step > 1));
    let low = block * BLOCK * step - margin;
    let high = (block + 1) * BLOCK * step - 1 + margin;
    if !is_wanted(code) || !is_within(block * BLOCK * step) {
        return false;
    }
    if code == FILTER_PAINTED {
        return has_paint(low, high);
    }
    return f32(most_between(low, high, ENTRY_TRIANGLES)) > select(0.0, INTRICATE_FROM, code == FILTER_FINE_FORMS);
}

// The third coordinate is the stage, so that each list is roughly sorted by it.
@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn list_blocks(@builtin(global_invocation_id) thread: vec3u) {
    if has_work(thread.z, vec2i(thread.xy)) {
        let list = list_of(thread.z);
        let index = atomicAdd(&work[BLOCK_COUNTS + list], 1u);
        lists[u32(frame.search.first_blocks[list]) + index] = vec2u(thread.x | (thread.y << 16u), thread.z);
    }
}
