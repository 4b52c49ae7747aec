//! Selection: which lines are drawn, and how much of each.

mod crowding;
mod crumbs;
mod ends;
mod merge;
mod neighbours;

use crate::line::{APART, Line, mix, ramp};
use crate::reference::Reference;
use rayon::prelude::*;

/// How much of its width a line keeps behind clear glass.
const BEHIND_GLASS: f32 = 0.6;

pub fn select(reference: &Reference, lines: &mut Vec<Line>) {
    lines.par_iter_mut().with_min_len(32).flat_map_iter(|line| &mut line.points).for_each(|point| {
        let amount = reference.lines(point.site.draw).map_or(0.0, |(_, style)| style.amount);
        let least = mix(0.78, -0.1, ramp(amount, 0.0, 0.5));
        point.strength *=
            ramp(point.importance, least, least + 0.1).max(ramp(point.stand_off, 2.0 * APART, 5.0 * APART));
        // The glass's own edges lie within a few pixels of it.
        if let Some((depth, alpha)) = reference.glass(point.at) {
            let behind = ramp((point.depth - depth) / reference.pixel(depth), 6.0, 20.0);
            point.strength *= mix(1.0, BEHIND_GLASS * ramp(alpha, 1.0, 0.6), behind);
        }
    });
    let neighbours = neighbours::Neighbours::new(lines);
    crumbs::fade(lines, &neighbours);
    merge::merge(reference, lines, &neighbours);
    crowding::thin(reference, lines);
    ends::taper(reference, lines);
}
