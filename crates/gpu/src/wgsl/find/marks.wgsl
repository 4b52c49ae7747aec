// Narrow painted marks. `lines/src/find/marks.rs` has the same functions, and the reasons for their numbers.

const CONTRAST = vec2f(0.065, 0.2);
const WIDEST = 12.5;
const FATTEST = 5.0;

// The lightness, the same with the marks painted out, and the least that it is nearby; all times `sense`, which is 1
// for dark marks and -1 for light ones.
fn levels_of(color: vec4f, grounds: vec4f, sense: f32) -> vec3f {
    return select(vec3f(-color.w, grounds.y, -grounds.w), vec3f(color.w, grounds.x, -grounds.z), sense > 0.0);
}

// Positive within a mark.
fn inside(cell: vec2i, sense: f32) -> f32 {
    let levels = levels_of(cell_of(COLORS, cell), cell_of(GROUNDS, cell), sense);
    return levels.y - levels.x - 0.55 * (levels.y - levels.z) - 0.01;
}

fn is_crossed(cell: vec2i, axis: u32, sense: f32) -> bool {
    return (inside(cell, sense) > 0.0) != (inside(cell + axis_of(axis), sense) > 0.0);
}

fn inside_slope(cell: vec2i, sense: f32) -> vec2f {
    var slope: vec2f;
    for (var axis = 0u; axis < 2u; axis++) {
        slope[axis] = 0.5 * (inside(cell + axis_of(axis), sense) - inside(cell - axis_of(axis), sense));
    }
    return slope;
}

// The word of `work` that holds how strongly the outline of a mark passes by a cell, in the area that has `own`.
fn inked_word(own: vec2i, cell: vec2i) -> u32 {
    let area = own / PAINTED_AREA;
    let within = cell - area * PAINTED_AREA + (INKED_SIDE - PAINTED_AREA) / 2;
    let number = area.y * ((frame.piece.buffer_size.x - 1) / PAINTED_AREA + 1) + area.x;
    return COUNTERS + u32((number * INKED_SIDE + within.y) * INKED_SIDE + within.x);
}

fn inked_at(own: vec2i, at: vec2f) -> f32 {
    let first = pixel_of(at);
    var sum = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let over = vec2i(corner & 1, corner >> 1u);
        let shares = select(1.0 - (at - vec2f(first)), at - vec2f(first), over == vec2i(1));
        sum += bitcast<f32>(atomicLoad(&work[inked_word(own, first + over)])) * shares.x * shares.y;
    }
    return sum;
}

// The point where a mark's outline passes between a cell and the next along an axis.
fn mark(cell: vec2i, axis: u32, sense: f32) -> Point {
    let next = cell + axis_of(axis);
    let share = inside(cell, sense) / (inside(cell, sense) - inside(next, sense));
    let slope = mix(inside_slope(cell, sense), inside_slope(next, sense), share);
    if abs(slope[axis]) < 0.8 * abs(slope[1u - axis]) {
        return Point();
    }
    let at = vec2f(cell) + vec2f(axis_of(axis)) * share;
    let point = mark_point(at, unit_or(slope, vec2f(0.0)), sense);
    let inked = bitcast<u32>(point.strength * ramp(point.importance, 0.1, 0.2));
    for (var tap = 0; tap < 9 && has_ink(point); tap++) {
        atomicMax(&work[inked_word(cell, pixel_of(at + 0.5) + vec2i(tap % 3, tap / 3) - 1)], inked);
    }
    return point;
}

fn mark_point(at: vec2f, inwards: vec2f, sense: f32) -> Point {
    let levels = levels_of(vec4f(0.0), interpolated(GROUNDS, at), sense);
    let depth = levels.y - levels.z;
    let place = to_picture(COLORS, at);
    let sample = sample_at(place + inwards);
    if depth < 0.4 * CONTRAST.x || !shows(sample) {
        return Point();
    }
    let width = chord(at, inwards, sense);
    let in_color = min(distance(color_along(at, inwards, 0.5 * width), color_along(at, inwards, -2.0)), 2.0 * depth);
    let contrast = max(in_color, depth) * gain(sample, max(abs(levels.y), abs(levels.z)));
    let on_one_surface = min(
        continuity(sample, sample_at(place - inwards * 1.5)),
        continuity(sample, sample_at(place + inwards * (width + 1.5))),
    );
    if contrast < CONTRAST.x || on_one_surface <= 0.0 {
        return Point();
    }
    let widest = mix(5.0, 1.25 * WIDEST, ramp(contrast, 0.16, 0.46));
    var diameter = width;
    for (var aside = -0.6; aside < 1.0; aside += 1.2) {
        diameter = min(diameter, chord(at, inwards * 0.8 + perp(inwards) * aside, sense) / 0.8);
    }
    let step = sense * interpolated(COLORS, at - inwards * 2.0).w - levels.z;
    let is_alone = ramp(width, 0.3, 1.3) * ramp(depth / max(step, 1e-3), 0.35, 0.6);
    var strength = ramp(contrast, CONTRAST.x, CONTRAST.y) * is_alone * on_one_surface * ramp(diameter, widest, widest - 1.5);
    strength *= select(1.0, ramp(contrast, 0.42, 0.3), sense < 0.0);
    if strength <= 0.0 {
        return Point();
    }
    strength *= is_figure(sample, place, inwards, width, sense > 0.0);

    var point = painted_point(sample, place, inwards, strength, contrast);
    let own = clamp(0.47 * sqrt(max(diameter * diameter - 2.5, 0.0)), 0.7 * point.radius, FATTEST * point.radius);
    point.radius = mix(min(own, 0.85 * point.radius), own, ramp(contrast, 0.16, 0.3) * max(sense, 0.0));
    return shifted_by(point, 0.5 * diameter);
}

fn chord(at: vec2f, way: vec2f, sense: f32) -> f32 {
    let outline = interpolated(COLORS, at).w;
    var last = 1e-4;
    for (var pixels = 1.0; pixels <= WIDEST; pixels += 1.0) {
        let depth = sense * (outline - interpolated(COLORS, at + way * pixels).w);
        if depth <= 0.0 {
            return pixels + depth / (last - depth);
        }
        last = depth;
    }
    return WIDEST;
}

// The weighted colour at a point, or that of `own` over the background.
fn color_or(at: vec2f, own: Sample) -> vec3f {
    return select(color_at(own), color_at(sample_at(at)), shows(sample_at(at))) * WEIGHTS;
}

fn is_figure(sample: Sample, at: vec2f, inwards: vec2f, width: f32, is_dark: bool) -> f32 {
    let own = color_or(at + inwards * (0.5 * width), sample);
    let sides = mat2x3f(color_or(at - inwards * 2.0, sample), color_or(at + inwards * (width + 2.0), sample));
    let ground = 0.5 * (sides[0] + sides[1]);
    let contrast = distance(own, ground);
    var way = vec2f(1.0, 0.0);
    var alike = 0.0;
    var count = 1e-3;
    for (var tap = 0; tap < 24; tap++) {
        way = way * -0.737369 + perp(way) * 0.67549;
        let other = sample_at(at + way * (4.0 + 0.9 * f32(tap)));
        let counts = f32(shows(other) && is_level(sample, other, 100.0));
        alike += counts * ramp(distance(color_at(other) * WEIGHTS, select(ground, own, is_dark)) / contrast, 0.7, 0.25);
        count += counts;
    }
    let as_light = ramp(alike / count, 0.5, 0.66) * ramp(distance(sides[0], sides[1]) / contrast, 0.5, 0.25);
    return select(as_light, ramp(alike / count, 0.78, 0.6), is_dark);
}
