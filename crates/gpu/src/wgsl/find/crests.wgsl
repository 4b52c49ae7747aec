// The ridges of a filter's response, as `lines/src/find/window.rs` finds them.

// Of the symmetric matrix with that diagonal and that other entry, the eigenvector of the larger eigenvalue.
fn eigenvector(diagonal: vec2f, other: f32) -> vec2f {
    let offset = 0.5 * (diagonal.x - diagonal.y);
    let spread = sqrt(offset * offset + other * other);
    return select(vec2f(other, spread - offset), vec2f(spread + offset, other), offset > 0.0);
}

fn response(stage: u32, cell: vec2i) -> f32 {
    if stage == STAGE_VALLEYS {
        let bends = shade_hessian(cell);
        return 0.5 * (bends.x + bends.y + length(vec2f(bends.x - bends.y, 2.0 * bends.z)));
    }
    let slopes = slopes_of(plane_of(stage), cell);
    return select(curvature(slopes), sqrt(dot(slopes[0], slopes[0]) + dot(slopes[1], slopes[1])), stage == STAGE_SHAPES);
}

// Whether a cell's response is above `least`, and above its neighbours along a row or a column.
fn is_peak(stage: u32, cell: vec2i, least: f32) -> bool {
    let here = response(stage, cell);
    for (var axis = 0u; axis < 2u && here > least; axis++) {
        if here > response(stage, cell - axis_of(axis)) && here >= response(stage, cell + axis_of(axis)) {
            return true;
        }
    }
    return false;
}

struct Crest {
    is_found: bool,
    // In the cells of its plane.
    at: vec2f,
    // Of unit length.
    across: vec2f,
    // From 0 to 1, how far it stands out.
    prominence: f32,
}

// Non-maximum suppression, with Devernay's correction to within a cell.
fn crest_at(stage: u32, cell: vec2i, across: vec2f) -> Crest {
    let axis = axis_of(u32(!(abs(across.x) > abs(across.y))));
    var row: array<f32, 5>;
    for (var tap = 0; tap < 5; tap++) {
        row[tap] = response(stage, cell + axis * (tap - 2));
    }
    let offset = 0.5 * (row[1] - row[3]) / (row[1] + row[3] - 2.0 * row[2]);
    let prominence = ramp(1.0 - max(row[0], row[4]) / row[2], 0.0, 0.22);
    let at = vec2f(cell) + vec2f(axis) * offset;
    return Crest(row[2] > row[1] && row[2] >= row[3], at, unit_or(across, vec2f(axis)), prominence);
}
