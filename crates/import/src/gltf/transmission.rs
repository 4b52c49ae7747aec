//! `KHR_materials_transmission`, drawn as blending.
//!
//! Alpha says where the surface is, under the material's alpha mode. Of what is there, the part that is not metal
//! lets light through: opacity = coverage × (1 − 0.75 × transmission × (1 − metalness)).

use super::GltfReader;
use super::material::are_laid_alike;
use super::schema::Lenient;
use crate::error::Fault;
use inkband_scene::{Alpha, Material, TextureRef};
use serde_json::Value;

/// How much of what is behind it clear glass shows. The rest keeps the glass itself visible.
const CLEAREST: f32 = 0.75;

/// How much of a surface is there, at this alpha.
pub(super) fn coverage(mode: Alpha, alpha: f32) -> f32 {
    match mode {
        Alpha::Opaque => 1.0,
        Alpha::Mask(cutoff) => f32::from(alpha >= cutoff),
        Alpha::Blend => alpha,
    }
}

fn share(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

impl GltfReader<'_, '_> {
    /// Gives the alpha mode that the material had, if it lets light through and is now blended.
    pub(super) fn transmission(&mut self, json: &Value, material: &mut Material) -> Result<Option<Alpha>, Fault> {
        let factor = json["extensions"]["KHR_materials_transmission"]["transmissionFactor"].number();
        let Some(factor) = factor.filter(|&factor| factor > 0.0) else { return Ok(None) };
        let (passed, map) = self.passed(json)?;
        let clear = factor.min(1.0) * passed * CLEAREST;
        if clear == 0.0 {
            return Ok(None);
        }
        let (mode, alpha) = (std::mem::replace(&mut material.alpha, Alpha::Blend), material.color.w);
        let covered = move |texel: u8| coverage(mode, alpha * share(texel));
        let mix =
            move |[r, g, b, a]: [u8; 4], map: [u8; 4]| [r, g, b, byte(covered(a) * (1.0 - clear * share(map[0])))];
        material.color.w = match (map.map_or(Ok(false), |map| self.bake(material, map, mix))?, material.color_texture) {
            (true, _) => 1.0,
            (false, Some(base)) if mode != Alpha::Blend => {
                let cover = move |[r, g, b, a]: [u8; 4]| [r, g, b, byte(covered(a))];
                let image = self.import.images.map(base.image, &self.import.options.limits, cover)?;
                material.color_texture = Some(TextureRef { image, ..base });
                1.0 - clear
            }
            (false, _) => coverage(mode, alpha) * (1.0 - clear),
        };
        Ok(Some(mode))
    }

    /// The share of the transmission factor that metalness and the maps leave: a number, times the red of a map.
    fn passed(&mut self, json: &Value) -> Result<(f32, Option<TextureRef>), Fault> {
        let pbr = &json["pbrMetallicRoughness"];
        let metal = pbr["metallicFactor"].number().unwrap_or(1.0).clamp(0.0, 1.0);
        let map = self.texture(&json["extensions"]["KHR_materials_transmission"]["transmissionTexture"])?;
        if metal == 0.0 || !pbr["metallicRoughnessTexture"].is_object() {
            return Ok((1.0 - metal, map));
        }
        // Beside a map the factor is 1 as a rule, and does not mean metal where the map cannot be used.
        let metal_map = self.texture(&pbr["metallicRoughnessTexture"])?;
        let usable = metal_map.filter(|&metal_map| map.is_none_or(|map| are_laid_alike(map, metal_map)));
        let Some(metal_map) = usable else { return Ok((1.0, map)) };
        let mix = move |map: [u8; 4], metals: [u8; 4]| [byte(share(map[0]) * (1.0 - metal * share(metals[2]))); 4];
        let limits = &self.import.options.limits;
        let image = self.import.images.combine(map.map(|map| map.image), metal_map.image, limits, mix)?;
        Ok((1.0, Some(TextureRef { image, ..metal_map })))
    }
}
