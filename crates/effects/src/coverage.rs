//! How much of each pixel ruled strokes cover. Coverage adds up, so wedges that meet make solid ink at any size, where
//! a back end's capsules, of which a pixel keeps only the fullest, would leave seams.

use crate::PenLine;
use glam::Vec2;
use rayon::prelude::*;

/// Rows that a thread takes at once.
const BAND: usize = 32;
/// Where pixels are all or nothing, a stroke ends at the first of these radii, and is widened to the second so that it
/// does not break up.
const HARD_RADII: [f32; 2] = [0.3, 0.72];

/// A byte for each pixel of a rectangle, whose first pixel's centre is at `first`. The strokes are in pixels. Unless
/// they are `smooth`, a pixel is 0 or 255.
pub fn coverage(lines: &[PenLine], first: Vec2, [width, height]: [u32; 2], smooth: bool) -> Vec<u8> {
    let mut cover = vec![0; width as usize * height as usize];
    cover.par_chunks_mut(BAND * width as usize).enumerate().for_each(|(band, rows)| {
        let top = first + Vec2::Y * (band * BAND) as f32;
        for PenLine(points) in lines {
            let Some(way) = points.first().zip(points.last()).and_then(|(from, to)| (to.0 - from.0).try_normalize())
            else {
                continue;
            };
            points.array_windows().for_each(|piece| add(piece, way, top, rows, width as usize, smooth));
        }
    });
    cover
}

/// Adds the piece of a stroke between two of its points. `way` is the whole stroke's, of unit length.
#[inline]
fn add(
    &[(from, start), (to, end)]: &[(Vec2, f32); 2],
    way: Vec2,
    first: Vec2,
    rows: &mut [u8],
    width: usize,
    smooth: bool,
) {
    let reach = start.max(end) + 1.0;
    let (low, high) = (from.min(to) - reach - first, from.max(to) + reach - first + 1.0);
    if high.y < 0.0 || low.y > BAND as f32 || high.x < 0.0 || low.x > width as f32 {
        return;
    }
    // Its neighbours measure the same points along the same line, so each pixel falls to one piece.
    let (near, far) = (from.dot(way), to.dot(way));
    let slope = (end - start) / (far - near);
    for (y, row) in rows.chunks_mut(width).enumerate().take(high.y as usize).skip(low.y as usize) {
        let down = first.y + y as f32;
        // Where the row is within reach of the stroke's middle.
        let [a, b] = [-reach, reach].map(|side| from.x - first.x + ((down - from.y) * way.x + side) / way.y);
        let [left, right] =
            if way.y.abs() > 1e-3 { [low.x.max(a.min(b)), high.x.min(a.max(b) + 1.0)] } else { [low.x, high.x] };
        for (x, pixel) in row.iter_mut().enumerate().take(right as usize).skip(left as usize) {
            let point = Vec2::new(first.x + x as f32, down);
            let along = point.dot(way);
            if *pixel == 255 || along < near || along >= far {
                continue;
            }
            let (radius, apart) = (start + slope * (along - near), way.perp_dot(point - from).abs());
            *pixel = pixel.saturating_add(match smooth {
                true => (255.0 * (radius + 0.5 - apart).min(2.0 * radius) + 0.5) as u8,
                false => 255 * u8::from(radius > HARD_RADII[0] && apart <= radius.max(HARD_RADII[1])),
            });
        }
    }
}
