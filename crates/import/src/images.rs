//! A model's textures. Only their headers are read on import; the pixels wait until a look needs them.

use crate::error::{Fault, damaged, within_limit};
use crate::import::Bytes;
use crate::options::Limits;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageFormat, ImageReader};
use inkband_scene::{Image, Pixels};
use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

/// Other crates may switch on more of `image`'s decoders, and a model's bytes must not reach those.
const READ: [ImageFormat; 4] = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp];
const JPEG: &[u8] = b"\xff\xd8\xff";
/// A JPEG spends at least one bit on each block of 8 by 8 pixels.
const JPEG_PIXELS_A_BYTE: u64 = 512;
const KTX2: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// The images found so far. An index from here is one into the scene's images.
#[derive(Default)]
pub(crate) struct Images {
    list: Vec<(Image, [u32; 2])>,
    by_path: HashMap<PathBuf, usize>,
    pub pixels: u64,
    /// The names of those that decode, but lack their end.
    pub cut_short: Vec<String>,
}

impl Images {
    pub fn add(&mut self, name: &str, bytes: Bytes, limits: &Limits) -> Result<usize, Fault> {
        let size = size(&bytes).map_err(|why| damaged(format!("the texture \"{name}\" cannot be read: {why}")))?;
        self.cut_short.extend((bytes.starts_with(JPEG) && is_cut_jpeg(&bytes)).then(|| name.into()));
        self.push(Image { name: name.into(), size, decode: Arc::new(move || decode(&bytes, size)) }, size, limits)
    }

    pub fn add_file(&mut self, path: PathBuf, name: &str, bytes: Bytes, limits: &Limits) -> Result<usize, Fault> {
        if let Some(&known) = self.by_path.get(&path) {
            return Ok(known);
        }
        let image = self.add(name, bytes, limits)?;
        self.by_path.insert(path, image);
        Ok(image)
    }

    /// An image made texel by texel from `base`, which is white where absent, and `other`.
    pub fn combine(
        &mut self,
        base: Option<usize>,
        other: usize,
        limits: &Limits,
        mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4] + Send + Sync + 'static,
    ) -> Result<usize, Fault> {
        let (other, other_size) = self.list[other].clone();
        let (base, base_size) = base.map(|base| self.list[base].clone()).unzip();
        let [width, height] = [0, 1].map(|axis| other_size[axis].max(base_size.map_or(1, |size| size[axis])));
        let name = base.as_ref().map_or(other.name.clone(), |base| format!("{} with {}", base.name, other.name));
        let decode = move || {
            let white = || Ok(Pixels { width: 1, height: 1, rgba: vec![255; 4] });
            let (base, other) = (base.as_ref().map_or_else(white, |base| (base.decode)())?, (other.decode)()?);
            let texel = |image: &Pixels, x: u32, y: u32| {
                let x = u64::from(x) * u64::from(image.width) / u64::from(width);
                let y = u64::from(y) * u64::from(image.height) / u64::from(height);
                image.rgba.as_chunks::<4>().0[(y * u64::from(image.width) + x) as usize]
            };
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            let rgba = places.flat_map(|(x, y)| mix(texel(&base, x, y), texel(&other, x, y))).collect();
            Ok(Pixels { width, height, rgba })
        };
        self.push(Image { name, size: [width, height], decode: Arc::new(decode) }, [width, height], limits)
    }

    /// The colour image with `mask` for its alpha. A mask has its shape in its alpha or in its grey.
    pub fn masked(&mut self, color: Option<usize>, mask: usize, limits: &Limits) -> Result<usize, Fault> {
        if color == Some(mask) {
            return Ok(mask);
        }
        self.combine(color, mask, limits, |[r, g, b, _], [_, grey, _, alpha]| [r, g, b, grey.min(alpha)])
    }

    fn push(&mut self, image: Image, [width, height]: [u32; 2], limits: &Limits) -> Result<usize, Fault> {
        within_limit("pixels along a texture's side", width.max(height).into(), limits.texture_side)?;
        self.pixels = self.pixels.saturating_add(u64::from(width) * u64::from(height));
        within_limit("pixels of textures", self.pixels, limits.texture_pixels)?;
        self.list.push((image, [width, height]));
        Ok(self.list.len() - 1)
    }

    pub fn into_list(self) -> Vec<Image> {
        self.list.into_iter().map(|(image, _)| image).collect()
    }
}

/// Goes by content, since names often lie. TGA alone has no signature.
fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga))
}

fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    let (width, height) = if bytes.starts_with(KTX2) {
        Transcoder::new(bytes).map_err(ktx2_fault)?.base_dimensions()
    } else if bytes.starts_with(crate::format::LFS_POINTER) {
        return Err("it is a Git LFS pointer; run `git lfs pull`".into());
    } else {
        let reader = reader(bytes);
        match reader.format() {
            Some(ImageFormat::Tga) => {
                reader.into_dimensions().map_err(|_| "it is no PNG, JPEG, WebP, KTX2, BMP or TGA")?
            }
            Some(format) if !READ.contains(&format) => {
                return Err(format!("it is {}; convert it to PNG", format!("{format:?}").to_uppercase()));
            }
            _ => reader.into_dimensions().map_err(|error| error.to_string())?,
        }
    };
    // The decoder makes up whatever is missing, however much that is.
    if bytes.starts_with(JPEG) && u64::from(width) * u64::from(height) / JPEG_PIXELS_A_BYTE > bytes.len() as u64 {
        return Err(format!("its {} bytes cannot hold the {width}x{height} pixels that it claims", bytes.len()));
    }
    if width == 0 || height == 0 { Err("it has no pixels".into()) } else { Ok([width, height]) }
}

/// Whether no end marker follows the first scan. The segments before it are stepped over, as they may hold a thumbnail.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest {
        let length = match marker {
            0xda => break,
            0xff => 1,
            _ => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    memchr::memmem::rfind(rest, b"\xff\xd9").is_none()
}

fn decode(bytes: &[u8], [width, height]: [u32; 2]) -> Result<Pixels, String> {
    let pixels = u64::from(width) * u64::from(height);
    let rgba = if bytes.starts_with(KTX2) {
        // A damaged run length overflows in the transcoder, which panics in builds that check arithmetic.
        let transcode = || Transcoder::new(bytes)?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
        std::panic::catch_unwind(transcode).map_err(|_| "it is damaged")?.map_err(ktx2_fault)?
    } else {
        let mut limits = image::Limits::no_limits();
        // Room for four channels of 16 bits, twice over, and for the decoder's tables.
        limits.max_alloc = Some(pixels.saturating_mul(16).saturating_add(64 << 20));
        let mut reader = reader(bytes);
        reader.limits(limits);
        reader.decode().map_err(|error| error.to_string())?.into_rgba8().into_raw()
    };
    if rgba.len() as u64 / 4 == pixels { Ok(Pixels { width, height, rgba }) } else { Err("its size is wrong".into()) }
}

fn ktx2_fault(error: basisu::Error) -> String {
    format!("it is damaged, or KTX2 other than Basis Universal ({error:?})")
}
