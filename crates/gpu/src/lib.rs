//! The GPU back end. Internal to inkband: use the `inkband` crate.
//!
//! It draws the CPU back end's picture with compute shaders alone, and needs no optional feature of an adapter. It
//! can also take over the part of finding lines that works on every pixel.
//!
//! A region that is too large to draw at once is cut into pieces, which give the same pixels.

mod atlas;
mod device;
mod error;
mod finder;
mod job;
mod kernels;
mod materials;
mod meshes;
mod passes;
mod present;
mod scratch;

pub use device::{SharedDevice, Submitter};
pub use error::Error;
pub use present::Presenter;
pub use wgpu;

use device::{Gpu, Mapping, failed};
use inkband_plan::{Frame, Region, ShadeMap};
use job::PackedFrame;
use materials::Materials;
use meshes::LastMeshes;
use passes::{Passes, Schedule};
use scratch::{Capacity, Layout, Scratch, ScratchBuffer};
use std::sync::Arc;
use wgpu::BufferUsages;

/// The most bytes in one working buffer, unless a piece cannot be cut any smaller.
const BUDGET: u64 = 512 << 20;
/// The longest side of a piece, which keeps dispatches within every adapter's limits.
const LONGEST: u32 = 16_384;
/// A piece is not cut below this side.
const SHORTEST: u32 = 16;
/// How many buffers that have been read back are kept for later frames.
const SPARES: usize = 4;

/// Draws frames on the best adapter.
#[derive(Debug)]
pub struct Renderer {
    gpu: Gpu,
    /// Makes the shade maps.
    cpu: inkband_cpu::Renderer,
    passes: Passes,
    scratch: Scratch,
    capacity: Capacity,
    budget: u64,
    meshes: LastMeshes,
    materials: Option<Arc<Materials>>,
    spares: Vec<wgpu::Buffer>,
    /// Takes the pixels in place of main memory.
    target: Option<present::TargetTexture>,
}

/// A frame that has been submitted, for [`Renderer::finish`] of the same renderer.
#[derive(Debug)]
#[must_use = "the picture is lost unless it is finished"]
pub struct Pending {
    job: Box<PackedFrame>,
    region: Region,
    /// `None` if the region has to be drawn in pieces.
    readback: Option<Readback>,
}

/// A piece on its way to main memory: its pixels, then the capacity that it wanted.
#[derive(Debug)]
struct Readback {
    buffer: wgpu::Buffer,
    picture_bytes: u64,
    capacity: Capacity,
    mapping: Mapping,
}

impl Renderer {
    /// Opens the best adapter, which may be a software one.
    pub fn new() -> Result<Self, Error> {
        Self::on(Gpu::open()?)
    }

    fn on(gpu: Gpu) -> Result<Self, Error> {
        let (passes, scratch, budget) = (Passes::new(&gpu)?, Scratch::new(&gpu)?, BUDGET.min(gpu.binding_limit));
        let capacity = Capacity::FIRST.at_most(Capacity::within(budget));
        Ok(Self {
            gpu,
            cpu: inkband_cpu::Renderer::new(),
            passes,
            scratch,
            capacity,
            budget,
            meshes: LastMeshes::default(),
            materials: None,
            spares: Vec::new(),
            target: None,
        })
    }

    /// The adapter's name.
    pub fn adapter(&self) -> &str {
        &self.gpu.name
    }

    /// Whether the adapter is the CPU in disguise.
    pub fn is_software(&self) -> bool {
        self.gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Takes over the reference pictures of an inker, and their filters.
    pub fn line_finder(&self) -> Result<Box<dyn inkband_lines::LineFinder>, Error> {
        Ok(Box::new(finder::Finder::new(self.gpu.clone(), self.meshes.clone(), self.budget)?))
    }

    /// Keeps each working buffer within about so many bytes, by drawing in more pieces. The pixels stay the same.
    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes.min(self.gpu.binding_limit);
        self.capacity = self.capacity.at_most(Capacity::within(self.budget));
    }

    /// Starts to draw a region that lies within the picture. Any number of frames can be under way at once.
    pub fn submit(&mut self, frame: &Frame, region: Region) -> Result<Pending, Error> {
        check_region(frame, region)?;
        self.submit_with(frame, region, self.cpu.shade_map(frame, region))
    }

    /// The same, given the region's shade map.
    pub fn submit_with(
        &mut self,
        frame: &Frame,
        region: Region,
        shade_map: Option<ShadeMap>,
    ) -> Result<Pending, Error> {
        check_region(frame, region)?;
        self.gpu.check()?;
        let meshes = self.meshes.update(&self.gpu, frame)?;
        let materials = match self.materials.take() {
            Some(materials) if Arc::ptr_eq(&materials.source, &frame.materials) => materials,
            last => Arc::new(Materials::upload(&self.gpu, &frame.materials, last.as_deref())?),
        };
        self.materials = Some(materials.clone());
        let job = Box::new(PackedFrame::new(frame, shade_map, meshes, materials)?);
        let readback = self.submit_piece(&job, region, self.capacity)?;
        Ok(Pending { job, region, readback })
    }

    /// Waits for a frame, and lends `take` its pixels: straight-alpha sRGB RGBA8, top row first, tightly packed.
    pub fn finish<T>(&mut self, pending: Pending, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let Pending { job, region, readback } = pending;
        if let Some(readback) = self.wait_for_piece(&job, region, readback)? {
            return self.read(readback, take);
        }

        let (row, mut pixels) = (4 * region.width as usize, Vec::new());
        let bytes = row.saturating_mul(region.height as usize);
        pixels.try_reserve_exact(bytes).map_err(|_| Error::Device("main memory cannot hold the region".into()))?;
        pixels.resize(bytes, 0);
        let mut pieces = Vec::from(halves(region));
        while let Some(piece) = pieces.pop() {
            let readback = self.submit_piece(&job, piece, self.capacity)?;
            let Some(readback) = self.wait_for_piece(&job, piece, readback)? else {
                pieces.extend(halves(piece));
                continue;
            };
            let first = (piece.y - region.y) as usize * row + 4 * (piece.x - region.x) as usize;
            self.read(readback, |drawn| {
                for (from, to) in drawn.chunks(4 * piece.width as usize).zip(pixels[first..].chunks_mut(row)) {
                    to[..from.len()].copy_from_slice(from);
                }
            })?;
        }
        Ok(take(&pixels))
    }

    /// Submits a piece, unless it should be cut smaller.
    fn submit_piece(
        &mut self,
        job: &PackedFrame,
        piece: Region,
        capacity: Capacity,
    ) -> Result<Option<Readback>, Error> {
        let (layout, side) = (Layout::new(job, piece, capacity), piece.width.max(piece.height));
        // Cutting a piece does little once the lines' margin or the frame's own lists take most of the memory.
        let least = Layout::new(job, Region { width: 1, height: 1, ..piece }, Capacity::NONE).largest();
        let budget = self.budget.max(2 * least).min(self.gpu.binding_limit);
        if side > LONGEST || side > SHORTEST && least < budget && layout.largest() > budget {
            return Ok(None);
        }
        self.scratch.prepare(&self.gpu, job, &layout)?;
        let mut encoder = self.passes.record(&self.gpu, Schedule::of_piece(&self.gpu, job, &layout), &self.scratch)?;

        let (picture_bytes, capacity_bytes) =
            (layout.bytes[ScratchBuffer::Picture as usize], size_of::<Capacity>() as u64);
        let picture_bytes = self.keep_on_device(&mut encoder, piece).unwrap_or(picture_bytes);
        let bytes = picture_bytes + capacity_bytes;
        let buffer = match self.spares.iter().position(|spare| spare.size() >= bytes) {
            Some(index) => self.spares.remove(index),
            None => self.gpu.buffer("the picture", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?,
        };
        encoder.copy_buffer_to_buffer(self.scratch.part(ScratchBuffer::Picture), 0, &buffer, 0, picture_bytes);
        encoder.copy_buffer_to_buffer(
            self.scratch.part(ScratchBuffer::Work),
            0,
            &buffer,
            picture_bytes,
            capacity_bytes,
        );
        let mapping = self.gpu.submit_to_read(encoder.finish(), &buffer)?;
        Ok(Some(Readback { buffer, picture_bytes, capacity, mapping }))
    }

    /// Waits for a piece, and draws it again for as long as a list was too short. `None` if it has to be cut.
    fn wait_for_piece(
        &mut self,
        job: &PackedFrame,
        piece: Region,
        mut next: Option<Readback>,
    ) -> Result<Option<Readback>, Error> {
        while let Some(readback) = next {
            self.gpu.wait(&readback.mapping)?;
            let view = readback.buffer.get_mapped_range(..).map_err(failed)?;
            let wanted: Capacity =
                bytemuck::pod_read_unaligned(&view[readback.picture_bytes as usize..][..size_of::<Capacity>()]);
            drop(view);
            if readback.capacity.holds(wanted) {
                self.capacity = self.capacity.eased(wanted);
                return Ok(Some(readback));
            }
            let capacity = readback.capacity.grown(wanted);
            self.capacity = self.capacity.at_least(capacity.at_most(Capacity::within(self.budget)));
            self.read(readback, |_| ())?;
            next = self.submit_piece(job, piece, capacity)?;
        }
        Ok(None)
    }

    fn read<T>(&mut self, readback: Readback, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let result = take(&readback.buffer.get_mapped_range(..).map_err(failed)?[..readback.picture_bytes as usize]);
        readback.buffer.unmap();
        self.spares.insert(0, readback.buffer);
        self.spares.truncate(SPARES);
        Ok(result)
    }
}

fn check_region(frame: &Frame, region: Region) -> Result<(), Error> {
    let within = |start: u32, length: u32, side: u32| length > 0 && length <= side.saturating_sub(start);
    let is_within = within(region.x, region.width, frame.size[0]) && within(region.y, region.height, frame.size[1]);
    if is_within { Ok(()) } else { Err(Error::Region) }
}

/// Cuts across the longer side.
fn halves(piece: Region) -> [Region; 2] {
    let Region { x, y, width, height } = piece;
    if width > height {
        [Region { width: width / 2, ..piece }, Region { x: x + width / 2, width: width - width / 2, ..piece }]
    } else {
        [Region { height: height / 2, ..piece }, Region { y: y + height / 2, height: height - height / 2, ..piece }]
    }
}
