// Lists the cells, squares of four pixels' first samples, that a line may pass through.
//
// A cell is four records, one for each side: top, bottom, left, right. Each holds the pixel that the side starts
// at and whether it is to be looked into, until tracing puts its crossing there.

struct Corner {
    id: u32,
    nearness: f32,
    surface: u32,
    creased: bool,
}

fn corner_at(pixel: vec2i) -> Corner {
    let sample = visible_at(pixel);
    let id = sample.id;
    if id == 0u {
        return Corner();
    }
    let drawn = triangle_of(id);
    return Corner(id, sample.nearness, patch_of(drawn), topology[frame.first_link + drawn.triangle].w != 0u);
}

// True unless both are plainly on one smooth surface.
fn parted(a: Corner, b: Corner) -> u32 {
    let apart = abs(a.nearness - b.nearness) > tolerance(a.nearness, SMOOTH_STEP);
    return u32(a.id != b.id && (a.id == 0u || b.id == 0u || apart || a.surface != b.surface || a.creased || b.creased));
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn candidates(@builtin(global_invocation_id) thread: vec3u) {
    let covered = covered_window();
    let pixel = covered.xy + vec2i(thread.xy);
    let margin = i32(frame.line_reach) + 3;
    let reaches = all(pixel >= frame.piece.origin - margin)
        && all(pixel < frame.piece.origin + frame.piece.size + margin);
    // The CPU looks as far past the picture's edge as its last tile goes.
    let within = all(pixel < ((vec2i(frame.size) + 63) & vec2i(~63)));
    if !reaches || !within || any(pixel + 1 >= covered.zw) {
        return;
    }
    let a = corner_at(pixel);
    let b = corner_at(pixel + vec2i(1, 0));
    let c = corner_at(pixel + vec2i(0, 1));
    let d = corner_at(pixel + vec2i(1, 1));
    let sides = vec4u(parted(a, b), parted(c, d), parted(a, c), parted(b, d));
    if all(sides == vec4u(0u)) {
        return;
    }
    let cell = atomicAdd(&work[CELL_COUNT], 1u);
    if cell < frame.piece.most_cells {
        let first = frame.piece.first_cell + 4u * cell;
        let at = vec2u(pixel);
        records[first] = vec4u(at, sides.x, 0u);
        records[first + 1u] = vec4u(at + vec2u(0u, 1u), sides.y, 0u);
        records[first + 2u] = vec4u(at, sides.z, 0u);
        records[first + 3u] = vec4u(at + vec2u(1u, 0u), sides.w, 0u);
    }
}
