//! A frame, packed for the shaders. The records mirror those of `frame.wgsl`.

use crate::Error;
use crate::effects::Effects;
use crate::meshes::Meshes;
use crate::paints::{Paints, bits};
use crate::records::records;
use bytemuck::Zeroable;
use glam::{Mat3, Mat4, Vec3, Vec4};
use inkband_plan::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A sample's id has 25 bits for its cluster, and the last value means none.
const MOST_PLACEMENTS: u64 = (1 << 25) - 1;
/// The most pixels that one workgroup inks of a stroke. Software drivers cut long loops short.
const STROKE_SLICE: f32 = 32.0 * 4096.0;
/// Where a draw's flags hold its paint's later queues.
const QUEUE_SHIFT: u32 = 16;
/// The camera's, and the occlusion picture's.
pub(crate) const FIRST_LAMP_VIEW: u32 = 2;

records! {
    struct ViewRecord {
        clip: Mat4,
        nearest: f32,
        padding: [u32; 3],
    }

    struct LampRecord {
        radiance: Vec3,
        weight: f32,
        place: Vec3,
        near: u32,
        axis: Vec3,
        edge: f32,
        fade: f32,
        full: f32,
        gain: f32,
        view: u32,
        rotation: [Vec4; 3],
        origin: Vec3,
        texel: f32,
        finest: f32,
        perspective: u32,
        padding: [u32; 2],
    }

    pub(crate) struct FrameRecord {
        background: Vec4,
        pub size: [u32; 2],
        pub occlusion_size: [u32; 2],
        perspective: u32,
        pixel: f32,
        far: f32,
        focus: f32,
        occlusion_strength: f32,
        occlusion_scale: f32,
        occlusion_radius: f32,
        pub line_reach: f32,
        first_normal: u32,
        first_color: u32,
        first_second_uv: u32,
        first_link: u32,
        first_cluster: u32,
        draw_count: u32,
        pub placements: u32,
        lamp_count: u32,
        pub view_count: u32,
        stroke_slices: u32,
        axis: [i32; 2],
        first_rest: u32,
        padding: [u32; 3],
        lamps: [LampRecord; MOST_LAMPS],
        views: [[ViewRecord; 28]; 7],
        taps: [[i32; 4]; 48],
        finish: FinishRecord,
    }

    struct FinishRecord {
        depths: [f32; 2],
        unit: f32,
        materials: u32,
        swatch_count: u32,
        padding: [u32; 3],
        swatches: [Swatch; MOST_SWATCHES],
    }

    pub(crate) struct DrawRecord {
        clip: Mat4,
        to_eye: Mat4,
        to_mesh: Mat4,
        normal_to_eye: [Vec4; 3],
        triangles: [u32; 2],
        scale: f32,
        flags: u32,
        first_cluster: u32,
        first_placement: u32,
        colors: u32,
        second_uvs: u32,
        paint: u32,
        node: u32,
        material: u32,
        rest: u32,
    }
}

impl FinishRecord {
    fn new(finish: &Finish) -> Self {
        let (depths, materials, swatches) = (finish.depths, finish.materials, finish.swatches());
        let (unit, swatch_count) = (finish.unit as f32, swatches.len() as u32);
        let mut record = Self { depths, unit, materials, swatch_count, ..Self::zeroed() };
        record.swatches[..swatches.len()].copy_from_slice(swatches);
        record
    }
}

/// Which surfaces a sweep is about, as in `frame.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surfaces {
    Solid,
    Blended,
    Casting,
    Occluding,
}

impl Surfaces {
    pub const ALL: [Self; 4] = [Self::Solid, Self::Blended, Self::Casting, Self::Occluding];

    /// Whether any of a draw can be one. Where alpha `varies`, each sample is tested as well.
    fn include(self, paint: &Paint, varies: bool) -> bool {
        let alphas = match (self, paint.cover) {
            (Self::Casting, _) if !paint.casts => return false,
            (Self::Occluding, _) if matches!(paint.lighting, Lighting::Ground(_)) => return false,
            (Self::Solid, _) if paint.later_queues > 0 => return false,
            (Self::Blended, _) if paint.later_queues > 0 => CLEAR..f32::MAX,
            (Self::Blended, Cover::Blend) => CLEAR..SOLID,
            (Self::Blended, _) => return false,
            (_, Cover::Opaque) => return true,
            (_, Cover::Mask(cutoff)) => cutoff..f32::MAX,
            (Self::Casting, Cover::Blend) => CASTING..f32::MAX,
            (_, Cover::Blend) => SOLID..f32::MAX,
        };
        if varies { paint.color.w >= alphas.start } else { alphas.contains(&paint.color.w) }
    }
}

/// All that it takes to draw any part of a frame, and to draw it again.
#[derive(Debug)]
pub(crate) struct Job {
    pub frame: FrameRecord,
    pub draws: Vec<DrawRecord>,
    pub effects: Effects,
    /// The render queues that have blended surfaces, by how many lie over each.
    pub queues: BTreeSet<usize>,
    pub meshes: Arc<Meshes>,
    pub paints: Arc<Paints>,
}

impl Job {
    pub fn new(frame: &Frame, meshes: Arc<Meshes>, paints: Arc<Paints>) -> Result<Self, Error> {
        let mut placements = 0_u64;
        let place = |draw: &Draw| {
            let record = draw_record(frame, draw, placements as u32);
            placements += draw.clusters.len() as u64;
            record
        };
        let draws: Vec<DrawRecord> = frame.draws.iter().map(place).collect();
        if placements > MOST_PLACEMENTS {
            return Err(Error::TooLarge { what: "the instances", needed: 8 * placements, limit: 8 * MOST_PLACEMENTS });
        }
        let blended = draws.iter().filter(|draw| draw.flags & 1 << Surfaces::Blended as u32 != 0);
        let queues: BTreeSet<usize> = blended.map(|draw| (draw.flags >> QUEUE_SHIFT) as usize).collect();
        let effects = paints.effects | Effects::of_frame(frame, !queues.is_empty());

        let (optics, line_reach) = (frame.optics, frame.line_reach.unwrap_or(0.0));
        let mut record = FrameRecord {
            background: frame.background,
            size: frame.size,
            perspective: optics.perspective.into(),
            pixel: optics.pixel,
            far: optics.far,
            focus: optics.focus,
            line_reach,
            first_normal: meshes.first_normal,
            first_color: meshes.first_color,
            first_second_uv: meshes.first_second_uv,
            first_rest: meshes.first_rest,
            axis: frame.axis,
            first_link: meshes.first_link,
            first_cluster: meshes.first_cluster,
            draw_count: draws.len() as u32,
            placements: placements as u32,
            view_count: FIRST_LAMP_VIEW,
            stroke_slices: ((2.0 * line_reach + 3.0).powi(2) / STROKE_SLICE).ceil().min(256.0) as u32,
            finish: FinishRecord::new(&frame.finish),
            ..FrameRecord::zeroed()
        };
        record.set_view(0, frame.camera);
        frame.lamps.iter().take(MOST_LAMPS).for_each(|lamp| record.add_lamp(lamp));
        if let Some(occlusion) = frame.occlusion {
            let Occlusion { strength, scale, radius, size } = occlusion;
            (record.occlusion_strength, record.occlusion_scale) = (strength, scale);
            (record.occlusion_radius, record.occlusion_size) = (radius, size);
            record.taps = occlusion.taps().map(|[x, y]| [x, y, 0, 0]);
            let clip = Mat4::from_scale(Vec3::new(scale, scale, 1.0)) * frame.camera.clip;
            record.set_view(1, Projection { clip, ..frame.camera });
        }
        Ok(Self { frame: record, draws, effects, queues, meshes, paints })
    }
}

impl FrameRecord {
    fn set_view(&mut self, index: u32, Projection { clip, nearest, .. }: Projection) {
        self.views.as_flattened_mut()[index as usize] = ViewRecord { clip, nearest, padding: [0; 3] };
    }

    fn add_lamp(&mut self, lamp: &Lamp) {
        let plain = LampRecord { radiance: lamp.radiance, weight: lamp.weight, ..LampRecord::zeroed() };
        let mut record = match lamp.shape {
            LampShape::Distant(place) => LampRecord { place, ..plain },
            LampShape::Near { position, fade, full, axis, edge, gain } => {
                LampRecord { place: position, near: 1, axis, edge, fade, full, gain, ..plain }
            }
        };
        if let Some(grid) = &lamp.shadow {
            (record.view, record.rotation) = (self.view_count, columns(grid.rotation));
            (record.origin, record.texel, record.finest) = (grid.origin, grid.texel, grid.finest as f32);
            record.perspective = grid.perspective.into();
            for face in 0..if grid.perspective { 6 } else { 1 } {
                self.set_view(self.view_count, grid.projection(face, 0));
                self.view_count += 1;
            }
        }
        self.lamps[self.lamp_count as usize] = record;
        self.lamp_count += 1;
    }
}

fn columns(matrix: Mat3) -> [Vec4; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.extend(0.0))
}

fn draw_record(frame: &Frame, draw: &Draw, first_placement: u32) -> DrawRecord {
    let (paint, to_mesh) = (&frame.paints[draw.paint as usize], draw.to_eye.inverse());
    let varies = paint.cover != Cover::Opaque && (paint.alpha_map.is_some() || draw.colors.is_some());
    let (colored, second, deforms) = (draw.colors.is_some(), draw.second_uvs.is_some(), draw.rest.is_some());
    let traits = bits([
        draw.mirrored,
        draw.sides == Sides::Both,
        colored,
        second,
        varies,
        to_mesh.is_finite(),
        deforms,
        varies && paint.fades,
    ]);
    DrawRecord {
        clip: frame.camera.clip * draw.to_eye,
        to_eye: draw.to_eye,
        to_mesh,
        normal_to_eye: columns(draw.normal_to_eye),
        triangles: [draw.triangles.start, draw.triangles.end],
        scale: draw.scale,
        flags: bits(Surfaces::ALL.map(|surfaces| surfaces.include(paint, varies)))
            | traits << 4
            | u32::from(paint.later_queues) << QUEUE_SHIFT,
        first_cluster: draw.clusters.start,
        first_placement,
        colors: draw.colors.unwrap_or(0),
        second_uvs: draw.second_uvs.unwrap_or(0),
        paint: draw.paint,
        node: draw.node,
        material: draw.material,
        rest: draw.rest.unwrap_or(0),
    }
}
