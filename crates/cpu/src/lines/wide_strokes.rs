//! Merges chains of wide strokes. A stroke is a pixel long and costs the square of its radius, so on a poster drawing
//! them one by one would take most of the time. Unlike print's chains, these end at the tile and bridge no gap.

use super::stroke::Stroke;
use glam::Vec2;
use std::collections::HashMap;

/// Strokes up to this radius are inked as they are.
pub const WIDE: f32 = 8.0;
/// The error allowed, as a fraction of the radius over [`WIDE`].
const SLACK: f32 = 0.004;

fn name(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

/// Gives `push` fewer strokes that cover nearly the same. The result depends on these strokes alone.
pub fn merge(strokes: &[Stroke], mut push: impl FnMut(Stroke)) {
    if strokes.is_empty() {
        return;
    }
    // At each point, the first and the last stroke that ends there.
    let mut ends: HashMap<[u32; 2], [usize; 2]> = HashMap::with_capacity(2 * strokes.len());
    for (index, stroke) in strokes.iter().enumerate() {
        for end in [stroke.from, stroke.to] {
            ends.entry(name(end)).or_insert([index; 2])[1] = index;
        }
    }
    let (mut taken, mut chain) = (vec![false; strokes.len()], Vec::new());
    let turned = |stroke: &Stroke| Stroke { from: stroke.to, to: stroke.from, ..*stroke };
    for (index, first) in strokes.iter().enumerate() {
        if std::mem::replace(&mut taken[index], true) {
            continue;
        }
        chain.clear();
        chain.push(*first);
        for _ in 0..2 {
            let mut tip = chain[chain.len() - 1].to;
            while let Some(next) = ends[&name(tip)].into_iter().find(|&next| !taken[next]) {
                let stroke = if name(strokes[next].from) == name(tip) { strokes[next] } else { turned(&strokes[next]) };
                (taken[next], tip) = (true, stroke.to);
                chain.push(stroke);
            }
            chain.reverse();
            chain.iter_mut().for_each(|stroke| *stroke = turned(stroke));
        }
        straighten(&chain, &mut push);
    }
}

/// Splits a chain in halves until each part is within the allowed error of one straight stroke.
fn straighten(chain: &[Stroke], push: &mut impl FnMut(Stroke)) {
    let whole = Stroke { to: chain[chain.len() - 1].to, radius: chain[chain.len() / 2].radius, ..chain[0] };
    let (way, slack) = (whole.to - whole.from, SLACK * (whole.radius - WIDE));
    let onto = way / way.length_squared().max(1e-12);
    let fits = |stroke: &Stroke| {
        let offset = stroke.to - whole.from;
        let apart = offset.distance(way * offset.dot(onto).clamp(0.0, 1.0));
        stroke.color == whole.color && apart + (stroke.radius - whole.radius).abs() <= slack
    };
    if chain.len() == 1 || chain.iter().all(fits) {
        return push(whole);
    }
    let (first, second) = chain.split_at(chain.len() / 2);
    straighten(first, push);
    straighten(second, push);
}
