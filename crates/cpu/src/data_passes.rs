//! The passes whose pixels hold data in place of a colour: see [`inkband_plan::Pass`].

use crate::raster::VisibilityBuffer;
use crate::simd::*;
use crate::tile_grid::TileOutput;
use inkband_plan::{Frame, NORMAL_STEPS, Pass};

/// Octahedral encoding of a direction of any length, in 24 bits.
#[inline(always)]
pub fn packed_normal<S: Simd>(normal: V3<S>) -> I<S> {
    let on = normal * (1.0 / (normal.x.abs() + normal.y.abs() + normal.z.abs()).at_least(1e-20));
    let behind = on.z.simd_lt(0.0);
    let x = behind.select((1.0 - on.y.abs()).copysign(on.x), on.x);
    let y = behind.select((1.0 - on.x.abs()).copysign(on.y), on.y);
    ((x * 0.5 + 0.5).saturate() * NORMAL_STEPS + 0.5).int()
        | ((y * 0.5 + 0.5).saturate() * NORMAL_STEPS + 0.5).int() << 12u32
}

/// Writes the depth or the id of each pixel's sample.
pub fn write_depth_or_id(frame: &Frame, buffer: &VisibilityBuffer, target: &mut TileOutput) {
    let [near, far] = frame.output.depths;
    target.cleared = false;
    for (row, y) in target.rows.iter_mut().zip(target.top..) {
        for (pixel, x) in row.iter_mut().zip(target.columns.clone()) {
            let word = buffer.first_sample(x, y).map_or(0, |(draw, _, nearness)| {
                let draw = &frame.draws[draw as usize];
                0xff00_0000
                    | match frame.output.pass {
                        Pass::Id => draw.node.wrapping_mul(frame.output.materials).wrapping_add(draw.material + 1),
                        _ => {
                            (((far - frame.optics.depth(nearness)) / (far - near)).clamp(0.0, 1.0) * 65_535.0 + 0.5)
                                as u32
                        }
                    }
            });
            *pixel = word.to_le_bytes();
        }
    }
}
