//! Materials and textures. ufbx has already mapped each program's shader to one set of properties.

use super::FbxReader;
use crate::assemble::two_sided;
use crate::error::Fault;
use glam::{Affine2, DVec3, Vec2, Vec3};
use inkband_scene::{Alpha, Material, TextureRef, Wrap};
use ufbx::MaterialMap;

/// A material that is in the scene.
#[derive(Clone)]
pub(super) struct FbxMaterial {
    pub index: usize,
    /// The name of the UV set of its colour texture; may be empty.
    pub uv_set: String,
}

fn number(map: &MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|value| map.has_value && value.is_finite())
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = if map.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) }.as_vec3();
    (map.has_value && color.is_finite()).then_some(color)
}

/// The first image behind a map, which may be a stack of layers or a shader.
fn file_texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first().map(|texture| &**texture)
}

/// Programs disagree on FBX's transparency, and nobody means a material to be invisible.
fn opacity(material: &ufbx::Material) -> f32 {
    let stated = material.element.props.find_prop("Opacity").map(|property| property.value_vec4.x as f32);
    let tint = color(&material.fbx.transparency_color).map_or(1.0, |color| color.element_sum() / 3.0);
    let derived = number(&material.fbx.transparency_factor).map(|factor| 1.0 - factor * tint);
    let opacity = number(&material.pbr.opacity).or(stated).or(derived);
    opacity.filter(|&opacity| opacity > 0.0 && opacity < 1.0).unwrap_or(1.0)
}

/// From a mesh's coordinates to a texture's, with v pointing up.
///
/// `Scaling` counts repeats and `Rotation` is in degrees, except from Blender, which writes the inverse of its
/// scale, and its angle negated and in radians. ufbx's matrices know nothing of that, and collapse under `UVSwap`.
fn placement(texture: &ufbx::Texture, is_from_blender: bool) -> Affine2 {
    let props = &texture.element.props;
    let vector = |name: &str| {
        props.find_prop(name).map(|prop| DVec3::new(prop.value_vec4.x, prop.value_vec4.y, prop.value_vec4.z).as_vec3())
    };
    let pair = |name: &str| vector(name).unwrap_or(Vec3::ZERO).truncate();
    let (scale, angle) = (vector("Scaling").unwrap_or(Vec3::ONE).truncate(), vector("Rotation").map_or(0.0, |r| r.z));
    let (scale, angle) = if is_from_blender { (scale.recip(), -angle) } else { (scale, angle.to_radians()) };
    let about = |pivot: &str, change: Affine2| {
        Affine2::from_translation(pair(pivot)) * change * Affine2::from_translation(-pair(pivot))
    };
    let placed = Affine2::from_translation(pair("Translation"))
        * about("TextureRotationPivot", Affine2::from_angle(angle))
        * about("TextureScalingPivot", Affine2::from_scale(scale));
    if pair("UVSwap").x == 0.0 { placed } else { Affine2::from_cols(Vec2::Y, Vec2::X, Vec2::ZERO) * placed }
}

/// A model that is black all over was exported without the textures that it was made for, and would show only its
/// outline.
pub(super) fn whiten_if_all_black(materials: &mut [Material]) {
    if materials.iter().all(|material| material.color.truncate() == Vec3::ZERO && material.emission == Vec3::ZERO) {
        materials.iter_mut().for_each(|material| material.color = Vec3::ONE.extend(material.color.w));
    }
}

impl FbxReader<'_, '_> {
    pub(super) fn material(&mut self, from: Option<&ufbx::Material>) -> Result<FbxMaterial, Fault> {
        let key = from.map(|from| from.element.typed_id);
        if let Some(known) = self.materials.get(&key) {
            return Ok(known.clone());
        }
        let material = from.map_or_else(|| Ok(two_sided(String::new())), |from| self.convert(from))?;
        let texture = from.and_then(|from| file_texture(&from.pbr.base_color));
        let uv_set = texture.map(|texture| texture.uv_set.chars().take(256).collect()).unwrap_or_default();
        let converted = FbxMaterial { index: self.scene.materials.len(), uv_set };
        self.scene.materials.push(material);
        self.materials.insert(key, converted.clone());
        Ok(converted)
    }

    /// A texture replaces the colour that it is connected to, and the factor multiplies either.
    fn convert(&mut self, from: &ufbx::Material) -> Result<Material, Fault> {
        let (pbr, fbx) = (&from.pbr, &from.fbx);
        let mut material = two_sided(from.element.name.to_string());
        material.color_texture = self.texture(&[&pbr.base_color, &fbx.diffuse_color])?;
        material.emission_texture = self.texture(&[&pbr.emission_color])?;
        material.normal_texture = self.texture(&[&pbr.normal_map])?;
        let is_mapped = |map| file_texture(map).is_some();
        // The colour under a lost texture is often black.
        let has_map = is_mapped(&pbr.base_color) || is_mapped(&fbx.diffuse_color);
        let plain = color(&pbr.base_color).or(color(&fbx.diffuse_color));
        let plain = plain.filter(|&plain| material.color_texture.is_none() && (plain != Vec3::ZERO || !has_map));
        let is_pbr = pbr.base_color.has_value || is_mapped(&pbr.base_color);
        let factor = number(if is_pbr { &pbr.base_factor } else { &fbx.diffuse_factor }).unwrap_or(1.0);
        material.color = (plain.unwrap_or(Vec3::ONE) * factor).extend(opacity(from));
        let glow = match material.emission_texture {
            Some(_) => Vec3::ONE,
            None => color(&pbr.emission_color).filter(|_| !is_mapped(&pbr.emission_color)).unwrap_or(Vec3::ZERO),
        };
        material.emission = glow * number(&pbr.emission_factor).unwrap_or(1.0);
        if let Some(mask) = self.texture(&[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor])? {
            let color = material.color_texture;
            let limits = &self.import.options.limits;
            let image = self.import.images.masked(color.map(|color| color.image), mask.image, None, limits)?;
            material.color_texture = Some(TextureRef { image, ..color.unwrap_or(mask) });
            // A colour image's own alpha is a cut-out, as a rule; an image of its own may hold any degree.
            material.alpha = if image == mask.image { Alpha::Mask(0.5) } else { Alpha::Blend };
        }
        if material.color.w < 1.0 {
            material.alpha = Alpha::Blend;
        }
        Ok(material)
    }

    fn texture(&mut self, maps: &[&MaterialMap]) -> Result<Option<TextureRef>, Fault> {
        let Some(texture) = maps.iter().find_map(|map| file_texture(map)) else { return Ok(None) };
        let image = self.image(texture);
        let Some(image) = self.import.optional(image)?.flatten() else { return Ok(None) };
        let placed = placement(texture, self.is_from_blender);
        // FBX's v points up.
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let transform = Some(flip * placed * flip).filter(|placed| placed.is_finite());
        let wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        });
        Ok(Some(TextureRef { transform: transform.unwrap_or_default(), wrap, ..TextureRef::new(image) }))
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Result<Option<usize>, Fault> {
        let names = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
        let mut names = names.into_iter().filter(|name| !name.is_empty());
        let first = names.next();
        if !texture.content.is_empty() {
            let address = texture.content.as_ptr().addr();
            if let Some(&known) = self.embedded.get(&address) {
                return Ok(Some(known));
            }
            self.import.unpack(texture.content.len(), 1)?;
            let name = first.unwrap_or(&texture.element.name);
            let image = self.import.images.add(name, texture.content.to_vec().into(), &self.import.options.limits)?;
            self.embedded.insert(address, image);
            return Ok(Some(image));
        }
        let mut open = |name: &ufbx::String| self.import.image_file(self.import.folder(), name);
        match first.map(&mut open).transpose() {
            Err(fault @ Fault::Unreadable(_)) => names.find_map(|name| open(name).ok()).map(Some).ok_or(fault),
            opened => opened,
        }
    }
}
