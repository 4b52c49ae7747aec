//! Where everything lies in the scratch buffers while a reference picture is searched.

use super::findings::entry_words;
use super::schedule::{BLOCK, FIRST_STAGES};
use crate::job::PackedFrame;
use crate::scratch::{COUNTERS, Layout, PieceRecord};
use glam::{IVec2, IVec4};
use inkband_cpu::gbuffer::{CELL, GBuffer, NORMAL_UNIT, SIDE};
use inkband_lines::{FILLET_SPACING, Filter, INTRICATE, PAINTED_AREA_SIDE};
use inkband_plan::Frame;
use inkband_shaders::{Declared, Effects, Wgsl, codes_of, constants, records};

/// The cells of all the filtered planes, in sixteenths of the picture's pixels.
const PLANE_SIXTEENTHS: u64 = 54;
/// The side of an area of painted lines, with the cells round it that its marks can ink.
const INKED_SIDE: i32 = PAINTED_AREA_SIDE + 4;

records! {
    /// What is looked for in a reference picture.
    pub(crate) struct SearchRecord {
        /// The height that the widths of pens are shares of.
        rows: f32,
        /// A bit for each filter that is wanted.
        pub filters: u32,
        /// Of `findings`.
        most_words: u32,
        /// In `lists`, after the pairs.
        first_blocks: IVec4,
        first_candidate: u32,
        /// In `components`.
        first_size: u32,
    }
}

pub fn wgsl() -> String {
    [
        constants![REFERENCE_TILE = SIDE as i32, REFERENCE_CELL = CELL as i32, NORMAL_UNIT, FILLET_SPACING],
        constants![
            PAINTED_AREA = PAINTED_AREA_SIDE,
            INKED_SIDE,
            INTRICATE_FROM = INTRICATE[0],
            INTRICATE_TO = INTRICATE[1]
        ],
        codes_of("FILTER_", &Filter::ALL),
        SearchRecord::declaration(),
    ]
    .concat()
}

/// The lengths that only a search can tell.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// Of a cluster and a tile.
    pub pairs: u32,
    /// Cells that lines may pass through.
    pub candidates: u32,
    /// That are read back.
    pub words: u32,
}

impl Room {
    /// Enough for a figure on bare paper.
    pub const FIRST: Self = Self { pairs: 1 << 17, candidates: 1 << 18, words: 1 << 21 };

    /// With at least the entries of so many tiles, which the kernels read.
    pub fn for_tiles(self, count: IVec2) -> Self {
        Self { words: self.words.max(entry_words(count)), ..self }
    }

    pub fn holds(self, wanted: Self) -> bool {
        wanted.pairs <= self.pairs && wanted.candidates <= self.candidates && wanted.words <= self.words
    }

    /// After a search that it did not hold.
    pub fn grown(self, wanted: Self) -> Self {
        let grown = |has: u32, wants: u32| if wants > has { wants.saturating_add(wants / 4) } else { has };
        let (pairs, candidates) = (grown(self.pairs, wanted.pairs), grown(self.candidates, wanted.candidates));
        Self { pairs, candidates, words: grown(self.words, wanted.words) }
    }

    /// After one that it held. Spare words take time to read back, so they are given up little by little.
    pub fn fitted(self, wanted: Self) -> Self {
        Self { words: (self.words - self.words / 16).max(wanted.words + wanted.words / 8), ..self }
    }
}

/// Also tells the job what to look for.
pub fn place(job: &mut PackedFrame, frame: &Frame, rows: f32, room: Room) -> Layout {
    let (size, first_pair) = (GBuffer::count(frame) * SIDE as i32, job.frame.placements);
    let product = |size: IVec2| size.as_u64vec2().element_product();
    let [first_blocks @ .., first_candidate] = FIRST_STAGES
        .map(|stage| u64::from(first_pair) + u64::from(room.pairs) + u64::from(stage) * product(size / BLOCK as i32));
    job.frame.search = SearchRecord {
        rows,
        filters: Filter::ALL.iter().map(|&filter| u32::from(filter.is_wanted(frame)) << filter as u32).sum(),
        most_words: room.words,
        first_blocks: first_blocks.map(|first| first as i32).into(),
        first_candidate: first_candidate as u32,
        first_size: frame.geometry.component_of.len() as u32,
    };
    let mut record = PieceRecord::ZEROED;
    (record.buffer_size, record.first_pair) = (size, first_pair);
    (record.most_pairs, record.most_cells) = (room.pairs, room.candidates);

    let (pixels, inked) = (product(size), product(((size - 1) / PAINTED_AREA_SIDE + 1) * INKED_SIDE));
    let samples = 8 * pixels * (1 + u64::from(job.effects.contains(Effects::BLENDING)));
    let bytes = [
        4 * (u64::from(COUNTERS) + inked),
        8 * (first_candidate + u64::from(room.candidates)),
        samples,
        0,
        8 * pixels,
        PLANE_SIXTEENTHS * pixels,
        4 * u64::from(room.words),
    ];
    Layout { record, bytes, layers: 1 }
}
