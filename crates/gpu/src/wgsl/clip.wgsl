// Snaps a triangle's corners to the grid of subpixels, and cuts it where it crosses the near plane or the guard band.

// A triangle cut by five planes has no more corners than this.
const MOST_CORNERS = 8u;

var<private> polygon: array<vec4f, MOST_CORNERS>;

struct Snapped {
    // In subpixels from the projection's centre.
    at: vec2i,
    nearness: f32,
}

fn snapped(point: vec4f) -> Snapped {
    let projected = point.xyz * (1.0 / point.w);
    let at = clamp(projected.xy, vec2f(-GUARD), vec2f(GUARD));
    return Snapped(vec2i(round(at * f32(SUBPIXELS))), max(projected.z, 0.0));
}

fn needs_no_clipping(point: vec4f, nearest: f32) -> bool {
    return point.z <= point.w * nearest && all(abs(point.xy) < vec2f(GUARD * point.w));
}

// Leaves the corners in `polygon`, and returns how many there are. An edge is always cut from its inner end, so
// both its triangles get the same new corner and no crack opens.
fn clip_triangle(a: vec4f, b: vec4f, c: vec4f, nearest: f32) -> u32 {
    polygon[0] = a;
    polygon[1] = b;
    polygon[2] = c;
    var count = 3u;
    for (var side = 0u; side < 5u; side++) {
        let outwards = vec2f(f32(side == 1u) - f32(side == 2u), f32(side == 3u) - f32(side == 4u));
        let plane = select(vec4f(outwards, 0.0, GUARD), vec4f(0.0, 0.0, -1.0, nearest), side == 0u);
        var before = polygon;
        let corners = count;
        count = 0u;
        for (var index = 0u; index < corners; index++) {
            let here = before[index];
            let next = before[(index + 1u) % corners];
            let stays = dot(here, plane) >= 0.0;
            if stays && count < MOST_CORNERS {
                polygon[count] = here;
                count++;
            }
            if stays != (dot(next, plane) >= 0.0) && count < MOST_CORNERS {
                let inside = select(next, here, stays);
                let outside = select(here, next, stays);
                // As a weighted mean, which keeps its precision however near the plane either end is.
                let near = dot(inside, plane);
                let far = -dot(outside, plane);
                polygon[count] = inside * (far / (near + far)) + outside * (near / (near + far));
                count++;
            }
        }
    }
    return count;
}
