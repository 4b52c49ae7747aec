// Sizes the dispatches that depend on what earlier ones found.

// The arguments of the indirect dispatches.
@group(1) @binding(0) var<storage, read_write> sizes: array<vec4u>;

// The size of a dispatch over a list.
fn in_rows(groups: u32, depth: u32) -> vec4u {
    return vec4u(min(groups, DISPATCH_ROW), (groups + DISPATCH_ROW - 1u) / DISPATCH_ROW, depth, 0u);
}

@compute @workgroup_size(1)
fn size_raster() {
    let wanted = atomicExchange(&work[PAIR_COUNT], 0u);
    let pairs = min(wanted, frame.piece.most_pairs);
    atomicMax(&work[MOST_PAIRS], wanted);
    atomicStore(&work[PAIRS_TO_DRAW], pairs);
    sizes[INDIRECT_PAIRS] = in_rows(pairs, 1u);
    if dispatch.raster_pass == RASTER_OPAQUE || dispatch.raster_pass == RASTER_BLENDED {
        let covered = covered_window();
        let groups = vec4u(vec2u(covered.zw - covered.xy) / vec2u(GROUP_WIDTH, GROUP_HEIGHT), 1u, 0u);
        let which = select(INDIRECT_LAYER_PIXELS, INDIRECT_OPAQUE_PIXELS, dispatch.raster_pass == RASTER_OPAQUE);
        sizes[which] = u32(pairs > 0u) * groups;
    }

    let pages = min(atomicLoad(&work[PAGE_COUNT]), frame.piece.most_pages);
    let first = atomicExchange(&work[FIRST_UNBINNED_PAGE], pages);
    atomicStore(&work[FIRST_FRESH_PAGE], first);
    sizes[INDIRECT_FRESH_PAGES] = in_rows(pages - first, 1u);
}

@compute @workgroup_size(1)
fn size_lines() {
    let wanted = atomicExchange(&work[CELL_COUNT], 0u);
    let cells = min(wanted, frame.piece.most_cells);
    atomicMax(&work[MOST_CELLS], wanted);
    atomicStore(&work[CELLS_TO_TRACE], cells);
    sizes[INDIRECT_CELLS] = in_rows((cells + INSPECTED_CELLS - 1u) / INSPECTED_CELLS, 1u);
    sizes[INDIRECT_CELL_SIDES] = in_rows((cells + 15u) / 16u, 1u);
    sizes[INDIRECT_CELL_STROKES] = in_rows((cells + STROKED_CELLS - 1u) / STROKED_CELLS, frame.stroke_slices);
}

@compute @workgroup_size(1)
fn size_blocks() {
    for (var list = 0u; list < 4u; list++) {
        sizes[INDIRECT_BLURRED + list] = in_rows(atomicLoad(&work[BLOCK_COUNTS + list]), 1u);
    }
}

// Once a layer is empty, so are all behind it, and nothing is dispatched for them.
@compute @workgroup_size(1)
fn size_layer() {
    let found = atomicExchange(&work[LAYER_FOUND], 0u);
    if found != 0u {
        let most = select(LAYERS, QUEUE_LAYERS, dispatch.layer >= LAYERS);
        atomicMax(&work[MOST_LAYERS], min(dispatch.layer % LAYERS + 2u, most));
    }
    let more = u32(found != 0u || dispatch.raster_pass == RASTER_OPAQUE);
    sizes[INDIRECT_LAYER_PIXELS] = more * sizes[INDIRECT_LAYER_PIXELS];
    sizes[INDIRECT_LAYER_CLUSTERS] = more * in_rows(frame.placements, 1u);
    sizes[INDIRECT_LAYER_CASTERS] = more * in_rows(frame.placements, frame.view_count - FIRST_LAMP_VIEW);
}
