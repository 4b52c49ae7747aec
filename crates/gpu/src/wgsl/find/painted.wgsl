// The outlines of painted shapes. `lines/src/find/painted.rs` has the same functions, and the reasons for their numbers.

const SHAPE = vec2f(0.08, 0.22);

fn gain(sample: Sample, lightness: f32) -> f32 {
    return amount_gain(sample) / (0.55 + 0.6 * lightness);
}

fn continuity(before: Sample, after: Sample) -> f32 {
    if !shows(before) || !shows(after) {
        return 0.0;
    }
    let gap = abs(depth_at(after) - depth_at(before)) / pixel_at(depth_at(before));
    let cut = max(cut_at(before), cut_at(after));
    let is_same = island_at(before) == island_at(after);
    let of_decal = select(ramp(cut, 0.3, 0.8) * ramp(gap, 8.0, 4.0), 0.0, is_same.x);
    return select(of_decal, ramp(gap, 24.0, 12.0) * ramp(cut, 0.2, 0.02), all(is_same));
}

fn painted_point(sample: Sample, at: vec2f, facing: vec2f, strength: f32, contrast: f32) -> Point {
    return point_on(sample, at, facing, PEN_PAINTED, strength, 0.1 + 0.38 * ramp(contrast, 0.05, 0.3));
}

fn shifted_by(unshifted: Point, shift: f32) -> Point {
    var point = unshifted;
    point.shift = shift;
    let at = point.at + point.facing * shift;
    let sample = sample_at(at);
    if shows(sample) && triangle_at(sample).draw == triangle_at(point.site).draw {
        point.site = sample;
        point.site_at = at;
    }
    return point;
}

fn color_along(at: vec2f, way: vec2f, pixels: f32) -> vec3f {
    return interpolated(COLORS, at + way * pixels).rgb;
}

fn shape_edge(cell: vec2i) -> Point {
    let slopes = slopes_of(COLORS, cell);
    let squares = vec2f(dot(slopes[0], slopes[0]), dot(slopes[1], slopes[1]));
    let crest = crest_at(STAGE_SHAPES, cell, eigenvector(squares, dot(slopes[0], slopes[1])));
    let at = crest.at;
    let place = to_picture(COLORS, at);
    let before = sample_at(place - crest.across * 1.5);
    let after = sample_at(place + crest.across * 1.5);
    let on_one_surface = continuity(before, after);
    if !crest.is_found || on_one_surface <= 0.0 {
        return Point();
    }
    var sample = after;
    if before.nearness > after.nearness {
        sample = before;
    }
    let across = select(-crest.across, crest.across, dot(color_at(after) - color_at(before), WEIGHTS) > 0.0);
    let step = color_along(at, across, 1.4) - color_along(at, across, -1.4);
    let near = length(step);
    let change = select(vec3f(1.0, 0.0, 0.0), step / near, near > 0.0);
    let dark = color_along(at, across, -3.0);
    let light = color_along(at, across, 3.0);
    let softness = max(dot(dark - color_along(at, across, -5.0), change), 0.0)
        + max(dot(color_along(at, across, 5.0) - light, change), 0.0);
    let contrast = (0.5 * (near + max(dot(light - dark, change), near)) - 1.2 * softness)
        * gain(sample, dot(light, WEIGHTS));
    let strength = ramp(contrast, SHAPE.x, SHAPE.y) * on_one_surface * ramp(inked_at(cell, at), 0.9, 0.4);
    var point = painted_point(sample, place, -across, strength, 0.8 * contrast);
    point.radius *= mix(0.9, 1.35, ramp(contrast, 0.25, 0.45));
    return shifted_by(point, point.radius);
}
