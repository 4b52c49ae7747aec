//! Finds lines: draws a frame's reference picture, runs the filters on it, and reads back the points that they give and
//! the tiles that the CPU goes on with.

mod findings;
mod layout;
mod schedule;

pub(crate) use layout::SearchRecord;

use crate::device::{Gpu, Mapping, failed};
use crate::job::PackedFrame;
use crate::materials::Materials;
use crate::meshes::LastMeshes;
use crate::passes::Passes;
use crate::scratch::{Scratch, ScratchBuffer};
use crate::{Error, LONGEST};
use findings::Counts;
use glam::IVec2;
use inkband_cpu::gbuffer::GBuffer;
use inkband_lines::{Findings, LineFinder};
use inkband_plan::{Bands, Component, Frame, ShadedMaterial};
use layout::Room;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use wgpu::BufferUsages;

/// The WGSL of this module's declarations.
pub(crate) fn wgsl() -> String {
    [findings::wgsl(), layout::wgsl(), schedule::wgsl()].concat()
}

/// One for each frame that is under way.
pub(crate) struct Finder {
    gpu: Gpu,
    shared: Arc<Mutex<Shared>>,
    readback: Option<wgpu::Buffer>,
    /// Of that, while it holds the last frame's findings.
    view: Option<wgpu::BufferView>,
}

/// What the finders of one renderer take turns with.
struct Shared {
    passes: Passes,
    scratch: Scratch,
    /// The most bytes in one working buffer.
    budget: u64,
    room: Room,
    meshes: LastMeshes,
    materials: Option<Arc<Materials>>,
    /// With the stamp of their geometry.
    components: Option<(u64, wgpu::Buffer)>,
}

impl Finder {
    pub fn new(gpu: Gpu, meshes: LastMeshes, budget: u64) -> Result<Self, Error> {
        let (passes, scratch) = (Passes::new(&gpu)?, Scratch::new(&gpu)?);
        let shared = Shared { passes, scratch, budget, room: Room::FIRST, meshes, materials: None, components: None };
        Ok(Self { gpu, shared: Arc::new(Mutex::new(shared)), readback: None, view: None })
    }

    /// Searches again for as long as there was too little room.
    fn search(&mut self, frame: &Frame, rows: f32) -> Result<Counts, Error> {
        let mut room = locked(&self.shared).room.for_tiles(GBuffer::count(frame));
        loop {
            if let (Some(view), Some(buffer)) = (self.view.take(), &self.readback) {
                drop(view);
                buffer.unmap();
            }
            let bytes = Counts::BYTES + 4 * u64::from(room.words);
            let buffer = match self.readback.take().filter(|buffer| buffer.size() >= bytes) {
                Some(buffer) => buffer,
                None => {
                    self.gpu.buffer("the lines", bytes + bytes / 4, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?
                }
            };
            let mapping = locked(&self.shared).submit(&self.gpu, frame, rows, room, &buffer)?;
            // This thread may have other work in hand, such as the frame's shade map.
            rayon::yield_local();
            self.gpu.wait(&mapping)?;
            let view = self.view.insert(buffer.get_mapped_range(..).map_err(failed)?);
            let counts = Counts::read(view, GBuffer::count(frame));
            self.readback = Some(buffer);
            if room.holds(counts.wanted) {
                locked(&self.shared).room = room.fitted(counts.wanted);
                return Ok(counts);
            }
            room = room.grown(counts.wanted);
        }
    }
}

impl LineFinder for Finder {
    /// A frame that is too large is left to the CPU. So is one after a fault of the device, which drawing it reports.
    fn find(&mut self, frame: &Frame, rows: f32) -> Option<Findings<'_>> {
        let counts = self.search(frame, rows).ok()?;
        Some(findings::read(self.view.as_ref()?, counts))
    }

    fn another(&self) -> Box<dyn LineFinder> {
        Box::new(Self { gpu: self.gpu.clone(), shared: self.shared.clone(), readback: None, view: None })
    }
}

fn locked(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn submit(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        rows: f32,
        room: Room,
        readback: &wgpu::Buffer,
    ) -> Result<Mapping, Error> {
        let materials = frame.materials.iter().map(unlit).collect();
        let materials = Arc::new(Materials::upload(gpu, &materials, self.materials.take().as_deref())?);
        self.materials = Some(materials.clone());
        let frame = &Frame { capsules: Arc::default(), ..frame.clone() };
        let mut job = PackedFrame::new(frame, None, self.meshes.update(gpu, frame)?, materials)?;
        let layout = layout::place(&mut job, frame, rows, room);
        if layout.largest() > self.budget || layout.record.buffer_size.cmpgt(IVec2::splat(LONGEST as i32)).any() {
            return Err(Error::TooLarge { what: "the lines", needed: layout.largest(), limit: self.budget });
        }
        let components = match self.components.take().filter(|&(stamp, _)| stamp == frame.geometry_stamp) {
            Some((_, components)) => components,
            None => upload_components(gpu, frame)?,
        };
        let (_, components) = self.components.insert((frame.geometry_stamp, components));
        self.scratch.prepare(gpu, &job, &layout)?;
        let mut encoder =
            self.passes.record(gpu, schedule::of_search(gpu, &job, &layout, components), &self.scratch)?;
        encoder.copy_buffer_to_buffer(self.scratch.part(ScratchBuffer::Work), 0, readback, 0, Counts::BYTES);
        let (found, bytes) = (self.scratch.part(ScratchBuffer::Picture), 4 * u64::from(room.words));
        encoder.copy_buffer_to_buffer(found, 0, readback, Counts::BYTES, bytes);
        gpu.submit_to_read(encoder.finish(), readback)
    }
}

/// Without the textures and tables that only shading reads.
fn unlit(material: &ShadedMaterial) -> ShadedMaterial {
    let (matcap, rim_map, shift_map, emission, screens) = Default::default();
    ShadedMaterial { bands: Bands::Smooth, matcap, rim_map, shift_map, emission, screens, ..material.clone() }
}

fn upload_components(gpu: &Gpu, frame: &Frame) -> Result<wgpu::Buffer, Error> {
    let signed = |own: &Component| if own.is_scattered { -own.size } else { own.size };
    let sizes: Vec<f32> = frame.geometry.components.iter().map(signed).collect();
    gpu.upload("the parts", &[bytemuck::cast_slice(&frame.geometry.component_of), bytemuck::cast_slice(&sizes)])
}
