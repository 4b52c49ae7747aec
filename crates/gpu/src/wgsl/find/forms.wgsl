// Form lines. `lines/src/find/forms.rs` has the same functions, and the reasons for their numbers.

const VALLEY = vec2f(0.11, 0.42);
const RIDGE = vec2f(0.45, 0.95);
const SHADE = vec2f(0.012, 0.07);

// The larger principal curvature, from the slopes of the normals. The picture's y is down, and the normal's up.
fn curvature(slopes: mat2x3f) -> f32 {
    let mean = slopes[0].x - slopes[1].y;
    let larger = 0.5 * (abs(mean) + length(vec2f(slopes[0].x + slopes[1].y, slopes[1].x - slopes[0].y)));
    return select(larger, 0.0, mean > 0.0 && larger < 0.18 * RIDGE.x);
}

// The second derivatives of the shade: along x and y, and mixed.
fn shade_hessian(cell: vec2i) -> vec3f {
    var bends: vec4f;
    for (var index = 0; index < 4; index++) {
        let way = vec2i(vec4i(1, 0, 1, 1)[index], vec4i(0, 1, 1, -1)[index]);
        bends[index] = cell_of(SHADES, cell + way).x + cell_of(SHADES, cell - way).x - 2.0 * cell_of(SHADES, cell).x;
    }
    return vec3f(bends.xy, 0.25 * (bends.z - bends.w));
}

fn intricacy(pixel: vec2i) -> f32 {
    return ramp(f32(findings[entry_of(pixel / REFERENCE_TILE) + ENTRY_TRIANGLES]), INTRICATE_FROM, INTRICATE_TO);
}

fn suitability(step: i32, sample: Sample) -> f32 {
    let size = abs(component_size(triangle_at(sample), depth_at(sample)));
    let sizes = select(select(vec2f(350.0, 650.0), vec2f(30.0, 90.0), step == 2), vec2f(900.0, 500.0), step == 1);
    return ramp(size, sizes.x, sizes.y);
}

fn has_normal_map(sample: Sample) -> bool {
    return materials[material_at(sample)].maps[MAP_NORMAL].level_count != 0u;
}

// How far two normals lie apart at the crease angle.
fn crease_at(sample: Sample) -> f32 {
    return sqrt(2.0 - 2.0 * materials[material_at(sample)].crease_cosine);
}

fn amount_gain(sample: Sample) -> f32 {
    return mix(0.4, 1.6, materials[material_at(sample)].line_amount);
}

fn form_point(sample: Sample, at: vec2f, facing: vec2f, strength: f32, importance: f32) -> Point {
    return point_on(sample, at, facing, PEN_FORM, strength * ramp(cut_at(sample), 0.3, 0.0), importance);
}

fn normal_across(normals: Plane, crest: Crest, cells: f32) -> vec3f {
    return interpolated(normals, crest.at + crest.across * cells).xyz;
}

fn sample_across(normals: Plane, crest: Crest, cells: f32) -> Sample {
    return sample_at(to_picture(normals, crest.at + crest.across * cells));
}

fn fold(stage: u32, cell: vec2i) -> Point {
    let normals = plane_of(stage);
    let slopes = slopes_of(normals, cell);
    let is_ridge = slopes[0].x > slopes[1].y;
    let principal = eigenvector(vec2f(slopes[0].x, -slopes[1].y), 0.5 * (slopes[1].x - slopes[0].y));
    let crest = crest_at(stage, cell, select(perp(principal), principal, is_ridge));
    let across = crest.across;
    let place = to_picture(normals, crest.at);
    let step = across * f32(normals.step);
    let sample = sample_at(place);
    let before = sample_at(place - (across + step * 0.4));
    let after = sample_at(place + (across + step * 0.4));
    if !crest.is_found || !shows(sample) || !shows(before) || !shows(after) {
        return Point();
    }
    let crease = crease_at(sample);
    let jump = distance(normal_at(before), normal_at(after));
    let is_hard_edge = any(island_at(before) != island_at(after));
    let is_creased = link_of(triangle_at(before).triangle).w != 0u && link_of(triangle_at(after).triangle).w != 0u;
    if any(part_at(before) != part_at(after)) || (is_hard_edge && jump > crease && is_creased) {
        return Point();
    }

    let sense = vec3f(across.x, -across.y, 0.0) * select(-1.0, 1.0, is_ridge);
    var turns: vec3f;
    var last = normal_across(normals, crest, -4.0);
    for (var index = 0; index < 3; index++) {
        let next = normal_across(normals, crest, vec3f(-2.0, 2.0, 4.0)[index]);
        turns[index] = distance(next, last) * sign_of(dot(next - last, sense));
        last = next;
    }
    let flank = select(0.65 * max(turns.x + turns.z, 0.0), 1.7 * max(abs(turns.x), abs(turns.z)), is_ridge);
    let range = select(VALLEY, RIDGE, is_ridge);
    var by_level = select(0.75, 1.55, !is_ridge && !has_normal_map(sample));
    if normals.step < 4 {
        by_level = select(1.0, 0.75 * intricacy(cell), normals.step == 1);
    }
    let excess = (turns.y - flank) * amount_gain(sample) * by_level;
    var strength = ramp(excess, range.x, range.y) * crest.prominence * suitability(normals.step, sample);
    if strength <= 0.0 {
        return Point();
    }
    strength *= unbroken(sample, place, step) * fidelity(normals, crest);
    let along = interpolated(normals, crest.at + perp(across) * 1.5) - interpolated(normals, crest.at - perp(across) * 1.5);
    strength *= ramp(dot(along.xy, vec2f(sense.y, -sense.x)) / turns.y, 0.45, 0.1);
    if is_hard_edge {
        let has_creases = f32(materials[material_at(sample)].pen_widths[PEN_CREASE] > 0.0);
        strength *= mix(1.0, has_creases * ramp(turns.y, crease, 1.2 * crease), ramp(jump / turns.y, 0.5, 0.8));
    }
    var point = form_point(sample, place, across, strength, 0.16 + 0.26 * strength - 0.01 * f32(normals.step));
    point.radius *= mix(0.85, 1.25, ramp(excess, range.y, 2.5 * range.y));
    return point;
}

fn shade_valley(cell: vec2i) -> Point {
    let bends = shade_hessian(cell);
    let crest = crest_at(STAGE_VALLEYS, cell, eigenvector(bends.xy, bends.z));
    let place = to_picture(SHADES, crest.at);
    let sample = sample_at(place);
    if !crest.is_found || !shows(sample) {
        return Point();
    }
    let here = interpolated(SHADES, crest.at).x;
    let aside = crest.across * 3.0;
    let side = min(interpolated(SHADES, crest.at - aside).x, interpolated(SHADES, crest.at + aside).x);
    var strength = crest.prominence * suitability(SHADES.step, sample)
        * ramp((side - here) * amount_gain(sample), SHADE.x, SHADE.y) * ramp(here, 0.62, 0.42);
    if strength <= 0.0 {
        return Point();
    }
    let normals = normals_of(SHADES.step);
    var turn = -1e9;
    for (var first = -4.0; first < 2.0; first += 5.0) {
        let change = normal_across(normals, crest, first) - normal_across(normals, crest, first + 3.0);
        turn = max(turn, dot(change.xy, crest.across * vec2f(1.0, -1.0)));
    }
    strength *= ramp(turn, 0.4, 0.2) * fidelity(normals, crest) * unbroken(sample, place, crest.across * f32(SHADES.step));
    return form_point(sample, place, crest.across, strength, 0.1 + 0.2 * strength);
}

fn fidelity(normals: Plane, crest: Crest) -> f32 {
    var roughness = 0.0;
    for (var tap = 0; tap < 6; tap++) {
        let cells = select(-3.5, -0.25, tap > 2) + 0.75 * f32(tap);
        let sample = sample_across(normals, crest, cells);
        roughness += select(0.3, distance(normal_at(sample), normal_across(normals, crest, cells)), shows(sample));
    }
    let a = sample_across(normals, crest, -2.5);
    let b = sample_across(normals, crest, 2.5);
    var bend = f32(shows(a) && shows(b));
    if bend > 0.0 && !has_normal_map(a) {
        let faces = cross(face_normal(triangle_at(a)), face_normal(triangle_at(b)));
        bend = max(length(faces), f32(dot(normal_at(a), normal_at(b)) < 0.0));
    }
    return ramp(roughness / 6.0, 0.3, 0.1) * ramp(bend, 0.0, 0.02);
}

fn unbroken(sample: Sample, at: vec2f, step: vec2f) -> f32 {
    let part = part_at(sample);
    let scale = pixel_at(depth_at(sample)) * length(step);
    var whole = 1.0;
    // For each side, the last depth and how much that rose.
    var depths = vec2f(depth_at(sample));
    var rises = vec2f(0.0);
    for (var tap = 0; tap < 5; tap++) {
        let steps = array(1.0, 2.0, 2.7, 3.4, 4.1)[tap];
        let share = 0.25 * f32(max(tap - 1, 0));
        for (var side = 0; side < 2; side++) {
            let next = sample_at(at + step * f32(1 - 2 * side) * steps);
            if !shows(next) || any(part_at(next) != part) {
                return min(whole, share);
            }
            let rise = depth_at(next) - depths[side];
            whole = min(whole, mix(share, 1.0, ramp(abs(rise - rises[side]) / scale, 3.6, 0.7)));
            depths[side] = depth_at(next);
            rises[side] = rise;
        }
    }
    return whole;
}
