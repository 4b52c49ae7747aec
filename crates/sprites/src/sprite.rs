//! One frame, cut down to what shows, with colour under its transparent pixels.

use std::collections::VecDeque;

pub(crate) type Pixel = [u8; 4];

/// A normal that points at the viewer.
pub(crate) const FLAT: Pixel = [128, 128, 255, 0];

/// Pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Of its left side.
    pub x: u32,
    /// Of its top side.
    pub y: u32,
    /// Its width.
    pub w: u32,
    /// Its height.
    pub h: u32,
}

/// What shows of a frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sprite {
    /// Where it lies in the frame.
    pub(crate) rect: Rect,
    pub(crate) colors: Vec<Pixel>,
    /// Empty without a normal map.
    pub(crate) normals: Vec<Pixel>,
}

impl Sprite {
    /// Trims a frame of straight RGBA, or gives `None` if something shows in its outermost pixels and so may be cut off.
    ///
    /// One transparent pixel is kept all round: a filter then fades the edge just as it does in the whole frame.
    pub fn cut(rgba: &[u8], [width, height]: [u32; 2]) -> Option<Self> {
        let (mut low, mut high) = ([u32::MAX; 2], [0; 2]);
        for (y, row) in (0..).zip(rgba.as_chunks::<4>().0.chunks(width as usize)) {
            let shows = |pixel: &Pixel| pixel[3] > 0;
            if let (Some(first), Some(last)) = (row.iter().position(shows), row.iter().rposition(shows)) {
                (low, high) = ([low[0].min(first as u32), low[1].min(y)], [high[0].max(last as u32), y]);
            }
        }
        if low[1] == u32::MAX {
            // Godot takes a region of no size for the whole page.
            return Some(Self { rect: Rect { x: 0, y: 0, w: 1, h: 1 }, colors: vec![[0; 4]], normals: Vec::new() });
        }
        if low.contains(&0) || high[0] + 1 == width || high[1] + 1 == height {
            return None;
        }
        let rect = Rect { x: low[0] - 1, y: low[1] - 1, w: high[0] - low[0] + 3, h: high[1] - low[1] + 3 };
        let mut colors = crop(rgba, width, rect);
        bleed(&mut colors, rect.w as usize);
        Some(Self { rect, colors, normals: Vec::new() })
    }

    /// Adds the same frame's normals, from a picture of this width.
    pub fn add_normals(&mut self, rgba: &[u8], width: u32) {
        self.normals = crop(rgba, width, self.rect);
        self.normals.iter_mut().filter(|normal| normal[3] == 0).for_each(|normal| *normal = FLAT);
        bleed(&mut self.normals, self.rect.w as usize);
    }
}

fn crop(rgba: &[u8], width: u32, Rect { x, y, w, h }: Rect) -> Vec<Pixel> {
    let rows = rgba.as_chunks::<4>().0.chunks(width as usize).skip(y as usize).take(h as usize);
    rows.flat_map(|row| &row[x as usize..][..w as usize]).copied().collect()
}

/// Gives each transparent pixel the colour of the nearest one that shows.
///
/// Engines filter straight alpha, which mixes these colours in. A copy, unlike a mean, keeps to a fixed palette.
fn bleed(pixels: &mut [Pixel], width: usize) {
    let mut filled: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut front: VecDeque<usize> = (0..pixels.len()).filter(|&at| filled[at]).collect();
    while let Some(from) = front.pop_front() {
        let (x, below) = (from % width, from + width);
        let beside = [(x > 0).then(|| from - 1), (x + 1 < width).then_some(from + 1)];
        for to in beside.into_iter().chain([from.checked_sub(width), (below < pixels.len()).then_some(below)]).flatten()
        {
            if !std::mem::replace(&mut filled[to], true) {
                let [r, g, b, _] = pixels[from];
                pixels[to] = [r, g, b, 0];
                front.push_back(to);
            }
        }
    }
}
