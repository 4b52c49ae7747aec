//! A scene prepared for drawing, from which frames are planned.

use crate::dressing::Wardrobe;
use crate::extent::{Instance, VisibleSet};
use crate::eye_space::{EyeSpace, floor_height, ground_place, place_indoor_lamp};
use crate::figures::{self, before_fringe, onto_floor};
use crate::geometry::PreparedMesh;
use crate::key_poses::KeyPoses;
use crate::lamps::{self, LampContext};
use crate::look_images::LookImages;
use crate::posing::{self, DeformingMesh};
use crate::resolved_look::{MaterialInputs, ResolvedLook};
use crate::surroundings::Surroundings;
use crate::texture_cache::TextureCache;
use crate::texture_detail::TextureDetail;
use crate::*;
use glam::{DAffine3, DMat3, DMat4, DVec3, Vec2, Vec3, Vec4};
use inkband_look::{LightKind, LightSpace, Look};
use inkband_scene::{Pose, Primitive, Scene};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A scene prepared for drawing. It caches whatever a change of look or view leaves valid.
#[derive(Debug)]
pub struct PreparedScene {
    pub(crate) scene: Arc<Scene>,
    /// The pose that the geometry is in, and the action and index that gave it.
    pub(crate) pose: (Pose, Option<(Action, u32)>),
    deforming_meshes: Vec<DeformingMesh>,
    pub(crate) key_poses: KeyPoses,
    pub(crate) geometry: Geometry,
    geometry_stamp: u64,
    /// The first is the ground quad.
    pub(crate) shapes: Vec<PreparedMesh>,
    pub(crate) instances: Vec<Instance>,
    /// For each shape, the cosines that its parts' creases are marked with.
    creases: Vec<Vec<f32>>,
    pub(crate) textures: TextureCache,
    texture_detail: TextureDetail,
    pub(crate) look_images: LookImages,
    pub(crate) wardrobe: Wardrobe,
    pub(crate) warnings: BTreeSet<String>,
    pub(crate) visible: Option<VisibleSet>,
    pub(crate) resolved: Option<ResolvedLook>,
    /// The last view without its turn and pose, its camera, and what is round its subject.
    framed: Option<(View, FramedCamera, Surroundings)>,
}

fn stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn ground_square() -> Primitive {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    Primitive {
        positions: corners.map(|(x, z)| Vec3::new(x, 0.0, z)).into(),
        normals: vec![Vec3::Y; 4],
        uvs: [corners.map(Vec2::from).into(), Vec::new()],
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        ..Primitive::default()
    }
}

impl PreparedScene {
    /// Prepares the scene's meshes in their default pose. A mesh that many nodes share is prepared once.
    pub fn new(scene: Arc<Scene>) -> Self {
        let (mut geometry, rest) = (Geometry::default(), scene.rest());
        let mut shapes = vec![geometry.add(&[ground_square()], None, false, |_| None)];
        let (instances, deforming_meshes) = posing::add_meshes(&scene, &rest, &mut geometry, &mut shapes);
        let (creases, geometry_stamp) = (vec![Vec::new(); shapes.len()], stamp());
        let (visible, resolved, framed) = (None, None, None);
        Self {
            scene,
            pose: (rest, None),
            deforming_meshes,
            key_poses: KeyPoses::default(),
            geometry,
            geometry_stamp,
            shapes,
            instances,
            creases,
            textures: TextureCache::default(),
            texture_detail: TextureDetail::default(),
            look_images: LookImages::default(),
            wardrobe: Wardrobe::default(),
            warnings: BTreeSet::new(),
            visible,
            resolved,
            framed,
        }
    }

    /// What has gone wrong so far without stopping a picture.
    pub fn warnings(&self) -> Vec<String> {
        self.textures.warnings.iter().chain(&self.warnings).cloned().collect()
    }

    /// The camera of the last picture that was planned.
    pub fn camera(&self) -> Option<FramedCamera> {
        self.framed.as_ref().map(|(_, framed, _)| *framed)
    }

    /// Plans one picture.
    pub fn plan(&mut self, look: &Look, view: &View) -> Frame<'_> {
        let look = &*with_key_light(look, view.key_light);
        let visible = self.visible.take().filter(|visible| {
            (&visible.hidden, &visible.action, visible.floor) == (&view.hidden, &view.action, view.floor)
        });
        let mut visible = visible.unwrap_or_else(|| {
            (self.resolved, self.framed) = (None, None);
            self.find_visible_set(view)
        });
        let resolved = self.resolved.take().filter(|resolved| resolved.look == *look);
        let unturned = View { turn: 0.0, pose: 0, ..view.clone() };
        let kept = self.framed.take().filter(|(kept, ..)| resolved.is_some() && *kept == unturned);
        let (framed, surroundings) =
            kept.map(|(_, framed, surroundings)| (framed, surroundings)).unwrap_or_else(|| {
                let framed = self.frame_camera(look, view, &visible);
                (framed, self.surroundings(look, &unturned, &framed, &mut visible))
            });
        let pose = view.action.clone().map(|action| (action, view.pose));
        self.set_pose(pose.clone());
        posing::place(&mut visible.instances, &self.shapes, &self.scene, &self.pose.0);

        let inputs = self.material_inputs(look, &visible, &framed, view);
        let resolved = match resolved {
            Some(mut resolved) => {
                resolved.update(&self.scene, &mut self.textures, inputs);
                resolved
            }
            None => self.resolve_look(look, &visible, inputs),
        };
        // Resolving the look may have put the geometry in its rest pose.
        self.set_pose(pose);

        let space = EyeSpace::new(&framed, view, &visible);
        let mut draws = self.draws(&visible, &resolved, &space, &space.model_to_eye, false);
        let place_indoor_lamp =
            |towards: Vec3| space.inside.then(|| place_indoor_lamp(&self.geometry, &draws, &space, towards)).flatten();
        let EyeSpace { optics, world_to_eye, model_to_eye, eye, centre, .. } = space;
        let unit = (1.0 / visible.radius) as f32;
        let context = LampContext {
            optics,
            world_to_eye,
            model_to_eye,
            eye,
            unit,
            centre,
            place_indoor_lamp: &place_indoor_lamp,
            fill: surroundings.fill,
        };
        let (lamps, warning) = lamps::lamps(look, (&self.scene, &self.pose.0.world, &view.hidden), &context);
        self.warnings.extend(warning);
        figures::turn_faces(&mut draws, &resolved.shaded_materials, &lamps[0]);
        if view.pass == crate::Pass::Id {
            // The two nodes that place each member are not counted, so a model alone in a scene keeps its colours.
            let members = &self.scene.members;
            for draw in &mut draws {
                draw.node -= 2 * members.partition_point(|member| member.nodes.start <= draw.node as usize) as u32;
            }
        }
        if look.ground.is_some() {
            let to_eye = model_to_eye * ground_place(&visible, &framed, &lamps, &model_to_eye);
            let ground = draw(
                &to_eye,
                &self.shapes[0].parts[0],
                Sides::Front,
                resolved.shaded_materials.len() as u32 - 1,
                u32::MAX,
            );
            draws.push(ground);
        }
        let floor = look.contact_shadow.map(|_| floor_height(&visible, &framed));
        if let Some(flatten) =
            floor.and_then(|floor| onto_floor(floor, &lamps[0], &model_to_eye, space.camera.viewer, centre))
        {
            let shaded_material = resolved.shaded_materials.len() as u32 - 1;
            let shadow =
                |draw: Draw| Draw { shaded_material, node: u32::MAX, colors: None, flats: None, form: None, ..draw };
            let is_on_floor = |draw: &&Draw| !surroundings.on_set.contains(&self.scene.rig_of(draw.node as usize));
            let is_figure = |draw: &Draw| resolved.shaded_materials[draw.shaded_material as usize].role.is_figure;
            // What stands on the bare floor beside a figure would float without a shadow of its own.
            if draws.iter().filter(|draw| is_figure(draw)).any(|draw| is_on_floor(&draw)) {
                let flat = self.draws(&visible, &resolved, &space, &flatten, true);
                draws.extend(flat.iter().filter(is_on_floor).cloned().map(shadow));
            }
        }

        let output = OutputSettings::new(
            &resolved.palette,
            view,
            &space,
            framed.pivot,
            visible.radius,
            self.scene.materials.len(),
        );
        let materials = resolved.shaded_materials.clone();
        (self.visible, self.resolved, self.framed) =
            (Some(visible), Some(resolved), Some((unturned, framed, surroundings)));
        Frame {
            size: view.size,
            axis: framed.axis(view.size),
            samples: look.samples,
            background: look.background.map_or(Vec4::ZERO, |color| Vec3::from(color.linear()).extend(1.0)),
            camera: space.camera,
            optics,
            geometry: &self.geometry,
            geometry_stamp: self.geometry_stamp,
            line_reach: None,
            capsules: Arc::default(),
            materials,
            draws,
            lamps,
            output,
            finish: look.finish,
            occlusion: look.occlusion.as_ref().map(|occlusion| occlusion_picture(occlusion, view.size, framed.shift)),
        }
        .showing(view.pass)
    }

    fn material_inputs(
        &mut self,
        look: &Look,
        visible: &VisibleSet,
        framed: &FramedCamera,
        view: &View,
    ) -> MaterialInputs {
        let bound = self.scene.materials.iter().any(|material| !material.binds.is_empty());
        // Drawn lines read textures as a picture of the reference height does, even for a thumbnail.
        let growth = if look.draws_strokes() { (REFERENCE_HEIGHT / view.size[1] as f32).max(1.0) } else { 1.0 };
        let view = &View { size: view.size.map(|side| (side as f32 * growth).round() as u32), ..view.clone() };
        MaterialInputs {
            skipped: self.texture_detail.skipped_levels(
                (&self.scene, &self.geometry, &self.shapes),
                visible,
                framed,
                view,
            ),
            expressions: if bound { self.pose.0.expressions.clone() } else { Vec::new() },
        }
    }

    /// Puts the geometry in one pose of an action, or in its rest pose.
    pub(crate) fn set_pose(&mut self, wanted: Option<(Action, u32)>) {
        if self.pose.1 == wanted {
            return;
        }
        let pose =
            wanted.as_ref().map_or_else(|| self.scene.rest(), |(action, index)| action.pose(&self.scene, *index));
        if self.geometry.deform(&mut self.deforming_meshes, &self.shapes, &self.scene, &pose) {
            self.geometry.pose_stamp = stamp();
        }
        self.pose = (pose, wanted);
    }

    /// Updates adjacency and creases, for each part's crease angle as a cosine; and components, if lines are `drawn`.
    pub(crate) fn update_adjacency(&mut self, cosines: Vec<Vec<f32>>, drawn: bool) {
        let lacks_components = drawn && self.geometry.components.is_empty();
        let stale = self.creases.iter().zip(&cosines).any(|(marked, wanted)| !wanted.is_empty() && marked != wanted);
        if stale || lacks_components || self.geometry.links.is_empty() {
            self.set_pose(None);
        }
        if self.geometry.links.is_empty() {
            self.geometry.build_adjacency(&self.shapes);
            self.geometry_stamp = stamp();
        }
        for ((shape, marked), wanted) in self.shapes.iter().zip(&mut self.creases).zip(cosines) {
            if !wanted.is_empty() && *marked != wanted {
                self.geometry.mark_creases(shape, &wanted);
                (*marked, self.geometry_stamp) = (wanted, stamp());
            }
        }
        if lacks_components {
            self.geometry.find_components(&self.shapes);
        }
    }

    /// Marks the geometry as changed.
    pub(crate) fn restamp(&mut self) {
        self.geometry_stamp = stamp();
    }

    /// With `of_shadow`, only those that cast shadows.
    fn draws(
        &self,
        visible: &VisibleSet,
        resolved: &ResolvedLook,
        space: &EyeSpace,
        world_to_eye: &DAffine3,
        of_shadow: bool,
    ) -> Vec<Draw> {
        let parts = visible.instances.iter().flat_map(|instance| {
            let to_eye = *world_to_eye * instance.to_world;
            self.shapes[instance.shape].parts.iter().map(move |part| (instance.node, to_eye, part))
        });
        let draws = parts.zip(&resolved.parts).filter_map(|((node, to_eye, part), &(shaded_material, dressed))| {
            let shaded = &resolved.shaded_materials[shaded_material as usize];
            let sides = part.sides(&self.scene.materials[part.material], node, &visible.hidden)?;
            if of_shadow {
                let casts = shaded.casts && shaded.color.w >= CASTING;
                return casts.then(|| draw(&to_eye, part, sides, shaded_material, node as u32));
            }
            let head = dressed.head.map(|(carrier, sphere)| *world_to_eye * self.pose.0.world[carrier] * sphere);
            let lift = head.filter(|_| shaded.lifts_brows).map(|head| before_fringe(&head, space.optics.perspective));
            let own = draw(&lift.map_or(to_eye, |lift| lift * to_eye), part, sides, shaded_material, node as u32);
            let to_eye = head.unwrap_or(to_eye).matrix3;
            let to_eye =
                if dressed.bumps > 0.0 { own.normal_to_eye } else { (to_eye / to_eye.z_axis.length()).as_mat3() };
            let size = head.map_or(dressed.bumps * own.scale, |head| head.matrix3.z_axis.length() as f32);
            let form = dressed.form_stream.filter(|_| to_eye.is_finite()).map(|normals| Form {
                normals,
                to_eye,
                bias: Vec3::ZERO,
                is_ball: shaded.role.is_crown,
                size,
                marks: dressed.marks,
            });
            Some(Draw { flats: dressed.flat_stream, form, ..own })
        });
        draws
            .filter(|draw| draw.to_eye.is_finite() && draw.normal_to_eye.is_finite() && !draw.clusters.is_empty())
            .collect()
    }
}

/// The look with its first light fixed in the world.
fn with_key_light(look: &Look, key_light: Option<DVec3>) -> Cow<'_, Look> {
    let mut look = Cow::Borrowed(look);
    if let Some(towards) = key_light {
        let key = &mut look.to_mut().lights[0];
        (key.kind, key.space) = (LightKind::Directional, LightSpace::World);
        key.direction = towards.normalize_or(DVec3::Y).as_vec3().to_array();
    }
    look
}

pub(crate) fn draw(to_eye: &DAffine3, part: &geometry::Submesh, sides: Sides, shaded_material: u32, node: u32) -> Draw {
    let [x, y, z] = [0, 1, 2].map(|axis| to_eye.matrix3.col(axis));
    let mirrored = to_eye.matrix3.determinant() < 0.0;
    // Cofactors in place of the inverse, which a mesh that is squashed flat does not have.
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let largest = cofactors.abs().to_cols_array().into_iter().fold(0.0, f64::max);
    Draw {
        to_eye: DMat4::from(*to_eye).as_mat4(),
        normal_to_eye: (cofactors / if mirrored { -largest } else { largest }).as_mat3(),
        scale: ((x.length() + y.length() + z.length()) / 3.0) as f32,
        mirrored,
        sides,
        clusters: part.clusters.clone(),
        triangles: part.triangles.clone(),
        colors: part.colors,
        second_uvs: part.second_uvs,
        rest: part.rest,
        flats: None,
        form: None,
        shaded_material,
        node,
        material: part.material as u32,
    }
}

fn occlusion_picture(occlusion: &inkband_look::Occlusion, size: [u32; 2], shift: [f64; 2]) -> Occlusion {
    const ROWS: f32 = 400.0;
    let scale = (ROWS / size[1] as f32).min(10.0 * ROWS / size[0] as f32);
    let radius = (occlusion.radius * size[1] as f32 * scale).max(2.0);
    let size = [0, 1].map(|axis| size[axis] as f32 + 2.0 * shift[axis].abs() as f32 * size[1] as f32);
    let size = size.map(|side| 2 * (side * scale / 2.0 + radius + 3.0) as u32);
    Occlusion { strength: occlusion.strength, scale, radius, size }
}
