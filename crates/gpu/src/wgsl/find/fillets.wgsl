// Rounded edges. `lines/src/find/fillets.rs` has the same functions, and the reasons for their numbers.

const STRIDE = 3;
const STRIDES = 12;
const RATE = vec2f(0.12, 0.8);

// The normals across a place.
struct Profile {
    sample: Sample,
    at: vec2f,
    across: vec2f,
    rate: f32,
    // 0 where no rounded edge is looked for.
    straightness: f32,
}

var<private> profile_normals: array<vec3f, 2 * STRIDES + 1>;

fn profile_at(pixel: vec2i) -> Profile {
    var changes: mat2x3f;
    var is_whole = shows(sample_of(pixel));
    for (var axis = 0u; axis < 2u; axis++) {
        let before = sample_of(pixel - axis_of(axis) * STRIDE);
        let after = sample_of(pixel + axis_of(axis) * STRIDE);
        changes[axis] = normal_at(after) - normal_at(before);
        is_whole = is_whole && shows(before) && shows(after);
    }
    let squares = vec2f(dot(changes[0], changes[0]), dot(changes[1], changes[1]));
    let mixed = dot(changes[0], changes[1]);
    let rate = sqrt(squares.x + squares.y);
    let across = unit_or(eigenvector(squares, mixed), vec2f(0.0));
    let straightness = ramp(sqrt(max(squares.x * squares.y - mixed * mixed, 0.0)) / (rate * rate), 0.42, 0.3);
    let is_due = is_whole && rate >= RATE.x && rate < RATE.y && any(across != vec2f(0.0));
    return Profile(sample_of(pixel), vec2f(pixel) + 0.5, across, rate, select(0.0, straightness, is_due));
}

fn is_flat(drawn: DrawnTriangle) -> bool {
    let face = face_normal(drawn);
    for (var side = 0; side < 3; side++) {
        let twin = link_of(drawn.triangle)[side];
        if twin != OPEN_EDGE && length(cross(face_normal(DrawnTriangle(drawn.draw, twin / 4u)), face)) < 5e-4 {
            return true;
        }
    }
    return false;
}

struct Flank {
    flatness: f32,
    index: i32,
}

fn flank(profile: Profile, way: i32) -> Flank {
    let part = part_at(profile.sample);
    var depth = depth_at(profile.sample);
    let most_rise = 6.0 * f32(STRIDE) * pixel_at(depth);
    var best = Flank(0.0, STRIDES);
    for (var strides = 1; strides <= STRIDES; strides++) {
        let index = STRIDES + way * strides;
        let last = profile_normals[index - way];
        let next = sample_at(profile.at + profile.across * f32(STRIDE * way * strides));
        if !shows(next) || any(part_at(next) != part) || abs(depth_at(next) - depth) >= most_rise
            || distance(normal_at(next), last) >= min(1.5 * profile.rate, 0.55) {
            let cut_short = ramp(last.z, 0.25, 0.4) * f32(strides > 2);
            if cut_short > best.flatness {
                best = Flank(cut_short, index - way);
            }
            break;
        }
        profile_normals[index] = normal_at(next);
        depth = depth_at(next);
        if strides > 2 {
            let turn = distance(normal_at(next), profile_normals[index - 2 * way]) / profile.rate;
            var flatness = ramp(turn, 0.4, 0.25);
            if turn < 0.12 && is_flat(triangle_at(next)) {
                flatness += ramp(turn, 0.12, 0.05);
            }
            if flatness > best.flatness {
                best = Flank(flatness, index);
            }
            if turn < 0.05 {
                break;
            }
        }
    }
    return best;
}

fn fillet(pixel: vec2i) -> Point {
    let profile = profile_at(pixel);
    profile_normals[STRIDES] = normal_at(profile.sample);
    var flanks: array<Flank, 2>;
    for (var side = 0; side < 2; side++) {
        flanks[side] = flank(profile, 2 * side - 1);
        if flanks[side].flatness <= 0.0 {
            return Point();
        }
    }
    let change = profile_normals[flanks[1].index] - profile_normals[flanks[0].index];
    let middle = 0.5 * (profile_normals[flanks[0].index] + profile_normals[flanks[1].index]);
    let crease = crease_at(profile.sample);
    let strength = min(min(flanks[0].flatness, flanks[1].flatness), 1.0)
        * ramp(max(flanks[0].flatness, flanks[1].flatness), 1.0, 2.0) * ramp(length(change), crease, 1.3 * crease)
        * profile.straightness * ramp(profile.rate, RATE.x, 1.4 * RATE.x);
    for (var index = flanks[0].index; index < flanks[1].index; index++) {
        let past = vec2f(dot(profile_normals[index] - middle, change), dot(profile_normals[index + 1] - middle, change));
        if past.y > 0.0 {
            let axis = u32(abs(profile.across.y) > abs(profile.across.x));
            let along = f32(STRIDE) * (f32(index - STRIDES) + past.x / (past.x - past.y)) / profile.across[axis];
            let at = profile.at + vec2f(axis_of(axis)) * along;
            let is_nearest = abs(along) <= 0.55 * f32(FILLET_SPACING);
            return form_point(profile.sample, at, profile.across, strength * f32(is_nearest), 0.46);
        }
    }
    return Point();
}
