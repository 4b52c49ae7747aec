// Lays out each tile that shows anything as the CPU reads it, and fills in its entry. One workgroup a tile.

const TILE_THREADS = 256u;
const TILE_PIXELS = u32(REFERENCE_TILE * REFERENCE_TILE);
// Each thread has so many pairs of neighbouring pixels, since two slots share a word.
const PAIRS = TILE_PIXELS / 2u / TILE_THREADS;
const CELLS_ACROSS = u32(REFERENCE_TILE / REFERENCE_CELL);

// A hash table of the tile's ids. One that finds no place is listed again for each of its pixels.
const TABLE_SIZE = 1024u;
const TABLE_PROBES = 24u;
var<workgroup> table: array<atomic<u32>, TABLE_SIZE>;
var<workgroup> table_slots: array<u32, TABLE_SIZE>;
var<workgroup> slot_count: atomic<u32>;
var<workgroup> farthest: array<atomic<u32>, CELLS_ACROSS * CELLS_ACROSS>;
var<workgroup> has_glass: atomic<u32>;
var<workgroup> has_paint: atomic<u32>;
// Where the tile, its triangles and its glass lie in `findings`; 0 for what is not written.
var<workgroup> places: vec3u;

// An id's place in the table, or else `TABLE_SIZE` plus a slot of its own.
fn listed(id: u32) -> u32 {
    for (var probe = 0u; probe < TABLE_PROBES; probe++) {
        let place = (((id * 0x9e3779b1u) >> 16u) + probe) % TABLE_SIZE;
        var held = atomicLoad(&table[place]);
        while held == 0u {
            let swap = atomicCompareExchangeWeak(&table[place], 0u, id);
            held = select(swap.old_value, id, swap.exchanged);
            if swap.exchanged {
                table_slots[place] = atomicAdd(&slot_count, 1u);
            }
        }
        if held == id {
            return place;
        }
    }
    return TABLE_SIZE + atomicAdd(&slot_count, 1u);
}

fn is_smooth(a: Sample, b: Sample) -> bool {
    return a.id == b.id
        || (all(island_at(a) == island_at(b)) && is_level(b, a, 3.0) && distance(normal_at(a), normal_at(b)) < 0.2);
}

// Whether the colour changes sharply within a surface, over a pixel and the next two along an axis.
fn is_paint(pixel: vec2i, way: vec2i) -> bool {
    let a = sample_of(pixel);
    let b = sample_of(pixel + way);
    let c = sample_of(pixel + 2 * way);
    let ends = color_fields(surfaces[a.index].y) + color_fields(surfaces[c.index].y);
    let bend = abs(ends - 2 * color_fields(surfaces[b.index].y));
    return bend.r + bend.g + bend.b > 24 && shows(a) && shows(b) && shows(c)
        && ((is_smooth(a, b) && is_smooth(c, b)) || cut_at(b) > 0.0);
}

// The nearness and the rough alpha of the nearest blended surface.
fn glass_at(pixel: vec2i) -> vec2f {
    let words = visible[visibility_index(pixel, u32(BLENDING))];
    if !BLENDING || words.x == 0u {
        return vec2f(0.0);
    }
    let draw = triangle_of(words.x).draw;
    let alpha = materials[draws[draw].material].color.a * select(1.0, 0.5, draw_has(draw, ALPHA_VARIES));
    return vec2f(bitcast<f32>(words.y), alpha);
}

// The number within its tile of one of a thread's pixels.
fn own_pixel(thread: u32, step: u32) -> u32 {
    return 2u * (thread + step / 2u * TILE_THREADS) + step % 2u;
}

fn place_in_tile(number: u32) -> vec2i {
    return vec2i(i32(number) % REFERENCE_TILE, i32(number) / REFERENCE_TILE);
}

fn allot(tile: vec2i) {
    let count = atomicLoad(&slot_count);
    let glass = atomicLoad(&has_glass);
    let size = select(0u, TILE_WORDS + 2u * count + 2u * TILE_PIXELS * glass, count + glass > 0u);
    let first = first_tile() + atomicAdd(&work[TILE_WORD_COUNT], size);
    let entry = entry_of(tile);
    findings[entry + ENTRY_FIRST] = select(0u, first, size > 0u);
    findings[entry + ENTRY_TRIANGLES] = count;
    findings[entry + ENTRY_GLASS] = glass;
    findings[entry + ENTRY_PAINTED] = atomicLoad(&has_paint);
    let fits = size > 0u && first + size <= frame.search.most_words;
    places = u32(fits) * vec3u(first, first + TILE_WORDS, glass * (first + TILE_WORDS + 2u * count));
}

@compute @workgroup_size(TILE_THREADS)
fn pack_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var place = thread; place < TABLE_SIZE; place += TILE_THREADS) {
        atomicStore(&table[place], 0u);
    }
    if thread < CELLS_ACROSS * CELLS_ACROSS {
        atomicStore(&farthest[thread], 0xffffffffu);
        atomicStore(&slot_count, 0u);
        atomicStore(&has_glass, 0u);
        atomicStore(&has_paint, 0u);
    }
    workgroupBarrier();

    let corner = vec2i(group.xy) * REFERENCE_TILE;
    var own: array<u32, 2u * PAIRS>;
    for (var step = 0u; step < 2u * PAIRS; step++) {
        let within = place_in_tile(own_pixel(thread, step));
        let sample = sample_of(corner + within);
        let cell = u32(within.y / REFERENCE_CELL) * CELLS_ACROSS + u32(within.x / REFERENCE_CELL);
        if bitcast<u32>(sample.nearness) < atomicLoad(&farthest[cell]) {
            atomicMin(&farthest[cell], bitcast<u32>(sample.nearness));
        }
        if glass_at(corner + within).x > 0.0 {
            atomicStore(&has_glass, 1u);
        }
        if shows(sample) {
            own[step] = listed(sample.id);
            for (var axis = 0u; axis < 2u && is_wanted(FILTER_PAINTED) && atomicLoad(&has_paint) == 0u; axis++) {
                if within[axis] < REFERENCE_TILE - 2 && is_paint(corner + within, axis_of(axis)) {
                    atomicStore(&has_paint, 1u);
                }
            }
        }
    }
    workgroupBarrier();
    if thread == 0u {
        allot(vec2i(group.xy));
    }
    let first = workgroupUniformLoad(&places);
    if first.x == 0u {
        return;
    }

    var slots = 0u;
    for (var step = 0u; step < 2u * PAIRS; step++) {
        let number = own_pixel(thread, step);
        let pixel = corner + place_in_tile(number);
        let sample = sample_of(pixel);
        findings[first.x + TILE_NEARNESS + number] = bitcast<u32>(sample.nearness);
        findings[first.x + TILE_COLORS + number] = bitcast<u32>(surfaces[sample.index].y);
        var slot = 0u;
        if shows(sample) {
            slot = select(own[step] - TABLE_SIZE, table_slots[own[step] % TABLE_SIZE], own[step] < TABLE_SIZE);
            let drawn = triangle_at(sample);
            findings[first.y + 2u * slot] = drawn.draw;
            findings[first.y + 2u * slot + 1u] = drawn.triangle;
        }
        slots = (slots >> 16u) | (slot << 16u);
        if step % 2u == 1u {
            findings[first.x + TILE_SLOTS + number / 2u] = slots;
        }
        if first.z != 0u {
            let glass = bitcast<vec2u>(glass_at(pixel));
            findings[first.z + 2u * number] = glass.x;
            findings[first.z + 2u * number + 1u] = glass.y;
        }
    }
    if thread < CELLS_ACROSS * CELLS_ACROSS {
        findings[first.x + TILE_FARTHEST + thread] = atomicLoad(&farthest[thread]);
    }
}
