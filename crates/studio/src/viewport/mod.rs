//! The picture, and what the pointer does on it.

pub mod canvas;
mod gizmo;
pub mod handles;
mod light;
mod limbs;
pub mod page_canvas;
mod toolbar;
pub mod worker;

pub use handles::Gesture;
pub use light::LightBall;
pub use toolbar::size_fields;

use crate::{
    Studio,
    camera::{Camera, FreeCamera, Projector},
    notices::Topic,
    studio::Tab,
    theme,
};
use eframe::egui::{
    Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Response, Role, Sense, Spinner, Stroke, StrokeKind,
    TextStyle, Ui, Vec2, WidgetInfo, emath::GuiRounding, pos2, vec2,
};
use glam::{DVec2, DVec3};
use handles::Handle;
use worker::{Reply, Request};

/// Round the picture, in points.
pub const MARGIN: f32 = 12.0;
/// Degrees of orbit for each point that the pointer moves.
const ORBIT_RATE: f64 = 0.35;
/// The longest side that is drawn, which every adapter allows a texture.
const LONGEST: f32 = 8192.0;

/// A click whose pixel is being looked up.
pub enum Click {
    Single,
    Double,
}

impl Studio {
    pub(crate) fn poll_viewport(&mut self) {
        while let Some(reply) = self.canvas.poll() {
            match reply {
                Reply::Drawn(picture) if !self.canvas.is_wanted(&picture) => {}
                Reply::PageDrawn(picture) => {
                    self.notices.clear(Topic::Picture);
                    self.canvas.page.show(&self.ctx, *picture);
                    self.canvas.frames += 1;
                }
                Reply::Drawn(picture) => {
                    self.notices.clear(Topic::Picture);
                    self.canvas.show(&self.ctx, picture);
                    self.hold_played_framing();
                }
                Reply::Failed(_, why) | Reply::PageFailed(_, why) => self.notices.raise(Topic::Picture, why),
                Reply::GpuLost(why) => {
                    self.notices.raise(Topic::Other, format!("The CPU draws the viewport, since {why}."))
                }
                Reply::Picked(pick) => match (self.clicks.pop_front(), pick) {
                    (Some(Click::Double), Some(pick)) => self.move_camera(|free| free.centre_on(pick.point.into())),
                    (Some(_), pick) => self.select(pick),
                    (None, _) => {}
                },
            }
        }
    }

    /// Frees the camera where it is, and changes it.
    pub(crate) fn move_camera(&mut self, change: impl FnOnce(&mut FreeCamera)) {
        if let Some(picture) = &self.canvas.picture {
            let mut free = self.camera.as_free(&picture.aim);
            change(&mut free);
            self.camera = Camera::Free(free);
        }
    }

    /// Stops the renderer from framing the model anew, as it would when something in it moves.
    pub(crate) fn hold_framing(&mut self) {
        if matches!(self.camera, Camera::Framed { .. }) {
            self.move_camera(|_| {});
        }
    }

    pub(crate) fn viewport(&mut self, ui: &mut Ui) {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Viewport"));
        ui.shrink_clip_rect(area);
        let is_blank = if self.scene.loaded_page.is_some() {
            self.page_viewport(ui, &response);
            self.canvas.page.image().is_none() && !self.canvas.is_at_rest()
        } else {
            self.scene_viewport(ui, &response);
            self.canvas.picture.is_none() || self.is_preparing()
        };
        self.gesture.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        if is_blank || self.scene.is_opening() {
            ui.painter().circle_filled(area.center(), 26.0, Color32::from_black_alpha(200));
            Spinner::new().color(theme::ACCENT).paint_at(ui, Rect::from_center_size(area.center(), Vec2::splat(28.0)));
        }
    }

    fn scene_viewport(&mut self, ui: &Ui, response: &Response) {
        let frame = self.frame_in(response.rect.shrink(MARGIN), ui.pixels_per_point());
        self.paint_picture(ui, frame);
        if let Some(projector) = self.canvas.picture.as_ref().map(|picture| Projector { aim: picture.aim, frame }) {
            match self.tab {
                Tab::Look => {}
                Tab::Part => self.mark_part(ui, projector),
                Tab::Scene => self.outline_cameras(ui, projector),
            }
            let handles = self.handles(ui, projector);
            if self.follow_handles(ui, response, &handles).is_some() {
                self.gesture = Some(Gesture::Camera);
            }
            self.navigate(ui, response, projector, &handles, true);
            self.lights(ui, response.rect, projector);
        }
        self.request_picture(frame.size() * ui.pixels_per_point());
    }

    /// Whether the picture on show is still of another model.
    fn is_preparing(&self) -> bool {
        let both = self.canvas.picture.as_ref().zip(self.scene.loaded.as_ref()).filter(|_| !self.canvas.is_at_rest());
        both.is_some_and(|(picture, loaded)| !picture.request.model.shares_meshes(&loaded.model))
    }

    /// The largest rectangle of the picture's shape, on whole pixels of the screen.
    fn frame_in(&self, room: Rect, scale: f32) -> Rect {
        let (size, room_size) = (Vec2::from(self.size.map(|side| side as f32)), room.size().max(Vec2::splat(8.0)));
        let fit = (room_size * scale / size).min_elem();
        // A small picture is enlarged a whole number of times, so that its pixels stay square.
        let pixels = (size * if fit >= 2.0 { fit.floor() } else { fit }).round().max(Vec2::splat(1.0));
        Rect::from_min_size((room.center() - pixels / scale / 2.0).round_to_pixels(scale), pixels / scale)
    }

    fn request_picture(&mut self, pixels: Vec2) {
        let Some(loaded) = &self.scene.loaded else { return };
        self.canvas.is_actual_size = pixels.y >= 2.0 * self.size[1] as f32 - 0.5;
        let fitted = (pixels * (LONGEST / pixels.max_elem()).min(1.0)).round();
        let size = if self.canvas.is_actual_size { self.size } else { [fitted.x as u32, fitted.y as u32] };
        let flags = [self.camera.flags(), self.played_flags().unwrap_or_else(|| loaded.flags.clone())].concat();
        self.canvas.request(Request {
            model: loaded.model.clone(),
            look: self.look.look.clone(),
            flags,
            size,
            panel: None,
        });
    }

    fn paint_picture(&self, ui: &Ui, frame: Rect) {
        let (painter, Some(texture)) = (ui.painter_at(frame), self.canvas.texture()) else { return };
        if self.look.settings().background.is_none() {
            paint_checks(ui, frame);
        }
        painter.image(texture, frame, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        let edge = if matches!(self.camera, Camera::Saved(_)) { theme::ACCENT } else { theme::FIELD };
        ui.painter().rect_stroke(frame, 0, Stroke::new(1.5, edge), StrokeKind::Outside);
        if let Camera::Saved(name) = &self.camera {
            tag(ui, frame.left_top(), Align2::LEFT_TOP, &format!("{name}  {} × {}", self.size[0], self.size[1]));
        }
    }

    /// Moves the camera, or picks a part. `may_zoom` says whether scrolling is the camera's.
    pub(crate) fn navigate(
        &mut self,
        ui: &Ui,
        response: &Response,
        projector: Projector,
        handles: &[Handle],
        may_zoom: bool,
    ) {
        let drag = if matches!(self.gesture, Some(Gesture::Camera)) { response.drag_delta() } else { Vec2::ZERO };
        let modifiers = ui.input(|input| input.modifiers);
        let by = DVec2::new((-drag.x).into(), drag.y.into());
        if let Some(at) = response.interact_pointer_pos().filter(|_| drag != Vec2::ZERO) {
            if !response.dragged_by(PointerButton::Primary) || modifiers.shift {
                self.move_camera(|free| free.pan(by / f64::from(projector.frame.height())));
            } else if modifiers.command {
                self.aim_key_light(projector.offset(at) / 0.4, &projector.aim);
            } else {
                self.move_camera(|free| free.orbit(by * ORBIT_RATE));
            }
        }
        if response.drag_started() || response.clicked() {
            self.notices.status = None;
        }
        if response.dragged() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        let factor = zoom_factor(ui);
        if let Some(at) = response.hover_pos().filter(|_| may_zoom && factor != 1.0) {
            self.note_scrolling();
            self.move_camera(|free| free.zoom(factor.into(), projector.offset(at), projector.aim.radius));
        }
        if let Some(at) =
            response.interact_pointer_pos().filter(|_| response.clicked() && self.is_plain_click(handles, response))
        {
            let share = (at - projector.frame.min) / projector.frame.size();
            if !projector.frame.contains(at) {
                self.selection.part = None;
            } else if self.canvas.pick(share.into()) {
                self.clicks.push_back(if response.double_clicked() { Click::Double } else { Click::Single });
            }
        }
    }

    pub(crate) fn mark_part(&self, ui: &Ui, projector: Projector) {
        let Some(part) = &self.selection.part else { return };
        let Some(at) = projector.project(part.point) else { return };
        let end = at + vec2(22.0, -26.0);
        outlined(ui, &[at, end], theme::ACCENT, 1.5);
        ui.painter().circle(at, 4.0, theme::ACCENT, Stroke::new(1.5, theme::ON_ACCENT));
        tag(ui, end, Align2::LEFT_BOTTOM, part.title());
    }
}

/// How much closer the pointer's scrolling or pinching asks to come.
pub fn zoom_factor(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 400.0).exp())
}

/// What shows where a picture is transparent.
pub fn paint_checks(ui: &Ui, frame: Rect) {
    let (painter, side, squares) = (ui.painter_at(frame), 14.0, (frame.size() / 14.0).ceil());
    painter.rect_filled(frame, 0, Color32::from_gray(205));
    for (x, y) in (0..squares.y as u32).flat_map(|y| (y % 2..squares.x as u32).step_by(2).map(move |x| (x, y))) {
        let square = Rect::from_min_size(frame.min + vec2(x as f32, y as f32) * side, Vec2::splat(side));
        painter.rect_filled(square, 0, Color32::from_gray(170));
    }
}

/// A word on the picture.
pub fn tag(ui: &Ui, at: Pos2, align: Align2, text: &str) {
    let galley = ui.painter().layout_no_wrap(text.into(), TextStyle::Body.resolve(ui.style()), theme::ON_ACCENT);
    let rect = align.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    ui.painter().rect_filled(rect, 2, theme::ACCENT);
    ui.painter().galley(rect.min + vec2(6.0, 3.0), galley, theme::ON_ACCENT);
}

/// A line that shows on any picture.
pub fn outlined(ui: &Ui, points: &[Pos2], color: Color32, width: f32) {
    ui.painter().line(points.into(), Stroke::new(width + 2.0, Color32::from_black_alpha(170)));
    ui.painter().line(points.into(), Stroke::new(width, color));
}

/// As short as a person would write it.
fn short(vector: DVec3, scale: f64) -> Vec<f64> {
    vector.to_array().map(|value| crate::flags::rounded(value, scale)).into()
}
