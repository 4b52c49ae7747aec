//! Merges chains of wide strokes. A stroke is a pixel long and costs the square of its radius, so on a poster drawing
//! them one by one would take most of the time.

use super::stroke::Stroke;
use inkband_plan::chain::{Links, nearest_share, simplify};

/// Strokes up to this radius are inked as they are.
pub const WIDE: f32 = 8.0;
/// The error allowed, as a fraction of the radius over [`WIDE`].
const SLACK: f32 = 0.004;

/// Gives `push` fewer strokes that cover nearly the same. The result depends on these strokes alone.
pub fn merge(strokes: &[Stroke], mut push: impl FnMut(Stroke)) {
    let places: Vec<_> = strokes.iter().flat_map(|stroke| [stroke.from, stroke.to]).collect();
    let links = Links::meeting(&places, |a, b| (strokes[a / 2].color == strokes[b / 2].color).then_some(0.0));
    links.follow(|entries, _| {
        let place =
            |index: usize| entries.get(index).map_or_else(|| places[entries[index - 1] ^ 1], |&end| places[end]);
        let stroke = |index: usize| &strokes[entries[index] / 2];
        let whole = |[from, to]: [usize; 2]| Stroke { from: place(from), to: place(to), ..*stroke(from.midpoint(to)) };
        let error = |index: usize, ends: [usize; 2]| {
            let (Stroke { from, to, radius, .. }, at) = (whole(ends), place(index));
            let widening = (stroke(index - 1).radius - radius).abs().max((stroke(index).radius - radius).abs());
            (at.distance(from.lerp(to, nearest_share(at, from, to))) + widening) / (SLACK * (radius - WIDE))
        };
        simplify(entries.len() + 1, error).windows(2).for_each(|pair| push(whole([pair[0], pair[1]])));
    });
}
