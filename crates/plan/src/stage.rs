//! A scene prepared for drawing, from which frames are planned.

use crate::camera::Shot;
use crate::dress::Dressed;
use crate::extent::{Cast, Instance, Visible};
use crate::geometry::Shape;
use crate::lamps::{self, Setting};
use crate::spaces::{Spaces, add_ground_shadows, ground_place, hang};
use crate::style::Textures;
use crate::*;
use glam::{DAffine3, DMat3, DMat4, Vec2, Vec3, Vec4};
use inkband_look::Look;
use inkband_scene::{Primitive, Scene};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A scene prepared for drawing. It keeps what a change of look or view leaves valid.
#[derive(Debug)]
pub struct Stage {
    pub(crate) scene: Arc<Scene>,
    world: Vec<DAffine3>,
    geometry: Geometry,
    geometry_stamp: u64,
    /// The first is the ground's square.
    pub(crate) shapes: Vec<Shape>,
    instances: Vec<Instance>,
    /// For each shape, the cosines that its parts' creases are marked with.
    creases: Vec<Vec<f32>>,
    pub(crate) textures: Textures,
    pub(crate) warnings: BTreeSet<String>,
    cast: Option<Cast>,
    dressed: Option<Dressed>,
    shot: Option<(View, Shot)>,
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

impl Stage {
    /// Prepares the scene's meshes in their default pose. A mesh that many nodes share is prepared once.
    pub fn new(scene: Arc<Scene>) -> Self {
        let (mut geometry, world) = (Geometry::default(), scene.world_transforms());
        let mut shapes = vec![geometry.add(&[ground_square()], None)];
        let mut rigid = HashMap::new();
        let mut instances = Vec::new();
        for placement in scene.placements() {
            let posed = scene.posed(placement.node, &world);
            let mut add = || {
                shapes.push(geometry.add(&scene.meshes[placement.mesh].primitives, posed.as_deref()));
                shapes.len() - 1
            };
            let shape = if posed.is_some() { add() } else { *rigid.entry(placement.mesh).or_insert_with(add) };
            let Shape { centre, scale, .. } = shapes[shape];
            let fit = DAffine3::from_mat3_translation(DMat3::IDENTITY * f64::from(scale), centre.as_dvec3());
            let to_world = placement.transform * fit;
            instances.extend(to_world.is_finite().then_some(Instance { node: placement.node, shape, to_world }));
        }
        let (creases, textures, geometry_stamp) = (vec![Vec::new(); shapes.len()], Textures::default(), stamp());
        let (cast, dressed, shot) = (None, None, None);
        Self {
            scene,
            world,
            geometry,
            geometry_stamp,
            shapes,
            instances,
            creases,
            textures,
            warnings: BTreeSet::new(),
            cast,
            dressed,
            shot,
        }
    }

    /// What has gone wrong so far without stopping a picture.
    pub fn warnings(&self) -> Vec<String> {
        self.textures.warnings.iter().chain(&self.warnings).cloned().collect()
    }

    /// Plans one picture.
    pub fn plan(&mut self, look: &Look, view: &View) -> Frame<'_> {
        let cast = self.cast.take().filter(|cast| cast.hidden == view.hidden).unwrap_or_else(|| {
            (self.dressed, self.shot) = (None, None);
            self.select(&view.hidden)
        });
        let dressed = self.dressed.take().filter(|dressed| dressed.look == *look);
        let dressed = dressed.unwrap_or_else(|| {
            self.shot = None;
            self.dress(look, &cast)
        });
        let unturned = View { turn: 0.0, ..view.clone() };
        let shot = self.shot.take().filter(|(kept, _)| *kept == unturned).map(|(_, shot)| shot);
        let hull = |axes: &DMat3| {
            let mut hull = self.visible(&cast.instances).hull(cast.radius);
            if look.ground.is_some() {
                add_ground_shadows(&mut hull, look, axes, &cast);
            }
            hull
        };
        let shot = shot.unwrap_or_else(|| Shot::new(view, cast.centre, cast.radius, hull));

        let spaces = Spaces::new(&shot, view, &cast);
        let mut draws = self.draws(&cast, &dressed, &spaces.model_to_eye);
        let hang = |towards: Vec3| spaces.inside.then(|| hang(&self.geometry, &draws, &spaces, towards)).flatten();
        let Spaces { optics, world_to_eye, model_to_eye, eye, centre, .. } = spaces;
        let unit = (1.0 / cast.radius) as f32;
        let setting = Setting { optics, world_to_eye, model_to_eye, eye, unit, centre, hang: &hang };
        let lamps = lamps::lamps(look, &self.scene, &self.world, &setting);
        if look.ground.is_some() {
            let to_eye = model_to_eye * ground_place(&cast, &lamps, &model_to_eye);
            let ground =
                draw(&to_eye, &self.shapes[0].parts[0], Sides::Front, dressed.paints.len() as u32 - 1, u32::MAX);
            draws.push(ground);
        }

        let (height, paints) = (view.size[1] as f32, dressed.paints.clone());
        (self.cast, self.dressed, self.shot) = (Some(cast), Some(dressed), Some((unturned, shot)));
        Frame {
            size: view.size,
            samples: look.samples,
            background: look.background.map_or(Vec4::ZERO, |color| Vec3::from(color.linear()).extend(1.0)),
            camera: spaces.camera,
            optics,
            geometry: &self.geometry,
            geometry_stamp: self.geometry_stamp,
            line_reach: paints
                .iter()
                .filter_map(|paint| widest(paint.lines.as_ref()?))
                .reduce(f32::max)
                .map(|width| width * height / 2.0),
            paints,
            draws,
            lamps,
            finish: Finish::new(look, view.pass),
            occlusion: look.occlusion.as_ref().map(|occlusion| occlusion_picture(occlusion, view.size)),
        }
    }

    fn visible<'a>(&'a self, instances: &'a [Instance]) -> Visible<'a> {
        Visible { geometry: &self.geometry, shapes: &self.shapes, instances }
    }

    fn select(&self, hidden: &[bool]) -> Cast {
        let shown = |instance: &&Instance| hidden.get(instance.node) != Some(&true);
        let instances: Vec<Instance> = self.instances.iter().filter(shown).copied().collect();
        let (low, high) = self.visible(&instances).bounds();
        let radius = (low.distance(high) / 2.0).max(1e-30);
        Cast { hidden: hidden.to_vec(), instances, low, high, centre: low.midpoint(high), radius }
    }

    /// Brings links and creases up to date.
    pub(crate) fn trace(&mut self, cosines: Vec<Vec<f32>>) {
        if self.geometry.links.is_empty() {
            self.geometry.link(&self.shapes);
            self.geometry_stamp = stamp();
        }
        for ((shape, marked), wanted) in self.shapes.iter().zip(&mut self.creases).zip(cosines) {
            if !wanted.is_empty() && *marked != wanted {
                self.geometry.mark_creases(shape, &wanted);
                (*marked, self.geometry_stamp) = (wanted, stamp());
            }
        }
    }

    fn draws(&self, cast: &Cast, dressed: &Dressed, model_to_eye: &DAffine3) -> Vec<Draw> {
        let parts = cast.instances.iter().flat_map(|instance| {
            let to_eye = *model_to_eye * instance.to_world;
            self.shapes[instance.shape].parts.iter().map(move |part| (instance.node, to_eye, part))
        });
        let draws = parts.zip(&dressed.worn).map(|((node, to_eye, part), &paint)| {
            let sides = if self.scene.materials[part.material].double_sided { Sides::Both } else { Sides::Front };
            draw(&to_eye, part, sides, paint, node as u32)
        });
        draws.filter(|draw| draw.normal_to_eye.is_finite() && !draw.clusters.is_empty()).collect()
    }
}

fn draw(to_eye: &DAffine3, part: &geometry::Part, sides: Sides, paint: u32, node: u32) -> Draw {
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
        paint,
        node,
        material: part.material as u32,
    }
}

fn widest(lines: &Lines) -> Option<f32> {
    let width = lines.pens.iter().flatten().map(|pen| pen.width).reduce(f32::max)?;
    Some(width * (1.0 + lines.swell) * (1.0 + lines.taper * (MOST_TAPER - 1.0)))
}

fn occlusion_picture(occlusion: &inkband_look::Occlusion, size: [u32; 2]) -> Occlusion {
    const ROWS: f32 = 400.0;
    let scale = (ROWS / size[1] as f32).min(10.0 * ROWS / size[0] as f32);
    let radius = (occlusion.radius * size[1] as f32 * scale).max(2.0);
    let size = size.map(|side| 2 * (side as f32 * scale / 2.0 + radius + 3.0) as u32);
    Occlusion { strength: occlusion.strength, scale, radius, size }
}
