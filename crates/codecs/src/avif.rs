//! AVIF. gamut-isobmff reads the container and rav1d the AV1 frames; tiles, colour and alpha are put together here.

use crate::texels::{BT_601, from_ycbcr, to_bytes};
use crate::{Header, ImageCodec, damage};
use gamut_isobmff::{ColourInformation, ImageGrid, IsoBmffImage, Item, NclxColr, PropertyKind};
use glam::Vec3;
use re_rav1d::pixel::YUVRange;
use re_rav1d::{Decoder, Picture, PixelLayout, PlanarImageComponent, Settings};

pub(super) const CODEC: ImageCodec = ImageCodec { header, decode };

const ALPHA: &str = "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha";
/// How many pixels wider or higher than the image a coded frame may be.
const OVERHANG: u32 = 1024;

fn item(file: &IsoBmffImage, id: u32) -> Result<&Item, String> {
    file.items.iter().find(|item| item.id == id).ok_or_else(|| damage("an image is missing"))
}

/// The items that one refers to in this way.
fn references(item: &Item, kind: [u8; 4]) -> impl Iterator<Item = u32> {
    let lists = item.references.iter().filter(move |list| list.reference_type == kind);
    lists.flat_map(|list| list.to_item_ids.iter().copied())
}

fn size(item: &Item) -> Result<[u32; 2], String> {
    let size = item.properties.iter().find_map(|property| match property.kind {
        PropertyKind::ImageSpatialExtents { width, height } if width > 0 && height > 0 => Some([width, height]),
        _ => None,
    });
    size.ok_or_else(|| damage("an image has no size"))
}

fn color_coding(item: &Item) -> Option<NclxColr> {
    item.properties.iter().find_map(|property| match property.kind {
        PropertyKind::Colour(ColourInformation::Nclx(coding)) => Some(coding),
        _ => None,
    })
}

/// Alpha is a grey image of its own.
fn alpha(file: &IsoBmffImage) -> Option<&Item> {
    let is_alpha =
        |kind: &PropertyKind| matches!(kind, PropertyKind::AuxiliaryType { aux_type, .. } if aux_type == ALPHA);
    file.items.iter().find(|item| {
        references(item, *b"auxl").any(|id| id == file.primary_item_id)
            && item.properties.iter().any(|property| is_alpha(&property.kind))
    })
}

fn header(bytes: &[u8]) -> Result<Header, String> {
    let file = gamut_isobmff::read(bytes).map_err(damage)?;
    Ok(Header { size: size(item(&file, file.primary_item_id)?)?, has_alpha: alpha(&file).is_some() })
}

fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let file = gamut_isobmff::read(bytes).map_err(damage)?;
    let color = item(&file, file.primary_item_id)?;
    let size = size(color)?;
    let mut texels = vec![[0; 4]; size[0] as usize * size[1] as usize];
    paint(&file, color, size, &mut texels, |frame, at, _| to_bytes(frame.color(at), 1.0))?;
    if let Some(alpha) = alpha(&file) {
        let is_premultiplied = references(color, *b"prem").next().is_some();
        paint(&file, alpha, size, &mut texels, |frame, at, [r, g, b, _]| {
            let alpha = frame.full(0, at);
            let white = 255.0 * if is_premultiplied && alpha > 0.0 { alpha } else { 1.0 };
            to_bytes(Vec3::from([r, g, b].map(f32::from)) / white, alpha)
        })?;
    }
    Ok(texels.into_flattened())
}

/// Remakes each texel from its place in an image, which is one frame or a grid of them.
fn paint(
    file: &IsoBmffImage,
    image: &Item,
    [width, height]: [u32; 2],
    texels: &mut [[u8; 4]],
    remake: impl Fn(&Av1Frame, [usize; 2], [u8; 4]) -> [u8; 4],
) -> Result<(), String> {
    let (columns, tiles): (usize, Vec<u32>) = match &image.item_type {
        b"av01" => (1, vec![image.id]),
        b"grid" => {
            (ImageGrid::parse(&image.payload).map_err(damage)?.columns.into(), references(image, *b"dimg").collect())
        }
        _ => return Err("it is AVIF made of layers; convert it to PNG".into()),
    };
    let tile_size = size(item(file, *tiles.first().ok_or_else(|| damage("it has no tiles"))?)?)?;
    if tile_size[0].saturating_sub(width) > OVERHANG || tile_size[1].saturating_sub(height) > OVERHANG {
        return Err(damage("a frame is larger than the image"));
    }
    let [width, height, across, down] = [width, height, tile_size[0], tile_size[1]].map(|side| side as usize);
    for top in (0..height).step_by(down) {
        for left in (0..width).step_by(across) {
            let tile = tiles.get(top / down * columns + left / across).filter(|_| left / across < columns);
            let tile = item(file, *tile.ok_or_else(|| damage("its frames do not cover it"))?)?;
            let picture = picture(tile, tile_size)?;
            let frame = Av1Frame::new(&picture, color_coding(image).or(color_coding(tile)))?;
            for (y, row) in texels.chunks_exact_mut(width).skip(top).take(down).enumerate() {
                for (x, texel) in row[left..].iter_mut().take(across).enumerate() {
                    *texel = remake(&frame, [x, y], *texel);
                }
            }
        }
    }
    Ok(())
}

/// A decoded frame of at least this size.
fn picture(item: &Item, [width, height]: [u32; 2]) -> Result<Picture, String> {
    let fault = |_| damage("its AV1 frame does not decode");
    if item.payload.is_empty() {
        return Err(damage("a frame is empty"));
    }
    let mut settings = Settings::new();
    // Textures are decoded side by side already.
    settings.set_n_threads(1);
    settings.set_all_layers(false);
    settings.set_frame_size_limit(width.saturating_add(OVERHANG).saturating_mul(height.saturating_add(OVERHANG)));
    let mut decoder = Decoder::with_settings(&settings).map_err(fault)?;
    match decoder.send_data(item.payload.clone(), None, None, None) {
        Err(error) if !error.is_again() => return Err(fault(error)),
        _ => {}
    }
    // The second call drains a frame that was held back for a better layer.
    let picture = decoder.get_picture().or_else(|_| decoder.get_picture()).map_err(fault)?;
    let is_enough = picture.width() >= width && picture.height() >= height;
    if is_enough { Ok(picture) } else { Err(damage("a frame is smaller than it claims")) }
}

/// How three planes make RGB (ITU-T H.273).
#[derive(Clone, Copy)]
enum Matrix {
    Grey,
    Gbr,
    YCgCo,
    /// With the shares of red and blue in luma.
    YCbCr([f32; 2]),
}

/// A picture's samples, and what they mean.
struct Av1Frame {
    planes: Vec<Vec<u16>>,
    /// Of luma, and of chroma.
    sizes: [[usize; 2]; 2],
    matrix: Matrix,
    /// The sample for black, and the span of luma; the sample for no chroma, and its span.
    ranges: [[f32; 2]; 2],
}

impl Av1Frame {
    /// What the container says of the colour outranks what the frame does.
    fn new(picture: &Picture, coding: Option<NclxColr>) -> Result<Self, String> {
        let (layout, [width, height]) =
            (picture.pixel_layout(), [picture.width(), picture.height()].map(|n| n as usize));
        let matrix = match coding.map_or_else(|| picture.matrix_coefficients() as u16, |c| c.matrix_coefficients) {
            _ if layout == PixelLayout::I400 => Matrix::Grey,
            0 if layout == PixelLayout::I444 => Matrix::Gbr,
            1 => Matrix::YCbCr([0.2126, 0.0722]),
            2 | 4..=6 => Matrix::YCbCr(BT_601),
            7 => Matrix::YCbCr([0.212, 0.087]),
            8 => Matrix::YCgCo,
            9 => Matrix::YCbCr([0.2627, 0.0593]),
            other => return Err(format!("it is AVIF with the colour matrix {other}; convert it to PNG")),
        };
        let (chroma, count) = match layout {
            PixelLayout::I400 => ([0, 0], 1),
            PixelLayout::I420 => ([width.div_ceil(2), height.div_ceil(2)], 3),
            PixelLayout::I422 => ([width.div_ceil(2), height], 3),
            PixelLayout::I444 => ([width, height], 3),
        };
        let (sizes, bits) = ([[width, height], chroma], picture.bit_depth());
        let plane = |number: usize| {
            let (component, [width, height]) = (PlanarImageComponent::from(number), sizes[number.min(1)]);
            let mut samples = Vec::with_capacity(width * height);
            for row in picture.plane(component).chunks(picture.stride(component) as usize) {
                match bits {
                    8 => samples.extend(row[..width].iter().map(|&byte| u16::from(byte))),
                    _ => samples.extend(row.as_chunks().0[..width].iter().map(|&pair| u16::from_ne_bytes(pair))),
                }
            }
            samples
        };
        let step = (1 << (bits - 8)) as f32;
        let ranges = if coding.map_or(picture.color_range() == YUVRange::Full, |coding| coding.full_range) {
            [[0.0, 256.0 * step - 1.0], [128.0 * step, 256.0 * step - 1.0]]
        } else {
            [[16.0 * step, 219.0 * step], [128.0 * step, 224.0 * step]]
        };
        Ok(Self { planes: (0..count).map(plane).collect(), sizes, matrix, ranges })
    }

    /// From 0 to 1, in a plane that has a sample for each pixel.
    fn full(&self, plane: usize, [x, y]: [usize; 2]) -> f32 {
        let [black, span] = self.ranges[0];
        (f32::from(self.planes[plane][y * self.sizes[0][0] + x]) - black) / span
    }

    /// From −0.5 to 0.5. Along a halved axis, a pixel lies a quarter of the way from its own sample to the next.
    fn chroma(&self, plane: usize, at: [usize; 2]) -> f32 {
        let [[x, beside], [y, below]] = [0, 1].map(|axis| match (at[axis], self.sizes[1][axis]) {
            (at, side) if side == self.sizes[0][axis] => [at, at],
            (at, side) if at % 2 == 1 => [at / 2, (at / 2 + 1).min(side - 1)],
            (at, _) => [at / 2, (at / 2).saturating_sub(1)],
        });
        let sample = |x: usize, y: usize| f32::from(self.planes[plane][y * self.sizes[1][0] + x]);
        let row = |y: usize| 0.75 * sample(x, y) + 0.25 * sample(beside, y);
        let [zero, span] = self.ranges[1];
        (0.75 * row(y) + 0.25 * row(below) - zero) / span
    }

    fn color(&self, at: [usize; 2]) -> Vec3 {
        let luma = self.full(0, at);
        match self.matrix {
            Matrix::Grey => Vec3::splat(luma),
            Matrix::Gbr => Vec3::new(self.full(2, at), luma, self.full(1, at)),
            Matrix::YCgCo => {
                let (green, orange) = (self.chroma(1, at), self.chroma(2, at));
                luma + Vec3::new(orange - green, green, -green - orange)
            }
            Matrix::YCbCr(shares) => from_ycbcr([luma, self.chroma(1, at), self.chroma(2, at)], shares),
        }
    }
}
