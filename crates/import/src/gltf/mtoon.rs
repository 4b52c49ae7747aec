//! MToon, the cel shading of VRM avatars. Version 0.x is converted to the meanings of 1.0.

use super::GltfReader;
use super::material::rgb;
use super::schema::{Int, Lenient};
use crate::error::Fault;
use glam::{Affine2, Vec2, Vec3};
use inkband_scene::{Alpha, Material, Outline, OutlineWidth, TextureRef, Toon, linear};
use serde_json::Value;
use std::collections::BTreeSet;

impl GltfReader<'_, '_> {
    pub(super) fn mtoon(&mut self, json: &Value, Int(index): Int, material: &mut Material) -> Result<(), Fault> {
        let current = &json["extensions"]["VRMC_materials_mtoon"];
        let old = &self.document.extensions["VRM"]["materialProperties"][index];
        if current.is_object() {
            material.toon = Some(self.toon(current)?);
        } else if old["shader"] == "VRM/MToon" {
            self.old_toon(old, material)?;
        } else if let Some(kind) = old["shader"].text().strip_prefix("VRM/Unlit") {
            material.unlit = true;
            material.alpha = match kind {
                "Cutout" => Alpha::Mask(old["floatProperties"]["_Cutoff"].number().unwrap_or(0.5)),
                "Transparent" | "TransparentZWrite" => Alpha::Blend,
                _ => Alpha::Opaque,
            };
        }
        // Exporters mark MToon as unlit for the viewers that lack it.
        material.unlit &= material.toon.is_none();
        Ok(())
    }

    /// Ranks the blended materials by their render queues. One that writes depth is hidden or shown by depth alone,
    /// like any other blended surface.
    pub(super) fn render_queues(&mut self) {
        let queue = |index: usize| {
            let current = &self.document.materials[index]["extensions"]["VRMC_materials_mtoon"];
            let old = &self.document.extensions["VRM"]["materialProperties"][index];
            let writes_depth = current["transparentWithZWrite"] == true
                || old["floatProperties"]["_BlendMode"].number() == Some(3.0)
                || old["shader"].text().ends_with("ZWrite");
            // Unity's transparent queue is 3000, and -1 stands for the shader's own.
            let old_offset = old["renderQueue"].number().filter(|&queue| queue > 0.0).map(|queue| queue - 3000.0);
            (!writes_depth).then(|| current["renderQueueOffsetNumber"].number().or(old_offset).unwrap_or(0.0) as i32)
        };
        let blended = self.materials.iter().filter(|(_, own)| self.scene.materials[own.index].alpha == Alpha::Blend);
        let queued: Vec<(usize, i32)> = blended.filter_map(|(&key, own)| Some((own.index, queue(key?)?))).collect();
        let queues: BTreeSet<i32> = queued.iter().map(|&(_, queue)| queue).collect();
        for (material, queue) in queued {
            self.scene.materials[material].later_queues = queues.range(queue..).skip(1).take(255).count() as u8;
        }
    }

    fn toon(&mut self, json: &Value) -> Result<Toon, Fault> {
        let number = |key: &str, default| json[key].number().unwrap_or(default);
        let width = match (json["outlineWidthMode"].text(), number("outlineWidthFactor", 0.0)) {
            ("worldCoordinates", width) if width > 0.0 => Some(OutlineWidth::World(width)),
            ("screenCoordinates", width) if width > 0.0 => Some(OutlineWidth::Screen(width)),
            _ => None,
        };
        Ok(Toon {
            // White, as in the extension's schema and in UniVRM.
            shade_color: rgb(&json["shadeColorFactor"], Vec3::ONE),
            shade_texture: self.texture(&json["shadeMultiplyTexture"])?,
            shift: number("shadingShiftFactor", 0.0),
            shift_texture: self.texture(&json["shadingShiftTexture"])?,
            shift_scale: json["shadingShiftTexture"]["scale"].number().unwrap_or(1.0),
            toony: number("shadingToonyFactor", 0.9),
            rim_color: rgb(&json["parametricRimColorFactor"], Vec3::ZERO),
            rim_power: number("parametricRimFresnelPowerFactor", 5.0),
            rim_lift: number("parametricRimLiftFactor", 0.0),
            rim_texture: self.texture(&json["rimMultiplyTexture"])?,
            rim_masks_matcap: true,
            matcap: self.texture(&json["matcapTexture"])?,
            matcap_color: rgb(&json["matcapFactor"], Vec3::ONE),
            outline: width.map(|width| Outline { width, color: rgb(&json["outlineColorFactor"], Vec3::ZERO) }),
            outline_texture: self.texture(&json["outlineWidthMultiplyTexture"])?,
            outline_mix: number("outlineLightingMixFactor", 1.0),
        })
    }

    /// Version 0.x keeps Unity's shader properties, with sRGB colours; they outrank the glTF material beside them.
    fn old_toon(&mut self, json: &Value, material: &mut Material) -> Result<(), Fault> {
        let (vectors, textures) = (&json["vectorProperties"], &json["textureProperties"]);
        let number = |key: &str| json["floatProperties"][key].number();
        let color = |key: &str| vectors[key].numbers().map(|srgb| Vec3::from_array(srgb.map(linear)));
        // Unity's v points up.
        let transform = vectors["_MainTex"].numbers().map_or(Affine2::IDENTITY, |[x, y, width, height]| {
            Affine2::from_scale_angle_translation(Vec2::new(width, height), 0.0, Vec2::new(x, 1.0 - y - height))
        });
        let mut texture = |key: &str| -> Result<_, Fault> {
            Ok(self.plain_texture(&textures[key])?.map(|texture| TextureRef { transform, ..texture }))
        };

        if let Some(lit) = color("_Color") {
            material.color = lit.extend(vectors["_Color"][3].number().unwrap_or(1.0));
        }
        material.color_texture = texture("_MainTex")?.or(material.color_texture);
        material.normal_texture = texture("_BumpMap")?.or(material.normal_texture);
        material.normal_scale = number("_BumpScale").unwrap_or(material.normal_scale);
        // Emission alone is stored as linear light.
        material.emission = rgb(&vectors["_EmissionColor"], material.emission);
        material.emission_texture = texture("_EmissionMap")?.or(material.emission_texture);
        material.double_sided = number("_CullMode").map_or(material.double_sided, |mode| mode == 0.0);
        material.alpha = match number("_BlendMode") {
            None => material.alpha,
            Some(0.0) => Alpha::Opaque,
            Some(1.0) => Alpha::Mask(number("_Cutoff").unwrap_or(0.5)),
            Some(_) => Alpha::Blend,
        };

        // 0.x gives the N·L at which shade ends, and how far back from 1 full light begins.
        let dark = number("_ShadeShift").unwrap_or(0.0);
        let bright = 1.0 + (dark - 1.0) * number("_ShadeToony").unwrap_or(0.9);
        // Widths are in centimetres, or in hundredths of half the picture.
        let width = match (number("_OutlineWidthMode"), number("_OutlineWidth").filter(|&width| width > 0.0)) {
            (Some(1.0), Some(width)) => Some(OutlineWidth::World(width / 100.0)),
            (Some(2.0), Some(width)) => Some(OutlineWidth::Screen(width / 200.0)),
            _ => None,
        };
        // The grade g multiplies N·L + 1. A shift of 2 × (g − 1) is the same in white, in black and in full light.
        let shift_texture = texture("_ShadingGradeTexture")?;
        let shift_scale =
            shift_texture.map_or(0.0, |_| 2.0 * number("_ShadingGradeRate").unwrap_or(1.0).clamp(0.0, 1.0));
        let (rim_texture, outline_texture) = (texture("_RimTexture")?, texture("_OutlineWidthTexture")?);
        let mixed = number("_OutlineColorMode") == Some(1.0);
        material.toon = Some(Toon {
            shade_color: color("_ShadeColor").unwrap_or(Vec3::new(0.97, 0.81, 0.86).map(linear)),
            // Many avatars name no shade texture, and their authors' lighting never showed that it was missing.
            shade_texture: texture("_ShadeTexture")?.or(material.color_texture),
            shift: (-(dark + bright) / 2.0).clamp(-1.0, 1.0) - shift_scale,
            shift_texture,
            shift_scale,
            toony: 1.0 - (bright - dark) / 2.0,
            rim_color: color("_RimColor").unwrap_or(Vec3::ZERO),
            rim_power: number("_RimFresnelPower").unwrap_or(1.0),
            rim_lift: number("_RimLift").unwrap_or(0.0),
            rim_texture,
            rim_masks_matcap: false,
            matcap: self.plain_texture(&textures["_SphereAdd"])?,
            matcap_color: Vec3::ONE,
            outline: width.map(|width| Outline { width, color: color("_OutlineColor").unwrap_or(Vec3::ZERO) }),
            outline_texture,
            outline_mix: if mixed { number("_OutlineLightingMix").unwrap_or(1.0) } else { 0.0 },
        });
        Ok(())
    }
}
