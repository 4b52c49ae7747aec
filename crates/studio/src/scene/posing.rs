//! The controls that pose a humanoid: poses from pictures and files, hands, gaze and mirroring.

use super::{Change, keys::numbers};
use crate::{
    Studio,
    controls::{self, wide},
    files::{Purpose, paths},
    flags::{self, rounded},
    icons::Icon,
    notices::Topic,
    theme,
};
use eframe::egui::{Button, Checkbox, Label, Ui};
use glam::DVec3;
use inkband::Pose;
use inkband_panel::{Placed, Target};
use inkband_scene::turned;
use std::path::Path;
use toml_edit::Item;

/// The keys of `reach`, and what the window calls them.
pub const LIMBS: [(&str, &str); 4] =
    [("leftHand", "Left hand"), ("rightHand", "Right hand"), ("leftFoot", "Left foot"), ("rightFoot", "Right foot")];
const AS_POSED: &str = "as posed";
/// What can be looked at beside other models, after [`AS_POSED`].
const SIGHTS: [&str; 2] = ["the camera", "a point to drag"];

impl Studio {
    pub(super) fn posing(&mut self, ui: &mut Ui, entry: &Placed) {
        let member = self.selection.member;
        controls::row(ui, "Hands", |ui| {
            let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
            let shapes = Vec::from_iter([AS_POSED].into_iter().chain(Pose::hand_shapes()));
            for (side, own) in [("left", &entry.hands.left), ("right", &entry.hands.right)] {
                let shown = own.clone().unwrap_or_else(|| format!("{side}…"));
                if let Some(index) = controls::choose(ui, &format!("Shape of the {side} hand"), width, &shown, &shapes)
                {
                    self.scene.set(member, [(&["hands", side], (index > 0).then(|| shapes[index].into()))]);
                }
            }
        })
        .on_hover_text("The shapes of the figure's own left and right hand.");
        self.gaze(ui, entry);
        let mut is_mirrored = entry.mirror;
        controls::row(ui, "Mirror", |ui| {
            if ui.add(Checkbox::without_text(&mut is_mirrored)).accessible_name("Mirror the pose").changed() {
                self.scene.set(member, [(&["mirror"], is_mirrored.then(|| true.into()))]);
            }
        })
        .on_hover_text("Swaps left and right in the pose and the clip. Hands and feet that you placed stay.");
        self.placed_limbs(ui, entry);
    }

    /// The built-in poses, and pose files.
    pub(super) fn poses(&mut self, ui: &mut Ui, entry: &Placed) {
        ui.horizontal(|ui| {
            let size = [(ui.available_width() - ui.spacing().item_spacing.x) / 2.0, theme::ROW];
            let file = entry.pose.as_deref().filter(|pose| !inkband_look::is_name(pose)).map(Path::new);
            let open = Button::new(file.map_or("From a file…".into(), paths::name)).selected(file.is_some()).truncate();
            if ui.add_sized(size, open).accessible_name("Pose from a file").clicked() {
                self.browse(Purpose::Pose);
            }
            let save = ui.add_sized(size, Button::new("Save this pose…"));
            if save.on_hover_text("The file fits any other humanoid.").clicked() {
                self.pause();
                self.browse(Purpose::SavePose);
            }
        });
        if let Some(pose) = self.pose_pictures.grid(ui, entry.pose.as_deref(), entry.mirror) {
            self.set_pose(pose.map(Into::into));
        }
    }

    /// Starts the chosen figure afresh from a pose, or from rest. A hand that holds on to a model keeps its hold.
    pub(crate) fn set_pose(&mut self, pose: Option<Item>) {
        let Some(entry) = self.scene.panel.models.get(self.selection.member).cloned() else { return };
        let placed = entry.reach.iter().filter(|(_, reach)| reach.at.point().is_some());
        let stale = placed
            .map(|(limb, _)| vec!["reach", limb.as_str()])
            .chain(["joints", "clip", "time", "anim"].map(|key| vec![key]));
        let mut changes: Vec<Change> =
            [(vec!["pose"], pose)].into_iter().chain(stale.map(|keys| (keys, None))).collect();
        // A panel's own pose drops its scene's `mirror`, but the pictures to choose from are mirrored.
        changes.extend((entry.mirror && self.scene.is_page()).then(|| (vec!["mirror"], Some(true.into()))));
        self.scene.set_all(self.selection.member, &changes);
        (self.selection.joint, self.playback) = (None, None);
    }

    fn gaze(&mut self, ui: &mut Ui, entry: &Placed) {
        let (member, mut others) = (self.selection.member, self.member_names());
        others.drain(member.min(others.len())..(member + 1).min(others.len()));
        let choices = Vec::from_iter([AS_POSED].into_iter().chain(SIGHTS).chain(others.iter().map(String::as_str)));
        let shown = match &entry.look_at {
            None => AS_POSED,
            Some(Target::Model(name)) if name == "camera" => SIGHTS[0],
            Some(Target::Point(_)) => SIGHTS[1],
            Some(Target::Model(name)) => name,
            Some(Target::Node(node)) => &node.model,
        };
        controls::row(ui, "Looks at", |ui| {
            let target = match controls::choose(ui, "Looks at", ui.available_width(), shown, &choices) {
                None => return,
                Some(0) => None,
                Some(1) => Some("camera".into()),
                Some(2) => self.point_ahead(entry).map(|point| numbers(&point)),
                Some(index) => Some(choices[index].into()),
            };
            self.scene.set(member, [(&["look_at"], target)]);
        });
    }

    /// A little before the chosen figure's face.
    fn point_ahead(&self, entry: &Placed) -> Option<[f64; 3]> {
        let (pose, member) = (&self.canvas.picture.as_ref()?.pose, self.selection.member);
        let [low, high] = pose.bounds(member)?.map(DVec3::from);
        let size = (high - low).max_element();
        let point = DVec3::from(pose.bone_position(member, "head")?) + turned(entry.rotation) * DVec3::Z * size / 4.0;
        Some(point.to_array().map(|value| rounded(value, 100.0 * size)))
    }

    fn placed_limbs(&mut self, ui: &mut Ui, entry: &Placed) {
        for (key, reach) in &entry.reach {
            let name = LIMBS.iter().find(|(limb, _)| limb == key).map_or(key.as_str(), |(_, name)| name);
            let text = match &reach.at {
                Target::Point(_) => "stays where it was put".into(),
                Target::Model(model) => format!("holds {model}"),
                Target::Node(node) => format!("holds {}", node.model),
            };
            controls::row(ui, format!("{name}:"), |ui| {
                if Icon::Undo.button(ui, &format!("Release {}", name.to_lowercase())).clicked() {
                    self.scene.set(self.selection.member, [(&["reach", key], None)]);
                }
                ui.add(Label::new(text).truncate());
            });
        }
        if entry.reach.is_empty() {
            ui.weak("Drag a hand or a foot in the picture.");
        } else if entry.reach.len() > 1 && wide(ui, "Release all") {
            self.scene.set(self.selection.member, [(&["reach"], None)]);
        }
    }

    /// Writes the chosen figure's pose, but never over a file that is open as something else.
    pub(crate) fn save_pose(&mut self, path: &Path) {
        let is_read =
            [self.scene.sources(), self.look.sources()].concat().iter().any(|file| paths::absolute(file) == path);
        let is_pose = || self.scene.named_poses().iter().any(|file| paths::absolute(file) == path);
        let saved = match &self.scene.loaded {
            _ if !paths::has_extension(path, &["toml"]) => Err("the name of a pose must end in .toml".into()),
            _ if is_read && !is_pose() => Err(format!("{} is in use, so the pose needs another name", path.display())),
            None => Err("there is no figure".into()),
            Some(loaded) => (loaded.model.posed(&flags::view(&loaded.flags)))
                .and_then(|posed| posed.pose(self.selection.member)?.save(path))
                .map_err(|error| error.to_string()),
        };
        match saved {
            Ok(()) => self.notices.say(format!("Saved {}", path.display())),
            Err(why) => self.notices.raise(Topic::Other, format!("Not saved: {why}")),
        }
    }
}
