//! Triangles as edge functions, and the depth test of a block of sixteen samples.

use super::alpha::Pending;
use super::{BLOCKS, Block, Viewport, VisibilityBuffer};
use crate::simd::*;

/// A fill mode: write depth only.
pub const DEPTH: u8 = 0;
/// A fill mode: write depth and triangle ids.
pub const IDS: u8 = 1;
/// A fill mode: queue the samples for the alpha test.
pub const ALPHA_TEST: u8 = 2;

/// A triangle after setup. Each function is a × x + b × y + c, in eighths of a pixel from the first block.
pub struct Triangle {
    /// The edge functions, which are not negative inside.
    pub edges: [[i32; 3]; 3],
    /// The plane equation of its nearness.
    pub plane: [f32; 3],
    /// The first block of its box, and the box's columns and rows.
    pub blocks: [i32; 3],
}

/// Sixteen triangles after setup, and their ids.
#[derive(Clone, Copy)]
pub struct Triangles<S: Simd> {
    pub edges: [[I<S>; 3]; 3],
    pub plane: [F<S>; 3],
    pub blocks: [I<S>; 3],
    pub ids: I<S>,
}

impl<S: Simd> Triangles<S> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Triangle {
        let Self { edges: [a, b, c], plane, blocks, .. } = self;
        macro_rules! lane {
            ($three:ident) => {
                [$three[0][lane], $three[1][lane], $three[2][lane]]
            };
        }
        Triangle { edges: [lane!(a), lane!(b), lane!(c)], plane: lane!(plane), blocks: lane!(blocks) }
    }
}

/// The triangles that wait to be filled.
#[derive(Default)]
pub struct Queues {
    pub tiny: super::tiny::Queue,
    pub spans: super::spans::Queue,
}

/// The parts of a visibility buffer that filling writes.
pub struct Blocks<'a> {
    nearness: &'a mut [Block<f32>],
    ids: &'a mut [Block<i32>],
    pending: &'a mut Pending,
    peeled: Option<&'a [Block<f32>]>,
}

impl<'a> Blocks<'a> {
    /// With the triangles that wait to be filled.
    #[inline(always)]
    pub fn new(buffer: &'a mut VisibilityBuffer, viewport: &Viewport<'a>) -> (Self, &'a mut Queues) {
        let (nearness, ids) = (&mut buffer.nearness[..BLOCKS], &mut buffer.ids[..BLOCKS]);
        (Self { nearness, ids, pending: &mut buffer.pending, peeled: viewport.peeled }, &mut buffer.queues)
    }

    #[inline(always)]
    pub fn cover<S: Simd, const MODE: u8>(&mut self, block: usize, [a, b, c]: [I<S>; 3], nearness: F<S>, id: i32) {
        let simd = a.simd;
        let old = F::load_array_ref(simd, &self.nearness[block].0);
        // Outside the triangle an edge function's sign bit makes the nearness negative, which fails the depth test.
        let nearness: F<S> = (nearness.bitcast::<I<S>>() | (a | b | c) & i32::MIN).bitcast();
        if MODE == DEPTH {
            return nearness.at_least(old).store_array(&mut self.nearness[block].0);
        }
        let mut wins = nearness.simd_gt(old);
        if let Some(peeled) = self.peeled {
            wins &= nearness.simd_lt(F::load_array_ref(simd, &peeled[block].0));
        }
        if MODE == ALPHA_TEST {
            if wins.any_true() {
                self.pending.push(block, wins, nearness, id);
            }
        } else {
            wins.select(nearness, old).store_array(&mut self.nearness[block].0);
        }
        if MODE == IDS {
            let ids = &mut self.ids[block].0;
            wins.select(I::splat(simd, id), I::load_array_ref(simd, ids)).store_array(ids);
        }
    }
}
