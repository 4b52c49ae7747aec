//! Selection: which lines are drawn, and how much of each.

mod crowding;
mod ends;
mod merge;
mod neighbours;

use crate::line::{Line, mix, ramp};
use crate::reference::Reference;

/// How much of its width a line keeps behind clear glass.
const BEHIND_GLASS: f32 = 0.6;

pub fn select(reference: &Reference, lines: &mut Vec<Line>) {
    for point in lines.iter_mut().flat_map(|line| &mut line.points) {
        let amount = reference.lines(point.site.draw).map_or(0.0, |(_, style)| style.amount);
        let least = mix(0.78, -0.1, ramp(amount, 0.0, 0.5));
        point.strength *= ramp(point.importance, least, least + 0.1);
        // The glass's own edges lie within a few pixels of it.
        if let Some((depth, alpha)) = reference.glass(point.at) {
            let behind = ramp((point.depth - depth) / reference.pixel(depth), 6.0, 20.0);
            point.strength *= mix(1.0, BEHIND_GLASS * ramp(alpha, 1.0, 0.6), behind);
        }
    }
    merge::merge(reference, lines);
    crowding::thin(reference, lines);
    ends::taper(reference, lines);
}
