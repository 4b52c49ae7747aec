// Intersections. `lines/src/find/intersections.rs` has the same functions, and the reasons for their numbers.

fn is_valley(pixel: vec2i, axis: u32) -> bool {
    let a = sample_of(pixel);
    let b = sample_of(pixel + axis_of(axis));
    let change = normal_fields(surfaces[a.index].x) - normal_fields(surfaces[b.index].x);
    let lean = change[axis] * (1 - 2 * i32(axis));
    return lean > -40 && lean + abs(change.z) / 2 > 50 && shows(a) && shows(b);
}

fn touch(a: u32, b: u32) -> bool {
    let round_b = link_of(b).xyz / 4u;
    for (var side = 0; side < 3; side++) {
        let next = link_of(a)[side] / 4u;
        if next == b || (next != OPEN_EDGE / 4u && any(round_b == vec3u(next))) {
            return true;
        }
    }
    return false;
}

fn leafiness(sample: Sample, size: f32) -> f32 {
    return max(select(0.0, ramp(-size, 48.0, 28.0), size < 0.0), ramp(cut_at(sample), 0.0, 0.3));
}

fn intersection(pixel: vec2i, axis: u32) -> Point {
    let first = sample_of(pixel);
    let second = sample_of(pixel + axis_of(axis));
    let a = triangle_at(first);
    let b = triangle_at(second);
    let least = select(0.3, 0.08, distance(color_at(first), color_at(second)) > 0.15);
    let lean = normal_at(second) - normal_at(first);
    let bend = length(lean);
    let depth = depth_at(first);
    let gap = abs(depth - depth_at(second)) / pixel_at(depth);
    let is_one_part = all(part_at(first) == part_at(second));
    if bend <= least || first.id == second.id || gap > select(80.0, 12.0, is_one_part)
        || (is_one_part && (bend < 0.6 || touch(a.triangle, b.triangle))) {
        return Point();
    }
    let at = vec2f(pixel) + 0.5;
    let step = vec2f(axis_of(axis));
    let leads = vec2f(plane_hit(b, at).z - depth, plane_hit(a, at + step).z - depth_at(second));
    var slope = vec2f(lean.x, -lean.y);
    var share = 0.5;
    var touching = f32(!is_one_part) * ramp(gap, 12.0, 8.0) * ramp(bend, 0.4, 0.7);
    if all(leads >= vec2f(0.0)) && leads.x + leads.y > 0.05 * pixel_at(depth) {
        let sideways = plane_hit(b, at + step.yx).z - plane_hit(a, at + step.yx).z - leads.x;
        slope = step.yx * sideways - step * (leads.x + leads.y);
        share = leads.x / (leads.x + leads.y);
        touching = 1.0;
    }
    let radii = vec2f(radius_at(first, PEN_INTERSECTION, depth), radius_at(second, PEN_INTERSECTION, depth));
    if !(abs(slope[axis]) >= 0.9 * abs(slope[1u - axis]) && radii.x * radii.y > 0.0 && length(slope) < 1e18) {
        return Point();
    }
    let sizes = vec2f(component_size(a, depth), component_size(b, depth));
    let size = min(abs(sizes.x), abs(sizes.y));
    let strength = touching * ramp(bend, least, 1.7 * least) * ramp(size, 6.0, 16.0)
        * (1.0 - max(leafiness(first, sizes.x), leafiness(second, sizes.y)));
    let place = at + step * share;
    let importance = mix(0.25, 0.42, ramp(size, 10.0, 100.0));
    var point = Point(place, unit_or(slope, step), depth, first, place, radii.x, strength, importance, 0.0);
    if a.draw > b.draw || (a.draw == b.draw && a.triangle > b.triangle) {
        point.site = second;
        point.radius = radii.y;
    }
    return point;
}
