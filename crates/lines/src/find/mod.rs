//! Finding lines. Edges of the mesh give outlines and creases, exactly and however thin a part is. The reference
//! picture gives what lies on no edge: intersections, form lines, painted lines, and the outlines of leaves in the mass.

mod edges;
mod forms;
mod intersections;
mod masses;
mod outline;
mod painted;
mod visibility;
mod window;

use crate::chain;
use crate::line::{Line, Point};
use crate::reference::Reference;
use glam::IVec2;
use inkband_cpu::stats::Phase;
use inkband_plan::LineKind;
use rayon::prelude::*;

pub use edges::{Joint, Pieces};

/// Gives the points of one kind of line in an area of the picture, in no order, each with its `facing`.
type Finder = fn(&Reference, window::Area, &mut Vec<Point>);

/// All the lines, chained within each way of finding them.
pub fn lines(reference: &Reference) -> Vec<Line> {
    // Each has the pixels between its points.
    let finders: [(bool, i32, Finder); 5] = [
        (reference.has(LineKind::Intersection), 1, intersections::find),
        (reference.has(LineKind::Painted), 1, painted::find),
        (reference.has(LineKind::Form), 2, forms::find),
        (reference.has(LineKind::Form), 4, forms::find),
        (masses::are_in_view(reference), 2, masses::find),
    ];
    let in_picture = finders.into_par_iter().filter(|&(is_on, ..)| is_on).flat_map_iter(|(_, step, find)| {
        let count = (reference.buffer.count + step - 1) / step;
        let points_of = |index: i32| {
            let (area, mut points) = (window::Area { place: IVec2::new(index % count.x, index / count.x), step }, Vec::new());
            if area.tiles(reference).next().is_some() {
                Phase::Lines.time(|| find(reference, area, &mut points));
            }
            points
        };
        let points: Vec<Vec<Point>> = (0..count.element_product()).into_par_iter().map(points_of).collect();
        Phase::Lines.time(|| chain::link_points(&points.concat(), step as f32))
    });
    let on_mesh = || {
        let pieces = edges::find(reference);
        Phase::Lines.time(|| chain::join_pieces(reference, &pieces))
    };
    let (mut lines, others): (_, Vec<Line>) = rayon::join(on_mesh, || in_picture.collect());
    lines.extend(others);
    lines
}
