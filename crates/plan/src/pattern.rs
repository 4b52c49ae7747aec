//! Halftone patterns, and the tables that keep their tone true.

use crate::MipLevel;
use inkband_scene::Pixels;
use rayon::prelude::*;
use std::sync::{Arc, LazyLock, OnceLock};

/// A halftone screen's pattern: the threshold function P.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// A spot function: a shape that grows from each cell's centre.
    Spot(Spot),
    /// Wavy lines.
    Waves,
    /// Layers of lines, added as the tone darkens.
    Crosshatch,
    /// Ordered dither, with one matrix entry a cell.
    Grains(&'static DitherMatrix),
    /// The user's image.
    Image(Arc<PatternImage>),
}

/// A spot function: a shape that grows from each cell's centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// Round.
    Dot,
    /// [`Spot::ASPECT`] times as wide as high, so that they join into chains first.
    Ellipse,
    /// A square along the grid.
    Square,
    /// A square at 45° to the grid.
    Diamond,
    /// A line along x.
    Line,
}

/// How many steps each axis of a [`Nesting`] has.
pub const NEST_STEPS: usize = 32;

/// The radius, in cells, at which nested spots cover a fraction of the paper: `[growth][√coverage]`, both from 0 to 1.
///
/// A coarse cell holds four spots: its own, one at its corner that grows in first, and two on its sides. Each has that
/// radius times its weight. They overlap in dark tones, so the table is measured rather than derived.
pub type Nesting = [[f32; NEST_STEPS + 1]; NEST_STEPS + 1];

impl Spot {
    /// An ellipse's width over its height.
    pub const ASPECT: f32 = 1.35;

    /// The size of the spot whose edge passes through an offset from its centre.
    fn reach(self, x: f32, y: f32) -> f32 {
        match self {
            Self::Dot => (x * x + y * y).sqrt(),
            Self::Ellipse => Self::Dot.reach(x / Self::ASPECT, y),
            Self::Square => x.max(y),
            Self::Diamond => (x + y) * std::f32::consts::FRAC_1_SQRT_2,
            Self::Line => y,
        }
    }

    /// Its table for `surface` space.
    pub fn nesting(self) -> &'static Nesting {
        static TABLES: [OnceLock<Nesting>; 5] = [const { OnceLock::new() }; 5];
        TABLES[self as usize].get_or_init(|| std::array::from_fn(|step| self.nest(step as f32 / NEST_STEPS as f32)))
    }

    fn nest(self, growth: f32) -> [f32; NEST_STEPS + 1] {
        const POINTS: usize = 2048;
        let (corner, side) = ((2.0 * growth).clamp(1e-6, 1.0), (2.0 * growth - 1.0).max(1e-6));
        let mut reaches: Vec<f32> = (0..POINTS)
            .map(|point| {
                // A golden-ratio lattice over a quarter of the cell, which is enough by symmetry.
                let (x, y) = ((point as f32 * 0.618_034).fract() / 2.0, (point as f32 + 0.5) / (2 * POINTS) as f32);
                let sides = self.reach(0.5 - x, y).min(self.reach(x, 0.5 - y));
                self.reach(x, y).min(self.reach(0.5 - x, 0.5 - y) / corner).min(sides / side)
            })
            .collect();
        reaches.sort_unstable_by(f32::total_cmp);
        std::array::from_fn(|step| match step * step * POINTS / (NEST_STEPS * NEST_STEPS) {
            0 => 0.0,
            inked => reaches[inked - 1],
        })
    }
}

/// A tiling dither matrix: P values spread evenly over 0 to 1.
#[derive(Debug)]
pub struct DitherMatrix {
    /// A power of two.
    pub side: u32,
    /// Top row first.
    pub values: Vec<f32>,
}

impl DitherMatrix {
    fn new(side: u32, ranks: impl Iterator<Item = u32>) -> Self {
        Self { side, values: ranks.map(|rank| (rank as f32 + 0.5) / (side * side) as f32).collect() }
    }

    /// Bayer's ordered dither, 16 by 16.
    pub fn bayer() -> &'static Self {
        static RANKS: LazyLock<DitherMatrix> = LazyLock::new(|| {
            let rank =
                |x: u32, y: u32| (0..4).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
            DitherMatrix::new(16, (0..256).map(|cell| rank(cell % 16, cell / 16)))
        });
        &RANKS
    }

    /// Sand, 128 by 128: white noise with its finest and its coarsest grain filtered out, so that it falls in clumps.
    pub fn sand() -> &'static Self {
        const SIDE: usize = 128;
        static RANKS: LazyLock<DitherMatrix> = LazyLock::new(|| {
            let white = |cell: usize| {
                let hash = (cell as u32 + 1).wrapping_mul(0x9e37_79b1);
                let hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
                i64::from((hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35) >> 12) << 20
            };
            let blurred = |values: &Vec<i64>| {
                let at = |cell: usize, x: usize, y: usize| values[(cell / SIDE + y) % SIDE * SIDE + (cell + x) % SIDE];
                let cross =
                    |cell: usize| at(cell, 1, 0) + at(cell, SIDE - 1, 0) + at(cell, 0, 1) + at(cell, 0, SIDE - 1);
                Some((0..SIDE * SIDE).map(|cell| (4 * values[cell] + cross(cell)) / 8).collect())
            };
            let blurs: Vec<Vec<i64>> =
                std::iter::successors(Some((0..SIDE * SIDE).map(white).collect()), blurred).take(9).collect();
            let mut order: Vec<usize> = (0..SIDE * SIDE).collect();
            order.sort_by_key(|&cell| blurs[2][cell] - blurs[8][cell]);
            let mut ranks = vec![0; SIDE * SIDE];
            (0..).zip(order).for_each(|(rank, cell)| ranks[cell] = rank);
            DitherMatrix::new(SIDE as u32, ranks.into_iter())
        });
        &RANKS
    }

    /// Blue noise, 64 by 64: each next grain goes into the largest void, as in Ulichney's void-and-cluster method.
    pub fn blue_noise() -> &'static Self {
        const SIDE: usize = 64;
        const REACH: usize = 12;
        static RANKS: LazyLock<DitherMatrix> = LazyLock::new(|| {
            let weight = |x: usize, y: usize| {
                let squared = (x.abs_diff(REACH).pow(2) + y.abs_diff(REACH).pow(2)) as f32;
                (1e6 * libm::expf(-squared / 4.5) + 3e4 * libm::expf(-squared / 32.0)) as i32
            };
            let kernel: Vec<[i32; 2 * REACH + 1]> =
                (0..=2 * REACH).map(|y| std::array::from_fn(|x| weight(x, y))).collect();
            // A little noise keeps the first points from settling into a lattice.
            let rough = |cell: u32| {
                let hash = cell.wrapping_mul(0x9e37_79b1);
                ((hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b) >> 17) as i32
            };
            let mut crowding: Vec<i32> = (0..(SIDE * SIDE) as u32).map(rough).collect();
            let mut ranks = vec![0; SIDE * SIDE];
            for rank in 0..(SIDE * SIDE) as u32 {
                let least = crowding.iter().copied().fold(i32::MAX, i32::min);
                let void = crowding.iter().position(|&value| value == least).unwrap_or(0);
                ranks[void] = rank;
                crowding[void] += 1 << 30;
                for (y, row) in kernel.iter().enumerate() {
                    let start = (void / SIDE + SIDE + y - REACH) % SIDE * SIDE;
                    for (x, weight) in row.iter().enumerate() {
                        crowding[start + (void + SIDE + x - REACH) % SIDE] += weight;
                    }
                }
            }
            DitherMatrix::new(SIDE as u32, ranks.into_iter())
        });
        &RANKS
    }
}

/// How many values of T an image's coverage is kept for.
pub const KNOTS: usize = 33;

/// An image as a pattern. Its mipmaps average the coverage that each T gives, since averaging P would change the tone.
#[derive(Debug)]
pub struct PatternImage {
    /// Its mip levels, at least two. The first is the size of `values`; the rest index `coverage`.
    pub levels: Vec<MipLevel>,
    /// P × 255, top row first.
    pub values: Vec<u8>,
    /// For each texel of the later levels, its mean H × 255 at T = mix(−ε, 1, knot / ([`KNOTS`] − 1)).
    pub coverage: Vec<[u8; KNOTS]>,
}

impl PatternImage {
    pub(crate) fn new(pixels: &Pixels, softness: f32) -> Self {
        let grey = |&[r, g, b, _]: &[u8; 4]| {
            (0.2126 * f32::from(r) + 0.7152 * f32::from(g) + 0.0722 * f32::from(b) + 0.5) as u8
        };
        let values: Vec<u8> = pixels.rgba.as_chunks().0.iter().map(grey).collect();
        let mut levels = MipLevel::chain(pixels.width, pixels.height);
        if levels.len() == 1 {
            levels.push(MipLevel { start: 1, ..levels[0] });
        }
        levels[1..].iter_mut().for_each(|level| level.start -= values.len() as u32);
        let mut coverage = first_coverage(&values, levels[0], levels[1], softness);
        for pair in levels[1..].windows(2) {
            let (from, to) = (pair[0], pair[1]);
            for texel in 0..(to.width * to.height) as usize {
                let parents = from.parents(texel % to.width as usize, texel / to.width as usize, &to);
                let parents = parents.map(|parent| coverage[from.start as usize + parent]);
                let sum = |knot: usize| parents.iter().map(|parent| f32::from(parent[knot])).sum::<f32>();
                coverage.push(std::array::from_fn(|knot| (sum(knot) / 4.0).round_ties_even() as u8));
            }
        }
        Self { levels, values, coverage }
    }
}

/// Mip level 1: supersamples the thresholded, bilinear image in each texel. A small image needs more samples.
fn first_coverage(values: &[u8], full: MipLevel, half: MipLevel, softness: f32) -> Vec<[u8; KNOTS]> {
    let points = (256 / half.width.max(half.height)).clamp(2, 32);
    let at = |x: f32, y: f32| {
        let wrapped = |at: f32, size: u32| (at as i32).rem_euclid(size as i32) as usize;
        f32::from(values[wrapped(y, full.height) * full.width as usize + wrapped(x, full.width)]) / 255.0
    };
    let texel = |texel: u32| {
        let mut sums = [0.0; KNOTS];
        for point in 0..points * points {
            let along = |texel: u32, point: u32, from: u32, to: u32| {
                (texel as f32 + (point as f32 + 0.5) / points as f32) * from as f32 / to as f32 - 0.5
            };
            let x = along(texel % half.width, point % points, full.width, half.width);
            let y = along(texel / half.width, point / points, full.height, half.height);
            let (left, top) = (x.floor(), y.floor());
            let row = |y: f32| at(left, y) + (at(left + 1.0, y) - at(left, y)) * (x - left);
            let value = row(top) + (row(top + 1.0) - row(top)) * (y - top);
            for (knot, sum) in sums.iter_mut().enumerate() {
                let threshold = (1.0 + softness) * knot as f32 / (KNOTS - 1) as f32 - softness;
                let t = ((value - threshold) / softness.max(1e-6)).clamp(0.0, 1.0);
                *sum += t * t * (3.0 - 2.0 * t);
            }
        }
        sums.map(|sum| (255.0 * sum / (points * points) as f32 + 0.5) as u8)
    };
    (0..half.width * half.height).into_par_iter().map(texel).collect()
}
