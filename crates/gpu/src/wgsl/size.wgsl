// Sizes the dispatches that depend on what earlier ones found.

// In the order of `Size` in `passes.rs`.
struct Sizes {
    pairs: vec4u,
    fresh_pages: vec4u,
    cell_sides: vec4u,
    cell_strokes: vec4u,
    layer_pixels: vec4u,
    layer_clusters: vec4u,
    layer_casters: vec4u,
}

@group(1) @binding(0) var<storage, read_write> sizes: Sizes;

fn folded(groups: u32, depth: u32) -> vec4u {
    return vec4u(min(groups, FOLD), (groups + FOLD - 1u) / FOLD, depth, 0u);
}

@compute @workgroup_size(1)
fn size_raster() {
    let wanted = atomicExchange(&work[PAIR_COUNT], 0u);
    let pairs = min(wanted, the.piece.most_pairs);
    atomicMax(&work[MOST_PAIRS], wanted);
    atomicStore(&work[PAIRS_TO_DRAW], pairs);
    sizes.pairs = folded(pairs, 1u);

    let pages = min(atomicLoad(&work[PAGE_COUNT]), the.piece.most_pages);
    let first = atomicExchange(&work[FIRST_UNBINNED_PAGE], pages);
    atomicStore(&work[FIRST_FRESH_PAGE], first);
    sizes.fresh_pages = folded(pages - first, 1u);
}

@compute @workgroup_size(1)
fn size_lines() {
    let wanted = atomicExchange(&work[CELL_COUNT], 0u);
    let cells = min(wanted, the.piece.most_cells);
    atomicMax(&work[MOST_CELLS], wanted);
    atomicStore(&work[CELLS_TO_TRACE], cells);
    sizes.cell_sides = folded((cells + 15u) / 16u, 1u);
    sizes.cell_strokes = folded(cells, the.frame.stroke_slices);
}

// Once a layer is empty, so are all behind it, and nothing is dispatched for them.
@compute @workgroup_size(1)
fn size_layer() {
    let found = atomicExchange(&work[LAYER_FOUND], 0u);
    let more = u32(found != 0u || sweep.surfaces == SOLID_SURFACES);
    sizes.layer_pixels = more * vec4u(vec2u(the.piece.canvas_size) / 8u, 1u, 0u);
    sizes.layer_clusters = more * folded(the.frame.placements, 1u);
    sizes.layer_casters = more * folded(the.frame.placements, the.frame.view_count - FIRST_LAMP_VIEW);
}
