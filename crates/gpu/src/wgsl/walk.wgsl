// Follows a surface from one pixel towards the next, triangle by triangle.

// A sample, and what it shows.
struct Endpoint {
    // False for the background and the ground.
    present: bool,
    draw: u32,
    material: u32,
    triangle: u32,
    nearness: f32,
    // In pixels from the picture's centre.
    at: vec2f,
}

// A walk ends at the other sample's triangle; in front of or behind that sample; where the surface turns away; or
// at an open edge.
const JOINED = 0u;
const PASSED = 1u;
const FOLDED = 2u;
const OPEN = 3u;

// Where the way between two samples meets an edge.
struct EdgeCut {
    // From 0 at the walk's start to 1 at the other sample.
    along: f32,
    // The size of its chain of creases; 0 if it is none.
    crease: u32,
    // The edge's two vertices, and the second one's share.
    vertices: vec2u,
    share: f32,
    point: vec4f,
}

// One sample's side of the way between the two.
struct Side {
    end: Endpoint,
    step: vec2f,
    stop: u32,
    // The edge that stopped it; `along` is 1 if none did.
    last: EdgeCut,
    // There.
    nearness: f32,
    // The first crease on the way.
    crease: EdgeCut,
    // Whether it left its primitive, and where first.
    left: bool,
    left_at: f32,
}

fn projected(columns: mat4x4f, corners: vec3u) -> mat3x4f {
    return mat3x4f(
        transformed(columns, vertices[corners.x].xyz),
        transformed(columns, vertices[corners.y].xyz),
        transformed(columns, vertices[corners.z].xyz),
    );
}

fn column(points: mat3x4f, index: u32) -> vec4f {
    return select(select(points[2], points[1], index == 1u), points[0], index == 0u);
}

fn sliced(a: vec4f, b: vec4f, ends: vec2u) -> EdgeCut {
    let share = a.y / (a.y - b.y);
    let point = a + (b - a) * share;
    return EdgeCut(point.x / max(point.w, 1e-20), 0u, ends, share, point);
}

// The mesh is sliced by the plane through both samples' rays. Each point of the slice is (u, v, Z, W), with
// u / W pixels along the way and v / W across it.
fn walk(start: Endpoint, step: vec2f, other: Endpoint) -> Side {
    let rows = transpose(draws[start.draw].clip);
    let x = rows[0] - rows[3] * start.at.x;
    let y = rows[1] - rows[3] * start.at.y;
    let upright = step.x == 0.0;
    let columns = transpose(mat4x4f(select(x * step.x, y * step.y, upright), select(y, x, upright), rows[2], rows[3]));
    let goal = select(OPEN_EDGE, other.triangle, other.present && draws[other.draw].node == draws[start.draw].node);

    var side = Side(start, step, FOLDED, EdgeCut(0.5, 0u, vec2u(), 0.0, vec4f()), start.nearness, EdgeCut(), false, 0.0);
    var triangle = start.triangle;
    var corners = topology[triangle].xyz;
    var points = projected(columns, corners);
    let above = vec3f(points[0].y, points[1].y, points[2].y) > vec3f(0.0);
    if all(above) || !any(above) {
        // Unsnapped, the triangle misses the plane.
        return side;
    }
    // The plane cuts the two edges at the corner that is alone on its side.
    let alone = select(select(2u, 1u, above.x == above.z), 0u, above.y == above.z);
    let others = (alone + vec2u(1u, 2u)) % 3u;
    var cut = sliced(column(points, alone), column(points, others.x), vec2u(corners[alone], corners[others.x]));
    let second = sliced(column(points, alone), column(points, others.y), vec2u(corners[alone], corners[others.y]));
    var entry = second.point;
    var crossed = others.y;
    if !(cut.along > second.along) {
        entry = cut.point;
        cut = second;
        crossed = others.x;
    }

    for (var taken = 0; taken < MOST_STEPS; taken++) {
        let exit = cut.point;
        side.last = cut;
        if cut.along > OVERSHOOT {
            // Nearness is linear along the way, so Z is a fixed blend of u and W.
            let blend = entry.z * (exit.w - exit.x) + exit.z * (entry.x - entry.w);
            side.nearness = blend / (entry.x * exit.w - exit.x * entry.w);
            side.last.along = 1.0;
            side.stop = PASSED;
            break;
        }
        let link = topology[frame.first_link + triangle];
        side.last.crease = (link.w >> (8u * crossed)) & 255u;
        side.nearness = exit.z / exit.w;
        if link[crossed] == OPEN_EDGE {
            side.stop = OPEN;
            break;
        }
        let entered = link[crossed] % 4u;
        triangle = link[crossed] / 4u;
        let next_corners = topology[triangle].xyz;
        let next_points = projected(columns, next_corners);
        let apex = column(next_points, entered);
        let ends = (crossed + vec2u(1u, 2u)) % 3u;
        let across = select(ends.x, ends.y, (apex.y > 0.0) == (column(points, ends.x).y > 0.0));
        cut = sliced(apex, column(points, across), vec2u(next_corners[entered], corners[across]));
        let sides = (entered + vec2u(1u, 2u)) % 3u;
        crossed = select(sides.y, sides.x, (apex.y > 0.0) == (column(next_points, sides.x).y > 0.0));
        if cut.along < side.last.along - 1e-4 && triangle != goal {
            break;
        }
        if side.crease.crease == 0u {
            side.crease = side.last;
        }
        let own = draws[start.draw].triangles;
        if !side.left && (triangle < own.x || triangle >= own.y) {
            side.left = true;
            side.left_at = side.last.along;
        }
        if triangle == goal {
            side.stop = JOINED;
            break;
        }
        entry = exit;
        corners = next_corners;
        points = next_points;
    }
    return side;
}
