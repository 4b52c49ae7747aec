// What kernels leave for one another: counters, and the hash table of the shadow map pages that are looked up.

@group(0) @binding(8) var<storage, read_write> work: array<atomic<u32>>;

// The first four words are `Capacity` in `scratch.rs`. They are read back, and tell whether a list was too short.
const PAIRS_TO_DRAW = 4u;
const CELL_COUNT = 5u;
const CELLS_TO_TRACE = 6u;
// Pages before the first are done with; those from the second on have been marked since the last binning.
const FIRST_FRESH_PAGE = 7u;
const FIRST_UNBINNED_PAGE = 8u;
const LAYER_FOUND = 9u;
const PAIR_COUNT = 10u;
// The next two are declared in `finder/findings.rs`.

// The lengths of a search's four lists of blocks.
const BLOCK_COUNTS = 16u;
// For opaque surfaces and then blended ones, the corners of the pixels that they may cover, the first inverted.
const COVERED = 20u;
// For each view, a bit for each of its levels that has a page.
const LEVEL_MASKS = 28u;

fn first_covered() -> u32 {
    return COVERED + 4u * u32(dispatch.raster_pass == RASTER_BLENDED);
}

// The first pixel of the whole workgroups that hold all that this pass may cover, and the pixel after their last.
fn covered_window() -> vec4i {
    const GROUP = vec2u(GROUP_WIDTH, GROUP_HEIGHT);
    let first = first_covered();
    let low = ~vec2u(atomicLoad(&work[first]), atomicLoad(&work[first + 1u]));
    let high = vec2u(atomicLoad(&work[first + 2u]), atomicLoad(&work[first + 3u]));
    return vec4i(vec4u(low / GROUP * GROUP, (high / GROUP + 1u) * GROUP));
}

// Pages overlap by five texels, so that a filter of six by six never needs two.
const PAGE_STEP = PAGE_SIDE - 5;
const LOWEST_LEVEL = -8;
const NO_PAGE = 0xffffffffu;

struct Page {
    view: u32,
    level: i32,
    place: vec2i,
}

// Neither word is ever 0, which marks a free slot.
fn page_name(page: Page) -> vec2u {
    let place = bitcast<vec2u>(page.place) << vec2u(8u);
    return place | vec2u(page.view, u32(page.level - LOWEST_LEVEL + 1));
}

fn named_page(name: vec2u) -> Page {
    return Page(name.x & 255u, i32(name.y & 255u) + LOWEST_LEVEL - 1, bitcast<vec2i>(name) >> vec2u(8u));
}

// The hash table follows the counters. A slot has three words: the two of a page's name, and its index.
fn page_slot(name: vec2u, probe: u32) -> u32 {
    let mixed = name.x * 0x9e3779b1u + name.y * 0x85ebca6bu;
    let hash = ((mixed ^ (mixed >> 15u)) * 0xc2b2ae35u) >> 10u;
    return COUNTERS + 3u * ((hash + probe) & (frame.piece.page_slots - 1u));
}

// A table that needs more than this is treated as too small.
const MOST_PROBES = 64u;

fn find_page(page: Page) -> u32 {
    let name = page_name(page);
    var found = NO_PAGE;
    for (var probe = 0u; probe < MOST_PROBES; probe++) {
        let slot = page_slot(name, probe);
        let first = atomicLoad(&work[slot]);
        if first == name.x && atomicLoad(&work[slot + 1u]) == name.y {
            found = atomicLoad(&work[slot + 2u]);
            break;
        }
        if first == 0u {
            break;
        }
    }
    return select(NO_PAGE, found, found < frame.piece.most_pages);
}

// Writes a word if it is free. Returns what it held before.
fn claim(word: u32, value: u32) -> u32 {
    var held = atomicLoad(&work[word]);
    while held == 0u {
        let swap = atomicCompareExchangeWeak(&work[word], 0u, value);
        held = swap.old_value;
        if swap.exchanged {
            break;
        }
    }
    return held;
}

// A slot's first word goes to whoever comes first, and its second to the first of those who share that.
fn want_page(page: Page) {
    let name = page_name(page);
    var probe = 0u;
    for (; probe < MOST_PROBES; probe++) {
        let slot = page_slot(name, probe);
        let first = claim(slot, name.x);
        if first != 0u && first != name.x {
            continue;
        }
        let second = claim(slot + 1u, name.y);
        if second == 0u {
            let index = atomicAdd(&work[PAGE_COUNT], 1u);
            atomicStore(&work[slot + 2u], index);
            atomicOr(&work[LEVEL_MASKS + page.view], 1u << u32(page.level - LOWEST_LEVEL));
            if index < frame.piece.most_pages {
                lists[frame.piece.first_page_name + index] = name;
            }
        }
        if second == 0u || second == name.y {
            break;
        }
    }
    if probe == MOST_PROBES {
        atomicMax(&work[PAGE_COUNT], frame.piece.most_pages + 1u);
    }
}
