//! Which surfaces, and which of their alphas, each rasterisation draws.

use crate::{AlphaMode, CASTING, CLEAR, Draw, Lighting, SOLID, ShadedMaterial};
use std::ops::Range;

/// What a rasterisation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RasterPass {
    /// The camera's opaque surfaces.
    Opaque,
    /// One layer of its blended surfaces.
    Blended,
    /// A shadow map.
    Shadow,
    /// The depth picture for ambient occlusion.
    Occlusion,
}

/// Whether a draw's alpha differs from place to place, and matters.
#[inline]
pub fn alpha_varies(draw: &Draw, material: &ShadedMaterial) -> bool {
    material.cover != AlphaMode::Opaque && (material.alpha_map.is_some() || draw.colors.is_some())
}

impl RasterPass {
    /// Each is at the index `pass as usize`.
    pub const ALL: [Self; 4] = [Self::Opaque, Self::Blended, Self::Shadow, Self::Occlusion];

    /// The alphas of a material that are drawn; `None` if none is.
    #[inline]
    pub fn alphas(self, material: &ShadedMaterial) -> Option<Range<f32>> {
        Some(match (self, material.cover) {
            (Self::Shadow, _) if !material.casts => return None,
            (Self::Occlusion, _) if matches!(material.lighting, Lighting::Ground(_)) => return None,
            (Self::Opaque, _) if material.later_queues > 0 => return None,
            (Self::Blended, _) if material.later_queues > 0 => CLEAR..f32::MAX,
            (Self::Blended, AlphaMode::Blend) => CLEAR..SOLID,
            (Self::Blended, _) => return None,
            (_, AlphaMode::Opaque) => f32::MIN..f32::MAX,
            (_, AlphaMode::Mask(cutoff)) => cutoff..f32::MAX,
            (Self::Shadow, AlphaMode::Blend) => CASTING..f32::MAX,
            (_, AlphaMode::Blend) => SOLID..f32::MAX,
        })
    }

    /// The same for one draw: `None` also if the draw cannot have any of those alphas.
    #[inline]
    pub fn keeps(self, draw: &Draw, material: &ShadedMaterial) -> Option<Range<f32>> {
        let (alphas, alpha) = (self.alphas(material)?, material.color.w);
        let possible = if alpha_varies(draw, material) { alpha >= alphas.start } else { alphas.contains(&alpha) };
        possible.then_some(alphas)
    }
}
