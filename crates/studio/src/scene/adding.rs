//! Places a model that is added: where the camera looks, but not inside another of about its size.

use super::Tool;
use crate::{Studio, camera::Camera, flags::rounded};
use glam::DVec3;
use std::path::Path;

/// A model over this many times the size of another is its set, which it may stand in.
const SET_RATIO: f64 = 3.0;
/// Between neighbours, as a share of the added model's size.
const GAP: f64 = 0.05;

/// The lowest and the highest corner.
type Bounds = [DVec3; 2];

fn size([low, high]: Bounds) -> f64 {
    (high - low).max_element()
}

fn are_alike(one: Bounds, other: Bounds) -> bool {
    size(one).max(size(other)) <= SET_RATIO * size(one).min(size(other))
}

/// The step along `side`, which is an axis either way, that takes `own` clear of all `others`.
fn step_aside(own: Bounds, others: &[Bounds], side: DVec3) -> DVec3 {
    let mut step = DVec3::ZERO;
    // Each step passes one of them for good.
    for _ in others {
        let meets = |[low, high]: &&Bounds| (own[0] + step).cmple(*high).all() && (own[1] + step).cmpge(*low).all();
        let Some([low, high]) = others.iter().find(meets) else { break };
        step = side * (low.dot(side).max(high.dot(side)) - own[0].dot(side).min(own[1].dot(side)) + GAP * size(own));
    }
    step
}

impl Studio {
    pub(crate) fn add_model(&mut self, file: &Path) {
        let position = self.canvas.picture.as_ref().map_or([0.0; 3], |picture| {
            let (aim, is_framed) = (picture.aim, matches!(self.camera, Camera::Framed { .. }));
            let place = aim.pivot + aim.pose.matrix3.x_axis * if is_framed { aim.radius } else { 0.0 };
            place.with_y(0.0).to_array().map(|value| rounded(value, 1000.0 * aim.radius))
        });
        (self.selection.member, self.selection.tool) = (self.scene.add_model(file, position), Tool::Move);
        self.first_added.get_or_insert(self.selection.member);
    }

    /// Moves the models that were just added out of the others, now that their sizes are known.
    pub(crate) fn separate_added_models(&mut self) {
        let Some((first, loaded)) = self.first_added.take().zip(self.scene.loaded.as_ref()) else { return };
        let Ok(pose) = loaded.model.posed(&inkband::View::new()) else { return };
        let mut bounds: Vec<Option<Bounds>> =
            (0..loaded.members.len()).map(|member| Some(pose.bounds(member)?.map(DVec3::from))).collect();
        let right = self.canvas.picture.as_ref().map_or(DVec3::X, |picture| picture.aim.pose.matrix3.x_axis);
        let side =
            if right.x.abs() >= right.z.abs() { DVec3::X * right.x.signum() } else { DVec3::Z * right.z.signum() };
        for member in first..bounds.len() {
            let Some(own) = bounds[member] else { continue };
            let (alike, unlike): (Vec<_>, Vec<_>) =
                bounds[..member].iter().flatten().partition(|&&other| are_alike(own, other));
            let step = step_aside(own, &alike, side);
            if step == DVec3::ZERO {
                continue;
            }
            bounds[member] = Some(own.map(|corner| corner + step));
            let position = DVec3::from(self.scene.triple(member, &["position"])) + step;
            let position = position.to_array().map(|value| rounded(value, 100.0 * size(own)));
            self.scene.set_triple(member, &["position"], &position);
            // In a set, framing all would take the camera out of doors.
            if matches!(self.camera, Camera::Free(_)) && unlike.iter().all(|&other| size(other) < size(own)) {
                self.frame_all();
            }
        }
    }
}
