//! One texture of data for a whole look, which `wgsl/tables.wgsl` reads.
//!
//! Its first rows hold blue noise, Bayer's dither and the spots' nestings. The look's own images follow, each under
//! the last.

use crate::{Error, File};
use inkband_codecs::encode_png;
use inkband_plan::{DitherMatrix, NEST_STEPS, RAMP_STEPS, Spot};
use inkband_scene::Pixels;
use std::sync::Arc;

const WIDTH: u32 = 256;
const OWN_ROWS: u32 = 64;
const BAYER_LEFT: u32 = 64;
const NESTINGS_LEFT: u32 = 80;
/// What desktop GPUs allow.
const MOST_ROWS: u32 = 16384;

/// Where `wgsl/tables.wgsl` finds the built-in tables.
pub(crate) fn wgsl() -> String {
    inkband_shaders::constants![
        BAYER_LEFT = BAYER_LEFT as f32,
        NESTINGS_LEFT = NESTINGS_LEFT as f32,
        BAYER_SIDE = DitherMatrix::bayer().side,
        NOISE_SIDE = DitherMatrix::blue_noise().side,
    ]
}

#[derive(Default)]
pub(crate) struct Tables {
    images: Vec<PlacedImage>,
}

struct PlacedImage {
    role: &'static str,
    source: Arc<Pixels>,
    top: u32,
    /// Of the image itself; `rows` may hold more.
    size: [u32; 2],
    rows: RgbImage,
}

/// Rows of texels, from the top.
struct RgbImage {
    width: u32,
    height: u32,
    texels: Vec<[u8; 3]>,
}

impl RgbImage {
    fn new(width: u32, height: u32) -> Self {
        Self { width, height, texels: vec![[0; 3]; (width * height) as usize] }
    }

    fn from_fn(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        Self { width, height, texels: (0..width * height).map(|index| texel(index % width, index / width)).collect() }
    }

    fn put_pixel(&mut self, x: u32, y: u32, texel: [u8; 3]) {
        self.texels[(y * self.width + x) as usize] = texel;
    }
}

/// From 0 to 1, in red and green.
fn number(value: f32) -> [u8; 3] {
    let [high, low] = ((value * 65535.0).round() as u16).to_be_bytes();
    [high, low, 0]
}

impl Tables {
    fn height(&self) -> u32 {
        self.images.last().map_or(OWN_ROWS, |last| last.top + last.rows.height)
    }

    /// Whether the look has an image of its own.
    pub fn has_images(&self) -> bool {
        !self.images.is_empty()
    }

    /// Adds the image of a key, unless it is there, and gives its left, top, width and height.
    pub fn place(&mut self, role: &'static str, source: &Arc<Pixels>) -> Result<[f32; 4], Error> {
        let known = self.images.iter().position(|placed| placed.role == role && placed.source == *source);
        let index = known.unwrap_or(self.images.len());
        if known.is_none() {
            let (rows, size) = match role {
                "pattern" => (pattern(source), [source.width, source.height]),
                "ramp" => (ramp(source), [RAMP_STEPS as u32, 1]),
                _ => (
                    RgbImage::from_fn(source.width, source.height, |x, y| at(source, x, y)),
                    [source.width, source.height],
                ),
            };
            self.images.push(PlacedImage { role, source: source.clone(), top: self.height(), size, rows });
        }
        if self.height() > MOST_ROWS {
            return Err(Error(format!(
                "the look's images share one texture, and together are over {MOST_ROWS} pixels high; make them smaller"
            )));
        }
        let PlacedImage { top, size, .. } = self.images[index];
        Ok([0, top, size[0], size[1]].map(|side| side as f32))
    }

    /// `tables.png`. An engine that counts rows from the bottom takes it upside down.
    pub fn file(&self, upside_down: bool) -> Result<File, Error> {
        let width = self.images.iter().map(|placed| placed.rows.width).fold(WIDTH, u32::max);
        let mut all = RgbImage::new(width, self.height());
        for (left, ranks) in [(0, DitherMatrix::blue_noise()), (BAYER_LEFT, DitherMatrix::bayer())] {
            for (index, &value) in (0..).zip(&ranks.values) {
                all.put_pixel(left + index % ranks.side, index / ranks.side, number(value));
            }
        }
        let side = NEST_STEPS as u32 + 1;
        for (place, spot) in (0..).zip([Spot::Dot, Spot::Ellipse, Spot::Square, Spot::Diamond, Spot::Line]) {
            for (index, &size) in (0..).zip(spot.nesting().as_flattened()) {
                all.put_pixel(NESTINGS_LEFT + place * side + index % side, index / side, number(size));
            }
        }
        let mut rows: Vec<_> = all.texels.chunks_exact_mut(width as usize).collect();
        for PlacedImage { top, rows: image, .. } in &self.images {
            for (to, from) in rows[*top as usize..].iter_mut().zip(image.texels.chunks_exact(image.width as usize)) {
                to[..from.len()].copy_from_slice(from);
            }
        }
        if upside_down {
            rows.reverse();
        }
        let png = encode_png(rows.concat().as_flattened(), [width, all.height])
            .map_err(|error| Error(format!("cannot encode the tables: {error}")))?;
        Ok(File::new("tables.png", png))
    }
}

fn at(pixels: &Pixels, x: u32, y: u32) -> [u8; 3] {
    let [r, g, b, _] = pixels.rgba.as_chunks().0[(y * pixels.width + x) as usize];
    [r, g, b]
}

/// Its middle row, in as many flat steps as the renderer takes.
fn ramp(pixels: &Pixels) -> RgbImage {
    let steps = RAMP_STEPS as u32;
    RgbImage::from_fn(steps, 1, |step, _| at(pixels, (2 * step + 1) * pixels.width / (2 * steps), pixels.height / 2))
}

/// Its grey values, and a row with the share of them that is over each value.
fn pattern(pixels: &Pixels) -> RgbImage {
    let mut rows = RgbImage::new(pixels.width.max(WIDTH), pixels.height + 1);
    let mut counts = [0u32; 256];
    for (x, y) in (0..pixels.height).flat_map(|y| (0..pixels.width).map(move |x| (x, y))) {
        let color = at(pixels, x, y).map(f32::from);
        let grey = (inkband_plan::LUMA.dot(color.into()) + 0.5) as u8;
        counts[usize::from(grey)] += 1;
        rows.put_pixel(x, y, number(f32::from(grey) / 255.0));
    }
    let all = pixels.width * pixels.height;
    let mut over = all;
    for (value, count) in (0..).zip(counts) {
        over -= count;
        rows.put_pixel(value, pixels.height, number(over as f32 / all as f32));
    }
    rows
}
