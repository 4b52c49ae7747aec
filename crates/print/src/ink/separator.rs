//! Colour separation: from pixels of the unscreened picture to an ink level for each plate.

use super::solver::{Coverages, InkSolver};
use super::{DotGainCurve, InkLimits, MOST_INKS, PlateInk, darkest_first, values};
use glam::{UVec3, Vec3};
use std::sync::OnceLock;

/// The cells along each side of the 3D lookup table. Mixtures are solved at their corners, and interpolated between.
const STEPS: u32 = 48;
/// Pixels that are checked at once for being all alike.
const RUN: usize = 16;
const CACHE_BITS: u32 = 12;

type Levels = [u8; MOST_INKS];

/// Separates pixels: sRGB, and in the place of alpha how much of the pixel a line covers.
#[derive(Debug)]
pub struct Separator {
    solver: InkSolver,
    /// The lookup table. Each entry is solved when a colour first needs it, since a picture uses few.
    corners: Vec<OnceLock<Coverages>>,
    inks: usize,
    /// The darkest ink, which prints the lines.
    key: usize,
    paper: Vec3,
    curve: DotGainCurve,
    limits: InkLimits,
}

/// One thread's direct-mapped cache of separated pixels.
pub(crate) struct ColorCache(Vec<(u32, Levels)>);

impl Separator {
    /// For one to [`MOST_INKS`] inks. The paper's own colour takes no ink.
    pub fn new(inks: &[PlateInk], paper: [u8; 3], curve: DotGainCurve, limits: InkLimits) -> Self {
        let corners = vec![OnceLock::new(); if inks.len() > 1 { (STEPS as usize + 1).pow(3) } else { 0 }];
        let (solver, key, paper) = (InkSolver::new(inks), darkest_first(inks)[0], values(paper).max(Vec3::splat(1e-3)));
        Self { solver, corners, inks: inks.len(), key, paper, curve, limits }
    }

    /// How many plates there are.
    pub fn inks(&self) -> usize {
        self.inks
    }

    /// One pixel's levels, from 0 for none to 255 for solid, in the order of the inks.
    pub fn levels(&self, [red, green, blue, line]: [u8; 4]) -> [u8; MOST_INKS] {
        let color = values([red, green, blue]);
        let on_paper = (color / self.paper).min(Vec3::ONE);
        // Some looks give an ink's colour as it is on their paper, and others as it is on white.
        let solid =
            self.solver.tint(color).filter(|coverages| self.inks > 1 && coverages.iter().any(|&share| share > 0.995));
        let mixture = || self.solver.blackened(on_paper, self.interpolate(on_paper));
        let tones = solid.or_else(|| self.solver.tint(on_paper)).unwrap_or_else(mixture);
        // In whole levels, so that no rounding carries the sum past the limit.
        let mut levels = tones.map(|tone| (self.curve.dot(tone).min(self.limits.solid) * 255.0).round());
        let most = (self.limits.total * 255.0).floor();
        let key = std::mem::take(&mut levels[self.key]).min(most);
        let key = (key + (255.0 - key) * f32::from(line) / 255.0).round();
        let (others, room) = (levels.iter().sum::<f32>(), (most - key).max(0.0));
        if others > room {
            let [smallest, largest] = [self.curve.smallest, self.curve.largest].map(|dot| (dot * 255.0).round());
            let thinned = levels.map(|level| (level * room / others).floor());
            levels = thinned.map(|level| if level < smallest { 0.0 } else { level.min(largest) });
        }
        levels[self.key] = key;
        levels.map(|level| level as u8)
    }

    /// Tetrahedral interpolation. The grey diagonal is an edge of every tetrahedron, so greys stay neutral.
    fn interpolate(&self, color: Vec3) -> Coverages {
        let mut corner = (color * STEPS as f32).as_uvec3().min(UVec3::splat(STEPS - 1));
        let within = color * STEPS as f32 - corner.as_vec3();
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| within[b].total_cmp(&within[a]));
        let (mut coverages, mut left) = (Coverages::default(), 1.0);
        for axis in axes.map(Some).into_iter().chain([None]) {
            let beyond = axis.map_or(0.0, |axis| within[axis]);
            let slot = &self.corners[((corner.x * (STEPS + 1) + corner.y) * (STEPS + 1) + corner.z) as usize];
            let mixture = slot.get_or_init(|| self.solver.mixture(corner.as_vec3() / STEPS as f32));
            coverages.iter_mut().zip(mixture).for_each(|(share, part)| *share += part * (left - beyond));
            if let Some(axis) = axis {
                (corner[axis], left) = (corner[axis] + 1, beyond);
            }
        }
        coverages
    }

    pub(crate) fn cache(&self) -> ColorCache {
        ColorCache(vec![(0, self.levels([0; 4])); 1 << CACHE_BITS])
    }

    /// Separates a row into one row for each ink, `stride` apart in `out`. If `hard`, line coverage is thresholded.
    pub(crate) fn row(&self, cache: &mut ColorCache, pixels: &[[u8; 4]], hard: bool, out: &mut [u8], stride: usize) {
        let mut cached = |[red, green, blue, line]: [u8; 4]| {
            let pixel = [red, green, blue, if hard { 255 * (line >> 7) } else { line }];
            let code = u32::from_le_bytes(pixel);
            let slot = &mut cache.0[(code.wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
            if slot.0 != code {
                *slot = (code, self.levels(pixel));
            }
            slot.1
        };
        for (index, run) in pixels.chunks(RUN).enumerate() {
            let first = u32::from_ne_bytes(run[0]);
            let differs =
                |run: &[[u8; 4]; RUN]| run.iter().fold(0, |bits, &pixel| bits | u32::from_ne_bytes(pixel) ^ first);
            if run.first_chunk().is_some_and(|run| differs(run) == 0) {
                for (ink, &level) in cached(run[0])[..self.inks].iter().enumerate() {
                    out[ink * stride + index * RUN..][..RUN].fill(level);
                }
                continue;
            }
            for (x, &pixel) in (index * RUN..).zip(run) {
                for (ink, &level) in cached(pixel)[..self.inks].iter().enumerate() {
                    out[ink * stride + x] = level;
                }
            }
        }
    }
}
