//! Picking: finds what one pixel shows.

use crate::raster::bins::{DrawCluster, ScreenBounds, cull};
use crate::raster::{SampleLayout, TILE_SIZE, Viewport, VisibilityBuffer};
use crate::shade::hit::{Hit, ProjectedDraw};
use crate::shade::triangle_set::TriangleSet;
use crate::simd::*;
use glam::{IVec2, UVec2, Vec3};
use inkband_plan::{Frame, Lighting, RasterPass};

/// The nearest surface at a pixel's centre, be it opaque or blended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// Of the scene.
    pub node: usize,
    /// Of the scene.
    pub material: usize,
    /// From the camera along its view, in the world's units.
    pub depth: f64,
    /// In eye space.
    pub position: Vec3,
    /// Of the geometry.
    pub triangle: u32,
    /// The barycentrics of its corners.
    pub weights: Vec3,
}

pub fn pick<S: Simd>(simd: S, frame: &Frame, pixel: UVec2) -> Option<Pick> {
    let corner = 2 * pixel.as_ivec2() - IVec2::from(frame.axis);
    let (low, passes) = (corner.as_vec2() / 2.0, [RasterPass::Opaque, RasterPass::Blended]);
    let is_model = |item: &DrawCluster| {
        !matches!(
            frame.materials[frame.draws[item.draw as usize].shaded_material as usize].lighting,
            Lighting::Ground(_)
        )
    };
    let near = cull(frame, &frame.camera, &passes, ScreenBounds { low, high: low + 1.0 });
    let items: Vec<DrawCluster> = near.into_iter().map(|(item, _)| item).filter(is_model).collect();
    let (mut buffer, layout) = (VisibilityBuffer::default(), SampleLayout::picture(1));
    let found = passes.map(|pass| {
        let viewport = Viewport {
            frame,
            projection: &frame.camera,
            pass,
            layout,
            corner,
            side: TILE_SIZE,
            peeled: None,
            footprints: None,
        };
        buffer.draw(simd, &viewport, &items, None);
        buffer.first_sample(0, 0)
    });
    let (draw, triangle, nearness) = found.into_iter().flatten().max_by(|a, b| a.2.total_cmp(&b.2))?;
    let (draw, depth) = (&frame.draws[draw as usize], frame.optics.depth(nearness));
    let across = (low + 0.5) * frame.optics.pixel_at(depth);
    let projected = ProjectedDraw::new(frame.geometry, draw, &frame.camera.clip);
    let set = TriangleSet::new(
        &projected,
        I::splat(simd, triangle as i32),
        [splat(simd, low.x + 0.5), splat(simd, low.y + 0.5)],
    );
    let [second, third] = Hit::at_origins(&projected, &set).barycentrics.map(|weight| weight.at[0]);
    Some(Pick {
        triangle,
        weights: Vec3::new(1.0 - second - third, second, third),
        node: draw.node as usize,
        material: draw.material as usize,
        depth: frame.output.distance(depth),
        position: Vec3::new(across.x, -across.y, -depth),
    })
}
