// Virtual shadow maps. Each fragment picks the level of its lamp's map whose texels are about as large as its pixel.

// Where a point lies in a lamp's grid.
struct Lookup {
    view: u32,
    level: i32,
    // In texels.
    at: vec2f,
    nearness: f32,
    // How the triangle's own nearness changes from one texel to the next.
    slope: vec2f,
    // What brings the filter's edge, a texel and a half wide, down to about a pixel.
    sharpness: f32,
    // Whether it is on a wall or a floor, where the filter is six texels wide.
    broad: bool,
}

// Facets cut the corners of the smooth surface that their normals describe, and would shadow one another along
// the terminator. So the point is lifted towards the corners' tangent planes (after Hanika, 2021). `face` is the
// normal of the side that is seen.
fn lift_of(hit: Hit, face: vec3f) -> f32 {
    let weights = vec3f(1.0 - hit.weights.u.x - hit.weights.v.x, hit.weights.u.x, hit.weights.v.x);
    let within = vector_at(hit, hit.corners)[0];
    let heights = vec3f(
        dot(hit.corners[0] - within, hit.normals[0]),
        dot(hit.corners[1] - within, hit.normals[1]),
        dot(hit.corners[2] - within, hit.normals[2]),
    );
    // What a step along the face's normal in the mesh's space rises in eye space.
    let rise = dot(turned_to_eye(hit.draw, unit(face_of(hit.corners))), face);
    return dot(max(heights * rise, vec3f(0.0)), saturate(weights));
}

// `towards` is L.
fn locate(lamp: LampSource, hit: Hit, fragment: Fragment, towards: vec3f) -> Lookup {
    let near = NEAR_LAMPS && lamp.perspective != 0u;
    var face = unit(draws[hit.draw].normal_to_eye * unit(face_of(hit.corners))) * fragment.side;
    let cosine = dot(fragment.unbent, towards);
    let grazing = 1.0 - saturate(cosine * 4.0 - 0.2);
    var lift = lift_of(hit, face) * (1.0 - saturate(cosine * 2.5 - 1.0));
    let excess = max(lift - fragment.pixel * (MOST_LIFT * f32(frame.size.y)), 0.0);
    lift -= excess * saturate(dot(face, towards) * 5.0 - 0.25);
    // Bumps that are not shaded must not shadow one another either.
    let bumps = BUMP_HEIGHT * draws[hit.draw].form_size;
    let position = fragment.position + fragment.normal[0] * (saturate(1.5 - dot(fragment.normal[0], towards) * 2.0) * bumps);

    // A large face seen edge-on would ask for a new page at every pixel.
    let stretched = fragment.pixel * 0.2 / max(abs(dot(face, fragment.view)), 1e-3);
    let longer = max(distance(hit.corners[1], hit.corners[0]), distance(hit.corners[2], hit.corners[0]));
    let side = longer * draws[hit.draw].scale;
    // Walls and floors show every wobble of a shadow's edge, so they get texels half as large, and a wider filter.
    let broad = side > fragment.pixel * 300.0;
    let footprint = max(fragment.pixel * select(1.0, 0.5, broad), min(stretched, side / 32.0));
    var texel = lamp.texel;
    if near {
        texel *= max(largest(abs(lamp.rotation * (position - lamp.origin))), 1e-6);
    }
    let level = i32(clamp(floor(log2(footprint / texel) + 0.5), lamp.finest, COARSEST));
    let size = power_of_two(level);
    // A flat face is its own plane, so it needs little, and its shadows stay closed where things stand on it.
    let curved = saturate((1.0 - dot(face, fragment.unbent)) * 400.0);
    let offset = texel * size * (0.3 + 0.8 * curved + 1.9 * grazing) + lift + 2e-6;
    // What stands there hides the far side of its foot, so the filter keeps to the near side.
    let aside = (fragment.view - face * dot(face, fragment.view)) * (fragment.pixel * (1.0 - curved));
    var at = lamp.rotation * (position + aside + fragment.unbent * offset - lamp.origin);
    face = lamp.rotation * face;

    let step = size * lamp.texel;
    var view = lamp.view;
    var inverse = 1.0 / step;
    var nearness = max(at.z + BEHIND, 1.0);
    var rate = step / max(face.z, 0.12);
    if near {
        let far = abs(at);
        let first = far.x >= far.y && far.x >= far.z;
        let second = far.y >= far.z;
        at = select(select(at, at.zxy, second), at.yzx, first);
        face = select(select(face, face.zxy, second), face.yzx, first);
        view += select(select(4u, 2u, second), 0u, first) + u32(at.z < 0.0);
        let flip = vec3f(-sign_of(at.z), 1.0, -sign_of(at.z));
        at *= flip;
        face *= flip;
        nearness = 1.0 / max(-at.z, 1e-6);
        inverse = nearness / step;
        rate = nearness * step / max(-dot(face, at) * nearness, 0.12);
    }
    let texels = clamp(vec2f(at.x, -at.y) * inverse, vec2f(-2e6), vec2f(2e6));
    let sharpness = select(1.8, clamp(texel * size * 3.2 / fragment.pixel, 1.4, 2.5), broad);
    return Lookup(view, level, texels, nearness * 1.000002, vec2f(-face.x, face.y) * rate, sharpness, broad);
}

// The weights of a cubic B-spline, whose half-way contour runs smoothly through a staircase of texels.
fn spline(t: f32) -> vec4f {
    let s = 1.0 - t;
    let first = s * s * s / 6.0;
    let last = t * t * t / 6.0;
    return vec4f(first, 2.0 / 3.0 - t * t + 3.0 * last, 2.0 / 3.0 - s * s + 3.0 * first, last);
}

// Those of six texels: the spline, or for a broad face the spline blurred over three. That evens out the stairs along
// a straight edge.
fn filter_weights(t: f32, broad: bool) -> mat2x3f {
    let w = spline(t);
    if broad {
        return mat2x3f(vec3f(w.x, w.x + w.y, w.x + w.y + w.z) / 3.0, vec3f(w.y + w.z + w.w, w.z + w.w, w.w) / 3.0);
    }
    return mat2x3f(vec3f(0.0, w.xy), vec3f(w.zw, 0.0));
}

// How much of the pixel a lamp reaches. The first dispatch only asks for the page: since both run the same
// code, the second looks at no other.
fn visibility(lookup: Lookup) -> f32 {
    let corner = floor(lookup.at - 1.5);
    let page = Page(lookup.view, lookup.level, vec2i(floor((corner - 0.5) / f32(PAGE_STEP))));
    if dispatch.second == 0u {
        want_page(page);
        return 1.0;
    }
    let index = find_page(page);
    if index == NO_PAGE {
        return 1.0;
    }
    let within = clamp(vec2i(corner) - 1 - page.place * PAGE_STEP, vec2i(0), vec2i(PAGE_STEP - 1));
    var at = frame.piece.first_page + u32((i32(index) * PAGE_SIDE + within.y) * PAGE_SIDE + within.x);
    let shares = lookup.at - 1.5 - corner;
    let columns = filter_weights(shares.x, lookup.broad);
    var rows = filter_weights(shares.y, lookup.broad);
    // Each texel is held against the triangle's own plane there, so a slanted face does not shadow itself.
    let first = lookup.nearness - dot(lookup.slope, shares + 2.0);
    var hidden = 0.0;
    for (var row = 0; row < 6; row++) {
        let weight = rows[row / 3][row % 3];
        if weight > 0.0 {
            let plane = first + lookup.slope.y * f32(row) + lookup.slope.x * vec3f(0.0, 1.0, 2.0);
            let left = bitcast<vec3f>(vec3u(maxima[at], maxima[at + 1u], maxima[at + 2u])) > plane;
            let right = bitcast<vec3f>(vec3u(maxima[at + 3u], maxima[at + 4u], maxima[at + 5u])) > plane + 3.0 * lookup.slope.x;
            hidden += (dot(vec3f(left), columns[0]) + dot(vec3f(right), columns[1])) * weight;
        }
        at += u32(PAGE_SIDE);
    }
    return saturate((0.5 - hidden) * select(1e6, lookup.sharpness, FOUR_SAMPLES) + 0.5);
}
