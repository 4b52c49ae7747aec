//! A frame, packed for the shaders.

use crate::Error;
use crate::finder::SearchRecord;
use crate::materials::Materials;
use crate::meshes::Meshes;
use crate::scratch::PieceRecord;
use glam::{IVec2, IVec4, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};
use inkband_plan::*;
use inkband_shaders::{Declared, Effects, Wgsl, constants, flags, records, to_bytes};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The bits of a sample's id that hold its placement, which is one cluster of one draw.
const DRAW_BITS: u32 = 25;
/// The last value means none.
const MOST_PLACEMENTS: u64 = (1 << DRAW_BITS) - 1;
/// The most pixels that one workgroup inks of a stroke. Software drivers cut long loops short.
const STROKE_SLICE: f32 = 32.0 * 4096.0;
const CAMERA_VIEW: u32 = 0;
const OCCLUSION_VIEW: u32 = 1;
pub(crate) const FIRST_LAMP_VIEW: u32 = 2;
/// The shadow map of a point or spot light has a view for each face of a cube.
const CUBE_FACES: usize = 6;

flags! {
    /// What a draw has, or is.
    struct DrawFlags {
        MIRRORED,
        BOTH_SIDES,
        HAS_COLORS,
        HAS_SECOND_UVS,
        ALPHA_VARIES,
        INVERTIBLE,
        DEFORMS,
        FADES,
        HAS_FLATS,
        HAS_FORM,
        IS_BALL,
    }
}

records! {
    /// A projection: the camera's, the occlusion picture's, or one of a shadow map's.
    struct ViewRecord {
        clip: Mat4,
        nearest: f32,
    }

    /// A lamp of the frame, and its shadow map.
    struct LampSourceRecord {
        radiance: Vec3,
        weight: f32,
        /// L, or a near lamp's position.
        place: Vec3,
        near: bool,
        axis: Vec3,
        edge: f32,
        fade: f32,
        full: f32,
        gain: f32,
        /// That of its first face; 0 if it casts no shadows.
        view: u32,
        rotation: Mat3,
        origin: Vec3,
        texel: f32,
        finest: f32,
        perspective: bool,
        /// Whether another lamp follows it.
        has_next: bool,
    }

    /// One colour of a palette.
    struct SwatchRecord {
        oklab: Vec3,
        pixel: u32,
    }

    /// How samples become the bytes of a pixel.
    struct FinishRecord {
        depths: Vec2,
        /// The length in the world of one unit of eye space.
        unit: f32,
        material_count: u32,
        swatch_count: u32,
        swatches: [SwatchRecord; MOST_SWATCHES],
    }

    /// The uniforms of a frame. Each `first_` is an offset into `vertices` or `topology`.
    pub(crate) struct FrameRecord {
        background: Vec4,
        pub size: UVec2,
        pub occlusion_size: UVec2,
        perspective: bool,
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
        /// How many clusters the draws have between them.
        pub placements: u32,
        pub view_count: u32,
        pub stroke_slices: u32,
        pub capsule_count: u32,
        /// Twice the point that the camera looks straight at.
        axis: IVec2,
        first_rest: u32,
        /// Of the shade map; 0 without one.
        shade_scale: f32,
        shade_origin: IVec2,
        shade_size: IVec2,
        lamps: [LampSourceRecord; MOST_LAMPS],
        views: [ViewRecord; FIRST_LAMP_VIEW as usize + CUBE_FACES * MOST_LAMPS],
        taps: [IVec4; Occlusion::TAPS],
        finish: FinishRecord,
        /// Set for each piece.
        pub piece: PieceRecord,
        /// Set for a reference picture.
        pub search: SearchRecord,
    }

    /// One primitive in one place.
    struct DrawRecord {
        /// From the geometry to the camera's X, Y, Z and W.
        clip: Mat4,
        to_eye: Mat4,
        to_mesh: Mat4,
        normal_to_eye: Mat3,
        form_to_eye: Mat3,
        form_bias: Vec3,
        triangles: UVec2,
        scale: f32,
        flags: DrawFlags,
        /// A bit for each raster pass that draws any of it.
        raster_passes: u32,
        /// How many render queues lie over it.
        queue: u32,
        first_cluster: u32,
        first_placement: u32,
        colors: u32,
        second_uvs: u32,
        rest: u32,
        flats: u32,
        form: u32,
        strands: u32,
        form_size: f32,
        /// An index into `materials`.
        material: u32,
        /// Draws of one material of the scene share it, whatever overrides they have.
        material_id: u32,
        node: u32,
    }
}

/// The WGSL of this file's declarations.
pub(crate) fn wgsl() -> String {
    [
        constants![DRAW_BITS, CAMERA_VIEW, OCCLUSION_VIEW, FIRST_LAMP_VIEW],
        DrawFlags::declaration(),
        ViewRecord::declaration(),
        LampSourceRecord::declaration(),
        SwatchRecord::declaration(),
        FinishRecord::declaration(),
        FrameRecord::declaration(),
        DrawRecord::declaration(),
    ]
    .concat()
}

impl FinishRecord {
    fn new(finish: &OutputSettings) -> Self {
        let (depths, unit, swatches) = (finish.depths.into(), finish.unit as f32, finish.swatches());
        let (material_count, swatch_count) = (finish.materials, swatches.len() as u32);
        let mut record = Self { depths, unit, material_count, swatch_count, ..Self::ZEROED };
        for (record, swatch) in record.swatches.iter_mut().zip(swatches) {
            *record = SwatchRecord { oklab: swatch.oklab, pixel: u32::from_le_bytes(swatch.rgba) };
        }
        record
    }
}

/// All that it takes to draw any part of a frame, and to draw it again.
#[derive(Debug)]
pub(crate) struct PackedFrame {
    pub frame: FrameRecord,
    /// The bytes of their records.
    pub draws: Vec<u8>,
    pub capsules: Arc<[Capsule]>,
    /// The cells of its shade map.
    pub shade: Vec<f32>,
    pub effects: Effects,
    /// The render queues that have blended surfaces, by how many lie over each.
    pub queues: BTreeSet<usize>,
    pub meshes: Arc<Meshes>,
    pub materials: Arc<Materials>,
}

impl PackedFrame {
    pub fn new(
        frame: &Frame,
        shade_map: Option<ShadeMap>,
        meshes: Arc<Meshes>,
        materials: Arc<Materials>,
    ) -> Result<Self, Error> {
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
        let blended = draws.iter().filter(|draw| draw.raster_passes & 1 << RasterPass::Blended as u32 != 0);
        let queues: BTreeSet<usize> = blended.map(|draw| draw.queue as usize).collect();
        let effects = materials.effects | Effects::of_frame(frame, !queues.is_empty());

        let (optics, line_reach) = (frame.optics, frame.line_reach.unwrap_or(0.0));
        let reach = |&Capsule { ends: [from, to], radii: [a, b], .. }: &Capsule| a.max(b) + from.distance(to) / 2.0;
        let widest = frame.capsules.iter().map(reach).fold(line_reach, f32::max);
        let mut record = FrameRecord {
            background: frame.background,
            size: frame.size.into(),
            perspective: optics.perspective,
            pixel: optics.pixel,
            far: optics.far,
            focus: optics.focus,
            line_reach,
            first_normal: meshes.first_normal,
            first_color: meshes.first_color,
            first_second_uv: meshes.first_second_uv,
            first_rest: meshes.first_rest,
            axis: frame.axis.into(),
            first_link: meshes.first_link,
            first_cluster: meshes.first_cluster,
            draw_count: draws.len() as u32,
            placements: placements as u32,
            view_count: FIRST_LAMP_VIEW,
            capsule_count: frame.capsules.len() as u32,
            stroke_slices: ((2.0 * widest + 3.0).powi(2) / STROKE_SLICE).ceil().min(256.0) as u32,
            finish: FinishRecord::new(&frame.output),
            ..FrameRecord::ZEROED
        };
        record.set_view(CAMERA_VIEW, frame.camera);
        let lamps = &frame.lamps[..frame.lamps.len().min(MOST_LAMPS)];
        for (index, lamp) in lamps.iter().enumerate() {
            record.lamps[index] = LampSourceRecord { has_next: index + 1 < lamps.len(), ..record.lamp(lamp) };
        }
        if let Some(occlusion) = frame.occlusion {
            let Occlusion { strength, scale, radius, size } = occlusion;
            (record.occlusion_strength, record.occlusion_scale) = (strength, scale);
            (record.occlusion_radius, record.occlusion_size) = (radius, size.into());
            record.taps = occlusion.taps().map(|[x, y]| IVec4::new(x, y, 0, 0));
            let clip = Mat4::from_scale(Vec3::new(scale, scale, 1.0)) * frame.camera.clip;
            record.set_view(OCCLUSION_VIEW, ViewProjection { clip, ..frame.camera });
        }
        if let Some(map) = &shade_map {
            (record.shade_scale, record.shade_origin, record.shade_size) = (map.scale, map.origin, map.size.as_ivec2());
        }
        let shade = shade_map.map(|map| map.shares).unwrap_or_default();
        let (draws, capsules) = (to_bytes(&draws), frame.capsules.clone());
        Ok(Self { frame: record, draws, capsules, shade, effects, queues, meshes, materials })
    }
}

impl FrameRecord {
    fn set_view(&mut self, index: u32, ViewProjection { clip, nearest, .. }: ViewProjection) {
        self.views[index as usize] = ViewRecord { clip, nearest };
    }

    /// Adds the views of its shadow map.
    fn lamp(&mut self, lamp: &Lamp) -> LampSourceRecord {
        let plain = LampSourceRecord { radiance: lamp.radiance, weight: lamp.weight, ..LampSourceRecord::ZEROED };
        let mut record = match lamp.shape {
            LampShape::Distant(place) => LampSourceRecord { place, ..plain },
            LampShape::Near { position, fade, full, axis, edge, gain } => {
                LampSourceRecord { place: position, near: true, axis, edge, fade, full, gain, ..plain }
            }
        };
        if let Some(grid) = &lamp.shadow {
            (record.view, record.rotation) = (self.view_count, grid.rotation);
            (record.origin, record.texel, record.finest) = (grid.origin, grid.texel, grid.finest as f32);
            record.perspective = grid.perspective;
            for face in 0..if grid.perspective { CUBE_FACES } else { 1 } {
                self.set_view(self.view_count, grid.projection(face, 0));
                self.view_count += 1;
            }
        }
        record
    }
}

fn draw_record(frame: &Frame, draw: &Draw, first_placement: u32) -> DrawRecord {
    let (shaded, to_mesh) = (&frame.materials[draw.shaded_material as usize], draw.to_eye.inverse());
    let varies = alpha_varies(draw, shaded);
    let passes = RasterPass::ALL.into_iter().filter(|pass| pass.keeps(draw, shaded).is_some());
    DrawRecord {
        clip: frame.camera.clip * draw.to_eye,
        to_eye: draw.to_eye,
        to_mesh,
        normal_to_eye: draw.normal_to_eye,
        triangles: UVec2::new(draw.triangles.start, draw.triangles.end),
        scale: draw.scale,
        flags: DrawFlags::those([
            (DrawFlags::MIRRORED, draw.mirrored),
            (DrawFlags::BOTH_SIDES, draw.sides == Sides::Both),
            (DrawFlags::HAS_COLORS, draw.colors.is_some()),
            (DrawFlags::HAS_SECOND_UVS, draw.second_uvs.is_some()),
            (DrawFlags::ALPHA_VARIES, varies),
            (DrawFlags::INVERTIBLE, to_mesh.is_finite()),
            (DrawFlags::DEFORMS, draw.rest.is_some()),
            (DrawFlags::FADES, varies && shaded.fades),
            (DrawFlags::HAS_FLATS, draw.flats.is_some()),
            (DrawFlags::HAS_FORM, draw.form.is_some()),
            (DrawFlags::IS_BALL, draw.form.is_some_and(|form| form.is_ball)),
        ]),
        raster_passes: passes.map(|pass| 1 << pass as u32).sum(),
        queue: shaded.later_queues.into(),
        first_cluster: draw.clusters.start,
        first_placement,
        colors: draw.colors.unwrap_or(0),
        second_uvs: draw.second_uvs.unwrap_or(0),
        rest: draw.rest.unwrap_or(0),
        flats: draw.flats.unwrap_or(0),
        form: draw.form.map_or(0, |form| form.normals),
        strands: draw.form.map_or(0, |form| form.strands),
        form_size: draw.form.map_or(0.0, |form| form.size),
        form_bias: draw.form.map_or(Vec3::ZERO, |form| form.bias),
        form_to_eye: draw.form.map_or(Mat3::ZERO, |form| form.to_eye),
        material: draw.shaded_material,
        material_id: draw.material,
        node: draw.node,
    }
}
