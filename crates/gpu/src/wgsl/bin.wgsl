// Pairs each placed cluster with the tiles or shadow pages that its box touches: one workgroup a cluster and view.

const BIN_THREADS = 32u;

// A cluster's box, as a view sees it.
struct Bounds {
    centre: vec4f,
    // Half of each of its sides.
    sides: mat3x4f,
}

// Whether any of the box is on the positive side of a plane.
fn reaches(bounds: Bounds, plane: vec4f) -> bool {
    return dot(plane, bounds.centre) + dot(abs(plane * bounds.sides), vec3f(1.0)) >= 0.0;
}

fn touches(bounds: Bounds, low: vec2f, high: vec2f) -> bool {
    return reaches(bounds, vec4f(1.0, 0.0, 0.0, -low.x)) && reaches(bounds, vec4f(-1.0, 0.0, 0.0, high.x))
        && reaches(bounds, vec4f(0.0, 1.0, 0.0, -low.y)) && reaches(bounds, vec4f(0.0, -1.0, 0.0, high.y));
}

// The low and the high corner of its picture, which is endless if it reaches behind the viewer.
fn outline(bounds: Bounds) -> vec4f {
    var low = vec2f(1e9);
    var high = vec2f(-1e9);
    for (var corner = 0u; corner < 8u; corner++) {
        let signs = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
        let point = bounds.centre + bounds.sides * signs;
        let ahead = point.w > 1e-9;
        low = min(low, select(vec2f(-1e9), point.xy / point.w, ahead));
        high = max(high, select(vec2f(1e9), point.xy / point.w, ahead));
    }
    return clamp(vec4f(low, high), vec4f(-1e9), vec4f(1e9));
}

fn draw_of(placement: u32) -> u32 {
    var low = 0u;
    var high = frame.draw_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if draws[middle].first_placement <= placement {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

fn add_pair(placement: u32, place: u32) {
    let pair = atomicAdd(&work[PAIR_COUNT], 1u);
    if pair < frame.piece.most_pairs {
        lists[frame.piece.first_pair + pair] = vec2u(placement, place);
    }
}

fn bin_tiles(bounds: Bounds, placement: u32, thread: u32) {
    let window = target_window();
    let centre = vec2f(window.axis) / 2.0;
    let corners = outline(bounds) + centre.xyxy;
    let low = max(vec2i(floor(corners.xy - 1.0)), window.origin);
    let high = min(vec2i(floor(corners.zw + 1.0)), window.origin + window.size - 1);
    // Tiles are anchored to the whole picture, so that a region rounds just as the whole does.
    let first = low >> vec2u(TILE_BITS);
    let span = vec2u(select(vec2i(0), (high >> vec2u(TILE_BITS)) - first + 1, all(low <= high)));
    if TARGET == TARGET_CAMERA && thread < 4u && all(low <= high) {
        // With the pixels beside it, between which lines lie.
        let ends = vec4u(~vec2u(max(low - 1, window.origin)), vec2u(min(high + 1, window.origin + window.size - 1)));
        atomicMax(&work[first_covered() + thread], ends[thread]);
    }
    for (var index = thread; index < span.x * span.y; index += BIN_THREADS) {
        let tile = first + vec2i(vec2u(index % span.x, index / span.x));
        let corner = vec2f(tile * TILE) - centre;
        if touches(bounds, corner - 1.0, corner + f32(TILE + 1)) {
            let within = vec2u(tile - (window.origin >> vec2u(TILE_BITS)));
            add_pair(placement, within.x | (within.y << 16u));
        }
    }
}

fn bin_pages(bounds: Bounds, placement: u32, view: u32, thread: u32) {
    let corners = outline(bounds);
    let first_fresh = atomicLoad(&work[FIRST_UNBINNED_PAGE]);
    let fresh = min(atomicLoad(&work[PAGE_COUNT]), frame.piece.most_pages) - first_fresh;
    for (var levels = atomicLoad(&work[LEVEL_MASKS + view]); levels != 0u; levels &= levels - 1u) {
        let level = i32(firstTrailingBit(levels)) + LOWEST_LEVEL;
        let texel = power_of_two(level);
        let first = floor((corners.xy / texel - f32(PAGE_SIDE + 1)) / f32(PAGE_STEP)) + 1.0;
        let span = floor((corners.zw / texel + 1.0) / f32(PAGE_STEP)) - first + 1.0;
        // Whichever is shorter: the pages under the box, or those that are wanted.
        let by_place = span.x * span.y < f32(fresh) && all(abs(first) < vec2f(1e6));
        let count = select(fresh, u32(span.x * span.y), by_place);
        for (var step = thread; step < count; step += BIN_THREADS) {
            var index = first_fresh + step;
            var page: Page;
            if by_place {
                page = Page(view, level, vec2i(first) + vec2i(vec2u(step % u32(span.x), step / u32(span.x))));
                index = find_page(page);
            } else {
                page = named_page(lists[frame.piece.first_page_name + index]);
            }
            let corner = vec2f(page.place * PAGE_STEP);
            if index != NO_PAGE && index >= first_fresh && page.view == view && page.level == level
                && touches(bounds, (corner - 1.0) * texel, (corner + f32(PAGE_SIDE + 1)) * texel) {
                add_pair(placement, index);
            }
        }
    }
}

@compute @workgroup_size(BIN_THREADS)
fn bin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let placement = group.x + DISPATCH_ROW * group.y;
    if placement >= frame.placements {
        return;
    }
    let draw = draw_of(placement);
    let cluster = frame.first_cluster + 4u * (draws[draw].first_cluster + placement - draws[draw].first_placement);
    if HAS_IDS && thread == 0u {
        let last = topology[cluster + 3u].y - 1u;
        lists[placement] = vec2u(draw | (last << DRAW_BITS), topology[cluster + 1u].w);
    }
    let queued = dispatch.raster_pass != RASTER_BLENDED || draws[draw].queue == dispatch.layer / LAYERS;
    if (draws[draw].raster_passes & (1u << dispatch.raster_pass)) == 0u || !queued {
        return;
    }
    let view = target_view(FIRST_LAMP_VIEW + group.z);
    let clip = target_clip(view, draw);
    let extent = bitcast<vec3f>(topology[cluster + 1u].xyz) + 1e-6;
    let centre = vec4f(bitcast<vec3f>(topology[cluster].xyz), 1.0);
    let bounds = Bounds(clip * centre, mat3x4f(clip[0] * extent.x, clip[1] * extent.y, clip[2] * extent.z));
    if !reaches(bounds, vec4f(0.0, 0.0, -1.0, frame.views[view].nearest)) {
        return;
    }
    if TARGET == TARGET_PAGES {
        bin_pages(bounds, placement, view, thread);
    } else {
        bin_tiles(bounds, placement, thread);
    }
}
