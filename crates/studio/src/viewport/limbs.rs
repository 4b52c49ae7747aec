//! The handles on a figure: its joints, its hands and feet, and the point that it looks at.

use super::{
    handles::{Action, Handle, HandleShape},
    outlined, short,
};
use crate::{
    Studio,
    camera::{Projector, affine},
    scene::LIMBS,
    theme,
};
use eframe::egui::{Color32, Pos2, Shape, Stroke, Ui, Vec2};
use glam::DVec3;
use inkband::viewer::{JointInfo, Posed};
use inkband_panel::Target;

/// A humanoid's joints show only this near the pointer, in points, so that they do not hide the drawing.
const NEAR: f32 = 44.0;
const HAND: Color32 = theme::ACCENT;
const FOOT: Color32 = Color32::from_rgb(72, 208, 200);
const GAZE: Color32 = Color32::from_rgb(240, 130, 220);

/// A point of the scene that is dragged across the view, and the keys of the chosen model that it is written to.
#[derive(Clone)]
pub struct PointAction {
    keys: Vec<String>,
    point: DVec3,
    projector: Projector,
}

impl Studio {
    /// Paints the chosen model's bones, and gives a handle for each joint.
    pub(super) fn skeleton(&self, ui: &Ui, projector: Projector, pose: &Posed) -> Vec<Handle> {
        let Some(member) = self.member() else { return Vec::new() };
        let pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| self.gesture.is_none());
        let is_chosen = |joint: &JointInfo| Some(&joint.name) == self.selection.joint.as_ref();
        let is_shown = |dot: Pos2| !member.is_humanoid || pointer.is_some_and(|pointer| pointer.distance(dot) < NEAR);
        let at = |joint: &JointInfo| projector.project(affine(pose.joint_transform(joint)?).translation);
        let dots = member.joints.iter().filter_map(|joint| Some((joint, at(joint)?)));
        let dots: Vec<_> = dots.filter(|&(_, dot)| self.is_in_view(projector, dot)).collect();
        for (from, to) in dots.iter().filter_map(|(joint, dot)| Some((at(&member.joints[joint.parent?])?, *dot))) {
            (is_shown(from) && is_shown(to)).then(|| outlined(ui, &[from, to], theme::TEXT, 1.0));
        }
        for &(joint, dot) in dots.iter().filter(|&&(joint, dot)| is_shown(dot) || is_chosen(joint)) {
            let fill = if is_chosen(joint) { theme::ACCENT } else { theme::BRIGHT };
            ui.painter().circle(dot, 3.5, fill, Stroke::new(1.2, theme::ON_ACCENT));
        }
        let handle = |(joint, dot): (&JointInfo, Pos2)| {
            let (name, action) = (format!("The joint {}", joint.name), Action::Joint(joint.name.clone()));
            Handle::new(name, HandleShape::Joint(dot), theme::BRIGHT, action)
        };
        dots.into_iter().map(handle).collect()
    }

    /// On a page, what lies outside the chosen panel would be taken for another panel's.
    fn is_in_view(&self, projector: Projector, at: Pos2) -> bool {
        !self.scene.is_page() || projector.frame.contains(at)
    }

    pub(super) fn limb_handles(&self, ui: &Ui, projector: Projector, pose: &Posed) -> Vec<Handle> {
        let index = self.selection.member;
        let entry =
            self.scene.panel.models.get(index).filter(|_| self.member().is_some_and(|member| member.is_humanoid));
        let Some(entry) = entry else { return Vec::new() };
        let knob = |name: &str, color, keys: &[&str], point: DVec3| {
            let at = projector.project(point).filter(|&at| self.is_in_view(projector, at))?;
            let action = PointAction { keys: keys.iter().map(|&key| key.into()).collect(), point, projector };
            Some(Handle::new(name, HandleShape::Knob(at), color, Action::Point(action)))
        };
        let tie = |from: [f64; 3], to: [f64; 3], color| {
            if let (Some(from), Some(to)) = (projector.project(from.into()), projector.project(to.into())) {
                let painter = ui.painter_at(projector.frame);
                painter.extend(Shape::dashed_line(
                    &[from, projector.frame.expand(2000.0).clamp(to)],
                    Stroke::new(1.5, color),
                    4.0,
                    4.0,
                ));
            }
        };
        let mut handles = Vec::new();
        for (limb, name) in LIMBS {
            let (Some(point), color) =
                (pose.bone_position(index, limb), if limb.ends_with("Hand") { HAND } else { FOOT })
            else {
                continue;
            };
            // The file may call the bone by its rig's own name.
            let sent =
                entry.reach.iter().find(|(key, _)| *key == limb || pose.bone_position(index, key) == Some(point));
            if let Some(target) = sent.and_then(|(_, reach)| reach.at.point()) {
                tie(point, target, color);
            }
            let keys = ["reach", sent.map_or(limb, |(key, _)| key), "at"];
            let is_aimed = sent.is_some_and(|(_, reach)| reach.is_aimed());
            handles.extend(knob(name, color, if is_aimed { &keys } else { &keys[..2] }, point.into()));
        }
        if let Some(Target::Point(target)) = entry.look_at {
            pose.bone_position(index, "head").into_iter().for_each(|head| tie(head, target, GAZE));
            handles.extend(knob("Gaze", GAZE, &["look_at"], target.into()));
        }
        handles
    }

    pub(super) fn drag_point(&mut self, PointAction { keys, point, projector }: &PointAction, by: Vec2) {
        let Some(from) = projector.project(*point) else { return };
        let (moved, keys) =
            (projector.unproject(from + by, projector.depth(*point)), Vec::from_iter(keys.iter().map(String::as_str)));
        self.hold_framing();
        // To a tenth of a point of the screen, or finer.
        self.scene.set_triple(self.selection.member, &keys, &short(moved, 1000.0 * projector.unit(*point)));
    }
}
