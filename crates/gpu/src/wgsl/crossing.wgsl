// Decides what line, if any, passes between two neighbouring samples.

// A point on a line; none if the width is not positive.
struct Crossing {
    // The surface that the line belongs to.
    owner: Endpoint,
    at: vec2f,
    kind: u32,
    // As a share of the picture's height.
    width: f32,
    // For an outline, the step that leads away from its owner; else zero.
    beyond: vec2f,
}

// Negative if that kind of line is not drawn.
fn pen_width(end: Endpoint, kind: u32) -> f32 {
    return materials[end.material].lines[kind].width;
}

struct Pen {
    kind: u32,
    width: f32,
}

fn pen_of(end: Endpoint, kind: u32) -> Pen {
    return Pen(kind, pen_width(end, kind));
}

fn scaled(pen: Pen, factor: f32) -> Pen {
    return Pen(pen.kind, pen.width * select(1.0, factor, pen.width >= 0.0));
}

// The first, if they are equal.
fn wider(a: Pen, b: Pen) -> Pen {
    return Pen(select(a.kind, b.kind, b.width > a.width), max(a.width, b.width));
}

fn alpha_varies(end: Endpoint) -> bool {
    return ALPHA && end.present && draw_has(end.draw, ALPHA_VARIES);
}

fn fades(end: Endpoint) -> bool {
    return ALPHA && end.present && draw_has(end.draw, FADES);
}

// Of unit length, in eye space.
fn end_face(end: Endpoint) -> vec3f {
    let corners = topology[end.triangle];
    let face = face_of(mat3x3f(vertices[corners.x].xyz, vertices[corners.y].xyz, vertices[corners.z].xyz));
    return unit(draws[end.draw].normal_to_eye * unit(face));
}

// How many pixels a side's last point stands in front of the other side's surface.
fn gap_of(side: Side, other: Side) -> f32 {
    let share = saturate((1.0 - side.last.along) / max(other.last.along, 1e-6));
    let depth = depth_of(side.nearness);
    return (depth_of(other.end.nearness + (other.nearness - other.end.nearness) * share) - depth) / pixel_at(depth);
}

fn ends_there(side: Side, gap: f32) -> bool {
    return select(gap > TOUCHING && alpha_varies(side.end), gap > -TOUCHING, side.stop >= FOLDED);
}

// How much of its width a crease gets: none under the look's detail, all from twice that.
fn crease_share(end: Endpoint, cut: EdgeCut) -> f32 {
    // Eight steps an octave, straight between the octaves: near enough, and one shift.
    let span = bitcast<f32>((cut.crease + 8u * (127u - 30u)) << 20u) * draws[end.draw].scale;
    let height = pixel_at(depth_of(end.nearness)) * f32(frame.size.y);
    return select(saturate(span / max(height * materials[end.material].detail, 1e-20) - 1.0), 0.0, cut.crease == 0u);
}

// From 0 where the outline faces the first lamp to 1 where it faces away.
fn shade_side(end: Endpoint, cut: EdgeCut) -> f32 {
    let normals = frame.first_normal + cut.vertices;
    let normal = unit(draws[end.draw].normal_to_eye * mix(vertices[normals.x].xyz, vertices[normals.y].xyz, cut.share));
    return saturate(0.5 - 0.7 * dot(normal, unit(vec3f(frame.lamps[0].place.xy, 0.0))));
}

// The share of `way` along which alpha is kept, in sixteenths.
fn kept_share(end: Endpoint, way: vec2f) -> f32 {
    var kept = 0.0;
    for (; kept < 1.0; kept += 0.0625) {
        let hit = hit_at(DrawnTriangle(end.draw, end.triangle), draws[end.draw].clip, end.at + way * (kept + 0.0625));
        if alpha_of(hit) < kept_alphas(end.material).x {
            break;
        }
    }
    return kept;
}

// The line where a surface ends, `gap` pixels in front of what is behind.
fn outline_of(side: Side, behind: Endpoint, gap: f32) -> Crossing {
    let end = side.end;
    let inner = behind.present && draws[behind.draw].node == draws[end.draw].node;
    let along = saturate(side.last.along);
    var kept = 1.0;
    if alpha_varies(end) {
        kept = kept_share(end, side.step * along);
    }
    let outline = pen_of(end, select(LINE_SILHOUETTE, LINE_CONTOUR, inner));
    let bordered = side.stop == OPEN && kept == 1.0 && pen_width(end, LINE_BORDER) >= 0.0;
    let full = pen_of(end, select(outline.kind, LINE_BORDER, bordered));
    var pen = full;
    if side.stop >= FOLDED {
        pen = scaled(full, 1.0 + materials[end.material].swell * shade_side(end, side.last));
    }
    if behind.present && kept == 1.0 {
        // Where the gap closes, the edge goes on as a crease or an intersection. It thins to that line's width
        // first, so that nothing jumps.
        let islands = vec2u(topology[end.triangle].w, topology[behind.triangle].w) & vec2u(ISLAND);
        let parted = end.draw != behind.draw || islands.x != islands.y;
        var least = Pen(outline.kind, select(outline.width, -1.0, inner));
        if parted && pen_width(end, LINE_INTERSECTION) >= 0.0 {
            least = pen_of(end, LINE_INTERSECTION);
        }
        least = wider(least, scaled(pen_of(end, LINE_CREASE), crease_share(end, side.last)));
        if bordered {
            least = full;
        }
        let full_gap = max(FULL_GAP * f32(frame.size.y), HARD_GAP * materials[end.material].line_pixels);
        pen = wider(scaled(pen, saturate(gap / full_gap)), least);
        pen.kind = select(pen.kind, full.kind, !inner && full.width >= 0.0);
    }
    return Crossing(end, end.at + side.step * (along * kept), pen.kind, pen.width, side.step);
}

// A line between two surfaces is drawn if both want it, and with the same one's pen all along.
fn common_line(side: Side, other: Endpoint, kind: u32, along: f32, share: f32) -> Crossing {
    var owner = side.end;
    let later_patch = topology[owner.triangle].w > topology[other.triangle].w;
    if owner.draw > other.draw || (owner.draw == other.draw && later_patch) {
        owner = other;
    }
    let wanted = pen_width(side.end, kind) >= 0.0 && pen_width(other, kind) >= 0.0;
    let width = select(0.0, pen_width(owner, kind) * share, wanted);
    return Crossing(owner, side.end.at + side.step * saturate(along), kind, width, vec2f(0.0));
}

fn radius_of(crossing: Crossing) -> f32 {
    let material = &materials[crossing.owner.material];
    var radius = pen_radius(crossing.owner.material, crossing.width, depth_of(crossing.owner.nearness), f32(frame.size.y));
    if HARD_LINES && material.line_pixels > 0.0 {
        radius = 0.5 * select(0.0, material.line_pixels, crossing.width >= 0.5 * HARD);
    }
    return select(0.0, radius, crossing.width > 0.0 && radius > THINNEST && all(abs(crossing.at) < vec2f(1e9)));
}

// The line on a surface that runs unbroken from one sample to the other. Two open edges that lie together count
// as joined.
fn seam(side: Side, other: Endpoint) -> Crossing {
    let butted = side.stop == OPEN;
    if (butted || side.left) && draws[side.end.draw].material_id != draws[other.draw].material_id {
        let line = common_line(side, other, LINE_MATERIAL, select(side.left_at, side.last.along, butted), 1.0);
        if radius_of(line) > 0.0 {
            return line;
        }
    }
    let bent = abs(dot(end_face(side.end), end_face(other))) < materials[side.end.material].crease_cosine;
    let share = select(crease_share(side.end, side.crease), f32(bent), butted);
    return common_line(side, other, LINE_CREASE, select(side.crease.along, side.last.along, butted), share);
}

// Whether two faces of one draw lie in one plane, so that no line belongs between them however they are joined.
fn flush(a: Endpoint, b: Endpoint) -> bool {
    if a.draw != b.draw {
        return false;
    }
    let offset = vertices[topology[b.triangle].x].xyz - vertices[topology[a.triangle].x].xyz;
    let apart = (draws[a.draw].to_eye * vec4f(offset, 0.0)).xyz;
    let face = end_face(a);
    return abs(dot(face, end_face(b))) > 0.9999 && abs(dot(face, apart)) < TOUCHING * pixel_at(depth_of(a.nearness));
}

// Where three faces share an edge, one is left open, and it knows best that there is a line.
fn standing(side: Side, gap: f32) -> f32 {
    return gap + select(0.0, 2.0 * TOUCHING, side.stop == OPEN);
}

// A walk that crosses a crease and ends on the other sample has met a double of its triangle.
fn meets_double(side: Side, gap: f32) -> bool {
    return side.stop == PASSED && side.crease.crease != 0u && abs(gap) < 0.1 * TOUCHING;
}

fn either(first: Side, second: Side, take_second: bool) -> Side {
    if take_second {
        return second;
    }
    return first;
}

// `step` leads from `a`, the nearer, to `b`, which may be background.
fn between(a: Endpoint, b: Endpoint, step: vec2f) -> Crossing {
    let near = walk(a, step, b);
    // Soft decals such as blush and painted shadows have no outline.
    let blended = dispatch.raster_pass == RASTER_BLENDED;
    let soft = blended && (fades(a) || fades(b));
    var far = Side();
    var gaps = vec2f(1e30, 0.0);
    var far_ends = false;
    if !b.present {
        if soft || (blended && near.stop < FOLDED) {
            return Crossing();
        }
    } else {
        var joined = near.stop == JOINED;
        var from_far = false;
        if !joined {
            far = walk(b, -step, a);
            from_far = far.stop == JOINED;
            gaps = vec2f(gap_of(near, far), gap_of(far, near));
            let abut = abs(near.last.along + far.last.along - 1.0) < 0.05 && abs(gaps.x) < TOUCHING;
            joined = from_far || (!soft && abut && near.stop == OPEN && far.stop == OPEN);
            if !joined && !soft && !flush(a, b) {
                from_far = !meets_double(near, gaps.x) && meets_double(far, gaps.y);
                joined = from_far || meets_double(near, gaps.x);
            }
        }
        if joined {
            var other = b;
            if from_far {
                other = a;
            }
            return seam(either(near, far, from_far), other);
        }
        if soft || flush(a, b) {
            return Crossing();
        }
        let near_ends = ends_there(near, gaps.x);
        far_ends = ends_there(far, gaps.y) && !(near_ends && standing(near, gaps.x) >= standing(far, gaps.y));
        if !near_ends && !far_ends {
            let crosses = -(gaps.x + gaps.y) > 0.1 && abs(dot(end_face(a), end_face(b))) < COPLANAR;
            let start = 1.0 - min(far.last.along, 1.0);
            let at = start + (min(near.last.along, 1.0) - start) * gaps.y / (gaps.x + gaps.y);
            return common_line(near, b, LINE_INTERSECTION, at, f32(crosses));
        }
    }
    var behind = b;
    if far_ends {
        behind = a;
    }
    return outline_of(either(near, far, far_ends), behind, select(gaps.x, gaps.y, far_ends));
}
