//! Materials, reduced to what a look can use: a base colour, alpha, emission and a normal map.

use super::GltfReader;
use super::schema::{Int, Lenient, item};
use crate::error::Fault;
use glam::{Vec3, Vec4};
use inkband_scene::{Alpha, Material, TextureRef, linear};
use serde_json::Value;

/// A material that is in the scene.
#[derive(Clone, Copy)]
pub(super) struct GltfMaterial {
    pub index: usize,
    /// The file's number for the coordinates that go in a primitive's second slot.
    pub second_set: Option<usize>,
    /// What alpha meant in the file, where transmission has made the material a blended one.
    pub coverage: Option<Alpha>,
}

impl GltfReader<'_, '_> {
    pub(super) fn material(&mut self, index: Option<Int>) -> Result<GltfMaterial, Fault> {
        let key = index.map(|index| index.0);
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        let (mut material, coverage) = match index {
            Some(index) => self.convert(item(&self.document.materials, "material", index)?, index)?,
            None => (Material::default(), None),
        };
        let (mut second_set, mut too_many) = (None, false);
        for texture in material.textures_mut().filter(|texture| texture.uv_set > 0) {
            too_many |= *second_set.get_or_insert(texture.uv_set) != texture.uv_set;
            texture.uv_set = 1;
        }
        if too_many {
            let name = &material.name;
            self.import.warn(format!("material {name:?} uses more than one further UV set; only the first is read"));
        }
        let converted = GltfMaterial { index: self.scene.materials.len(), second_set, coverage };
        self.scene.materials.push(material);
        self.materials.insert(key, converted);
        Ok(converted)
    }

    /// A metal keeps its base colour, since there are no surroundings for it to mirror.
    ///
    /// The second value is [`GltfMaterial::coverage`].
    fn convert(&mut self, json: &Value, index: Int) -> Result<(Material, Option<Alpha>), Fault> {
        let extensions = &json["extensions"];
        let strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number();
        let strength = strength.or(extensions["VRMC_materials_hdr_emissiveMultiplier"]["emissiveMultiplier"].number());
        let mut material = Material {
            name: json["name"].text().into(),
            alpha: match json["alphaMode"].text() {
                "MASK" => Alpha::Mask(json["alphaCutoff"].number().unwrap_or(0.5)),
                "BLEND" => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: json["doubleSided"] == true,
            unlit: extensions["KHR_materials_unlit"].is_object(),
            emission: rgb(&json["emissiveFactor"], Vec3::ZERO) * strength.unwrap_or(1.0),
            emission_texture: self.texture(&json["emissiveTexture"])?,
            normal_texture: self.texture(&json["normalTexture"])?,
            normal_scale: json["normalTexture"]["scale"].number().unwrap_or(1.0),
            ..Material::default()
        };
        if json["emissiveTexture"].is_object() && material.emission_texture.is_none() {
            // Without its mask, the whole surface would glow.
            material.emission = Vec3::ZERO;
        }
        match &extensions["KHR_materials_pbrSpecularGlossiness"] {
            glossy @ Value::Object(_) => self.specular_glossiness(glossy, &mut material)?,
            _ => {
                material.color = rgba(&json["pbrMetallicRoughness"]["baseColorFactor"]);
                material.color_texture = self.texture(&json["pbrMetallicRoughness"]["baseColorTexture"])?;
            }
        }
        let coverage = if material.unlit { None } else { self.transmission(json, &mut material)? };
        self.mtoon(json, index, &mut material)?;
        if material.unlit {
            // Emission is then only a stand-in, for viewers that lack the extension.
            (material.emission, material.emission_texture) = (Vec3::ZERO, None);
        }
        Ok((material, coverage))
    }

    /// In this model a metal is black, and has its colour in its specular.
    fn specular_glossiness(&mut self, json: &Value, material: &mut Material) -> Result<(), Fault> {
        let (diffuse, specular) = (rgba(&json["diffuseFactor"]), rgb(&json["specularFactor"], Vec3::ONE));
        material.color_texture = self.texture(&json["diffuseTexture"])?;
        material.color = diffuse;
        let Some(map) = self.texture(&json["specularGlossinessTexture"])? else {
            material.color = with_metal(diffuse.truncate(), specular).extend(diffuse.w);
            return Ok(());
        };
        let table: [f32; 256] = std::array::from_fn(|value| linear(value as f32 / 255.0));
        let light = move |[r, g, b, _]: [u8; 4]| Vec3::from_array([r, g, b].map(|value| table[usize::from(value)]));
        let mix = move |base: [u8; 4], map: [u8; 4]| {
            let color = with_metal(light(base) * diffuse.truncate(), light(map) * specular);
            let [r, g, b] = color.to_array().map(|value| table[..255].partition_point(|&entry| entry < value) as u8);
            [r, g, b, base[3]]
        };
        if self.bake(material, map, mix)? {
            material.color = Vec3::ONE.extend(diffuse.w);
        }
        Ok(())
    }

    /// Mixes `map` into the colour texture. False where their UV sets or transforms differ.
    pub(super) fn bake(
        &mut self,
        material: &mut Material,
        map: TextureRef,
        mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4] + Send + Sync + 'static,
    ) -> Result<bool, Fault> {
        let base = material.color_texture;
        if base.is_some_and(|base| !are_laid_alike(base, map)) {
            return Ok(false);
        }
        let limits = &self.import.options.limits;
        let image = self.import.images.combine(base.map(|base| base.image), map.image, limits, mix)?;
        material.color_texture = Some(TextureRef { image, ..base.unwrap_or(map) });
        Ok(true)
    }
}

pub(super) fn are_laid_alike(a: TextureRef, b: TextureRef) -> bool {
    (a.uv_set, a.transform) == (b.uv_set, b.transform)
}

/// The diffuse colour, giving way to the specular one as it nears black. Non-metals reflect 4%.
fn with_metal(diffuse: Vec3, specular: Vec3) -> Vec3 {
    const DIELECTRIC: f32 = 0.04;
    let metal = (1.0 - diffuse.max_element() / DIELECTRIC).clamp(0.0, 1.0);
    diffuse + (specular - DIELECTRIC).max(Vec3::ZERO) / (1.0 - DIELECTRIC) * metal
}

pub(super) fn rgb(json: &Value, default: Vec3) -> Vec3 {
    json.numbers().map_or(default, Vec3::from_array)
}

fn rgba(json: &Value) -> Vec4 {
    rgb(json, Vec3::ONE).extend(json[3].number().unwrap_or(1.0))
}
