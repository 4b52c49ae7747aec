//! Turns a canvas's samples into fragments, one for each surface in a pixel, and adds up their colours.

use crate::data::packed_normal;
use crate::lanes::*;
use crate::raster::{Block, Canvas, PATCH, SIDE, SLOT_SHIFT, STRIDE};
use crate::shade::{BATCH, Points, Shader, shade};
use crate::srgb;
use glam::{Vec2, Vec4};
use inkband_plan::{Frame, Optics, Pass, SAMPLE_POSITIONS};

/// Vectors of pixels in a row of a tile.
pub const GROUPS: usize = SIDE / LANES;
/// Samples of one patch are one surface if their depths are within this many pixels.
const TOGETHER: f32 = 5.0;

/// Sixteen pixels, as one vector for each of their samples.
#[inline(always)]
pub fn by_sample<S: Simd, T: bytemuck::Pod>(simd: S, blocks: &[Block<T>]) -> [F<S>; 4] {
    let mut vectors = [splat(simd, 0.0); 4];
    for (vector, block) in vectors.iter_mut().zip(&blocks[..4]) {
        *vector = F::from_slice(simd, bytemuck::cast_slice(&block.0));
    }
    fields(vectors)
}

/// Whether sixteen pixels show nothing.
#[inline(always)]
fn is_empty<S: Simd>(simd: S, nearness: &[Block<f32>]) -> bool {
    let mut sum = splat(simd, 0.0);
    for block in &nearness[..4] {
        sum += F::load_array_ref(simd, &block.0);
    }
    sum.simd_eq(0.0).all_true()
}

/// The change of nearness that a step of so many pixels in depth makes.
#[inline(always)]
pub fn tolerance<S: Simd>(optics: &Optics, nearness: F<S>, pixels: f32) -> F<S> {
    if optics.perspective { nearness * (pixels * optics.pixel) } else { splat(nearness.simd, pixels * optics.pixel) }
}

/// A triangle, then the pixel × 16 + a bit for each of its samples.
pub type Fragment = [i32; 2];

/// Lists the fragments of each of the canvas's draws.
#[simd]
pub fn fragments<S: Simd>(simd: S, canvas: &Canvas, optics: &Optics, lists: &mut Vec<Vec<Fragment>>) {
    lists.resize_with(lists.len().max(canvas.draws.len()), Vec::new);
    lists.iter_mut().for_each(Vec::clear);
    for group in 0..SIDE * GROUPS {
        let first = group / GROUPS * STRIDE + group % GROUPS * 4;
        if is_empty(simd, &canvas.nearness[first..]) {
            continue;
        }
        let nearness = by_sample(simd, &canvas.nearness[first..]);
        let mut left =
            [nearness[0].simd_gt(0.0), nearness[1].simd_gt(0.0), nearness[2].simd_gt(0.0), nearness[3].simd_gt(0.0)];
        let mut any = (left[0] | left[1] | left[2] | left[3]).to_bitmask();
        let [a, b, c, d] = by_sample(simd, &canvas.ids[first..]);
        let ids: [I<S>; 4] = [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()];
        while any != 0 {
            // The first sample that is left leads, and takes along the others of its surface.
            let id = left[0].select(ids[0], left[1].select(ids[1], left[2].select(ids[2], ids[3])));
            let lead =
                left[0].select(nearness[0], left[1].select(nearness[1], left[2].select(nearness[2], nearness[3])));
            let (tolerance, mut codes) =
                (tolerance(optics, lead, TOGETHER), (counting(simd) + (group * LANES) as i32) << 4u32);
            for sample in 0..4 {
                let close =
                    ((ids[sample] ^ id) & PATCH).simd_eq(0) & (nearness[sample] - lead).abs().simd_le(tolerance);
                let joins = left[sample] & (close | ids[sample].simd_eq(id));
                codes = joins.select(codes | 1 << sample, codes);
                left[sample] &= !joins;
            }
            list(canvas, id, codes, any, lists);
            any = (left[0] | left[1] | left[2] | left[3]).to_bitmask();
        }
    }
}

/// Adds a fragment for each lane in `lanes` to its draw's list.
#[inline(always)]
fn list<S: Simd>(canvas: &Canvas, ids: I<S>, codes: I<S>, lanes: u64, lists: &mut [Vec<Fragment>]) {
    let simd = ids.simd;
    if lanes == 0xffff {
        let slots = ids >> SLOT_SHIFT & 0xffff;
        let runs = [slots.reduce_min(), slots.reduce_max()].map(|slot| canvas.slots[slot as usize].run);
        // Slots are in the order of their draws, so the two ends speak for all.
        if runs[0] == runs[1] {
            let triangles = I::load_array(simd, gather(bytemuck::cast_slice(&canvas.slots), slots + slots + 1));
            let (low, high) = triangles.interleave(codes);
            let pairs: [Fragment; LANES] = bytemuck::cast([low.to_array(), high.to_array()]);
            lists[runs[0] as usize].extend_from_slice(&pairs);
            return;
        }
    }
    let (ids, codes) = (ids.to_array(), codes.to_array());
    for lane in set_bits(lanes) {
        let slot = canvas.slot(ids[lane % LANES]);
        lists[slot.run as usize].push([slot.triangle as i32, codes[lane % LANES]]);
    }
}

/// A tile's colours while they are added up.
pub struct Sums {
    /// Premultiplied linear light; all zeros between tiles.
    colors: Vec<[f32; 4]>,
    /// For each sample, the share that blended surfaces in front let through; empty without any.
    pub through: Vec<[f32; 4]>,
}

impl Default for Sums {
    fn default() -> Self {
        Self { colors: vec![[0.0; 4]; SIDE * SIDE], through: Vec::new() }
    }
}

/// Shades each draw's fragments, behind whatever has been added. `corner` is the tile's, from the picture's centre.
#[simd]
pub fn add<S: Simd>(simd: S, draws: &mut dyn Iterator<Item = (Shader, &[Fragment])>, corner: Vec2, sums: &mut Sums) {
    let (mut batch, mut shares) = ([Points::blank(simd); BATCH], [splat(simd, 1.0); BATCH]);
    for (shader, fragments) in draws {
        for fragments in fragments.chunks(BATCH * LANES) {
            for ((points, share), fragments) in batch.iter_mut().zip(&mut shares).zip(fragments.chunks(LANES)) {
                *share = place(simd, fragments, corner, points);
            }
            shade(simd, &shader, &mut batch[..fragments.len().div_ceil(LANES)]);
            for ((points, &share), fragments) in batch.iter().zip(&shares).zip(fragments.chunks(LANES)) {
                sums.add(fragments, points, share);
            }
        }
    }
}

/// Says where up to sixteen fragments are shaded, and returns the share of its pixel that each covers.
#[inline(always)]
fn place<S: Simd>(simd: S, fragments: &[Fragment], corner: Vec2, points: &mut Points<S>) -> F<S> {
    let mut padded;
    let flat = if fragments.len() == LANES {
        fragments.as_flattened()
    } else {
        padded = [fragments[0]; LANES];
        padded[..fragments.len()].copy_from_slice(fragments);
        padded.as_flattened()
    };
    let (triangles, codes) = I::from_slice(simd, &flat[..LANES]).deinterleave(I::from_slice(simd, &flat[LANES..]));
    let centre = [float(codes >> 4u32 & 63) + (corner.x + 0.5), float(codes >> 10u32) + (corner.y + 0.5)];
    let (mut x, mut y, mut count) = (splat(simd, 0.0), splat(simd, 0.0), splat(simd, 0.0));
    for (sample, [dx, dy]) in SAMPLE_POSITIONS.into_iter().enumerate() {
        let covered = float(codes >> sample as u32 & 1);
        (x, y, count) = (x + covered * (dx - 0.5), y + covered * (dy - 0.5), count + covered);
    }
    let each = 1.0 / count;
    (points.triangles, points.centre, points.at) = (triangles, centre, [centre[0] + x * each, centre[1] + y * each]);
    count * 0.25
}

impl Sums {
    #[inline(always)]
    fn add<S: Simd>(&mut self, fragments: &[Fragment], points: &Points<S>, share: F<S>) {
        let [r, g, b, a] = points.color;
        let (colors, mut shaded) = (&mut self.colors[..SIDE * SIDE], [[0.0; 4]; LANES]);
        if self.through.is_empty() {
            store_records([r * share, g * share, b * share, a * share], &mut shaded);
            for (&[_, code], &color) in fragments.iter().zip(&shaded) {
                let sum = &mut colors[(code >> 4) as usize % (SIDE * SIDE)];
                *sum = (Vec4::from(*sum) + Vec4::from(color)).to_array();
            }
            return;
        }
        store_records([r, g, b, a], &mut shaded);
        for ((&[_, code], &color), cover) in fragments.iter().zip(&shaded).zip(points.cover.to_array()) {
            let (pixel, mut share) = ((code >> 4) as usize, 0.0);
            for sample in set_bits(code as u64 & 15) {
                share += 0.25 * self.through[pixel][sample];
                self.through[pixel][sample] *= 1.0 - cover;
            }
            colors[pixel] = (Vec4::from(colors[pixel]) + Vec4::from(color) * share).to_array();
        }
    }
}

/// Lays a row of sums over the background, as finished pixels, and clears it.
#[inline(always)]
pub fn finish_row<S: Simd>(simd: S, sums: &mut Sums, y: usize, frame: &Frame, blank: i32, row: &mut [i32; SIDE]) {
    let (background, pass) = (frame.background, frame.finish.pass);
    let kept = if pass == Pass::Press { 0xff_ffff } else { -1 };
    for (colors, pixels) in sums.colors[y * SIDE..][..SIDE].chunks_exact_mut(LANES).zip(row.as_chunks_mut().0) {
        let [r, g, b, alpha] = load_records(simd, colors);
        if alpha.simd_eq(0.0).all_true() {
            *pixels = [blank; LANES];
            continue;
        }
        colors.fill([0.0; 4]);
        if pass == Pass::Normal {
            *pixels = (packed_normal(V3::new(r, g, b)) | srgb::alpha_code(alpha) << 24u32).to_array();
            continue;
        }
        let rest = (1.0 - alpha).at_least(0.0);
        let color = V3::new(r, g, b) + V3::grey(rest) * background.truncate();
        *pixels = (srgb::encode(color, alpha + rest * background.w) & kept).to_array();
    }
}
