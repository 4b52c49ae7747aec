//! The buffers that a piece of a picture is drawn in. Pieces take turns with them, so they only ever grow.

use crate::Error;
use crate::device::Gpu;
use crate::job::{FrameRecord, PackedFrame};
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};
use inkband_plan::{LAYERS, Region};
use inkband_shaders::{Declared, Effects, Wgsl, constants, records, to_bytes};
use std::mem::offset_of;
use wgpu::BufferUsages;

/// log2 of the side of a tile.
const TILE_BITS: u32 = 5;
const TILE: u32 = 1 << TILE_BITS;
/// The side of a page of a shadow map, in texels.
const PAGE_SIDE: i32 = 64;
/// Words in a page.
const PAGE: u64 = (PAGE_SIDE * PAGE_SIDE) as u64;
/// Words of `work` before the hash table of pages.
pub(crate) const COUNTERS: u32 = 256;

/// The WGSL of this file's declarations.
pub(crate) fn wgsl() -> String {
    let counters = constants![
        MOST_PAIRS = offset_of!(Capacity, pairs) / 4,
        PAGE_COUNT = offset_of!(Capacity, pages) / 4,
        MOST_CELLS = offset_of!(Capacity, cells) / 4,
        MOST_LAYERS = offset_of!(Capacity, layers) / 4,
    ];
    constants![TILE_BITS, PAGE_SIDE, COUNTERS] + &counters + &PieceRecord::declaration()
}

/// The lengths of the lists that only drawing can tell. The kernels count them in the first words of `work`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Capacity {
    /// Of a cluster and a tile or page.
    pub pairs: u32,
    /// Of shadows.
    pub pages: u32,
    /// That lines may pass through.
    pub cells: u32,
    /// Of a render queue's blended surfaces, and one more that is seen to be empty. Even an empty layer costs a dozen
    /// dispatches.
    pub layers: u32,
}

impl Capacity {
    /// Enough for most stills.
    pub const FIRST: Self = Self { pairs: 1 << 18, pages: 1 << 10, cells: 1 << 17, layers: LAYERS as u32 };

    pub const NONE: Self = Self { pairs: 0, pages: 0, cells: 0, layers: 0 };

    /// The most that is kept from piece to piece: each list takes half of a buffer of so many bytes.
    pub fn within(bytes: u64) -> Self {
        let items = |size: u64| (bytes / 2 / size).max(1) as u32;
        Self { pairs: items(8), pages: items(4 * PAGE), cells: items(64), layers: LAYERS as u32 }
    }

    fn each(self, other: Self, pick: impl Fn(u32, u32) -> u32) -> Self {
        let (pairs, pages) = (pick(self.pairs, other.pairs), pick(self.pages, other.pages));
        Self { pairs, pages, cells: pick(self.cells, other.cells), layers: pick(self.layers, other.layers) }
    }

    pub fn at_least(self, other: Self) -> Self {
        self.each(other, u32::max)
    }

    pub fn at_most(self, other: Self) -> Self {
        self.each(other, u32::min)
    }

    pub fn holds(self, wanted: Self) -> bool {
        wanted.pairs <= self.pairs
            && wanted.pages <= self.pages
            && wanted.cells <= self.cells
            && wanted.layers <= self.layers
    }

    /// With some to spare for the next frame.
    pub fn grown(self, wanted: Self) -> Self {
        let grown = self.each(wanted, |has, wants| if wants > has { wants.saturating_add(wants / 2) } else { has });
        // Only drawing the layers tells how many more there are.
        Self { layers: if wanted.layers > self.layers { LAYERS as u32 } else { self.layers }, ..grown }
    }

    /// After a piece that it held. Spare layers take time, so they are given up, one for each piece.
    pub fn eased(self, wanted: Self) -> Self {
        Self { layers: (self.layers - 1).max(wanted.layers + 1).min(LAYERS as u32), ..self }
    }
}

records! {
    /// The rectangle that is being drawn, and where its lists lie.
    pub(crate) struct PieceRecord {
        origin: IVec2,
        pub size: IVec2,
        /// The visibility buffer: whole tiles that hold the piece and every line that can reach it.
        buffer_origin: IVec2,
        pub buffer_size: IVec2,
        pub most_pairs: u32,
        most_pages: u32,
        pub most_cells: u32,
        page_slots: u32,
        /// In `lists`, which begins with the placements.
        first_page_name: u32,
        first_occluded: u32,
        pub first_pair: u32,
        /// In `records`, which begins with the layers' sums.
        pub first_cell: u32,
        first_shade: u32,
        first_capsule: u32,
        /// In `maxima`, which begins with the nearness of the occlusion picture.
        first_ink: u32,
        pub first_page: u32,
    }
}

/// The scratch buffers, in the order of their bindings. The host has no use for the second, `lists`.
#[derive(Clone, Copy)]
pub(crate) enum ScratchBuffer {
    Work = 0,
    FirstSamples = 2,
    LastSamples,
    Maxima,
    Records,
    Picture,
}

/// Where everything lies while one piece is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub record: PieceRecord,
    /// Of each [`ScratchBuffer`].
    pub bytes: [u64; 7],
    /// The most that are drawn of each render queue.
    pub layers: usize,
}

impl Layout {
    pub fn new(job: &PackedFrame, piece: Region, capacity: Capacity) -> Self {
        let used = |effect: Effects, amount: u64| if job.effects.intersects(effect) { amount } else { 0 };
        let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
        let (origin, size) = (UVec2::new(piece.x, piece.y), UVec2::new(piece.width, piece.height));
        // A cell's strokes begin up to a pixel and a half from its corner, and it needs the pixels past that corner.
        let margin = UVec2::splat(used(Effects::LINES, job.frame.line_reach as u64 + 4).min(1 << 24) as u32);
        let buffer_origin = origin.saturating_sub(margin) / TILE * TILE;
        let end = (origin + size + margin).min(job.frame.size.map(|side| side.next_multiple_of(64) + 1));
        let buffer_size = end.map(|end| end.next_multiple_of(TILE)) - buffer_origin;

        let (pages, cells) =
            (used(Effects::SHADOWS, capacity.pages.into()), used(Effects::LINES, capacity.cells.into()));
        let (page_slots, occluded) = ((4 * pages).next_power_of_two(), area(job.frame.occlusion_size));
        let first_occluded = u64::from(job.frame.placements) + pages;
        let (first_pair, first_cell) = (first_occluded + 2 * occluded, used(Effects::BLENDING, 2 * area(size)));
        let first_page =
            occluded + used(Effects::LINES | Effects::CAPSULES, (1 + used(Effects::TONES, 1)) * area(size));
        let first_shade = first_cell + 4 * cells;
        let first_capsule = first_shade + job.shade.len().div_ceil(4) as u64;
        let samples = 16 * area(buffer_size) * (1 + used(Effects::BLENDING, 2));
        Self {
            record: PieceRecord {
                origin: origin.as_ivec2(),
                size: size.as_ivec2(),
                buffer_origin: buffer_origin.as_ivec2(),
                buffer_size: buffer_size.as_ivec2(),
                most_pairs: capacity.pairs,
                most_pages: capacity.pages,
                most_cells: capacity.cells,
                page_slots: page_slots as u32,
                first_page_name: job.frame.placements,
                first_occluded: first_occluded as u32,
                first_pair: first_pair as u32,
                first_cell: first_cell as u32,
                first_shade: first_shade as u32,
                first_capsule: first_capsule as u32,
                first_ink: occluded as u32,
                first_page: first_page as u32,
            },
            bytes: [
                4 * (u64::from(COUNTERS) + 3 * page_slots),
                8 * (first_pair + u64::from(capacity.pairs)),
                samples,
                samples,
                4 * (first_page + PAGE * pages),
                16 * first_capsule + size_of_val(&*job.capsules) as u64,
                4 * area(size),
            ],
            layers: capacity.layers as usize,
        }
    }

    /// The bytes of the largest buffer.
    pub fn largest(&self) -> u64 {
        self.bytes.into_iter().max().unwrap_or(0)
    }
}

#[derive(Debug)]
pub(crate) struct Scratch {
    /// The uniforms of the frame.
    pub frame: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    /// One for each [`ScratchBuffer`].
    pub parts: Vec<wgpu::Buffer>,
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        Ok(Self {
            frame: gpu.buffer("the frame", FrameRecord::SIZE as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?,
            draws: gpu.storage("the instances", 0)?,
            parts: (0..7).map(|_| gpu.storage("the working memory", 0)).collect::<Result<_, _>>()?,
        })
    }

    pub fn part(&self, part: ScratchBuffer) -> &wgpu::Buffer {
        &self.parts[part as usize]
    }

    /// Grows the buffers for a piece, and queues its uniforms.
    pub fn prepare(&mut self, gpu: &Gpu, job: &PackedFrame, layout: &Layout) -> Result<(), Error> {
        let draws = &job.draws;
        if self.draws.size() < draws.len() as u64 {
            self.draws = gpu.storage("the instances", draws.len() as u64)?;
        }
        for (buffer, bytes) in self.parts.iter_mut().zip(layout.bytes) {
            if buffer.size() < bytes {
                *buffer = gpu.storage("the working memory", bytes)?;
            }
        }
        let mut frame = job.frame;
        frame.piece = layout.record;
        gpu.queue.write_buffer(&self.frame, 0, &to_bytes(&[frame]));
        if !draws.is_empty() {
            gpu.queue.write_buffer(&self.draws, 0, draws);
        }
        let PieceRecord { first_shade, first_capsule, .. } = layout.record;
        let lists: [(u32, &[u8]); 2] =
            [(first_shade, bytemuck::cast_slice(&job.shade)), (first_capsule, bytemuck::cast_slice(&job.capsules))];
        for (first, bytes) in lists.into_iter().filter(|(_, bytes)| !bytes.is_empty()) {
            gpu.queue.write_buffer(self.part(ScratchBuffer::Records), 16 * u64::from(first), bytes);
        }
        gpu.check()
    }
}
