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
use crate::offload::{Filter, FoundPoint};
use crate::reference::{Reference, Sample};
use glam::{IVec2, Vec2};
use inkband_cpu::gbuffer::{SIDE, Tile};
use inkband_cpu::stats::Phase;
use inkband_plan::LineKind;
use rayon::prelude::*;
use window::Area;

pub use edges::{Joint, Pieces, draw_of, viewer};
pub use fillets::SPACING as FILLET_SPACING;
pub use forms::INTRICATE;
pub use marks::AREA_SIDE as PAINTED_AREA_SIDE;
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

/// All the lines, chained within each way of finding them. A GPU may have `found` the points of the [`Filter`]s.
pub fn lines(reference: &Reference, found: Option<&[FoundPoint]>) -> Vec<Line> {
    let has_masses = masses::are_in_view(reference);
    let on_mesh = || {
        let pieces = edges::find(reference);
        let mut lines = Phase::Lines.time(|| chain::join_pieces(reference, &pieces));
        if has_masses {
            veil::weaken(reference, &mut lines);
        }
        lines
    };
    let off_mesh = || {
        let Some(found) = found else { return in_picture(reference, &Filter::ALL, has_masses) };
        let of_filter = |&filter: &Filter| link(reference, filter.points(found), spacing(filter));
        let mut lines: Vec<Line> = Filter::ALL.par_iter().flat_map_iter(of_filter).collect();
        lines.extend(in_picture(reference, &[], has_masses));
        lines
    };
    let (mut lines, others) = rayon::join(on_mesh, off_mesh);
    lines.extend(others);
    lines
}

/// The pixels between a filter's points.
fn spacing(filter: Filter) -> i32 {
    match filter {
        Filter::Intersections | Filter::Painted | Filter::FineForms => 1,
        Filter::Forms => 2,
        Filter::CoarseForms => 4,
        Filter::Fillets => fillets::SPACING,
    }
}

/// The lines that lie on no edge of the mesh.
fn in_picture(reference: &Reference, filters: &[Filter], has_masses: bool) -> Vec<Line> {
    let painted = painted::PaintedTiles::new(reference);
    let find_painted: Finder = &|reference, area, points| {
        if painted.reach(reference, area) {
            painted::find(reference, area, points);
        }
    };
    // Each has the pixels between its points, and the side of its areas.
    let (side, size) = (SIDE as i32, reference.buffer.count * SIDE as i32);
    let of_filter = |filter: Filter| -> (i32, i32, Finder) {
        match filter {
            Filter::Intersections => (spacing(filter), side, &intersections::find),
            Filter::Painted => (spacing(filter), marks::AREA_SIDE, find_painted),
            Filter::FineForms | Filter::Forms | Filter::CoarseForms => (spacing(filter), side, &forms::find),
            Filter::Fillets => (spacing(filter), side, &fillets::find),
        }
    };
    let filters = filters.iter().copied().filter(|filter| filter.is_wanted(&reference.frame));
    let masses: [(i32, i32, Finder); 2] = [(2, side, &masses::rims), (4, side, &masses::clumps)];
    let mut searches = Vec::new();
    for (number, (step, side, find)) in
        filters.map(of_filter).chain(masses.into_iter().filter(|_| has_masses)).enumerate()
    {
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

    let of_finder = |searches: &[Search]| {
        link(reference, searches.iter().flat_map(|search| &search.points).copied().collect(), searches[0].area.step)
    };
    searches.par_chunk_by(|a, b| a.number == b.number).flat_map_iter(of_finder).collect()
}

/// Makes lines of one finder's points, which lie so many pixels apart.
fn link(reference: &Reference, points: Vec<Point>, spacing: i32) -> Vec<Line> {
    Phase::Lines.time(|| chain::link_points(reference, &evidence::weigh(points, spacing as f32), spacing as f32))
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
