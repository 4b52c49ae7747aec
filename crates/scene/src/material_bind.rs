//! What a VRM expression does to a material: it blends a colour or a UV transform towards a target.

use crate::{Material, TextureRef};
use glam::{Affine2, BVec2, Mat2, Vec2, Vec3, Vec4};
use std::borrow::Cow;

/// One change that an expression makes to a material.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialBind {
    /// The expression's name.
    pub expression: String,
    /// What it gives at full weight.
    pub target: BindTarget,
}

/// A property of a material, and a value for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BindTarget {
    /// In linear light. Only the base colour has alpha.
    Color(BoundColor, Vec4),
    /// The UV transform of every texture but the matcap.
    Transform {
        /// Multiplies the coordinates.
        scale: Vec2,
        /// Is then added.
        offset: Vec2,
        /// Which of u and v it changes.
        axes: BVec2,
    },
}

/// A colour of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BoundColor {
    Base,
    Emission,
    Shade,
    Matcap,
    Rim,
    Outline,
}

impl Material {
    /// The material under expressions of these weights. Each bind adds its weight × (target − the material's own).
    pub fn expressed(&self, weight: impl Fn(&str) -> f32) -> Cow<'_, Self> {
        let mut result = Cow::Borrowed(self);
        for bind in &self.binds {
            let weight = weight(&bind.expression).clamp(0.0, 1.0);
            if weight > 0.0 {
                result.to_mut().blend(self.clone(), bind.target, weight);
            }
        }
        result
    }

    fn blend(&mut self, mut own: Self, target: BindTarget, weight: f32) {
        match target {
            BindTarget::Color(BoundColor::Base, color) => {
                self.color = (self.color + (color - own.color) * weight).clamp(Vec4::ZERO, Vec3::MAX.extend(1.0));
            }
            BindTarget::Color(which, color) => {
                if let Some((now, own)) = self.color_mut(which).zip(own.color_mut(which)) {
                    *now = (*now + (color.truncate() - *own) * weight).clamp(Vec3::ZERO, Vec3::MAX);
                }
            }
            BindTarget::Transform { scale, offset, axes } => {
                let matcap = self.toon.and_then(|toon| toon.matcap);
                for (now, TextureRef { transform: own, .. }) in self.textures_mut().zip(own.textures_mut()) {
                    let target = with_scale_and_offset(*own, scale, offset, axes);
                    now.transform.matrix2 += (target.matrix2 - own.matrix2) * weight;
                    now.transform.translation += (target.translation - own.translation) * weight;
                }
                self.toon.iter_mut().for_each(|toon| toon.matcap = matcap);
            }
        }
    }

    fn color_mut(&mut self, which: BoundColor) -> Option<&mut Vec3> {
        let toon = self.toon.as_mut();
        match which {
            BoundColor::Base => None,
            BoundColor::Emission => Some(&mut self.emission),
            BoundColor::Shade => toon.map(|toon| &mut toon.shade_color),
            BoundColor::Matcap => toon.map(|toon| &mut toon.matcap_color),
            BoundColor::Rim => toon.map(|toon| &mut toon.rim_color),
            BoundColor::Outline => toon?.outline.as_mut().map(|outline| &mut outline.color),
        }
    }
}

/// A transform with another scale and offset, and the same rotation.
fn with_scale_and_offset(own: Affine2, scale: Vec2, offset: Vec2, axes: BVec2) -> Affine2 {
    let column = |axis: usize| {
        let own = own.matrix2.col(axis);
        let direction = own.normalize_or(Vec2::AXES[axis]) * own[axis].signum();
        if axes.test(axis) { direction * scale[axis] } else { own }
    };
    Affine2::from_mat2_translation(Mat2::from_cols(column(0), column(1)), Vec2::select(axes, offset, own.translation))
}
