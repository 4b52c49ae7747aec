// Inks the capsules of drawn lines, and the short strokes that join the crossings round a cell of plain lines: 32
// threads for each, or more for wide lines.
//
// Each pixel keeps the greatest of coverage × 2^24 + the inverted colour, so the order of strokes does not
// matter, and the darker wins where two cover it fully.

@group(0) @binding(12) var<storage, read_write> maxima: array<atomic<u32>>;

const STROKE_THREADS = 32u;

fn is_hard(color: u32) -> bool {
    return HARD_LINES && color >> 24u == 0u;
}

// A straight piece of line with round ends. Unfiltered, a pixel is inked wholly or not at all.
fn ink_stroke(start: vec2f, end: vec2f, radii: vec2f, color: u32, layer: u32, thread: u32) {
    let centre = vec2f(frame.axis) / 2.0;
    let low = max(vec2i(floor(min(start - radii.x, end - radii.y) + centre)), frame.piece.origin);
    let high = min(vec2i(floor(max(start + radii.x, end + radii.y) + centre)) + 1, frame.piece.origin + frame.piece.size);
    let size = vec2u(max(high - low, vec2i(0)));
    let way = end - start;
    let onto = way / max(dot(way, way), 1e-12);
    for (var index = thread; index < size.x * size.y; index += STROKE_THREADS * frame.stroke_slices) {
        let pixel = low + vec2i(vec2u(index % size.x, index / size.x));
        let offset = vec2f(2 * pixel + 1 - frame.axis) * 0.5 - start;
        let along = saturate(dot(offset, onto));
        let apart = length(offset - along * way);
        let radius = along * (radii.y - radii.x) + radii.x;
        // The part of the pixel that lies between the line's two sides.
        let filtered = clamp(radius + 0.5 - apart, 0.0, min(2.0 * radius, 1.0));
        let covered = u32(select(f32(apart <= radius), filtered, FOUR_SAMPLES && !is_hard(color)) * 255.0 + 0.5);
        if covered > 0u {
            let at = pixel - frame.piece.origin;
            let ink = (covered << 24u) | (~color & 0xffffffu);
            atomicMax(&maxima[frame.piece.first_ink + u32((i32(layer) * frame.piece.size.y + at.y) * frame.piece.size.x + at.x)], ink);
        }
    }
}

@compute @workgroup_size(STROKE_THREADS, STROKED_CELLS)
fn stroke(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let thread = local.x;
    let cell = STROKED_CELLS * (group.x + DISPATCH_ROW * group.y) + local.y;
    if cell >= atomicLoad(&work[CELLS_TO_TRACE]) {
        return;
    }
    let first = frame.piece.first_cell + 4u * cell;
    var crossed = 0u;
    var sum = vec3f(0.0);
    var last = vec3f(0.0);
    for (var side = 0u; side < 4u; side++) {
        let crossing = bitcast<vec3f>(records[first + side].xyz);
        if crossing.z > 0.0 && is_hard(records[first + side].w) {
            ink_stroke(crossing.xy, crossing.xy, crossing.zz, records[first + side].w, 0u, group.z * STROKE_THREADS + thread);
        } else if crossing.z > 0.0 {
            crossed |= 1u << side;
            sum += crossing;
            last = crossing;
        }
    }
    // Two crossings that are about as wide make one stroke; any others meet in their middle.
    let count = countOneBits(crossed);
    let mean = sum / f32(max(count, 1u));
    let paired = count == 2u && abs(last.z - mean.z) < 0.15;
    for (; crossed != 0u; crossed = select(crossed & (crossed - 1u), 0u, paired)) {
        let record = records[first + firstTrailingBit(crossed)];
        let crossing = bitcast<vec3f>(record.xyz);
        let end = select(mean.xy, last.xy, paired);
        ink_stroke(crossing.xy, end, select(crossing.zz, mean.zz, paired), record.w, 0u, group.z * STROKE_THREADS + thread);
    }
}

// A capsule is two records: its ends, then its radii, its colour and its layer. Halos, the only odd layer, have a plane of their own.
@compute @workgroup_size(STROKE_THREADS)
fn fill_capsules(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let capsule = group.x + DISPATCH_ROW * group.y;
    if capsule < frame.capsule_count {
        let ends = bitcast<vec4f>(records[frame.piece.first_capsule + 2u * capsule]);
        let rest = records[frame.piece.first_capsule + 2u * capsule + 1u];
        ink_stroke(ends.xy, ends.zw, bitcast<vec2f>(rest.xy), rest.z, rest.w & 1u, group.z * STROKE_THREADS + thread);
    }
}
