//! The buffers that a piece of a picture is drawn in. Pieces take turns with them, so they only ever grow.

use crate::Error;
use crate::device::Gpu;
use crate::effects::Effects;
use crate::job::{FrameRecord, Job};
use crate::records::records;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use inkband_plan::Region;
use wgpu::BufferUsages;

/// The side of a tile, as in `frame.wgsl`.
const TILE: u32 = 32;
/// Words in a shadow page.
const PAGE: u64 = 64 * 64;
/// Words before the table of pages, as in `work.wgsl`.
const COUNTERS: u64 = 256;

/// The lengths of the lists that only drawing can tell. It mirrors the first words of `work.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Room {
    /// Of a cluster and a tile or page.
    pub pairs: u32,
    /// Of shadows.
    pub pages: u32,
    /// That lines may pass through.
    pub cells: u32,
}

impl Room {
    /// Enough for most stills.
    pub const FIRST: Self = Self { pairs: 1 << 18, pages: 1 << 10, cells: 1 << 17 };

    pub const NONE: Self = Self { pairs: 0, pages: 0, cells: 0 };

    /// The most that is kept from piece to piece: each list takes half of a buffer of so many bytes.
    pub fn within(bytes: u64) -> Self {
        let items = |size: u64| (bytes / 2 / size).max(1) as u32;
        Self { pairs: items(8), pages: items(4 * PAGE), cells: items(64) }
    }

    fn each(self, other: Self, pick: impl Fn(u32, u32) -> u32) -> Self {
        let (pairs, pages) = (pick(self.pairs, other.pairs), pick(self.pages, other.pages));
        Self { pairs, pages, cells: pick(self.cells, other.cells) }
    }

    pub fn at_least(self, other: Self) -> Self {
        self.each(other, u32::max)
    }

    pub fn at_most(self, other: Self) -> Self {
        self.each(other, u32::min)
    }

    pub fn holds(self, wanted: Self) -> bool {
        wanted.pairs <= self.pairs && wanted.pages <= self.pages && wanted.cells <= self.cells
    }

    /// With some to spare for the next frame.
    pub fn grown(self, wanted: Self) -> Self {
        self.each(wanted, |has, wants| if wants > has { wants.saturating_add(wants / 2) } else { has })
    }
}

records! {
    pub(crate) struct PieceRecord {
        origin: UVec2,
        pub size: UVec2,
        canvas_origin: UVec2,
        pub canvas_size: UVec2,
        most_pairs: u32,
        most_pages: u32,
        most_cells: u32,
        page_slots: u32,
        first_page_name: u32,
        first_occluded: u32,
        first_pair: u32,
        pub first_cell: u32,
        first_ink: u32,
        pub first_page: u32,
        padding: [u32; 2],
    }
}

/// The scratch buffers, in the order of their bindings. The host has no use for the second, `lists`.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Work = 0,
    Nearnesses = 2,
    Ids,
    Maxima,
    Records,
    Picture,
}

/// Where everything lies while one piece is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub record: PieceRecord,
    /// Of each [`Part`].
    pub bytes: [u64; 7],
}

impl Layout {
    pub fn new(job: &Job, piece: Region, room: Room) -> Self {
        let used = |effect: Effects, amount: u64| if job.effects.has(effect) { amount } else { 0 };
        let area = |size: UVec2| u64::from(size.x) * u64::from(size.y);
        let (origin, size) = (UVec2::new(piece.x, piece.y), UVec2::new(piece.width, piece.height));
        // A cell's strokes begin up to a pixel and a half from its corner, and it needs the pixels past that corner.
        let margin = UVec2::splat(used(Effects::LINES, job.frame.line_reach as u64 + 4).min(1 << 24) as u32);
        let canvas_origin = origin.saturating_sub(margin) / TILE * TILE;
        let end = (origin + size + margin).min(UVec2::from(job.frame.size).map(|side| side.next_multiple_of(64) + 1));
        let canvas_size = end.map(|end| end.next_multiple_of(TILE)) - canvas_origin;

        let (pages, cells) = (used(Effects::SHADOWS, room.pages.into()), used(Effects::LINES, room.cells.into()));
        let (page_slots, occluded) = ((4 * pages).next_power_of_two(), area(job.frame.occlusion_size.into()));
        let first_occluded = u64::from(job.frame.placements) + pages;
        let (first_pair, first_cell) = (first_occluded + occluded, used(Effects::LAYERS, 2 * area(size)));
        let first_page = occluded + used(Effects::LINES, area(size));
        let samples = 16 * area(canvas_size) * (1 + used(Effects::LAYERS, 2));
        Self {
            record: PieceRecord {
                origin,
                size,
                canvas_origin,
                canvas_size,
                most_pairs: room.pairs,
                most_pages: room.pages,
                most_cells: room.cells,
                page_slots: page_slots as u32,
                first_page_name: job.frame.placements,
                first_occluded: first_occluded as u32,
                first_pair: first_pair as u32,
                first_cell: first_cell as u32,
                first_ink: occluded as u32,
                first_page: first_page as u32,
                padding: [0; 2],
            },
            bytes: [
                4 * (COUNTERS + 3 * page_slots),
                8 * (first_pair + u64::from(room.pairs)),
                samples,
                samples,
                4 * (first_page + PAGE * pages),
                16 * (first_cell + 4 * cells),
                4 * area(size),
            ],
        }
    }

    /// The bytes of the largest buffer.
    pub fn largest(&self) -> u64 {
        self.bytes.into_iter().max().unwrap_or(0)
    }
}

#[derive(Debug)]
pub(crate) struct Scratch {
    /// A [`PieceRecord`], then a [`FrameRecord`].
    pub settings: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    /// One for each [`Part`].
    pub parts: Vec<wgpu::Buffer>,
}

impl Scratch {
    pub fn new(gpu: &Gpu) -> Result<Self, Error> {
        let settings = (size_of::<PieceRecord>() + size_of::<FrameRecord>()) as u64;
        Ok(Self {
            settings: gpu.buffer("the frame", settings, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?,
            draws: gpu.storage("the instances", 0)?,
            parts: (0..7).map(|_| gpu.storage("the working memory", 0)).collect::<Result<_, _>>()?,
        })
    }

    pub fn part(&self, part: Part) -> &wgpu::Buffer {
        &self.parts[part as usize]
    }

    /// Makes room for a piece, and queues its settings.
    pub fn prepare(&mut self, gpu: &Gpu, job: &Job, layout: &Layout) -> Result<(), Error> {
        let draws: &[u8] = bytemuck::cast_slice(&job.draws);
        if self.draws.size() < draws.len() as u64 {
            self.draws = gpu.storage("the instances", draws.len() as u64)?;
        }
        for (buffer, bytes) in self.parts.iter_mut().zip(layout.bytes) {
            if buffer.size() < bytes {
                *buffer = gpu.storage("the working memory", bytes)?;
            }
        }
        let settings = [bytemuck::bytes_of(&layout.record), bytemuck::bytes_of(&job.frame)].concat();
        gpu.queue.write_buffer(&self.settings, 0, &settings);
        if !draws.is_empty() {
            gpu.queue.write_buffer(&self.draws, 0, draws);
        }
        gpu.check()
    }
}
