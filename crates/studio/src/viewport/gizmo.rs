//! The handles that move and turn a model or turn a joint, and the outlines of saved cameras.

use super::{
    handles::{Action, Grip, Handle, HandleShape},
    outlined, short, tag,
};
use crate::{
    Studio,
    camera::{Camera, Projector, affine},
    scene::Tool,
    studio::Tab,
    theme,
};
use eframe::egui::{Align2, Pos2, Ui, Vec2, vec2};
use glam::{DMat3, DQuat, DVec3, EulerRot};
use inkband::viewer::Posed;
use inkband_scene::{Trs, turned};
use std::f64::consts::TAU;

/// Of an arrow, and the radius of a ring, in points.
const REACH: f64 = 72.0;
/// An arrow that is shorter than this points at the eye, and has no direction to be dragged in.
const SHORTEST_ARROW: f32 = 16.0;
const NAMES: [&str; 3] = ["x", "y", "z"];

/// What one of the gizmo's handles does, and from where.
#[derive(Clone, Copy)]
pub struct GizmoAction {
    placement: GizmoTransform,
    motion: Motion,
}

#[derive(Clone, Copy)]
enum Motion {
    /// `step` of position along the axis is `arrow` on the screen.
    Along {
        axis: usize,
        step: f64,
        arrow: Vec2,
    },
    OverGround(Projector),
    About(usize),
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
    /// Those of the chosen model, for the tool in use.
    pub(crate) fn handles(&self, ui: &Ui, projector: Projector) -> Vec<Handle> {
        let Some(pose) = self.shown_pose().filter(|_| self.tab == Tab::Scene && self.playback.is_none()) else {
            return Vec::new();
        };
        let placement = self.placement(pose).filter(|placement| projector.project(placement.origin).is_some());
        let mut handles = match (placement, self.selection.tool) {
            (None, _) => Vec::new(),
            (Some(placement), Tool::Move) => arrows(projector, placement),
            (Some(placement), Tool::Turn | Tool::Pose) => rings(projector, placement),
        };
        if self.selection.tool == Tool::Pose {
            handles.extend(self.skeleton(ui, projector, pose));
            handles.extend(self.limb_handles(ui, projector, pose));
        }
        handles
    }

    /// The pose on show, if its nodes are those of the model as it is now.
    pub(crate) fn shown_pose(&self) -> Option<&Posed> {
        let (picture, loaded) = (self.canvas.picture.as_ref()?, self.scene.loaded.as_ref()?);
        picture.request.model.shares_meshes(&loaded.model).then_some(&picture.pose)
    }

    fn placement(&self, pose: &Posed) -> Option<GizmoTransform> {
        let (index, member) = (self.selection.member, self.member()?);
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
        let world = affine(pose.joint_transform(joint)?);
        let axes = world.matrix3 * DMat3::from_quat(rotation.conjugate());
        Some(GizmoTransform { origin: world.translation, axes, position: DVec3::ZERO, rotation })
    }

    /// `by` is how far the pointer has gone since it took hold.
    pub(super) fn drag_gizmo(&mut self, GizmoAction { placement, motion }: GizmoAction, grip: Grip, by: Vec2) {
        let member = self.selection.member;
        self.hold_framing();
        match motion {
            Motion::Along { axis, step, arrow } => {
                let position =
                    placement.position + DVec3::AXES[axis] * step * f64::from(by.dot(arrow) / arrow.length_sq());
                self.scene.set_triple(member, &["position"], &short(position, 100.0 * step));
            }
            Motion::OverGround(projector) => {
                let on_ground = |at| projector.on_plane(at, placement.origin, placement.axes.y_axis);
                if let (Some(from), Some(to)) = (on_ground(grip.at), on_ground(grip.at + by)) {
                    let position = placement.position + (placement.axes.inverse() * (to - from)).with_y(0.0);
                    let step = REACH * projector.unit(placement.origin) / placement.axes.x_axis.length();
                    self.scene.set_triple(member, &["position"], &short(position, 100.0 * step));
                }
            }
            Motion::About(axis) => {
                let turn = DQuat::from_axis_angle(DVec3::AXES[axis], f64::from(by.dot(grip.along)) / REACH);
                let (y, x, z) = (turn * placement.rotation).to_euler(EulerRot::YXZ);
                let degrees = short(DVec3::new(x, y, z).map(f64::to_degrees), 1000.0);
                match self.selection.joint.clone().filter(|_| self.selection.tool == Tool::Pose) {
                    Some(joint) => self.scene.set_triple(member, &["joints", &joint], &degrees),
                    None => self.scene.set_triple(member, &["rotation"], &degrees),
                }
            }
        }
    }

    /// Each saved camera as a pyramid from its eye to its frame.
    pub(super) fn outline_cameras(&self, ui: &Ui, projector: Projector) {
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

fn arrows(projector: Projector, placement: GizmoTransform) -> Vec<Handle> {
    let Some(centre) = projector.project(placement.origin) else { return Vec::new() };
    let action = |motion| Action::Gizmo(GizmoAction { placement, motion });
    let arrow = |(axis, name): (usize, &str)| {
        let step = REACH * projector.unit(placement.origin) / placement.axes.col(axis).length();
        let tip = projector.project(placement.origin + placement.axes.col(axis) * step)?;
        let (shape, motion) = (HandleShape::Arrow([centre, tip]), Motion::Along { axis, step, arrow: tip - centre });
        let handle = Handle::new(format!("Move along {name}"), shape, theme::AXES[axis], action(motion));
        (centre.distance(tip) >= SHORTEST_ARROW).then_some(handle)
    };
    let ground = action(Motion::OverGround(projector));
    let knob = Handle::new("Move over the ground", HandleShape::Knob(centre), theme::ACCENT, ground);
    NAMES.into_iter().enumerate().filter_map(arrow).chain([knob]).collect()
}

fn rings(projector: Projector, placement: GizmoTransform) -> Vec<Handle> {
    const POINTS: usize = 96;
    let radius = REACH * projector.unit(placement.origin);
    let axes = DMat3::from_quat(Trs::of(&glam::DAffine3::from_mat3(placement.axes)).rotation);
    let ring = |(axis, name): (usize, &str)| {
        let (u, v) = (axes.col((axis + 1) % 3) * radius, axes.col((axis + 2) % 3) * radius);
        let spoke = |angle: f64| u * angle.cos() + v * angle.sin();
        // The ring begins at its point nearest the eye, so that its near half is one run.
        let eye = projector.aim.pose.matrix3.z_axis;
        let front = v.dot(eye).atan2(u.dot(eye));
        let is_face_on = axes.col(axis).dot(eye).abs() > 0.9;
        let arc = if is_face_on { TAU } else { 0.6 * TAU };
        let angle = |index: usize| front + arc * (index as f64 / POINTS as f64 - 0.5);
        let points: Option<Vec<Pos2>> =
            (0..=POINTS).map(|index| projector.project(placement.origin + spoke(angle(index)))).collect();
        let action = Action::Gizmo(GizmoAction { placement, motion: Motion::About(axis) });
        Some(Handle::new(format!("Turn about {name}"), HandleShape::Ring(points?), theme::AXES[axis], action))
    };
    NAMES.into_iter().enumerate().filter_map(ring).collect()
}
