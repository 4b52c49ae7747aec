//! A view applied to a model: its names turned into nodes and cameras.

use crate::{Error, ErrorKind, Result, View, Warning};
use glam::DVec3;
use inkband_look::glob_matches;
use inkband_plan::{Camera, Lens};
use inkband_scene::{Projection, Scene};
use std::f64::consts::TAU;

/// The most names that an error lists.
const LISTED: usize = 12;

pub(crate) struct Shot {
    view: inkband_plan::View,
    frames: u32,
    pub warnings: Vec<Warning>,
}

impl Shot {
    pub fn new(scene: &Scene, view: &View) -> Result<Self> {
        view.check()?;
        let mut camera = match &view.model_camera {
            Some(name) => model_camera(scene, name, view.camera)?,
            None => view.camera,
        };
        camera.lens = view.lens.unwrap_or(camera.lens);
        let matches_none = |glob: &&String| !scene.nodes.iter().any(|node| glob_matches(glob, &node.name));
        let unused = view.hide.iter().chain(&view.only).filter(matches_none);
        let warnings = unused.map(|glob| Warning(format!("no node is called `{glob}`"))).collect();
        let (hidden, turntable) = (hidden(scene, view)?, view.turntable.is_some());
        let planned = inkband_plan::View { size: view.size, camera, turn: 0.0, turntable, hidden, pass: view.pass };
        Ok(Self { view: planned, frames: view.turntable.unwrap_or(1), warnings })
    }

    pub fn at(&mut self, frame: u32) -> &inkband_plan::View {
        self.view.turn = TAU * f64::from(frame) / f64::from(self.frames);
        &self.view
    }
}

/// For each node, whether it or an ancestor has one of these names.
fn picked(scene: &Scene, globs: &[String]) -> Vec<bool> {
    let mut picked = Vec::with_capacity(scene.nodes.len());
    for node in &scene.nodes {
        let inherited = node.parent.is_some_and(|parent| picked[parent]);
        picked.push(inherited || globs.iter().any(|glob| glob_matches(glob, &node.name)));
    }
    picked
}

fn hidden(scene: &Scene, view: &View) -> Result<Vec<bool>> {
    if view.hide.is_empty() && view.only.is_empty() {
        return Ok(Vec::new());
    }
    let picks = picked(scene, &view.hide).into_iter().zip(picked(scene, &view.only));
    let hidden: Vec<bool> = picks.map(|(hide, only)| hide || !(only || view.only.is_empty())).collect();
    let drawable = |mesh: Option<usize>| mesh.is_some_and(|mesh| !scene.meshes[mesh].primitives.is_empty());
    if scene.nodes.iter().zip(&hidden).all(|(node, hidden)| *hidden || !drawable(node.mesh)) {
        let names = list(scene.nodes.iter().filter(|node| drawable(node.mesh)).map(|node| format!("`{}`", node.name)));
        return Err(Error::new(ErrorKind::View, format!("nothing is left to draw; the nodes with meshes are {names}")));
    }
    Ok(hidden)
}

fn model_camera(scene: &Scene, name: &str, asked: Camera) -> Result<Camera> {
    let named = scene.cameras.iter().find(|camera| camera.name == name || scene.nodes[camera.node].name == name);
    let Some(camera) = named.or_else(|| scene.cameras.get(name.parse::<usize>().ok()?)) else {
        let known = list(scene.cameras.iter().enumerate().map(|(index, camera)| format!("{index} `{}`", camera.name)));
        let known = if known.is_empty() { "none" } else { &known };
        return Err(Error::new(ErrorKind::View, format!("there is no camera `{name}`; the model has {known}")));
    };
    let pose = scene.world_transforms()[camera.node];
    let (eye, forward) = (pose.translation, -pose.matrix3.z_axis.normalize_or(DVec3::Z));
    // A camera has no target, but a turntable needs one: the point ahead that is level with the model's middle.
    let [low, high] = scene.bounds().unwrap_or([eye; 2]);
    let distance = (low.midpoint(high) - eye).dot(forward).max(0.01 * low.distance(high));
    Ok(Camera {
        eye: Some(eye),
        target: Some(eye + forward * distance),
        up: pose.matrix3.y_axis.normalize_or(DVec3::Y),
        lens: match camera.projection {
            Projection::Perspective { fov } => Lens::Perspective { fov: fov.to_degrees() },
            Projection::Orthographic { height } => Lens::Orthographic { height: Some(height) },
        },
        ..asked
    })
}

fn list(mut names: impl Iterator<Item = String>) -> String {
    let listed = names.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
