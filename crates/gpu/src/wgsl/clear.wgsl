// Empties what is only used if earlier kernels find a need for it.

@group(0) @binding(10) var<storage, read_write> first_samples: array<vec4u>;
@group(0) @binding(11) var<storage, read_write> last_samples: array<vec4u>;
@group(0) @binding(12) var<storage, read_write> maxima: array<u32>;

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn clear_layer(@builtin(global_invocation_id) thread: vec3u) {
    let index = visibility_index(covered_window().xy + vec2i(thread.xy), current_plane());
    first_samples[index] = vec4u(0u);
    last_samples[index] = vec4u(0u);
}

@compute @workgroup_size(PAGE_SIDE)
fn clear_pages(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) column: u32) {
    let page = atomicLoad(&work[FIRST_FRESH_PAGE]) + group.x + DISPATCH_ROW * group.y;
    if page < atomicLoad(&work[FIRST_UNBINNED_PAGE]) {
        const SIDE = u32(PAGE_SIDE);
        for (var row = 0u; row < SIDE; row++) {
            maxima[frame.piece.first_page + (page * SIDE + row) * SIDE + column] = 0u;
        }
    }
}
