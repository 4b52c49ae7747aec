//! What a search reads back, which the CPU uses where it lies: counts, an entry for each tile, tiles, and points.

use super::layout::Room;
use crate::scratch::Capacity;
use bytemuck::{Pod, Zeroable, cast_slice, from_bytes};
use glam::IVec2;
use inkband_cpu::gbuffer::{CELL, SIDE, Tile};
use inkband_lines::{Findings, FoundPoint};
use inkband_shaders::constants;
use std::mem::offset_of;

const PIXELS: usize = SIDE * SIDE;

/// The first words of `work`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Counters {
    capacity: Capacity,
    others: [u32; 7],
    tile_words: u32,
    points: u32,
    spare: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// The word where the tile begins; 0 if it shows nothing.
    first: u32,
    triangles: u32,
    /// 1 if it has any.
    glass: u32,
    /// 1 if its colour changes sharply within a surface.
    painted: u32,
}

/// The start of a tile. Its triangles follow, and then its glass.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pixels {
    nearness: [f32; PIXELS],
    colors: [i32; PIXELS],
    slots: [u16; PIXELS],
    farthest: [[f32; SIDE / CELL]; SIDE / CELL],
}

const fn words<T>() -> u32 {
    size_of::<T>() as u32 / 4
}

pub fn wgsl() -> String {
    [
        constants![
            TILE_WORD_COUNT = offset_of!(Counters, tile_words) / 4,
            POINT_COUNT = offset_of!(Counters, points) / 4
        ],
        constants![ENTRY_WORDS = words::<Entry>(), TILE_WORDS = words::<Pixels>(), POINT_WORDS = words::<FoundPoint>()],
        constants![ENTRY_FIRST = offset_of!(Entry, first) / 4, ENTRY_TRIANGLES = offset_of!(Entry, triangles) / 4],
        constants![ENTRY_GLASS = offset_of!(Entry, glass) / 4, ENTRY_PAINTED = offset_of!(Entry, painted) / 4],
        constants![TILE_NEARNESS = offset_of!(Pixels, nearness) / 4, TILE_COLORS = offset_of!(Pixels, colors) / 4],
        constants![TILE_SLOTS = offset_of!(Pixels, slots) / 4, TILE_FARTHEST = offset_of!(Pixels, farthest) / 4],
    ]
    .concat()
}

/// Of so many columns and rows of tiles.
pub fn entry_words(count: IVec2) -> u32 {
    words::<Entry>() * count.element_product() as u32
}

/// How much a search found.
#[derive(Clone, Copy)]
pub struct Counts {
    pub wanted: Room,
    entry_words: u32,
    first_point: u32,
}

impl Counts {
    pub const BYTES: u64 = size_of::<Counters>() as u64;

    pub fn read(bytes: &[u8], tiles: IVec2) -> Self {
        let Counters { capacity, tile_words, points, .. } = *from_bytes(&bytes[..Self::BYTES as usize]);
        let (entry_words, first_point) = (entry_words(tiles), entry_words(tiles) + tile_words);
        let words = first_point.saturating_add(points.saturating_mul(words::<FoundPoint>()));
        Self { wanted: Room { pairs: capacity.pairs, candidates: capacity.cells, words }, entry_words, first_point }
    }
}

/// Of a search that had room for all.
pub fn read(bytes: &[u8], counts: Counts) -> Findings<'_> {
    static NO_NORMALS: [i32; PIXELS] = [0; PIXELS];
    let all: &[u32] = cast_slice(&bytes[Counts::BYTES as usize..]);
    let tile = |entry: &Entry| {
        let (pixels, rest) = all[entry.first as usize..].split_at(words::<Pixels>() as usize);
        let (triangles, rest) = rest.split_at(2 * entry.triangles as usize);
        let Pixels { nearness, colors, slots, farthest } = from_bytes(cast_slice(pixels));
        let (triangles, glass) = (cast_slice(triangles), cast_slice(&rest[..2 * PIXELS * entry.glass as usize]));
        Tile { nearness, slots, normals: &NO_NORMALS, colors, farthest, triangles, glass }
    };
    let entries: &[Entry] = cast_slice(&all[..counts.entry_words as usize]);
    Findings {
        tiles: entries.iter().map(|entry| (entry.first != 0).then(|| tile(entry))).collect(),
        points: cast_slice(&all[counts.first_point as usize..counts.wanted.words as usize]),
    }
}
