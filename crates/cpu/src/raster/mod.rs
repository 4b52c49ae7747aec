//! The rasteriser. It fills a visibility buffer, the nearest triangle and its nearness (reversed depth) at each sample,
//! for a small viewport: a tile, a shadow map page or a piece of the SSAO depth buffer. The result is a pure function
//! of the frame, so nothing depends on threads or regions.

mod alpha;
pub mod bins;
mod clip;
mod fill;
mod footprints;
mod layout;
mod prefetch;
mod setup;
mod spans;
mod tiny;
mod vertices;

pub use footprints::Footprints;
pub use layout::SampleLayout;

use crate::shade::hit::ProjectedDraw;
use crate::simd::*;
use bins::DrawCluster;
use glam::IVec2;
use inkband_plan::tolerances::SUBPIXELS;
use inkband_plan::{CLUSTER_TRIANGLES, Frame, RasterPass, ViewProjection, alpha_varies};
use std::ops::Range;

/// The side of a tile, and of any other viewport, in pixels.
pub const TILE_SIZE: usize = 64;
/// Blocks in a row of a visibility buffer: a tile, and its extra column for lines.
pub const STRIDE: usize = TILE_SIZE / 4 + 1;
/// Blocks in a visibility buffer: a tile, and its extra row for lines, padded to whole squares of four by four pixels.
const BLOCKS: usize = STRIDE * (TILE_SIZE + 4);

/// Past this many alpha tests, which is a few for each sample, a viewport gets a depth pre-pass.
const MOST_ALPHA_TESTS: usize = 3 * LANES * BLOCKS;

/// In an id, the slot lies above these bits: [`CREASED`], and a hash of the draw and the patch.
pub const SLOT_SHIFT: u32 = 16;
/// In an id: the triangle has a crease.
pub const CREASED: i32 = 1 << 15;
/// In an id: equal for triangles that shade as one surface.
pub const PATCH: i32 = CREASED - 1;

/// Sixteen samples.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Block<T>(pub [T; LANES]);

/// A square of a projection to rasterise, and how.
pub struct Viewport<'a> {
    pub frame: &'a Frame<'a>,
    pub projection: &'a ViewProjection,
    pub pass: RasterPass,
    pub layout: &'a SampleLayout,
    /// Its top left corner, in half pixels from the projection's centre.
    pub corner: IVec2,
    /// In pixels: [`TILE_SIZE`], or one more.
    pub side: usize,
    /// For depth peeling, the previous layer: only what lies behind it is drawn.
    pub peeled: Option<&'a [Block<f32>]>,
    /// Those of the projection, or of one that differs only in scale; and how many of their pixels make one of its own.
    pub footprints: Option<(&'a Footprints, f32)>,
}

/// An entry in a visibility buffer's table of triangles, which its ids index.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct TriangleSlot {
    /// An index into the visibility buffer's draws.
    pub local_draw: u32,
    pub triangle: u32,
}

/// The nearest triangle and its depth, at each sample of a viewport.
pub struct VisibilityBuffer {
    /// The depth buffer; 0 for the background.
    pub nearness: Vec<Block<f32>>,
    /// Triangle ids. Undefined for the background, and in a depth-only pass.
    pub ids: Vec<Block<i32>>,
    pub slots: Vec<TriangleSlot>,
    /// The frame's draws that reach the viewport, in order.
    pub draws: Vec<u32>,
    /// For each of those, its first slot.
    starts: Vec<usize>,
    pending: alpha::Pending,
    /// The current cluster's projected vertices: x and y in subpixels from the corner, as bits, then nearness.
    vertices: Vec<[f32; 4]>,
    /// Or, if it is large, those of its triangles that may reach the viewport.
    reaching: footprints::List,
    queues: Box<fill::Queues>,
}

impl Default for VisibilityBuffer {
    fn default() -> Self {
        let (nearness, ids) = (vec![Block::default(); BLOCKS], vec![Block::default(); BLOCKS]);
        let vertices = vec![[0.0; 4]; vertices::VERTICES];
        let (slots, draws, starts, pending, queues) = Default::default();
        Self { nearness, ids, slots, draws, starts, pending, vertices, reaching: [0; _], queues }
    }
}

impl VisibilityBuffer {
    /// Rasterises clusters, which come in draw order. The depth buffer starts as `initial`, or else cleared.
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        viewport: &Viewport,
        items: &[DrawCluster],
        initial: Option<&[Block<f32>]>,
    ) {
        clear(simd, &mut self.nearness, viewport, initial);
        if self.draw_in_order(simd, viewport, items, MOST_ALPHA_TESTS) {
            return;
        }
        // Deep foliage. A depth pre-pass from front to back spares the alpha tests of what is hidden.
        self.draw_in_order(simd, viewport, &front_to_back(viewport, items), usize::MAX);
        if matches!(viewport.pass, RasterPass::Shadow | RasterPass::Occlusion) {
            return;
        }
        // Each sample then goes to the first triangle that reaches its depth, as it would have without the pre-pass.
        let initial_of = |index: usize| initial.map_or([0.0; LANES], |initial| initial[index].0);
        for (index, block) in self.nearness.iter_mut().enumerate() {
            let initial = initial_of(index);
            block.0 = std::array::from_fn(|lane| block.0[lane].next_down().max(initial[lane]));
        }
        let lowered = self.nearness.clone();
        self.draw_in_order(simd, viewport, items, usize::MAX);
        // Rounding can cull a sliver that the pre-pass drew. Its samples have no id, so they are emptied.
        for (index, (block, lowered)) in self.nearness.iter_mut().zip(lowered).enumerate() {
            let initial = initial_of(index);
            block.0 =
                std::array::from_fn(|lane| if block.0[lane] > lowered.0[lane] { block.0[lane] } else { initial[lane] });
        }
    }

    /// Gives up, and returns false, once the alpha of more than `most_tests` samples has been tested.
    fn draw_in_order<S: Simd>(
        &mut self,
        simd: S,
        viewport: &Viewport,
        items: &[DrawCluster],
        most_tests: usize,
    ) -> bool {
        self.slots.clear();
        self.draws.clear();
        self.starts.clear();
        let mut tests = 0;
        for items in items.chunk_by(|a, b| a.draw == b.draw) {
            let draw = &viewport.frame.draws[items[0].draw as usize];
            let material = &viewport.frame.materials[draw.shaded_material as usize];
            let Some(alphas) = viewport.pass.keeps(draw, material) else { continue };
            let projected = ProjectedDraw::new(viewport.frame.geometry, draw, &viewport.projection.clip);
            self.draws.push(items[0].draw);
            self.starts.push(self.slots.len());
            for (index, item) in items.iter().enumerate() {
                if self.slots.len() + CLUSTER_TRIANGLES > 1 << (32 - SLOT_SHIFT) {
                    self.drop_hidden_slots();
                }
                let next = items.get(index + 1).map(|next| &viewport.frame.geometry.clusters[next.cluster as usize]);
                if alpha_varies(draw, material) {
                    if tests > most_tests {
                        return false;
                    }
                    setup::cluster::<S, { fill::ALPHA_TEST }>(simd, self, viewport, &projected, item, next);
                    tests += self.pending.count;
                    alpha::test(simd, self, viewport, &projected, material, &alphas);
                } else if matches!(viewport.pass, RasterPass::Shadow | RasterPass::Occlusion) {
                    setup::cluster::<S, { fill::DEPTH }>(simd, self, viewport, &projected, item, next);
                } else {
                    setup::cluster::<S, { fill::IDS }>(simd, self, viewport, &projected, item, next);
                }
            }
        }
        true
    }

    #[inline(always)]
    pub fn slot(&self, id: i32) -> TriangleSlot {
        self.slots[(id as u32 >> SLOT_SHIFT) as usize]
    }

    /// The slots of one of the buffer's draws.
    #[inline(always)]
    pub fn slots_of(&self, local_draw: usize) -> Range<usize> {
        self.starts[local_draw]..self.starts.get(local_draw + 1).copied().unwrap_or(self.slots.len())
    }

    /// The draw and the nearness at a pixel's first sample, in the layout of a picture.
    #[inline]
    pub fn first_sample(&self, x: usize, y: usize) -> Option<(u32, u32, f32)> {
        let (block, lane) = (y * STRIDE + x / 4, x % 4 * 4);
        let nearness = self.nearness[block].0[lane];
        let slot = (nearness > 0.0).then(|| self.slot(self.ids[block].0[lane]))?;
        Some((self.draws[slot.local_draw as usize], slot.triangle, nearness))
    }

    /// Compacts the table to the slots that are still visible, in the same order. They cannot outnumber the samples.
    fn drop_hidden_slots(&mut self) {
        let samples =
            self.ids.iter_mut().zip(&self.nearness).flat_map(|(ids, nearness)| ids.0.iter_mut().zip(nearness.0));
        let mut shown: Vec<&mut i32> = samples.filter(|(_, nearness)| *nearness > 0.0).map(|(id, _)| id).collect();
        shown.sort_unstable_by_key(|id| **id as u32);
        let old = std::mem::take(&mut self.slots);
        for ids in shown.chunk_by_mut(|a, b| a == b) {
            let id = *ids[0];
            ids.iter_mut().for_each(|kept| **kept = (self.slots.len() << SLOT_SHIFT) as i32 | id & (CREASED | PATCH));
            // Samples with only an initial or depth-only value have stale ids, which nothing reads.
            self.slots.push(old[((id as u32 >> SLOT_SHIFT) as usize).min(old.len() - 1)]);
        }
        for (local_draw, start) in self.starts.iter_mut().enumerate() {
            *start = self.slots.partition_point(|slot| (slot.local_draw as usize) < local_draw);
        }
    }
}

/// The clusters, sorted by the distance of their centres.
fn front_to_back(viewport: &Viewport, items: &[DrawCluster]) -> Vec<DrawCluster> {
    let (frame, viewer) = (viewport.frame, viewport.projection.viewer);
    let distance = |item: &DrawCluster| {
        let centre = frame.geometry.clusters[item.cluster as usize].centre;
        let centre = frame.draws[item.draw as usize].to_eye.transform_point3(centre);
        if viewer.w == 0.0 { -centre.dot(viewer.truncate()) } else { centre.distance_squared(viewer.truncate()) }
    };
    let mut sorted: Vec<(f32, DrawCluster)> = items.iter().map(|item| (distance(item), *item)).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    sorted.into_iter().map(|(_, item)| item).collect()
}

/// After a depth-only pass, copies the depth buffer out in row-major order.
#[simd]
pub fn copy_depth<S: Simd>(_: S, buffer: &VisibilityBuffer, rows: &mut [f32; TILE_SIZE * TILE_SIZE]) {
    for (rows, blocks) in
        rows.as_chunks_mut::<{ 4 * TILE_SIZE }>().0.iter_mut().zip(buffer.nearness.as_chunks::<STRIDE>().0)
    {
        for (y, row) in rows.as_chunks_mut::<TILE_SIZE>().0.iter_mut().enumerate() {
            for (four, block) in row.as_chunks_mut::<4>().0.iter_mut().zip(blocks) {
                *four = block.0.as_chunks().0[y];
            }
        }
    }
}

#[simd]
fn clear<S: Simd>(_: S, nearness: &mut [Block<f32>], viewport: &Viewport, initial: Option<&[Block<f32>]>) {
    match initial {
        Some(initial) => nearness.copy_from_slice(initial),
        None => nearness[..STRIDE * ((TILE_SIZE + 4) >> viewport.layout.rows)].fill(Block::default()),
    }
}
