//! The colours and texture transforms that VRM expressions blend towards.

use super::GltfReader;
use super::schema::Lenient;
use crate::error::Fault;
use glam::{BVec2, Vec2, Vec3, Vec4};
use inkband_scene::{BindTarget, BoundColor, MaterialBind, linear};
use serde_json::Value;

/// Each colour's names in VRM 1.0 and in 0.x.
const COLORS: [(BoundColor, &str, &str); 6] = [
    (BoundColor::Base, "color", "_Color"),
    (BoundColor::Emission, "emissionColor", "_EmissionColor"),
    (BoundColor::Shade, "shadeColor", "_ShadeColor"),
    (BoundColor::Matcap, "matcapColor", "_MatcapColor"),
    (BoundColor::Rim, "rimColor", "_RimColor"),
    (BoundColor::Outline, "outlineColor", "_OutlineColor"),
];

impl GltfReader<'_, '_> {
    /// Those of a VRM 1.0 expression.
    pub(super) fn material_binds(&mut self, name: &str, expression: &Value) -> Result<(), Fault> {
        let colors = expression["materialColorBinds"].list().iter().map(|bind| (bind, color(bind)));
        let transforms = expression["textureTransformBinds"].list().iter().map(|bind| (bind, Some(transform(bind))));
        for (bind, target) in colors.chain(transforms) {
            let material = bind["material"].int().and_then(|index| self.materials.get(&Some(index.0)));
            if let Some((material, target)) = material.map(|material| material.index).zip(target) {
                self.bind(material, name, target)?;
            }
        }
        Ok(())
    }

    /// Those of a VRM 0.x blend shape group, which names its materials.
    pub(super) fn old_material_binds(&mut self, name: &str, group: &Value) -> Result<(), Fault> {
        for bind in group["materialValues"].list() {
            let named = self.scene.materials.iter().position(|material| material.name == bind["materialName"].text());
            if let Some((material, target)) = named.zip(old_target(bind)) {
                self.bind(material, name, target)?;
            }
        }
        Ok(())
    }

    fn bind(&mut self, material: usize, expression: &str, target: BindTarget) -> Result<(), Fault> {
        self.import.unpack(1, size_of::<MaterialBind>() + expression.len())?;
        let finite = match target {
            BindTarget::Color(_, color) => color.is_finite(),
            BindTarget::Transform { scale, offset, .. } => scale.is_finite() && offset.is_finite(),
        };
        self.scene.materials[material]
            .binds
            .extend(finite.then(|| MaterialBind { expression: expression.into(), target }));
        Ok(())
    }
}

fn color(bind: &Value) -> Option<BindTarget> {
    let &(which, ..) = COLORS.iter().find(|(_, name, _)| bind["type"] == *name)?;
    let value = &bind["targetValue"];
    Some(BindTarget::Color(which, Vec3::from_array(value.numbers()?).extend(value[3].number().unwrap_or(1.0))))
}

fn transform(bind: &Value) -> BindTarget {
    let pair = |key: &str, default| bind[key].numbers().map_or(default, Vec2::from_array);
    BindTarget::Transform { scale: pair("scale", Vec2::ONE), offset: pair("offset", Vec2::ZERO), axes: BVec2::TRUE }
}

/// Unity's colours are sRGB, except emission, and its v points up.
fn old_target(bind: &Value) -> Option<BindTarget> {
    let (property, [x, y, z, w]) = (bind["propertyName"].text(), bind["targetValue"].numbers()?);
    let axes = match property {
        "_MainTex_ST" => BVec2::TRUE,
        "_MainTex_ST_S" => BVec2::new(true, false),
        "_MainTex_ST_T" => BVec2::new(false, true),
        _ => {
            let &(which, ..) = COLORS.iter().find(|(.., name)| *name == property)?;
            let [r, g, b] = if which == BoundColor::Emission { [x, y, z] } else { [x, y, z].map(linear) };
            return Some(BindTarget::Color(which, Vec4::new(r, g, b, w)));
        }
    };
    Some(BindTarget::Transform { scale: Vec2::new(x, y), offset: Vec2::new(z, 1.0 - w - y), axes })
}
