//! The chosen scene's nodes, and what hangs on them: instances, skins, cameras and lights.

use super::GltfReader;
use super::accessor::Rows;
use super::schema::{self, Int, Lenient, item};
use crate::error::{Fault, damaged};
use crate::import::choose;
use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3};
use inkband_scene::{Camera, Joint, Light, LightKind, Node, Projection, Skin, Trs};
use serde_json::Value;
use std::collections::HashMap;
use std::f64::consts::PI;

/// The fewest bytes that a triangle and its vertices take.
const TRIANGLE_BYTES: usize = 24;

/// One instance of one of the file's nodes.
struct NodeVisit<'a> {
    index: usize,
    node: &'a schema::Node,
    /// The index of an earlier visit.
    parent: Option<usize>,
    /// False for a node outside the scene, which is only there as a joint.
    in_scene: bool,
    /// False for that, and for a hidden node.
    shown: bool,
}

/// For each of the file's nodes, its instances in the scene.
pub(super) type NodeInstances = Vec<Vec<usize>>;

impl<'a> GltfReader<'a, '_> {
    pub(super) fn tree(&mut self) -> Result<NodeInstances, Fault> {
        let parents = self.parents()?;
        let mut visits = Vec::new();
        for root in self.roots(&parents)? {
            self.walk(root, true, &mut visits)?;
        }
        self.check_size(&visits)?;
        let places = self.place_joints(&parents, &mut visits)?;

        let (mut meshes, mut skins, mut instanced) = (HashMap::new(), HashMap::new(), Vec::new());
        for (place, visit) in visits.iter().enumerate() {
            let (from, name) = (visit.node, visit.node.name.clone().unwrap_or_default());
            let mut node = Node { name, parent: visit.parent, ..Node::default() };
            place_node(&mut node, from);
            if visit.shown {
                if let Some(mesh) = from.mesh {
                    node.mesh =
                        Some(once(&mut meshes, mesh, || self.mesh(mesh).map(|m| push(&mut self.scene.meshes, m)))?);
                    node.morph_weights.clone_from(&from.weights);
                    instanced.extend(instances(from).map(|attributes| (place, attributes)));
                }
                if let Some(skin) = from.skin.filter(|_| from.mesh.is_some()) {
                    let make = || self.skin(skin, &places).map(|skin| push(&mut self.scene.skins, skin));
                    node.skin = Some(once(&mut skins, skin, make)?);
                }
                node.light = self.light(&from.extensions["KHR_lights_punctual"]["light"]);
            }
            if visit.in_scene {
                self.camera(from, place);
            }
            self.scene.nodes.push(node);
        }
        instanced.into_iter().try_for_each(|(place, attributes)| self.instance(place, attributes))?;
        let mut places = vec![Vec::new(); parents.len()];
        visits.iter().enumerate().for_each(|(place, visit)| places[visit.index].push(place));
        Ok(places)
    }

    /// Each node's parent. A cycle is refused here, wherever in the file it is.
    fn parents(&self) -> Result<Vec<Option<usize>>, Fault> {
        let nodes = &self.document.nodes;
        let (mut parents, mut waiting_for) = (vec![None; nodes.len()], vec![0_usize; nodes.len()]);
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                item(nodes, "node", child)?;
                parents[child.0] = Some(parent);
                waiting_for[child.0] += 1;
            }
        }
        let mut ready: Vec<usize> = (0..nodes.len()).filter(|&node| waiting_for[node] == 0).collect();
        // A node with several parents appears under each, so a few of them can stand for a vast tree.
        let (mut appearances, mut total) = (vec![0_u64; nodes.len()], 0_u64);
        while let Some(node) = ready.pop() {
            let count = appearances[node].max(1);
            total = total.saturating_add(count);
            for &Int(child) in &nodes[node].children {
                appearances[child] = appearances[child].saturating_add(count);
                waiting_for[child] -= 1;
                ready.extend((waiting_for[child] == 0).then_some(child));
            }
        }
        match waiting_for.iter().position(|&parents| parents > 0) {
            Some(node) => Err(damaged(format!("its nodes form a cycle, at or above node {node}"))),
            None => self.import.check_size(0, total).map(|()| parents),
        }
    }

    fn roots(&self, parents: &[Option<usize>]) -> Result<Vec<Int>, Fault> {
        let scenes = &self.document.scenes;
        let chosen = match (&self.import.options.scene, self.document.scene) {
            (Some(wanted), _) => {
                let names: Vec<String> = scenes.iter().map(|scene| scene.name.clone().unwrap_or_default()).collect();
                Some(&scenes[choose("scene", wanted, &names)?])
            }
            (None, Some(default)) if !scenes.is_empty() => Some(item(scenes, "scene", default)?),
            (None, _) => scenes.iter().find(|scene| !scene.nodes.is_empty()),
        };
        let parentless = || (0..parents.len()).filter(|&node| parents[node].is_none()).map(Int).collect();
        Ok(chosen.map_or_else(parentless, |scene| scene.nodes.clone()))
    }

    /// Depth first, with a stack of its own, since a tree may be as deep as the file is long.
    fn walk(&mut self, root: Int, in_scene: bool, visits: &mut Vec<NodeVisit<'a>>) -> Result<(), Fault> {
        let mut stack = vec![(root, None, in_scene)];
        while let Some((index, parent, shown)) = stack.pop() {
            let node = item(&self.document.nodes, "node", index)?;
            let shown = shown && node.extensions["KHR_node_visibility"]["visible"] != false;
            let owned = node.name.as_ref().map_or(0, String::len) + size_of_val(node.weights.as_slice());
            self.import.unpack(1, size_of::<Node>() + owned)?;
            stack.extend(node.children.iter().rev().map(|&child| (child, Some(visits.len()), shown)));
            visits.push(NodeVisit { index: index.0, node, parent, in_scene, shown });
        }
        Ok(())
    }

    /// Checks what the scene claims against the limits, before any of it is read.
    fn check_size(&mut self, visits: &[NodeVisit]) -> Result<(), Fault> {
        let (mut triangles, mut nodes, mut claims) = (0_u64, visits.len() as u64, HashMap::new());
        for visit in visits.iter().filter(|visit| visit.shown) {
            let Some(index) = visit.node.mesh else { continue };
            let mesh = item(&self.document.meshes, "mesh", index)?;
            let each = *claims.entry(index.0).or_insert_with(|| self.claimed_triangles(mesh));
            let count = instances(visit.node).map(|attributes| self.instance_count(attributes)).transpose()?;
            nodes = nodes.saturating_add(count.unwrap_or(0) as u64);
            triangles = triangles.saturating_add(each.saturating_mul(count.unwrap_or(1) as u64));
        }
        self.import.check_size(triangles, nodes)?;
        let stored = claims.into_values().fold(0, u64::saturating_add);
        // Buffers count towards what the file may unpack to. One that is missing is reported when it is needed.
        (0..self.document.buffers.len()).for_each(|index| _ = self.buffer(Int(index)));
        self.import.unpack(usize::try_from(stored).unwrap_or(usize::MAX), TRIANGLE_BYTES)
    }

    /// Where each of the file's nodes first appears. A skin's joints may lie outside the scene; they are added, unseen.
    fn place_joints(
        &mut self,
        parents: &[Option<usize>],
        visits: &mut Vec<NodeVisit<'a>>,
    ) -> Result<Vec<Option<usize>>, Fault> {
        let mut places = vec![None; parents.len()];
        let note = |places: &mut [Option<usize>], visits: &[NodeVisit], from: usize| {
            visits
                .iter()
                .enumerate()
                .skip(from)
                .for_each(|(place, visit)| _ = places[visit.index].get_or_insert(place));
        };
        note(&mut places, visits, 0);
        let mut skins: Vec<usize> = visits.iter().filter_map(|visit| Some(visit.node.skin?.0)).collect();
        skins.sort_unstable();
        skins.dedup();
        for skin in skins {
            for &joint in &item(&self.document.skins, "skin", Int(skin))?.joints {
                if item(&places, "node", joint)?.is_none() {
                    let root = std::iter::successors(Some(joint.0), |&node| parents[node]).last().unwrap_or(joint.0);
                    let from = visits.len();
                    self.walk(Int(root), false, visits)?;
                    note(&mut places, visits, from);
                }
            }
        }
        Ok(places)
    }

    fn skin(&mut self, index: Int, places: &[Option<usize>]) -> Result<Skin, Fault> {
        let skin = item(&self.document.skins, "skin", index)?;
        let all = Rows::Span(0..skin.joints.len());
        let matrices = skin.inverse_bind_matrices.map(|accessor| self.floats::<16>(accessor, &all)).transpose()?;
        let joint = |(i, &Int(node)): (usize, &Int)| Joint {
            node: places[node].unwrap_or(usize::MAX),
            inverse_bind: matrices.as_ref().map_or(DAffine3::IDENTITY, |all| affine(&all[i].map(f64::from))),
        };
        Ok(Skin { joints: skin.joints.iter().enumerate().map(joint).collect() })
    }

    fn instance_count(&self, attributes: &Value) -> Result<usize, Fault> {
        let first = attributes.as_object().and_then(|all| all.values().find_map(Lenient::int));
        first.map_or(Ok(1), |accessor| Ok(self.accessor(accessor)?.count.0))
    }

    /// Moves a node's mesh to a child for each instance.
    fn instance(&mut self, parent: usize, attributes: &Value) -> Result<(), Fault> {
        let count = self.instance_count(attributes)?;
        let all = Rows::Span(0..count);
        let translations = attributes["TRANSLATION"].int().map(|index| self.floats::<3>(index, &all)).transpose()?;
        let rotations = attributes["ROTATION"].int().map(|index| self.floats::<4>(index, &all)).transpose()?;
        let scales = attributes["SCALE"].int().map(|index| self.floats::<3>(index, &all)).transpose()?;
        let holder = &mut self.scene.nodes[parent];
        let (mesh, skin, morph_weights) = (holder.mesh.take(), holder.skin, holder.morph_weights.clone());
        self.import.unpack(count, size_of::<Node>() + size_of_val(morph_weights.as_slice()))?;
        let instance = Node { parent: Some(parent), mesh, skin, morph_weights, ..Node::default() };
        self.scene.nodes.extend((0..count).map(|i| {
            let parts = compose(
                translations.as_ref().map(|all| all[i].map(f64::from)),
                rotations.as_ref().map(|all| all[i].map(f64::from)),
                scales.as_ref().map(|all| all[i].map(f64::from)),
            );
            Node { transform: parts.affine(), ..instance.clone() }
        }));
        Ok(())
    }

    fn camera(&mut self, node: &schema::Node, place: usize) {
        let Some(Int(index)) = node.camera else { return };
        let camera = self.document.cameras.get(index).unwrap_or(&Value::Null);
        let projection = match camera["type"].text() {
            "orthographic" => (camera["orthographic"]["ymag"].as_f64().map(|half| 2.0 * half.abs()))
                .filter(|height| height.is_normal())
                .map(|height| Projection::Orthographic { height }),
            _ => (camera["perspective"]["yfov"].as_f64())
                .filter(|&fov| fov > 0.0 && fov < PI)
                .map(|fov| Projection::Perspective { fov }),
        };
        let Some(projection) = projection else {
            return self.import.warn(format!("camera {index} has no usable lens, and is left out"));
        };
        let name = camera["name"].as_str().or(node.name.as_deref()).unwrap_or_default();
        self.scene.cameras.push(Camera { name: name.chars().take(256).collect(), node: place, projection });
    }

    fn light(&self, index: &Value) -> Option<Light> {
        let light = &self.document.extensions["KHR_lights_punctual"]["lights"][index.int()?.0];
        let kind = match light["type"].text() {
            "directional" => LightKind::Directional,
            "point" => LightKind::Point,
            "spot" => LightKind::Spot {
                inner: light["spot"]["innerConeAngle"].number().unwrap_or(0.0),
                outer: light["spot"]["outerConeAngle"].number().unwrap_or(std::f32::consts::FRAC_PI_4),
            },
            _ => return None,
        };
        Some(Light {
            kind,
            color: light["color"].numbers().map_or(Vec3::ONE, Vec3::from_array).max(Vec3::ZERO),
            intensity: light["intensity"].number().unwrap_or(1.0).max(0.0),
            range: light["range"].number().filter(|&range| range > 0.0),
        })
    }
}

fn instances(node: &schema::Node) -> Option<&Value> {
    Some(&node.extensions["EXT_mesh_gpu_instancing"]["attributes"]).filter(|attributes| attributes.is_object())
}

/// What `index` was made into, making it on first use.
fn once(
    made: &mut HashMap<usize, usize>,
    Int(index): Int,
    make: impl FnOnce() -> Result<usize, Fault>,
) -> Result<usize, Fault> {
    let place = made.get(&index).copied().map_or_else(make, Ok)?;
    made.insert(index, place);
    Ok(place)
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

fn place_node(node: &mut Node, from: &schema::Node) {
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    match from.matrix.as_deref().map(affine).filter(|matrix| *matrix != DAffine3::IDENTITY) {
        Some(matrix) => node.transform = matrix,
        None => node.set_parts(compose(from.translation, from.rotation, from.scale)),
    }
}

fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Trs {
    let rotation = rotation.map(DQuat::from_array).filter(|rotation| rotation.length_squared() != 0.0);
    Trs {
        translation: translation.map_or(DVec3::ZERO, DVec3::from_array),
        rotation: rotation.map_or(DQuat::IDENTITY, DQuat::normalize),
        scale: scale.map_or(DVec3::ONE, DVec3::from_array),
    }
}
