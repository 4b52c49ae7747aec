//! The handles that move and turn a model or turn a joint, and the outlines of saved cameras.

use super::{outlined, short, tag};
use crate::{
    Studio,
    camera::{Camera, Projector, affine},
    scene::Tool,
    theme,
};
use eframe::egui::{
    Align2, Color32, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2,
};
use glam::{DMat3, DQuat, DVec3, EulerRot};
use inkband::viewer::{JointInfo, Pose};
use inkband_scene::{Trs, turned};
use std::f64::consts::TAU;

/// Of an arrow, and the radius of a ring, in points.
const REACH: f64 = 72.0;
/// How near the pointer must come to a handle, in points.
const HIT_RADIUS: f32 = 8.0;
const NAMES: [&str; 3] = ["x", "y", "z"];

/// The state at the start of a drag. It is kept, since the picture lags behind the pointer.
#[derive(Clone, Copy)]
pub struct Drag {
    placement: GizmoTransform,
    pointer: Pos2,
    /// How the handle's point moves on the screen for one unit of position or one radian.
    rate: Vec2,
}

/// The transform of the model or the joint that the gizmo acts on.
#[derive(Clone, Copy)]
struct GizmoTransform {
    origin: DVec3,
    /// The axes of `position` and `rotation`, in the world.
    axes: DMat3,
    position: DVec3,
    rotation: DQuat,
}

impl Studio {
    pub(super) fn gizmo(&mut self, ui: &Ui, projector: Projector) {
        self.drag.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        self.outline_cameras(ui, projector);
        if self.playback.is_some() {
            return;
        }
        if self.selection.tool == Tool::Pose {
            self.skeleton(ui, projector);
        }
        let Some(placement) = self.placement() else { return };
        let Some(centre) = projector.project(placement.origin) else { return };
        match self.selection.tool {
            Tool::Move => self.arrows(ui, projector, placement, centre),
            Tool::Turn | Tool::Pose => self.rings(ui, projector, placement),
        }
    }

    /// The pose on show, if its nodes are those of the model as it is now.
    fn shown_pose(&self) -> Option<&Pose> {
        let (picture, loaded) = (self.canvas.picture.as_ref()?, self.scene.loaded.as_ref()?);
        picture.request.model.shares_meshes(&loaded.model).then_some(&picture.pose)
    }

    fn placement(&self) -> Option<GizmoTransform> {
        let (index, loaded) = (self.selection.member, self.scene.loaded.as_ref()?);
        let (Some(pose), Some(member)) = (self.shown_pose(), loaded.members.get(index)) else {
            return self.drag.map(|drag| drag.placement);
        };
        if self.selection.tool != Tool::Pose {
            let placement = affine(pose.placement(index)?);
            return Some(GizmoTransform {
                origin: placement.translation,
                axes: placement.matrix3,
                position: self.scene.triple(index, &["position"]).into(),
                rotation: turned(self.scene.triple(index, &["rotation"])),
            });
        }
        let joint = member.joints.iter().find(|joint| Some(&joint.name) == self.selection.joint.as_ref())?;
        let rotation = turned(self.scene.triple(index, &["joints", &joint.name]));
        // A joint's turn is about the model's axes at rest, carried along by the joints above it.
        let world = affine(pose.joint(joint)?);
        let axes = world.matrix3 * DMat3::from_quat(rotation.conjugate());
        Some(GizmoTransform { origin: world.translation, axes, position: DVec3::ZERO, rotation })
    }

    /// A handle under the pointer, or one that is held. `rate` is as in [`Drag`].
    fn drag_handle(
        &mut self,
        ui: &Ui,
        name: &str,
        at: Pos2,
        placement: GizmoTransform,
        rate: Vec2,
    ) -> (Response, Option<(Drag, Pos2)>) {
        let response =
            ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * HIT_RADIUS)), Id::unique(name), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if response.drag_started() {
            self.drag = ui.input(|input| input.pointer.press_origin()).map(|pointer| Drag { placement, pointer, rate });
            self.hold_framing();
        }

        let moved = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO);
        (response.on_hover_cursor(CursorIcon::Grab), self.drag.zip(moved))
    }

    fn arrows(&mut self, ui: &Ui, projector: Projector, placement: GizmoTransform, centre: Pos2) {
        let (member, length) = (self.selection.member, REACH * projector.unit(placement.origin));
        for (axis, name) in NAMES.into_iter().enumerate() {
            let step = length / placement.axes.col(axis).length();
            let Some(tip) = projector.project(placement.origin + placement.axes.col(axis) * step) else { continue };
            // An arrow that points at the eye has no direction to be dragged in.
            if centre.distance(tip) < 2.0 * HIT_RADIUS {
                continue;
            }
            let shaft: Vec<Pos2> = (3..=12).map(|step| centre.lerp(tip, step as f32 / 12.0)).collect();
            let at = nearest(ui, &shaft).map_or(tip, |index| shaft[index]);
            let (response, moved) =
                self.drag_handle(ui, &format!("Move along {name}"), at, placement, (tip - centre) / step as f32);
            let (color, along) = (tint(&response, theme::AXES[axis]), (tip - centre).normalized());
            outlined(ui, &[centre, tip], color, 2.5);
            let head = vec![tip + along * 11.0, tip + along.rot90() * -5.5, tip + along.rot90() * 5.5];
            ui.painter().add(Shape::convex_polygon(head, color, Stroke::new(1.0, theme::ON_ACCENT)));
            if let Some((drag, pointer)) = moved {
                let position = drag.placement.position + DVec3::AXES[axis] * drag.travel(pointer);
                self.scene.set_triple(member, &["position"], &short(position, 100.0 * step));
            }
        }
        let (response, moved) = self.drag_handle(ui, "Move over the ground", centre, placement, Vec2::ZERO);
        ui.painter().circle(centre, 6.5, tint(&response, theme::ACCENT), Stroke::new(1.5, theme::ON_ACCENT));
        if let Some((Drag { placement, pointer: start, .. }, pointer)) = moved {
            let on_ground = |at| projector.on_plane(at, placement.origin, placement.axes.y_axis);
            if let (Some(from), Some(to)) = (on_ground(start), on_ground(pointer)) {
                let position = placement.position + (placement.axes.inverse() * (to - from)).with_y(0.0);
                self.scene.set_triple(
                    member,
                    &["position"],
                    &short(position, 100.0 * length / placement.axes.x_axis.length()),
                );
            }
        }
    }

    fn rings(&mut self, ui: &Ui, projector: Projector, placement: GizmoTransform) {
        const POINTS: usize = 96;
        let (radius, axes) = (
            REACH * projector.unit(placement.origin),
            DMat3::from_quat(Trs::of(&glam::DAffine3::from_mat3(placement.axes)).rotation),
        );
        for (axis, name) in NAMES.into_iter().enumerate() {
            let (u, v) = (axes.col((axis + 1) % 3) * radius, axes.col((axis + 2) % 3) * radius);
            let spoke = |angle: f64| u * angle.cos() + v * angle.sin();
            // The ring begins at its point nearest the eye, so that its near half is one run.
            let eye = projector.aim.pose.matrix3.z_axis;
            let front = v.dot(eye).atan2(u.dot(eye));
            let is_face_on = axes.col(axis).dot(eye).abs() > 0.9;
            let arc = if is_face_on { TAU } else { 0.6 * TAU };
            let angle = |index: usize| front + arc * (index as f64 / POINTS as f64 - 0.5);
            let ring: Option<Vec<Pos2>> =
                (0..=POINTS).map(|index| projector.project(placement.origin + spoke(angle(index)))).collect();
            let Some(ring) = ring else { continue };
            let index = nearest(ui, &ring).unwrap_or(POINTS / 3).clamp(1, POINTS - 1);
            let rate = (ring[index + 1] - ring[index - 1]).normalized() * REACH as f32;
            let (response, moved) = self.drag_handle(ui, &format!("Turn about {name}"), ring[index], placement, rate);
            outlined(ui, &ring, tint(&response, theme::AXES[axis]), 2.5);
            if let Some((drag, pointer)) = moved {
                let turn = DQuat::from_axis_angle(DVec3::AXES[axis], drag.travel(pointer)) * drag.placement.rotation;
                let (y, x, z) = turn.to_euler(EulerRot::YXZ);
                let degrees = short(DVec3::new(x, y, z).map(f64::to_degrees), 1000.0);
                match self.selection.joint.clone().filter(|_| self.selection.tool == Tool::Pose) {
                    Some(joint) => self.scene.set_triple(self.selection.member, &["joints", &joint], &degrees),
                    None => self.scene.set_triple(self.selection.member, &["rotation"], &degrees),
                }
            }
        }
    }

    fn skeleton(&mut self, ui: &Ui, projector: Projector) {
        let member = self.scene.loaded.as_ref().and_then(|loaded| loaded.members.get(self.selection.member));
        let (Some(member), Some(pose)) = (member, self.shown_pose()) else { return };
        let at = |joint: &JointInfo| projector.project(affine(pose.joint(joint)?).translation);
        let dots: Vec<_> = member.joints.iter().filter_map(|joint| Some((joint, at(joint)?))).collect();
        for (from, to) in dots.iter().filter_map(|(joint, dot)| Some((at(&member.joints[joint.parent?])?, *dot))) {
            outlined(ui, &[from, to], theme::TEXT, 1.0);
        }
        for (joint, dot) in &dots {
            let fill = if Some(&joint.name) == self.selection.joint.as_ref() { theme::ACCENT } else { theme::BRIGHT };
            ui.painter().circle(*dot, 3.5, fill, Stroke::new(1.2, theme::ON_ACCENT));
        }
        let places: Vec<Pos2> = dots.iter().map(|dot| dot.1).collect();
        let Some((joint, dot)) = nearest(ui, &places).map(|index| dots[index]).filter(|_| self.drag.is_none()) else {
            return;
        };
        // The chosen joint's rings would cross its name.
        if Some(&joint.name) != self.selection.joint.as_ref() {
            tag(ui, dot + vec2(8.0, -8.0), Align2::LEFT_BOTTOM, &joint.name);
        }
        let response = ui.interact(
            Rect::from_center_size(dot, Vec2::splat(2.0 * HIT_RADIUS)),
            Id::unique("joint"),
            Sense::click(),
        );
        if response.accessible_name("Joint under the pointer").clicked() {
            self.selection.joint = Some(joint.name.clone());
        }
    }

    /// Each saved camera as a pyramid from its eye to its frame.
    fn outline_cameras(&self, ui: &Ui, projector: Projector) {
        for (name, [eye, target]) in self.scene.camera_places() {
            let back = (eye - target).normalize_or(DVec3::Z);
            let (right, length) = (DVec3::Y.cross(back).normalize_or(DVec3::X), 48.0 * projector.unit(eye));
            let [width, height] = self.scene.camera_size(&name).unwrap_or(self.size).map(f64::from);
            let (across, up) = (right * width, back.cross(right) * height);
            let corner = |(x, y): (f64, f64)| eye + ((across * x + up * y) * 0.6 / width.hypot(height) - back) * length;
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(corner);
            let corners: Option<Vec<Pos2>> = corners.into_iter().map(|corner| projector.project(corner)).collect();
            let is_elsewhere =
                self.camera != Camera::Saved(name.clone()) && projector.depth(eye) > 0.02 * projector.aim.radius;
            if let (Some(apex), Some(corners), true) = (projector.project(eye), corners, is_elsewhere) {
                corners.iter().for_each(|&corner| outlined(ui, &[apex, corner], theme::ACCENT, 1.0));
                outlined(ui, &corners, theme::ACCENT, 1.5);
                tag(ui, apex + vec2(0.0, 8.0), Align2::CENTER_TOP, &name);
            }
        }
    }
}

impl Drag {
    /// How far the handle has been dragged along its own way.
    fn travel(&self, pointer: Pos2) -> f64 {
        f64::from((pointer - self.pointer).dot(self.rate.normalized())) / f64::from(self.rate.length()).max(1e-30)
    }
}

/// The point that the pointer is within reach of.
fn nearest(ui: &Ui, points: &[Pos2]) -> Option<usize> {
    let pointer = ui.input(|input| input.pointer.hover_pos())?;
    let distances = points.iter().map(|point| point.distance(pointer)).enumerate();
    distances.filter(|&(_, distance)| distance < HIT_RADIUS).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

fn tint(response: &Response, color: Color32) -> Color32 {
    if response.hovered() || response.dragged() { theme::BRIGHT } else { color }
}
