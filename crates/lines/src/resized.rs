//! The frame that a reference picture shows: its size, and its materials as lines see them.

use glam::{IVec2, Mat4, UVec2, Vec3};
use inkband_plan::*;

/// Lines are found this far outside the picture, so that they reach in and do not taper at its edge.
const MARGIN: f32 = 24.0;
/// A look whose pens are wider than this, in pixels, is traced on a smaller picture, since they hide finer detail.
const WIDEST_PEN: f32 = 6.0;
/// One whose pens are all finer than this is traced on a larger picture, of at most so many pixels.
const FINEST_PEN: f32 = 2.0;
const FINE_PIXELS: f32 = 4e6;
/// The most pixels in the picture, which only a panorama reaches.
const MOST_PIXELS: f32 = 12e6;

pub struct Resized<'a> {
    pub frame: Frame<'a>,
    /// Its pixels for each of the output's.
    pub scale: f32,
    /// Its pixels for each unit of a stroke style's lengths.
    pub unit: f32,
}

impl<'a> Resized<'a> {
    /// `None` if the frame has no drawn lines.
    pub fn for_lines(output: &Frame<'a>, is_coarse: bool) -> Option<Self> {
        let drawn = || {
            output.materials.iter().filter_map(|material| material.lines.as_ref().filter(|lines| lines.drawn.is_some()))
        };
        let widest = drawn().flat_map(|lines| lines.pens.iter().flatten()).map(|pen| pen.width).reduce(f32::max)?;
        let (unit, size) = (drawn().find_map(|lines| lines.drawn.as_ref())?.unit, UVec2::from(output.size).as_vec2());
        let rows_of = |pixels: f32| (pixels * size.y / size.x).sqrt();
        let finest = (FINEST_PEN / widest).min(rows_of(FINE_PIXELS));
        let rows = (1.0 / unit).max(finest).min(WIDEST_PEN / widest).max(0.125 / unit).min(rows_of(MOST_PIXELS));
        let rows = if is_coarse { 0.5 * rows } else { rows };
        let (mut frame, scale) = resized(output, rows, MARGIN);
        if is_coarse {
            frame.materials = frame.materials.iter().map(without_inner_lines).collect();
        }
        Some(Self::new((frame, scale), rows * unit))
    }

    /// Of a frame that [`resized`] gave.
    pub fn new((frame, scale): (Frame<'a>, f32), unit: f32) -> Self {
        let materials = frame.materials.iter().map(as_lines_see).collect();
        let draws = frame.draws.iter().map(|draw| Draw { form: None, ..draw.clone() }).collect();
        Self { frame: Frame { materials, draws, ..frame }, scale, unit }
    }
}

/// The same picture so many rows high, with a margin of about so many pixels; and its pixels for each of the output's.
pub fn resized<'a>(output: &Frame<'a>, rows: f32, margin: f32) -> (Frame<'a>, f32) {
    let (size, axis) = (UVec2::from(output.size).as_vec2(), IVec2::from(output.axis).as_vec2() / 2.0);
    let scale = rows / size.y;
    // In fours, so that the cells of every coarser level lie alike about the axis.
    let [centre, beyond] = [axis, size - axis].map(|extent| ((extent * scale + margin) / 4.0).round() * 4.0);
    let clip = Mat4::from_scale(Vec3::new(scale, scale, 1.0)) * output.camera.clip;
    let frame = Frame {
        size: (centre + beyond).as_uvec2().into(),
        axis: (2.0 * centre).as_ivec2().into(),
        camera: ViewProjection { clip, ..output.camera },
        optics: Optics { pixel: output.optics.pixel / scale, ..output.optics },
        occlusion: output.occlusion.map(|occlusion| Occlusion { scale: occlusion.scale / scale, ..occlusion }),
        ..output.clone()
    };
    (frame, scale)
}

/// Form lines and painted lines take most of the time.
fn without_inner_lines(material: &ShadedMaterial) -> ShadedMaterial {
    let mut material = material.clone();
    if let Some(lines) = &mut material.lines {
        (lines.pens[LineKind::Form as usize], lines.pens[LineKind::Painted as usize]) = (None, None);
        lines.drawn.iter_mut().for_each(|drawn| drawn.relief = None);
    }
    material
}

/// A surface that fades out is cut where it is half gone, the ground is background, blush hides no line, and colours are
/// as they are painted.
fn as_lines_see(material: &ShadedMaterial) -> ShadedMaterial {
    let cover = match material.cover {
        _ if matches!(material.lighting, Lighting::Ground(_)) => AlphaMode::Mask(f32::MAX),
        _ if material.role.head_part == Some(HeadPart::Blush) => AlphaMode::Mask(f32::MAX),
        AlphaMode::Blend if material.fades => AlphaMode::Mask(CASTING * material.color.w.clamp(0.5, 1.0)),
        cover => cover,
    };
    let normal_map = material.lines.as_ref().and_then(|lines| lines.drawn.as_ref()?.relief.clone());
    let fades = material.fades && material.cover == AlphaMode::Blend;
    ShadedMaterial { cover, fades, normal_map, later_queues: 0, ..material.clone().unflattened() }
}
