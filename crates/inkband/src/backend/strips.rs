//! How a picture is cut up, so that its height takes no memory.

use inkband_plan::Region;

/// Strips start on whole rows of tiles.
const STEP: u32 = 64;

/// The area from top to bottom, in strips of about that many pixels, but of no fewer rows than `fewest_rows`.
pub(crate) fn strips(area: Region, pixels: u32, fewest_rows: u32) -> impl Iterator<Item = Region> {
    let (rows, bottom) = ((pixels / area.width).max(fewest_rows) / STEP * STEP, area.y + area.height);
    (area.y / STEP * STEP..bottom).step_by(rows as usize).map(move |start| {
        let y = start.max(area.y);
        Region { y, height: bottom.min(start + rows) - y, ..area }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_tile_a_poster_in_bounded_pieces_on_rows_of_tiles() {
        let area = Region { x: 7, y: 100, width: 40_000, height: 39_000 };
        let strips: Vec<Region> = strips(area, 16 << 20, 512).collect();
        assert_eq!((strips[0].y, strips.iter().map(|strip| strip.height).sum()), (100, 39_000));
        assert!(strips.windows(2).all(|pair| pair[0].y + pair[0].height == pair[1].y && pair[1].y % 64 == 0));
        assert!(strips.iter().all(|strip| (strip.x, strip.width) == (7, 40_000) && strip.height <= 512));
    }
}
