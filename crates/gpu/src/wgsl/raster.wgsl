// Rasterises one cluster into one tile or shadow page. Each thread sets up a triangle, and then all of them share
// out the columns of the triangles' boxes, so large and tiny ones cost the same for each pixel. A column is cut to the
// triangle before it is filled: a dispatch takes as long as its slowest cluster, and that one is all long, thin triangles.

@group(0) @binding(12) var<storage, read_write> maxima: array<atomic<u32>>;

const THREADS = 128u;
const SAMPLES = select(1u, 4u, FOUR_SAMPLES && TARGET == TARGET_CAMERA);
const SIDE = select(TILE, PAGE_SIDE, TARGET == TARGET_PAGES);
// The most rows in a run, which is the part of a column of samples that one thread fills.
const RUN = 32;

// A triangle that is ready to fill. Each edge is a × x + b × y + c, in eighths of a pixel from its box's corner.
struct Triangle {
    a: vec3i,
    // Its left and top pixel in the tile, its width, and its number in the cluster, a byte each.
    box: u32,
    b: vec3i,
    height: i32,
    // The low 32 bits of c settle a sample near the edge exactly, and its rounded value settles the rest.
    low_c: vec3i,
    rough_c: vec3f,
    // Nearness, in the same form.
    plane: vec3f,
}

var<workgroup> triangles: array<Triangle, THREADS>;
// Where each triangle's runs begin among them all.
var<workgroup> starts: array<u32, THREADS>;
// How many triangles there are × 2^24, plus how many runs: one addition allots both.
var<workgroup> allotted: atomic<u32>;
var<workgroup> most_corners: atomic<u32>;
var<workgroup> uniform_corners: u32;

// Three signed 64-bit numbers.
struct Int64x3 {
    low: vec3u,
    high: vec3u,
}

fn product64(a: vec3i, b: vec3i) -> Int64x3 {
    let p = bitcast<vec3u>(a);
    let q = bitcast<vec3u>(b);
    const HALF = vec3u(16u);
    const MASK = vec3u(0xffffu);
    let first = (p >> HALF) * (q & MASK) + (((p & MASK) * (q & MASK)) >> HALF);
    let second = (p & MASK) * (q >> HALF) + (first & MASK);
    let high = (p >> HALF) * (q >> HALF) + (first >> HALF) + (second >> HALF);
    return Int64x3(p * q, high - select(vec3u(0u), q, a < vec3i(0)) - select(vec3u(0u), p, b < vec3i(0)));
}

fn sum64(a: Int64x3, b: Int64x3) -> Int64x3 {
    let low = a.low + b.low;
    return Int64x3(low, a.high + b.high + vec3u(low < a.low));
}

fn rounded(value: Int64x3) -> vec3f {
    let high = bitcast<vec3i>(value.high + (value.low >> vec3u(31u)));
    return vec3f(high) * 4294967296.0 + vec3f(bitcast<vec3i>(value.low));
}

// `corner` is the tile's, in subpixels. The result has no height if none of the triangle shows.
fn set_up(p: Snapped, q: Snapped, r: Snapped, corner: vec2i, draw: u32) -> Triangle {
    var triangle = Triangle();
    // log2 of the subpixels between neighbouring rows or columns of samples.
    const PITCH = select(8u, 6u, SAMPLES == 4u);
    const HALF = 1 << (PITCH - 1u);
    let first = max((min(p.at, min(q.at, r.at)) - corner + (HALF - 1)) >> vec2u(PITCH), vec2i(0));
    let last = min((max(p.at, max(q.at, r.at)) - corner - HALF) >> vec2u(PITCH), vec2i((SIDE << (8u - PITCH)) - 1));
    if any(first > last) {
        return triangle;
    }
    let low = first >> vec2u(8u - PITCH);
    let size = (last >> vec2u(8u - PITCH)) - low + 1;
    let x = vec3i(p.at.x, q.at.x, r.at.x) - (corner.x + low.x * SUBPIXELS);
    let y = vec3i(p.at.y, q.at.y, r.at.y) - (corner.y + low.y * SUBPIXELS);

    // With y down, a counter-clockwise triangle has a negative area.
    let area = rounded(sum64(product64(x.yzx - x, y.zxy - y), product64(x - x.zxy, y.yzx - y))).x;
    if area == 0.0 || !(draw_has(draw, BOTH_SIDES) || (area > 0.0) == draw_has(draw, MIRRORED)) {
        return triangle;
    }
    let flip = select(1, -1, area < 0.0);
    let a = (y - y.yzx) * flip;
    let b = (x.yzx - x) * flip;
    let at_corner = sum64(product64(a, -x), product64(b, -y));
    // A sample exactly on an edge belongs to the triangle whose left or top edge it is.
    let bias = select(vec3u(0xffffffffu), vec3u(0u), select(a, b, a == vec3i(0)) > vec3i(0));
    let c = sum64(at_corner, Int64x3(bias, bias));
    let rough_c = rounded(at_corner) / 32.0;
    let reach = max(vec3f(a), vec3f(0.0)) * f32(8 * size.x) + max(vec3f(b), vec3f(0.0)) * f32(8 * size.y);
    if any(rough_c + reach * 1.001 < vec3f(0.0)) {
        return triangle;
    }

    // From the farthest corner, since a clipped one can be a million times nearer than what shows.
    let farthest = min(p.nearness, min(q.nearness, r.nearness));
    let rise = (vec3f(r.nearness, p.nearness, q.nearness) - farthest) * (32.0 / abs(area));
    triangle.plane = vec3f(dot(vec3f(a), rise), dot(vec3f(b), rise), farthest + dot(rough_c, rise));
    triangle.a = a;
    triangle.b = b;
    triangle.low_c = bitcast<vec3i>((c.low >> vec3u(5u)) | (c.high << vec3u(27u)));
    triangle.rough_c = rough_c;
    triangle.box = u32(low.x | (low.y << 8u) | (size.x << 16u));
    triangle.height = size.y;
    return triangle;
}

// A cluster and the tile or page that it is drawn into.
struct Pair {
    placement: u32,
    draw: u32,
    first_triangle: u32,
    clip: mat4x4f,
    // The tile's first pixel in its picture, or the page's index.
    origin: vec2i,
    // In subpixels from the projection's centre.
    corner: vec2i,
}

// Where a sample lies: in which of the two buffers, and where in that.
struct SamplePlace {
    is_last: bool,
    index: u32,
}

fn place_of(pixel: vec2i, plane: u32, sample: u32) -> SamplePlace {
    // A reference picture has no room for more than one sample.
    return SamplePlace(sample > 1u, select(1u, 2u, TARGET == TARGET_CAMERA) * visibility_index(pixel, plane) + sample % 2u);
}

fn keep(pairing: Pair, number: u32, pixel: vec2i, sample: u32, within: vec2i, nearness: u32) {
    let place = place_of(pairing.origin + pixel, current_plane(), sample);
    var index: u32;
    var wins = true;
    if HAS_IDS {
        let at = pairing.origin + pixel;
        if dispatch.second != 0u {
            wins = nearness == kept_nearness(place);
        } else if ALPHA && dispatch.raster_pass == RASTER_BLENDED {
            wins = nearness > kept_nearness(place_of(at, 0u, sample))
                && (dispatch.layer % LAYERS == 0u || nearness < kept_nearness(place_of(at, 3u - current_plane(), sample)));
        }
        // The alpha of what is already hidden need not be read.
        if ALPHA && wins && draw_has(pairing.draw, ALPHA_VARIES) {
            wins = nearness >= kept_nearness(place);
        }
    } else if TARGET == TARGET_PAGES {
        index = frame.piece.first_page + u32((pairing.origin.x * SIDE + pixel.y) * SIDE + pixel.x);
    } else {
        let at = vec2u(pairing.origin + pixel);
        index = at.y * frame.occlusion_size.x + at.x;
        wins = all(at < frame.occlusion_size);
    }
    if ALPHA && wins && draw_has(pairing.draw, ALPHA_VARIES) {
        let at = vec2f((pairing.corner >> vec2u(5u)) + 8 * pixel + within) * 0.125;
        let alpha = alpha_of(hit_at(DrawnTriangle(pairing.draw, pairing.first_triangle + number), pairing.clip, at));
        let kept = kept_alphas(draws[pairing.draw].material);
        wins = alpha >= kept.x && alpha < kept.y;
    }
    if !wins {
        return;
    }
    if !HAS_IDS {
        atomicMax(&maxima[index], nearness);
    } else {
        keep_sample(place, nearness, ~((pairing.placement << 7u) | number));
        if ALPHA && dispatch.raster_pass == RASTER_BLENDED && atomicLoad(&work[LAYER_FOUND]) == 0u {
            atomicStore(&work[LAYER_FOUND], 1u);
        }
    }
}

// The first and last row in which a column of samples may lie inside a triangle. `top` is the one in the top row.
fn rows_within(triangle: Triangle, top: vec2f) -> vec2f {
    let b = vec3f(triangle.b);
    let along = vec3f(triangle.a) * top.x;
    // Each edge function there, and a margin for rounding.
    let most = along + b * top.y + triangle.rough_c + 1.0 + 1e-5 * (abs(along) + abs(triangle.rough_c));
    let rows = most / (8.0 * max(abs(b), vec3f(1.0)));
    let first = select(vec3f(0.0), -rows, b > vec3f(0.0));
    let last = select(vec3f(f32(SIDE)), rows, b < vec3f(0.0));
    let within = vec2f(max(first.x, max(first.y, first.z)), min(last.x, min(last.y, last.z)));
    return clamp(vec2f(ceil(within.x - 0.01), floor(within.y + 0.01)), vec2f(-1.0), vec2f(f32(SIDE)));
}

// Covers the samples of one run of the boxes of `count` triangles.
fn fill(pairing: Pair, item: u32, count: u32) {
    var slot = 0u;
    for (var stride = 1u << firstLeadingBit((count - 1u) | 1u); stride > 0u; stride /= 2u) {
        if slot + stride < count && starts[slot + stride] <= item {
            slot += stride;
        }
    }
    let triangle = triangles[slot];
    let box = (vec4u(triangle.box) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    // Neighbouring threads take neighbouring samples, so that their accesses coalesce.
    let sample = item % SAMPLES;
    let within = select(vec2i(4), vec2i(SAMPLE_X[sample], SAMPLE_Y[sample]), SAMPLES == 4u);
    let offset = (item - starts[slot]) / SAMPLES;
    let band = i32((f32(offset) + 0.5) / f32(box.z));
    let column = i32(offset) - band * i32(box.z);
    let rows = vec2i(rows_within(triangle, vec2f(vec2i(8 * column, 0) + within)));
    let end = min(min(rows.y + 1, triangle.height), (band + 1) * RUN);
    for (var row = max(rows.x, band * RUN); row < end; row++) {
        let at = 8 * vec2i(column, row) + within;
        let exact = triangle.a * at.x + triangle.b * at.y + triangle.low_c;
        let rough = vec3f(triangle.a) * f32(at.x) + vec3f(triangle.b) * f32(at.y) + triangle.rough_c;
        let nearness = dot(triangle.plane.xy, vec2f(at)) + triangle.plane.z;
        if all(select(rough, vec3f(exact), abs(rough) < vec3f(1e9)) >= vec3f(0.0)) && nearness > 0.0 {
            // Positive numbers are ordered as their bits are.
            keep(pairing, box.w, vec2i(box.xy) + vec2i(column, row), sample, within, bitcast<u32>(nearness));
        }
    }
}

@compute @workgroup_size(THREADS)
fn raster(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group.x + DISPATCH_ROW * group.y;
    let listed = index < atomicLoad(&work[PAIRS_TO_DRAW]);
    let pair = lists[frame.piece.first_pair + select(0u, index, listed)];
    let placement = lists[pair.x];
    var pairing = Pair(pair.x, placement.x & DRAW_MASK, placement.y, mat4x4f(), vec2i(), vec2i());
    var view = target_view(0u);
    if TARGET == TARGET_PAGES {
        let page = named_page(lists[frame.piece.first_page_name + pair.y]);
        let scale = vec4f(vec2f(power_of_two(-page.level)), 1.0, 1.0);
        let clip = target_clip(page.view, pairing.draw);
        view = page.view;
        pairing.clip = mat4x4f(clip[0] * scale, clip[1] * scale, clip[2] * scale, clip[3] * scale);
        pairing.origin.x = i32(pair.y);
        pairing.corner = page.place * (PAGE_STEP * SUBPIXELS);
    } else {
        let window = target_window();
        pairing.clip = target_clip(view, pairing.draw);
        pairing.origin = window.origin + vec2i(vec2u(pair.y & 0xffffu, pair.y >> 16u)) * TILE;
        pairing.corner = (2 * pairing.origin - window.axis) * (SUBPIXELS / 2);
    }
    if thread == 0u {
        atomicStore(&allotted, 0u);
        atomicStore(&most_corners, 3u);
    }
    workgroupBarrier();

    var a: vec4f;
    var b: vec4f;
    var c: vec4f;
    var corners = 0u;
    var clipped = false;
    if listed && thread <= placement.x >> DRAW_BITS {
        let triangle = topology[pairing.first_triangle + thread];
        let nearest = frame.views[view].nearest;
        a = transformed(pairing.clip, vertices[triangle.x].xyz);
        b = transformed(pairing.clip, vertices[triangle.y].xyz);
        c = transformed(pairing.clip, vertices[triangle.z].xyz);
        corners = 3u;
        clipped = !(needs_no_clipping(a, nearest) && needs_no_clipping(b, nearest) && needs_no_clipping(c, nearest));
        if clipped {
            corners = clip_triangle(a, b, c, nearest);
            atomicMax(&most_corners, corners);
        }
    }

    // A clipped triangle is a fan, which takes a round for each of its parts.
    for (var corner = 2u;; corner++) {
        if corner < corners {
            if clipped {
                a = polygon[0];
                b = polygon[corner - 1u];
                c = polygon[corner];
            }
            var triangle = set_up(snapped(a), snapped(b), snapped(c), pairing.corner, pairing.draw);
            if triangle.height > 0 {
                let runs = SAMPLES * (triangle.box >> 16u) * u32((triangle.height + RUN - 1) / RUN);
                let before = atomicAdd(&allotted, (1u << 24u) | runs);
                triangle.box |= thread << 24u;
                triangles[before >> 24u] = triangle;
                starts[before >> 24u] = before & 0xffffffu;
            }
        }
        workgroupBarrier();
        let total = atomicLoad(&allotted);
        for (var item = thread; item < (total & 0xffffffu); item += THREADS) {
            fill(pairing, item, total >> 24u);
        }
        workgroupBarrier();
        if thread == 0u {
            atomicStore(&allotted, 0u);
            uniform_corners = atomicLoad(&most_corners);
        }
        if corner + 1u >= workgroupUniformLoad(&uniform_corners) {
            break;
        }
    }
}
