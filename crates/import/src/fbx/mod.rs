//! FBX, binary and ASCII, through ufbx.

mod material;
mod mesh;

use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::{DAffine3, DMat3, DVec3};
use inkband_scene::{Camera, Clip, Node, Projection, Scene};
use std::collections::HashMap;
use ufbx::{CoordinateAxis, ErrorType};

/// ufbx walks from each node to the root, so depth costs time.
const DEEPEST: u32 = 4096;

/// A file being read. The maps go from ufbx's numbers to the scene's.
struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    scene: Scene,
    cutter: Triangulator,
    /// A mesh is shared between the nodes that give it the same materials.
    meshes: HashMap<(u32, Vec<usize>), usize>,
    materials: HashMap<Option<u32>, material::Converted>,
    /// Embedded images, by the address of their bytes.
    embedded: HashMap<usize, usize>,
}

pub(crate) fn read(bytes: Vec<u8>, import: &mut Import) -> Result<Scene, Fault> {
    let file = parse(&bytes, import.unpack_limit())?;
    drop(bytes);
    let triangles = file.nodes.iter().filter_map(|node| Some(node.mesh.as_ref()?.num_triangles as u64)).sum();
    import.admit(triangles, file.nodes.len() as u64)?;
    if !file.line_curves.is_empty() || !file.nurbs_curves.is_empty() {
        import.warn("it has lines or curves, which are not drawn");
    }
    if !file.nurbs_surfaces.is_empty() {
        import.warn("it has NURBS surfaces, which are not drawn; convert them to polygons");
    }
    let transform = if import.options.up.is_some() { DAffine3::IDENTITY } else { upright(&file.settings.axes) };
    let clip = |take: &ufbx::Ref<ufbx::AnimStack>| Clip {
        name: take.element.name.to_string(),
        duration: take.time_end - take.time_begin,
    };
    let mut reader = Reader {
        import,
        scene: Scene { transform, clips: file.anim_stacks.iter().map(clip).collect(), ..Scene::default() },
        cutter: Triangulator::default(),
        meshes: HashMap::new(),
        materials: HashMap::new(),
        embedded: HashMap::new(),
    };
    // ufbx lists parents before their children, and a node's number is its place in that list.
    file.nodes.iter().try_for_each(|node| reader.node(node))?;
    material::whiten_if_all_black(&mut reader.scene.materials);
    Ok(reader.scene)
}

fn parse(bytes: &[u8], memory_limit: u64) -> Result<ufbx::SceneRoot, Fault> {
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: usize::try_from(memory_limit).unwrap_or(usize::MAX),
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        skip_mesh_parts: true,
        use_blender_pbr_material: true,
        node_depth_limit: DEEPEST,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        // Extra nodes reduce FBX's kinds of transform to the one that a scene has.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit => {
            Fault::OverLimit { what: "unpacked bytes", asked: memory_limit.saturating_add(1), limit: memory_limit }
        }
        ErrorType::TruncatedFile => damaged("it is cut short"),
        ErrorType::NodeDepthLimit => damaged(format!("its nodes are nested more than {DEEPEST} deep")),
        _ => damaged(format!("it is not FBX that can be read ({})", error.description)),
    })
}

/// From the axes that the file declares to the scene's.
fn upright(axes: &ufbx::CoordinateAxes) -> DAffine3 {
    let [right, up, front] = [axes.right, axes.up, axes.front].map(|axis| match axis {
        CoordinateAxis::PositiveX => DVec3::X,
        CoordinateAxis::NegativeX => DVec3::NEG_X,
        CoordinateAxis::PositiveY => DVec3::Y,
        CoordinateAxis::NegativeY => DVec3::NEG_Y,
        CoordinateAxis::PositiveZ => DVec3::Z,
        CoordinateAxis::NegativeZ => DVec3::NEG_Z,
        CoordinateAxis::Unknown => DVec3::ZERO,
    });
    let turn = DMat3::from_cols(right, up, front).transpose();
    if turn.determinant() == 0.0 { DAffine3::IDENTITY } else { DAffine3::from_mat3(turn) }
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

impl Reader<'_, '_> {
    fn node(&mut self, from: &ufbx::Node) -> Result<(), Fault> {
        let mut node = Node {
            name: from.element.name.to_string(),
            parent: from.parent.as_ref().map(|parent| parent.element.typed_id as usize),
            transform: affine(&from.node_to_parent),
            ..Node::default()
        };
        let owner = from.parent.as_deref().filter(|_| from.is_geometry_transform_helper).unwrap_or(from);
        if let Some(mesh) = from.mesh.as_ref().filter(|_| owner.visible) {
            let listed = [&from.materials, &owner.materials, &mesh.materials].into_iter().find(|list| !list.is_empty());
            let materials: Vec<_> = match listed {
                Some(listed) => {
                    listed.iter().map(|material| self.material(Some(material))).collect::<Result<_, _>>()?
                }
                None => vec![self.material(None)?],
            };
            node.mesh = Some(self.mesh(mesh, &materials).map_err(|fault| fault.at(format!("mesh {:?}", node.name)))?);
            node.skin = self.skin(mesh, from)?;
        }
        if let Some(projection) = from.camera.as_deref().and_then(projection) {
            let name = owner.element.name.to_string();
            self.scene.cameras.push(Camera { name, node: self.scene.nodes.len(), projection });
        }
        self.scene.nodes.push(node);
        Ok(())
    }
}

fn projection(camera: &ufbx::Camera) -> Option<Projection> {
    let (fov, height) = (camera.field_of_view_deg.y.to_radians(), camera.orthographic_size.y.abs());
    match camera.projection_mode {
        ufbx::ProjectionMode::Perspective => {
            (fov > 0.0 && fov < std::f64::consts::PI).then_some(Projection::Perspective { fov })
        }
        ufbx::ProjectionMode::Orthographic => height.is_normal().then_some(Projection::Orthographic { height }),
    }
}
