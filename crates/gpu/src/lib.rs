//! The GPU back end. Internal to inkband: use the `inkband` crate.
//!
//! It draws the CPU back end's picture with compute shaders alone, and needs no optional feature of an adapter.
//! A region that is too large to draw at once is cut into pieces, which give the same pixels.

mod device;
mod effects;
mod error;
mod job;
mod kernels;
mod meshes;
mod paints;
mod passes;
mod present;
mod records;
mod scratch;
mod texels;

pub use device::{Courier, Shared};
pub use error::Error;
pub use present::Presenter;
pub use wgpu;

use device::Gpu;
use inkband_plan::{Frame, Region};
use job::Job;
use meshes::Meshes;
use paints::Paints;
use passes::Passes;
use scratch::{Layout, Part, Room, Scratch};
use std::sync::{Arc, mpsc};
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
    passes: Passes,
    scratch: Scratch,
    room: Room,
    budget: u64,
    meshes: Option<Arc<Meshes>>,
    paints: Option<Arc<Paints>>,
    spares: Vec<wgpu::Buffer>,
    /// Takes the pixels in place of main memory.
    canvas: Option<present::Canvas>,
}

/// A frame that has been submitted, for [`Renderer::finish`] of the same renderer.
#[derive(Debug)]
#[must_use = "the picture is lost unless it is finished"]
pub struct Pending {
    job: Box<Job>,
    region: Region,
    /// `None` if the region has to be drawn in pieces.
    flight: Option<Flight>,
}

/// A piece on its way to main memory: its pixels, then the room that it wanted.
#[derive(Debug)]
struct Flight {
    buffer: wgpu::Buffer,
    picture_bytes: u64,
    room: Room,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Renderer {
    /// Opens the best adapter, which may be a software one.
    pub fn new() -> Result<Self, Error> {
        Self::on(Gpu::open()?)
    }

    fn on(gpu: Gpu) -> Result<Self, Error> {
        let (passes, scratch, budget) = (Passes::new(&gpu)?, Scratch::new(&gpu)?, BUDGET.min(gpu.binding_limit));
        let room = Room::FIRST.at_most(Room::within(budget));
        Ok(Self { gpu, passes, scratch, room, budget, meshes: None, paints: None, spares: Vec::new(), canvas: None })
    }

    /// The adapter's name.
    pub fn adapter(&self) -> &str {
        &self.gpu.name
    }

    /// Keeps each working buffer within about so many bytes, by drawing in more pieces. The pixels stay the same.
    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes.min(self.gpu.binding_limit);
        self.room = self.room.at_most(Room::within(self.budget));
    }

    /// Starts to draw a region that lies within the picture. Any number of frames can be under way at once.
    pub fn submit(&mut self, frame: &Frame, region: Region) -> Result<Pending, Error> {
        let within = |start: u32, length: u32, side: u32| length > 0 && length <= side.saturating_sub(start);
        if !within(region.x, region.width, frame.size[0]) || !within(region.y, region.height, frame.size[1]) {
            return Err(Error::Region);
        }
        self.gpu.check()?;
        let meshes = Meshes::update(&self.gpu, self.meshes.take(), frame.geometry, frame.geometry_stamp)?;
        self.meshes = Some(meshes.clone());
        let paints = match self.paints.take() {
            Some(paints) if Arc::ptr_eq(&paints.source, &frame.paints) => paints,
            last => Arc::new(Paints::upload(&self.gpu, &frame.paints, last.as_deref())?),
        };
        self.paints = Some(paints.clone());
        let job = Box::new(Job::new(frame, meshes, paints)?);
        let flight = self.launch(&job, region, self.room)?;
        Ok(Pending { job, region, flight })
    }

    /// Waits for a frame, and lends `take` its pixels: straight-alpha sRGB RGBA8, top row first, tightly packed.
    pub fn finish<T>(&mut self, pending: Pending, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let Pending { job, region, flight } = pending;
        if let Some(flight) = self.land(&job, region, flight)? {
            return self.read(flight, take);
        }

        let (row, mut pixels) = (4 * region.width as usize, Vec::new());
        let bytes = row.saturating_mul(region.height as usize);
        pixels.try_reserve_exact(bytes).map_err(|_| Error::Device("main memory cannot hold the region".into()))?;
        pixels.resize(bytes, 0);
        let mut pieces = Vec::from(halves(region));
        while let Some(piece) = pieces.pop() {
            let flight = self.launch(&job, piece, self.room)?;
            let Some(flight) = self.land(&job, piece, flight)? else {
                pieces.extend(halves(piece));
                continue;
            };
            let first = (piece.y - region.y) as usize * row + 4 * (piece.x - region.x) as usize;
            self.read(flight, |drawn| {
                for (from, to) in drawn.chunks(4 * piece.width as usize).zip(pixels[first..].chunks_mut(row)) {
                    to[..from.len()].copy_from_slice(from);
                }
            })?;
        }
        Ok(take(&pixels))
    }

    /// Submits a piece, unless it should be cut smaller.
    fn launch(&mut self, job: &Job, piece: Region, room: Room) -> Result<Option<Flight>, Error> {
        let (layout, side) = (Layout::new(job, piece, room), piece.width.max(piece.height));
        // Cutting a piece does little once the lines' margin or the frame's own lists take most of the room.
        let least = Layout::new(job, Region { width: 1, height: 1, ..piece }, Room::NONE).largest();
        let budget = self.budget.max(2 * least).min(self.gpu.binding_limit);
        if side > LONGEST || side > SHORTEST && least < budget && layout.largest() > budget {
            return Ok(None);
        }
        self.scratch.prepare(&self.gpu, job, &layout)?;
        let mut encoder = self.passes.record(&self.gpu, job, &layout, &self.scratch)?;

        let (picture_bytes, room_bytes) = (layout.bytes[Part::Picture as usize], size_of::<Room>() as u64);
        let picture_bytes = self.keep_on_device(&mut encoder, piece).unwrap_or(picture_bytes);
        let bytes = picture_bytes + room_bytes;
        let buffer = match self.spares.iter().position(|spare| spare.size() >= bytes) {
            Some(index) => self.spares.remove(index),
            None => self.gpu.buffer("the picture", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?,
        };
        encoder.copy_buffer_to_buffer(self.scratch.part(Part::Picture), 0, &buffer, 0, picture_bytes);
        encoder.copy_buffer_to_buffer(self.scratch.part(Part::Work), 0, &buffer, picture_bytes, room_bytes);
        let commands = encoder.finish();
        let submission = self.gpu.submit(commands)?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Ok(Some(Flight { buffer, picture_bytes, room, submission, mapped }))
    }

    /// Waits for a piece, and draws it again for as long as a list was too short. `None` if it has to be cut.
    fn land(&mut self, job: &Job, piece: Region, mut next: Option<Flight>) -> Result<Option<Flight>, Error> {
        while let Some(flight) = next {
            let wait = wgpu::PollType::Wait { submission_index: Some(flight.submission.clone()), timeout: None };
            self.gpu.guard(|| self.gpu.device.poll(wait))?.map_err(failed)?;
            // On a shared device, another thread may be about to report the mapping.
            flight.mapped.recv().map_err(failed)?.map_err(failed)?;
            let view = flight.buffer.get_mapped_range(..).map_err(failed)?;
            let wanted: Room =
                bytemuck::pod_read_unaligned(&view[flight.picture_bytes as usize..][..size_of::<Room>()]);
            drop(view);
            if flight.room.holds(wanted) {
                return Ok(Some(flight));
            }
            let room = flight.room.grown(wanted);
            self.room = self.room.at_least(room.at_most(Room::within(self.budget)));
            self.read(flight, |_| ())?;
            next = self.launch(job, piece, room)?;
        }
        Ok(None)
    }

    fn read<T>(&mut self, flight: Flight, take: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let result = take(&flight.buffer.get_mapped_range(..).map_err(failed)?[..flight.picture_bytes as usize]);
        flight.buffer.unmap();
        self.spares.insert(0, flight.buffer);
        self.spares.truncate(SPARES);
        Ok(result)
    }
}

fn failed(why: impl std::fmt::Display) -> Error {
    Error::Device(why.to_string())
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
