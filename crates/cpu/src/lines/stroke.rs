//! Draws strokes over finished pixels.

use crate::lanes::*;
use crate::raster::{Block, SIDE};
use crate::resolve::GROUPS;
use crate::srgb;
use glam::Vec2;
use inkband_plan::{LUMA, LineKind, Pass};

/// A straight piece of line with round ends, in pixels from its tile's corner.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
    /// sRGB, red lowest.
    pub color: i32,
    pub kind: LineKind,
    /// Whether it is unfiltered in any picture.
    pub hard: bool,
}

/// A tile's strokes, sorted so that its neighbours need look at few.
#[derive(Default)]
pub struct Strokes {
    pub within: Vec<Stroke>,
    /// Those that reach past the tile's edge.
    pub spilling: Vec<Stroke>,
}

impl Strokes {
    #[inline]
    pub fn push(&mut self, stroke: Stroke) {
        let (low, high) = (stroke.from.min(stroke.to).min_element(), stroke.from.max(stroke.to).max_element());
        let within = low > stroke.radius && high + stroke.radius < SIDE as f32;
        if within { &mut self.within } else { &mut self.spilling }.push(stroke);
    }
}

/// The ink on a tile. Each pixel keeps the greatest of coverage × 2^24 + the inverted colour, so the order of
/// strokes does not matter, and the darker wins where two cover it fully.
pub struct Inking {
    /// All zeros between tiles.
    blocks: Vec<Block<u32>>,
    /// For each row, a bit for each block that a stroke came near.
    touched: [u8; SIDE],
}

impl Default for Inking {
    fn default() -> Self {
        Self { blocks: vec![Block::default(); SIDE * GROUPS], touched: [0; SIDE] }
    }
}

/// Adds the strokes of a tile that lies `offset` pixels away. Unfiltered, a pixel is inked wholly or not at all.
#[simd]
pub fn stroke<S: Simd>(simd: S, inking: &mut Inking, strokes: &[Stroke], offset: Vec2, filtered: bool) {
    let centres = float(counting(simd)) + 0.5;
    for stroke in strokes {
        let (from, to, radius) = (stroke.from + offset, stroke.to + offset, stroke.radius);
        let (low, high) = (from.min(to) - radius, from.max(to) + radius);
        if high.min_element() <= 0.0 || low.max_element() >= SIDE as f32 {
            continue;
        }
        let (low, high) = (low.as_uvec2(), high.as_uvec2().min(glam::UVec2::splat(SIDE as u32 - 1)));
        let way = to - from;
        let onto = way / way.length_squared().max(1e-12);
        let (groups, color) = (low.x as usize / LANES..high.x as usize / LANES + 1, !stroke.color & 0xff_ffff);
        for y in low.y as usize..high.y as usize + 1 {
            let dy = y as f32 + 0.5 - from.y;
            for group in groups.clone() {
                let dx = centres + ((group * LANES) as f32 - from.x);
                let along = (dx * onto.x + dy * onto.y).saturate();
                let distance = (dx - along * way.x).hypot(dy - along * way.y);
                // The part of the pixel that lies between the line's two sides.
                let covered = match filtered && !stroke.hard {
                    true => (radius + 0.5 - distance).at_most((2.0 * radius).min(1.0)).at_least(0.0),
                    false => splat(simd, 1.0).only(distance.simd_le(radius)),
                };
                let ink = ((covered * 255.0 + 0.5).int() << 24u32 | color).cast_unsigned();
                let block = &mut inking.blocks[y * GROUPS + group].0;
                ink.max(fearless_simd::u32x16::load_array_ref(simd, block)).store_array(block);
                inking.touched[y] |= 1 << group;
            }
        }
    }
}

impl Inking {
    pub fn touches(&self, y: usize) -> bool {
        self.touched[y] != 0
    }
}

/// Lays a row of ink over its pixels, in linear light, and clears it.
#[simd]
pub fn print_row<S: Simd>(simd: S, inking: &mut Inking, y: usize, pass: Pass, row: &mut [[u8; 4]; SIDE]) {
    for group in set_bits(std::mem::take(&mut inking.touched[y]).into()) {
        let ink = I::load_array(simd, bytemuck::cast(std::mem::take(&mut inking.blocks[y * GROUPS + group]).0));
        let pixels = &mut row.as_chunks_mut::<LANES>().0[group];
        let (under, covered) = (I::load_array(simd, bytemuck::cast(*pixels)), srgb::alpha(ink));
        let inked = covered.simd_gt(0.0);
        if inked.all_false() {
            continue;
        }
        let printed = match pass {
            // A surface keeps its normal under a line; beyond it, the line brings that of its edge.
            Pass::Normal => {
                let alpha = srgb::alpha(under);
                let normal = covered.simd_gt(alpha).select(!ink, under) & 0xff_ffff;
                normal | srgb::alpha_code(alpha * (1.0 - covered) + covered) << 24u32
            }
            Pass::Press => {
                let values = V3::new(float(!ink & 255), float(!ink >> 8u32 & 255), float(!ink >> 16u32 & 255));
                let (light, apart) = (inked & values.along(LUMA).simd_gt(127.5), under | ink & !0xff_ffff);
                if light.any_true() { light.select(over(ink, under | !0xff_ffff) & 0xff_ffff, apart) } else { apart }
            }
            _ => over(ink, under),
        };
        *pixels = bytemuck::cast(inked.select(printed, under).to_array());
    }
}

#[inline(always)]
fn over<S: Simd>(ink: I<S>, under: I<S>) -> I<S> {
    let covered = srgb::alpha(ink);
    let alpha = srgb::alpha(under) * (1.0 - covered);
    let mut color = srgb::decode_color(under) * alpha;
    // Black, the usual ink, adds no light.
    if (covered.simd_gt(0.0) & (!ink & 0xff_ffff).simd_ne(0)).any_true() {
        color = color + srgb::decode_color(!ink) * covered;
    }
    srgb::encode(color, alpha + covered)
}
