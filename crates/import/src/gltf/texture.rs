//! Textures: their images, samplers and transforms.

use super::GltfReader;
use super::buffers::{data, spelled_either_way};
use super::schema::{Int, Lenient, item};
use crate::error::{Fault, damaged};
use glam::{Affine2, Vec2};
use inkband_scene::{Filter, TextureRef, Wrap};
use serde_json::Value;

impl GltfReader<'_, '_> {
    /// The texture that a material's `info` names, with the file's own number for its coordinate set.
    pub(super) fn texture(&mut self, info: &Value) -> Result<Option<TextureRef>, Fault> {
        let Some(texture) = self.plain_texture(&info["index"])? else { return Ok(None) };
        let placed = &info["extensions"]["KHR_texture_transform"];
        let transform = Affine2::from_scale_angle_translation(
            placed["scale"].numbers().map_or(Vec2::ONE, Vec2::from_array),
            // The angle is counter-clockwise as seen, and v points down.
            -placed["rotation"].number().unwrap_or(0.0),
            placed["offset"].numbers().map_or(Vec2::ZERO, Vec2::from_array),
        );
        let Int(uv_set) = placed["texCoord"].int().or(info["texCoord"].int()).unwrap_or_default();
        Ok(Some(TextureRef { transform, uv_set, ..texture }))
    }

    /// A texture by its index, with the first UV set and no transform.
    pub(super) fn plain_texture(&mut self, index: &Value) -> Result<Option<TextureRef>, Fault> {
        let Some(index) = index.int() else { return Ok(None) };
        let Some(texture) = self.import.optional(item(&self.document.textures, "texture", index))? else {
            return Ok(None);
        };
        let others = ["EXT_texture_webp", "KHR_texture_basisu", "EXT_texture_avif"];
        let holders = [texture].into_iter().chain(others.map(|name| &texture["extensions"][name]));
        let sources: Vec<Int> = holders.filter_map(|holder| holder["source"].int()).collect();
        let mut image = Err(Fault::Unsupported(format!("texture {} has no image in a format that is read", index.0)));
        for source in sources {
            image = self.image(source);
            if matches!(image, Ok(_) | Err(Fault::OverLimit { .. })) {
                break;
            }
        }
        let Some(image) = self.import.optional(image)?.flatten() else { return Ok(None) };

        let sampler = texture["sampler"].int().and_then(|Int(index)| self.document.samplers.get(index));
        let code = |key: &str| sampler.and_then(|sampler| sampler[key].int());
        let wrap = ["wrapS", "wrapT"].map(|key| match code(key) {
            Some(Int(33071)) => Wrap::Clamp,
            Some(Int(33648)) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let magnify = if code("magFilter") == Some(Int(9728)) { Filter::Nearest } else { Filter::Linear };
        Ok(Some(TextureRef { wrap, magnify, ..TextureRef::new(image) }))
    }

    /// `None` for an image that has failed before.
    fn image(&mut self, index: Int) -> Result<Option<usize>, Fault> {
        if let Some(&known) = self.images.get(&index.0) {
            return Ok(known);
        }
        let image = self.read_image(index);
        self.images.insert(index.0, image.as_ref().ok().copied());
        image.map(Some)
    }

    fn read_image(&mut self, index: Int) -> Result<usize, Fault> {
        let image = item(&self.document.images, "image", index)?;
        let name = image["name"].as_str().map_or_else(|| format!("image {}", index.0), str::to_owned);
        let bytes = match (image["bufferView"].int(), image["uri"].as_str()) {
            (Some(view), _) => {
                // A copy lets the rest of the buffer go.
                let (bytes, _) = self.view(view)?;
                self.import.unpack(bytes.len(), 1)?;
                bytes.to_vec().into()
            }
            (None, Some(uri)) if uri.starts_with("data:") => data(uri).map_err(|fault| fault.at(&name))?,
            (None, Some(uri)) => {
                let folder = self.import.folder();
                return spelled_either_way(uri, |reference| self.import.image_file(folder, reference));
            }
            (None, None) => return Err(damaged(format!("the texture \"{name}\" has no data"))),
        };
        self.import.images.add(&name, bytes, &self.import.options.limits)
    }
}
