//! The camera's controls, above the picture.

use crate::{Studio, camera::Camera, controls};
use eframe::egui::{Align, Button, DragValue, Layout, Ui};

/// The most pixels along a side that the command line draws without a raised limit.
const MOST_SIDE: u32 = 65_536;
const SIZES: [(&str, [u32; 2]); 7] = [
    ("Wide", [1920, 1080]),
    ("Wide 4K", [3840, 2160]),
    ("Square", [2048, 2048]),
    ("Tall", [1080, 1920]),
    ("Page", [2480, 3508]),
    ("Strip", [2400, 800]),
    ("Sprite", [128, 128]),
];

/// The picture's size, as a shape to choose and as numbers.
pub fn size_fields(ui: &mut Ui, name: &str, size: &mut [u32; 2]) {
    let shown = SIZES.iter().find(|(_, own)| own == size).map_or("Custom", |(name, _)| name);
    if let Some(index) = controls::choose(ui, &format!("{name} shape"), 84.0, shown, &SIZES.map(|(name, _)| name)) {
        *size = SIZES[index].1;
    }
    for (side, word) in size.iter_mut().zip(["width", "height"]) {
        let field = DragValue::new(side).range(1..=MOST_SIDE).speed(4).update_while_editing(false);
        ui.add(field)
            .accessible_name(format!("{name} {word}"))
            .on_hover_text(format!("The picture's {word} in pixels"));
    }
}

impl Studio {
    pub(crate) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let is_page = self.scene.is_page();
            is_page.then(|| self.cut_button(ui));
            if ui.button("Frame all").on_hover_text("Bring the whole model into the picture (F)").clicked() {
                self.frame_all();
            }
            self.lens(ui);
            self.camera_list(ui);
            // The size keeps to the right where there is room.
            ui.add_space((ui.available_width() - if is_page { 146.0 } else { 192.0 }).max(0.0));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if is_page { self.fit_buttons(ui) } else { size_fields(ui, "Picture", &mut self.size) }
            });
        });
    }

    pub(crate) fn frame_all(&mut self) {
        match self.canvas.picture.as_ref().filter(|_| !self.notices.has(crate::notices::Topic::Picture)) {
            Some(picture) => self.camera.frame_all(&picture.aim),
            None => self.camera = Camera::default(),
        }
    }

    fn lens(&mut self, ui: &mut Ui) {
        let Some(before) = self.canvas.picture.as_ref().map(|picture| self.camera.as_free(&picture.aim)) else {
            return;
        };
        let mut lens = before;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (is_ortho, text) in [(false, "Perspective"), (true, "Orthographic")] {
                if ui.add(Button::new(text).selected(lens.is_ortho == is_ortho)).clicked() {
                    lens.is_ortho = is_ortho;
                }
            }
        });
        let fov =
            DragValue::new(&mut lens.fov).range(1.0..=170.0).clamp_existing_to_range(false).speed(0.25).max_decimals(0);
        let fov = ui.add_enabled(!before.is_ortho, fov.suffix("°").update_while_editing(false));
        fov.accessible_name("Field of view").on_hover_text("The vertical field of view");
        let roll = DragValue::new(&mut lens.roll).range(-180.0..=180.0).speed(0.25).max_decimals(0);
        let roll = ui.add(roll.prefix("roll ").suffix("°").update_while_editing(false));
        roll.accessible_name("Roll").on_hover_text("Tilt the horizon");
        match &mut self.camera {
            _ if lens == before => {}
            Camera::Framed { fov, is_ortho, .. } if lens.roll == before.roll => {
                (*fov, *is_ortho) = (lens.fov, lens.is_ortho)
            }
            camera => *camera = Camera::Free(lens),
        }
    }

    fn camera_list(&mut self, ui: &mut Ui) {
        let names = self.scene.loaded.as_ref().map(|loaded| loaded.cameras.clone()).unwrap_or_default();
        let shown = match &self.camera {
            Camera::Saved(name) if names.contains(name) => name,
            _ => "Cameras",
        };
        if !names.is_empty()
            && let Some(index) = controls::choose(ui, "Camera", 104.0, shown, &names)
        {
            self.look_through(&names[index]);
        }
    }

    pub(crate) fn look_through(&mut self, name: &str) {
        self.size = self.scene.camera_size(name).filter(|_| !self.scene.is_page()).unwrap_or(self.size);
        self.camera = Camera::Saved(name.into());
    }
}
