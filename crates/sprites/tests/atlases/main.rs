//! Sheets made from painted frames, and read back as an engine reads them.

mod descriptions;
mod pages;

use inkband_sprites::{Atlas, AtlasBuilder, AtlasLayout, SheetInfo, SheetNames, Sprite, facings};

const SIZE: [u32; 2] = [24, 20];
const NAMES: SheetNames = SheetNames { stem: "hero", extension: "png" };
const PACKED: AtlasLayout = AtlasLayout { grid: false, padding: 2, max_side: 4096 };

/// A transparent frame with a block of one colour.
fn block([left, top, width, height]: [u32; 4], color: [u8; 4]) -> Vec<u8> {
    let inside = |x, y| (left..left + width).contains(&x) && (top..top + height).contains(&y);
    (0..SIZE[0] * SIZE[1]).flat_map(|at| if inside(at % SIZE[0], at / SIZE[0]) { color } else { [0; 4] }).collect()
}

/// Each has its own colour, and they differ in place and shape.
fn numbered(n: u32) -> Vec<u8> {
    block([1 + n % 7, 1 + n % 5, 1 + n * 5 % 16, 1 + n * 3 % 14], [n as u8, 200, 255 - n as u8, 255])
}

fn atlas(animations: &[(&str, Vec<Vec<u8>>)], layout: AtlasLayout) -> Atlas {
    let mut reel = AtlasBuilder::default();
    for (name, frames) in animations {
        reel.add((*name).into(), true, frames.iter().map(|frame| Sprite::cut(frame, SIZE).unwrap()));
    }
    reel.lay_out(SIZE, layout)
}

fn stage() -> SheetInfo {
    SheetInfo { anchor: [12, 15], pixels_per_unit: 10.0, frame_rate: 12.5, facings: facings(1, 0.0) }
}

fn json(atlas: &Atlas, page: usize) -> serde_json::Value {
    serde_json::from_str(&inkband_sprites::json(atlas, &stage(), NAMES, page)).unwrap()
}
