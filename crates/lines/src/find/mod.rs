//! Finding lines. Edges of the mesh give outlines and creases, exactly and however thin a part is. The reference
//! picture gives what lies on no edge: intersections, form lines, painted lines, and the outlines of leaves in the mass.

mod edges;
mod evidence;
mod fillets;
mod forms;
mod intersections;
mod marks;
mod masses;
mod outline;
mod painted;
mod veil;
mod visibility;
mod window;

use crate::chain;
use crate::line::{Line, Point};
use crate::reference::{Reference, Sample};
use glam::{IVec2, Vec2};
use inkband_cpu::gbuffer::{SIDE, Tile};
use inkband_cpu::stats::Phase;
use inkband_plan::LineKind;
use rayon::prelude::*;
use window::Area;

pub use edges::{Joint, Pieces, draw_of, viewer};
pub use fillets::SPACING as FILLET_SPACING;
pub use outline::leafiness;

/// The picture does not fit a core's cache, so all finders work on one block of this side before the next.
const BLOCK: i32 = 4 * SIDE as i32;

/// Gives the points of one kind of line in an area of the picture, in no order, each with its `facing`.
type Finder<'a> = &'a (dyn Fn(&Reference, Area, &mut Vec<Point>) + Sync);

/// One finder's work in one area.
struct Search<'a> {
    /// The finder's place among the others.
    number: usize,
    find: Finder<'a>,
    area: Area,
    points: Vec<Point>,
}

impl Search<'_> {
    fn block(&self) -> [i32; 2] {
        (self.area.origin() / BLOCK).to_array()
    }
}

/// All the lines, chained within each way of finding them.
pub fn lines(reference: &Reference) -> Vec<Line> {
    let has_masses = masses::are_in_view(reference);
    let on_mesh = || {
        let pieces = edges::find(reference);
        let mut lines = Phase::Lines.time(|| chain::join_pieces(reference, &pieces));
        if has_masses {
            veil::weaken(reference, &mut lines);
        }
        lines
    };
    let (mut lines, others) = rayon::join(on_mesh, || in_picture(reference, has_masses));
    lines.extend(others);
    lines
}

/// The lines that lie on no edge of the mesh.
fn in_picture(reference: &Reference, has_masses: bool) -> Vec<Line> {
    let (has_forms, painted) = (reference.has(LineKind::Form), painted::PaintedTiles::new(reference));
    let find_painted: Finder = &|reference, area, points| {
        if painted.reach(reference, area) {
            painted::find(reference, area, points);
        }
    };
    // Each has the pixels between its points, and the side of its areas.
    let (side, size) = (SIDE as i32, reference.buffer.count * SIDE as i32);
    let finders: [(bool, i32, i32, Finder); 8] = [
        (reference.has(LineKind::Intersection), 1, side, &intersections::find),
        (reference.has(LineKind::Painted), 1, marks::AREA_SIDE, find_painted),
        (has_forms, 1, side, &forms::find),
        (has_forms, 2, side, &forms::find),
        (has_forms, 4, side, &forms::find),
        (has_forms, fillets::SPACING, side, &fillets::find),
        (has_masses, 2, side, &masses::rims),
        (has_masses, 4, side, &masses::clumps),
    ];
    let mut searches = Vec::new();
    for (number, (_, step, side, find)) in finders.into_iter().filter(|&(is_on, ..)| is_on).enumerate() {
        let areas = grid((size - 1) / (step * side) + 1).map(|place| Area { place, step, side });
        let shown = areas.filter(|area| area.tiles(reference).next().is_some());
        searches.extend(shown.map(|area| Search { number, find, area, points: Vec::new() }));
    }

    let mut by_block: Vec<&mut Search> = searches.iter_mut().collect();
    by_block.sort_by_key(|search| search.block());
    by_block.par_chunk_by_mut(|a, b| a.block() == b.block()).for_each(|searches| {
        let first = IVec2::from(searches[0].block()) * (BLOCK / side);
        grid(IVec2::splat(BLOCK / side)).filter_map(|place| reference.tile(first + place)).for_each(Tile::prefetch);
        searches.par_iter_mut().for_each(|search| {
            Phase::Lines.time(|| (search.find)(reference, search.area, &mut search.points));
        });
    });

    let link = |searches: &[Search]| {
        let (points, step) = (searches.iter().flat_map(|search| &search.points), searches[0].area.step as f32);
        Phase::Lines.time(|| chain::link_points(reference, &evidence::weigh(points.copied().collect(), step), step))
    };
    searches.par_chunk_by(|a, b| a.number == b.number).flat_map_iter(link).collect()
}

/// The places of so many columns and rows, row by row.
fn grid(count: IVec2) -> impl Iterator<Item = IVec2> {
    (0..count.y).flat_map(move |y| (0..count.x).map(move |x| IVec2::new(x, y)))
}

/// A point of a line on the surface that a sample shows, unless it would have no ink.
fn point_on(reference: &Reference, sample: Sample, at: Vec2, kind: LineKind, strength: f32) -> Option<Point> {
    let depth = reference.depth(sample);
    let radius = reference.radius(sample.triangle()[0], kind, depth);
    (strength * radius > 0.0)
        .then(|| Point { strength, ..Point::new(at, depth, reference.site(sample, at), kind, radius) })
}
