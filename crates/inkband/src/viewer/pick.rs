//! What is under a pixel.

use crate::{Flat, Look, Model, Pass, Renderer, Result, View, passes::node_name};
use glam::{DVec2, UVec2};
use inkband_plan::FramedCamera;

/// The surface at a pixel, from [`Renderer::pick`]. A name that the file does not give is empty.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// In the world, at the pixel's centre.
    pub point: [f64; 3],
    /// Its model, as an index into [`Model::members`].
    pub member: usize,
    /// That model's name in a scene.
    pub model: String,
    /// Its material's name.
    pub material: String,
    /// The name by which [`View::hide`] hides it: its node's, or else that of the nearest ancestor in its own model.
    pub node: String,
    /// The names of its node and of all ancestors, upwards. A look's overrides match any of them.
    pub node_path: Vec<String>,
    /// Its flat colour, if the look has `[flats]`. The area is that colour's in all materials.
    pub flat: Option<Flat>,
}

impl Renderer {
    /// The nearest surface at a pixel of the view's first frame, counted from the top left of the whole picture.
    /// It is `None` on the background, on a look's ground and outside the picture.
    pub fn pick(&mut self, model: &Model, look: &Look, view: &View, x: u32, y: u32) -> Result<Option<Pick>> {
        let (frame, ..) = self.planned(model, look, &view.clone().pass(Pass::Picture))?;
        let (found, size) = (inkband_cpu::Renderer::new().pick(&frame, x, y), UVec2::from(frame.size));
        let camera = frame.output.camera;
        drop(frame);
        let Some(found) = found else { return Ok(None) };

        let (scene, member) = (&model.scene, model.scene.member_of(found.node));
        let node_path = std::iter::successors(Some(found.node), |&node| scene.nodes[node].parent);
        let name = |node: usize| scene.nodes[node].name.clone();
        let flat = self.prepared.scene().and_then(|scene| scene.tone_at(found.node, found.triangle, found.weights));
        Ok(Some(Pick {
            point: unproject(&camera, UVec2::new(x, y), size, found.depth),
            member: member.map_or(0, |member| member.entry),
            model: scene.model_of(found.node).into(),
            material: scene.materials[found.material].name.clone(),
            node: node_name(scene, found.node),
            node_path: node_path.map(name).collect(),
            flat: flat.map(|flat| Flat::new(model, flat)),
        }))
    }
}

fn unproject(camera: &FramedCamera, pixel: UVec2, size: UVec2, depth: f64) -> [f64; 3] {
    let from_centre = (pixel.as_dvec2() + 0.5 - size.as_dvec2() / 2.0) / f64::from(size.y) * DVec2::new(1.0, -1.0);
    let height = 2.0 * camera.half_height * if camera.perspective { depth } else { 1.0 };
    let in_camera = ((from_centre + DVec2::from(camera.shift)) * height).extend(-depth);
    (camera.pose * camera.skew().inverse()).transform_point3(in_camera).to_array()
}
