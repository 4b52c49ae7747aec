//! Keeps the studio's camera and the chosen panel's `camera` key the same: whichever changes, the other follows.

use crate::{
    Studio,
    camera::{Camera, FOV, ORBIT},
    scene::{CAMERA_KEYS, camera_keys},
};
use inkband_page::PanelCamera;
use inkband_panel::{CameraEntry, Ortho, PANEL_CAMERA};
use toml_edit::{InlineTable, Item};

/// A panel's `camera`.
#[derive(PartialEq)]
enum CameraKey {
    Missing,
    Named(String),
    Own(Box<CameraEntry>),
}

/// The two, as they last agreed.
pub struct WrittenCamera {
    panel: usize,
    key: CameraKey,
    camera: Camera,
}

impl CameraKey {
    fn camera(&self) -> Camera {
        match *self {
            Self::Missing => Camera::default(),
            Self::Named(ref name) => Camera::Saved(name.clone()),
            Self::Own(ref entry) => match **entry {
                CameraEntry {
                    eye: None,
                    target: None,
                    zoom: None,
                    roll: None,
                    shift: None,
                    ortho: ortho @ (None | Some(Ortho::Auto)),
                    orbit,
                    fov,
                    ..
                } => {
                    Camera::Framed { orbit: orbit.unwrap_or(ORBIT), fov: fov.unwrap_or(FOV), is_ortho: ortho.is_some() }
                }
                _ => Camera::Saved(PANEL_CAMERA.into()),
            },
        }
    }
}

impl Studio {
    fn camera_key(&self) -> CameraKey {
        match self.scene.entry().and_then(|entry| entry.camera.as_ref()) {
            None => CameraKey::Missing,
            Some(PanelCamera::Named(name)) => CameraKey::Named(name.clone()),
            Some(PanelCamera::Own(_)) => {
                CameraKey::Own(self.scene.panel.cameras.get(PANEL_CAMERA).cloned().unwrap_or_default().into())
            }
        }
    }

    pub(crate) fn sync_panel_camera(&mut self) {
        if !self.scene.is_page() {
            return;
        }
        let (panel, key) = (self.scene.chosen, self.camera_key());
        match self.page.camera.as_ref().filter(|written| written.panel == panel && written.key == key) {
            Some(written) if written.camera == self.camera => return,
            Some(_) => self.write_panel_camera(),
            None => self.camera = key.camera(),
        }
        self.page.camera = Some(WrittenCamera { panel, key: self.camera_key(), camera: self.camera.clone() });
    }

    fn write_panel_camera(&mut self) {
        let given = camera_keys(&self.camera.flags());
        let changes = match &self.camera {
            Camera::Saved(name) if name == PANEL_CAMERA => Vec::new(),
            Camera::Saved(name) => vec![(vec!["camera"], Some(name.into()))],
            _ if given.is_empty() => vec![(vec!["camera"], None)],
            // A table with a line for each key keeps its lines, and their comments.
            _ if self.scene.panel_item(&["camera"]).is_some_and(|camera| camera.is_table()) => {
                let item = |key| given.iter().find(|(own, _)| *own == key).map(|(_, value)| Item::from(value.clone()));
                let mut changes = CAMERA_KEYS.map(|key| (vec!["camera", key], item(key)));
                changes.sort_by_key(|(_, item)| item.is_none());
                changes.into()
            }
            _ => vec![(vec!["camera"], Some(InlineTable::from_iter(given).into()))],
        };
        self.scene.set_in_panel(&changes);
    }
}
