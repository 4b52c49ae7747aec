//! Frustum and normal-cone culling of clusters, and binning into the cells of a grid.

use crate::shade::hit::ProjectedDraw;
use glam::{IVec2, Vec2, Vec4};
use inkband_plan::{Cluster, Frame, RasterPass, Sides, ViewProjection};
use rayon::prelude::*;

/// A rectangle in pixels from a projection's centre.
#[derive(Clone, Copy)]
pub struct ScreenBounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl ScreenBounds {
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && self.high.cmpge(other.low).all()
    }
}

/// A cluster of a draw.
#[derive(Clone, Copy, Default)]
pub struct DrawCluster {
    pub draw: u32,
    pub cluster: u32,
    /// Its number in the projection's [`Footprints`](super::Footprints), if it has one.
    pub footprint: Option<std::num::NonZero<u32>>,
}

/// The clusters that may show within `viewport`, in draw order, each with its screen bounds.
pub fn cull(
    frame: &Frame,
    projection: &ViewProjection,
    passes: &[RasterPass],
    viewport: ScreenBounds,
) -> Vec<(DrawCluster, ScreenBounds)> {
    let of_draw = |(index, draw): (usize, &inkband_plan::Draw)| {
        let material = &frame.materials[draw.shaded_material as usize];
        let drawn = passes.iter().any(|pass| pass.keeps(draw, material).is_some());
        let rows = ProjectedDraw::new(frame.geometry, draw, &projection.clip).rows;
        let viewer = (draw.sides == Sides::Front).then(|| draw.to_eye.inverse() * projection.viewer);
        let clusters = if drawn { draw.clusters.clone() } else { 0..0 };
        clusters.into_par_iter().with_min_len(2048).filter_map(move |number| {
            let cluster = &frame.geometry.clusters[number as usize];
            if viewer.is_some_and(|viewer| faces_away(cluster, viewer)) {
                return None;
            }
            Some((
                DrawCluster { draw: index as u32, cluster: number, footprint: None },
                bounds(cluster, &rows, projection.nearest, &viewport)?,
            ))
        })
    };
    frame.draws.par_iter().enumerate().with_min_len(32).flat_map(of_draw).collect()
}

fn faces_away(cluster: &Cluster, viewer: Vec4) -> bool {
    let towards = viewer.truncate() - cluster.centre * viewer.w;
    let slack = cluster.spread * towards.length() + (1.0 + cluster.spread) * cluster.extent.length() * viewer.w;
    towards.dot(cluster.axis) < -slack
}

fn bounds(cluster: &Cluster, &[x, y, z, w]: &[Vec4; 4], nearest: f32, viewport: &ScreenBounds) -> Option<ScreenBounds> {
    let at = |row: Vec4| row.truncate().dot(cluster.centre) + row.w;
    let reach = |row: Vec4| row.truncate().abs().dot(cluster.extent);
    let (low, high) = (viewport.low - 1.0, viewport.high + 1.0);
    let planes = [w * nearest - z, x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y];
    if planes.into_iter().any(|plane| at(plane) + reach(plane) < 0.0) {
        return None;
    }
    let least = at(w) - reach(w);
    if least <= 1e-3 * at(w).abs() {
        return Some(*viewport);
    }
    let centre = Vec2::new(at(x), at(y)) / at(w);
    let half = Vec2::new(reach(x - w * centre.x), reach(y - w * centre.y)) / least * 1.001 + 0.25;
    Some(ScreenBounds { low: (centre - half).max(viewport.low), high: (centre + half).min(viewport.high) })
}

/// For each cell of a grid, what overlaps it, in order.
pub struct Bins<T> {
    corner: Vec2,
    cell: f32,
    size: IVec2,
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T: Copy + Default> Bins<T> {
    pub fn new(corner: Vec2, cell: f32, size: IVec2, entries: impl Iterator<Item = (T, ScreenBounds)> + Clone) -> Self {
        let mut bins = Self { corner, cell, size, starts: Vec::new(), entries: Vec::new() };
        let mut next = vec![0; (size.x * size.y) as usize + 1];
        entries.clone().for_each(|(_, bounds)| bins.cells(&bounds).for_each(|cell| next[cell + 1] += 1));
        for cell in 1..next.len() {
            next[cell] += next[cell - 1];
        }
        (bins.starts, bins.entries) = (next.clone(), vec![T::default(); next[next.len() - 1] as usize]);
        for (entry, bounds) in entries {
            for cell in bins.cells(&bounds) {
                bins.entries[next[cell] as usize] = entry;
                next[cell] += 1;
            }
        }
        bins
    }

    pub fn cells(&self, bounds: &ScreenBounds) -> impl Iterator<Item = usize> + use<T> {
        let cell = |at: Vec2| ((at - self.corner) / self.cell).as_ivec2().clamp(IVec2::ZERO, self.size - 1);
        let (low, high, columns) = (cell(bounds.low), cell(bounds.high), self.size.x);
        (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| (y * columns + x) as usize))
    }

    pub fn get(&self, cell: usize) -> &[T] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }
}
