//! Ink lines. Each lined mesh gets a child, with a mesh traced from its own and this material.

mod edges;
mod mesh;

pub(crate) use mesh::{EdgeFlags, line_meshes};

use crate::uniform::{PensRecord, PensUniform, StyleRecord};
use crate::{shaders, surface};
use bevy::asset::{AssetEventSystems, uuid_handle};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use inkband_plan::{LUMA, LineKind, Lines, SOLID};

pub(crate) type LineMaterial = ExtendedMaterial<StandardMaterial, LineExtension>;

/// Bevy shows its lights to fragment shaders only, and a line's width is set before those.
const KEY_LIGHT: Handle<ShaderBuffer> = uuid_handle!("2c9e7f15-84b3-4d0a-b6f1-5a7d3e90c8a6");

/// The kinds of line that `lines.wgsl` draws.
const DRAWN: &[LineKind] =
    &[LineKind::Silhouette, LineKind::Contour, LineKind::Crease, LineKind::Border, LineKind::Material];

/// The shader's first location after Bevy's own.
const STROKE_LOCATION: u32 = 8;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<LineMaterial>::default());
    app.add_systems(PostUpdate, track_key_light.after(TransformSystems::Propagate).before(AssetEventSystems));
}

#[derive(Asset, AsBindGroup, TypePath, Clone, Debug)]
pub(crate) struct LineExtension {
    #[uniform(100)]
    pens: PensUniform,
    #[storage(101, read_only)]
    key_light: Handle<ShaderBuffer>,
}

impl LineExtension {
    /// `None` if no line that Bevy can draw is on.
    pub(crate) fn new(lines: &Lines, style: &StyleRecord) -> Option<Self> {
        let is_drawn = lines.pens.iter().flatten().any(|pen| DRAWN.contains(&pen.kind));
        is_drawn.then(|| Self { pens: PensRecord::new(lines, style).into(), key_light: KEY_LIGHT })
    }

    pub(crate) fn over(&self, original: &StandardMaterial) -> LineMaterial {
        let alpha_mode = match original.alpha_mode {
            AlphaMode::Opaque | AlphaMode::Mask(_) => original.alpha_mode,
            AlphaMode::AlphaToCoverage => AlphaMode::Mask(0.5),
            // The hull would show through anything less.
            _ => AlphaMode::Mask(SOLID),
        };
        let base = StandardMaterial {
            alpha_mode,
            double_sided: original.cull_mode.is_none(),
            cull_mode: None,
            emissive_texture: None,
            depth_map: None,
            unlit: true,
            ..surface::plain(original)
        };
        LineMaterial { base, extension: self.clone() }
    }
}

impl MaterialExtension for LineExtension {
    fn vertex_shader() -> ShaderRef {
        shaders::LINES.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::LINES.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let located = mesh::STROKE_ATTRIBUTES.iter().zip(STROKE_LOCATION..).map(|(own, at)| own.at_shader_location(at));
        let strokes = layout.0.get_layout(&located.collect::<Vec<_>>())?;
        descriptor.vertex.buffers[0].attributes.extend(strokes.attributes);
        shaders::skip_tone_mapping(descriptor);
        Ok(())
    }
}

fn track_key_light(
    lights: Query<(&DirectionalLight, &GlobalTransform, &InheritedVisibility)>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut last: Local<Option<Vec3>>,
) {
    let luma =
        |light: &DirectionalLight| light.color.to_linear().to_vec3().dot(LUMA.to_array().into()) * light.illuminance;
    let key = lights.iter().filter(|(.., visible)| visible.get()).max_by(|a, b| luma(a.0).total_cmp(&luma(b.0)));
    let towards = key.map_or(Vec3::ZERO, |(_, place, _)| place.back().into());
    if last.replace(towards) != Some(towards) {
        // Only an id with a generation can be refused. Bevy writes into the buffer that materials have bound.
        let _ = buffers.insert(&KEY_LIGHT, ShaderBuffer::from(towards.extend(0.0)));
    }
}
