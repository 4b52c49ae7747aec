//! A model's textures. Only their headers are read on import; the pixels wait until a look needs them.

mod pixel_art;

use crate::error::{Fault, damaged, within_limit};
use crate::import::Bytes;
use crate::options::Limits;
use inkband_codecs as codecs;
use inkband_scene::{Alpha, Filter, Image, Material, Pixels};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// The images found so far. An index from here is one into the scene's images.
#[derive(Default)]
pub(crate) struct ImageList {
    list: Vec<SourceImage>,
    by_path: HashMap<PathBuf, usize>,
    pub pixels: u64,
    /// The names of those that decode, but lack their end.
    pub cut_short: Vec<String>,
}

#[derive(Clone)]
struct SourceImage {
    image: Image,
    has_alpha: bool,
    /// JPEG smears pixel art, so nobody keeps that in it.
    is_jpeg: bool,
}

impl ImageList {
    pub fn add(&mut self, name: &str, bytes: Bytes, limits: &Limits) -> Result<usize, Fault> {
        let codecs::Header { size, has_alpha } =
            codecs::header(&bytes).map_err(|why| damaged(format!("the texture \"{name}\" cannot be read: {why}")))?;
        let is_jpeg = codecs::is_jpeg(&bytes);
        self.cut_short.extend(codecs::is_truncated_jpeg(&bytes).then(|| name.into()));
        let image = Image { name: name.into(), size, decode: Arc::new(move || codecs::decode(&bytes, size)) };
        self.push(SourceImage { image, has_alpha, is_jpeg }, limits)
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
        let base = base.map(|base| self.list[base].clone());
        self.push(combined(base, self.list[other].clone(), mix), limits)
    }

    /// An image made texel by texel from another.
    pub fn map(
        &mut self,
        image: usize,
        limits: &Limits,
        change: impl Fn([u8; 4]) -> [u8; 4] + Send + Sync + 'static,
    ) -> Result<usize, Fault> {
        let mut entry = self.list[image].clone();
        entry.edit(move |texels| texels.iter_mut().for_each(|texel| *texel = change(*texel)));
        self.push(entry, limits)
    }

    /// The colour image with one channel of `mask` for its alpha. Where none is named, a mask has its shape in its
    /// alpha, or if that is opaque all over, in its grey.
    pub fn masked(
        &mut self,
        color: Option<usize>,
        mask: usize,
        channel: Option<usize>,
        limits: &Limits,
    ) -> Result<usize, Fault> {
        if color == Some(mask) && channel.is_none() {
            return Ok(mask);
        }
        let mut shape = self.list[mask].clone();
        shape.edit(move |texels| {
            let channel = channel.unwrap_or_else(|| if texels.iter().all(|texel| texel[3] == 255) { 1 } else { 3 });
            texels.iter_mut().for_each(|texel| texel[3] = texel[channel]);
        });
        let color = color.map(|color| self.list[color].clone());
        self.push(combined(color, shape, |[r, g, b, _], [.., alpha]| [r, g, b, alpha]), limits)
    }

    /// For formats that have no alpha mode and no sampler: a colour texture's alpha cuts out, and pixel art is crisp.
    pub fn infer_alpha_and_filters(&mut self, materials: &mut [Material]) {
        let image = |material: &Material| material.color_texture.map(|texture| texture.image);
        let mut settled: HashSet<usize> =
            materials.iter().filter(|material| material.alpha != Alpha::Opaque).filter_map(image).collect();
        let mut filters = HashMap::new();
        for material in materials {
            let with_alpha = image(material).filter(|&image| self.list[image].has_alpha);
            if let Some(image) = with_alpha.filter(|_| material.alpha == Alpha::Opaque) {
                material.alpha = Alpha::Mask(0.5);
                if settled.insert(image) {
                    self.list[image].edit(fill_unused_alpha);
                }
            }
            material.is_mask_guessed = matches!(material.alpha, Alpha::Mask(_));
            for texture in material.textures_mut() {
                texture.magnify = *filters.entry(texture.image).or_insert_with(|| self.filter(texture.image));
            }
        }
    }

    /// How an image is best magnified, where the file does not say.
    pub fn filter(&self, image: usize) -> Filter {
        let SourceImage { image, is_jpeg, .. } = &self.list[image];
        if !is_jpeg && pixel_art::is_pixel_art(image) { Filter::Nearest } else { Filter::Linear }
    }

    fn push(&mut self, entry: SourceImage, limits: &Limits) -> Result<usize, Fault> {
        let [width, height] = entry.image.size;
        within_limit("pixels along a texture's side", width.max(height).into(), limits.texture_side)?;
        self.pixels = self.pixels.saturating_add(u64::from(width) * u64::from(height));
        within_limit("pixels of textures", self.pixels, limits.texture_pixels)?;
        self.list.push(entry);
        Ok(self.list.len() - 1)
    }

    pub fn into_list(self) -> Vec<Image> {
        self.list.into_iter().map(|entry| entry.image).collect()
    }
}

impl SourceImage {
    /// Has the texels changed whenever they are decoded.
    fn edit(&mut self, change: impl Fn(&mut [[u8; 4]]) + Send + Sync + 'static) {
        let decode = self.image.decode.clone();
        self.image.decode = Arc::new(move || {
            let mut pixels = decode()?;
            change(pixels.rgba.as_chunks_mut().0);
            Ok(pixels)
        });
    }
}

/// An alpha that is nowhere near solid is no shape: 32-bit BMP and TGA files often leave it at zero, and games keep a
/// gloss mask in it.
fn fill_unused_alpha(texels: &mut [[u8; 4]]) {
    if texels.iter().all(|texel| texel[3] < 224) {
        texels.iter_mut().for_each(|texel| texel[3] = 255);
    }
}

fn combined(
    base: Option<SourceImage>,
    other: SourceImage,
    mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4] + Send + Sync + 'static,
) -> SourceImage {
    let is_jpeg = base.as_ref().unwrap_or(&other).is_jpeg;
    let (base, other) = (base.map(|base| base.image), other.image);
    let size @ [width, height] = [0, 1].map(|axis| other.size[axis].max(base.as_ref().map_or(1, |b| b.size[axis])));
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
    SourceImage { image: Image { name, size, decode: Arc::new(decode) }, has_alpha: true, is_jpeg }
}
