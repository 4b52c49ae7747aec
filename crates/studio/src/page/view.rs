//! The page in the viewport: where it lies, which panel is chosen, and where a gesture goes.

use crate::{
    Studio,
    camera::Projector,
    scene::{Selection, Tool},
    studio::Tab,
    theme,
    viewport::{Gesture, MARGIN, outlined, paint_checks, tag, worker::Request, zoom_factor},
};
use eframe::egui::{
    Align2, Color32, CursorIcon, Id, Key, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
    emath::GuiRounding, vec2,
};
use glam::DVec2;
use inkband_page::{Layout, Polygon};

/// The least and the most that a page is enlarged, beside its size when it is fitted.
const ZOOMS: [f64; 2] = [0.1, 12.0];
/// Round a panel that is fitted to the viewport, in points.
const PANEL_MARGIN: f32 = 36.0;

#[derive(Clone, Copy)]
pub struct Zoom {
    /// The point of the page in the middle of the viewport.
    centre: DVec2,
    /// Points of the screen to one of the page's units.
    scale: f64,
}

/// Between the page and the screen.
#[derive(Clone, Copy)]
pub struct PagePlace {
    pub rect: Rect,
    /// In the page's units.
    size: DVec2,
}

fn wide(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

fn narrow(vector: DVec2) -> Vec2 {
    vec2(vector.x as f32, vector.y as f32)
}

impl Zoom {
    fn holding([low, high]: [DVec2; 2], room: Rect) -> Self {
        let scale = (wide(room.size()).max(DVec2::splat(8.0)) / (high - low)).min_element();
        Self { centre: low.midpoint(high), scale }
    }

    /// All of a page, or the first screenful of a strip.
    fn fitted(layout: &Layout, area: Rect) -> Self {
        let shown = layout.size().with_y(layout.size().y.min(layout.look_height()));
        Self::holding([DVec2::ZERO, shown], area.shrink(MARGIN))
    }
}

impl PagePlace {
    /// On whole pixels of the screen.
    fn new(zoom: Zoom, size: DVec2, area: Rect, pixels_per_point: f32) -> Self {
        let corner = (area.center() - narrow(zoom.centre * zoom.scale)).round_to_pixels(pixels_per_point);
        let extent = narrow(size * zoom.scale).round_to_pixels(pixels_per_point).max(Vec2::splat(1.0));
        Self { rect: Rect::from_min_size(corner, extent), size }
    }

    pub fn on_screen(self, point: DVec2) -> Pos2 {
        self.rect.min + narrow(point / self.size) * self.rect.size()
    }

    pub fn on_page(self, at: Pos2) -> DVec2 {
        wide((at - self.rect.min) / self.rect.size()) * self.size
    }

    /// Points of the screen to one of the page's units.
    pub fn scale(self) -> f32 {
        self.rect.width() / self.size.x as f32
    }

    fn frame(self, [low, high]: [DVec2; 2]) -> Rect {
        Rect::from_min_max(self.on_screen(low), self.on_screen(high))
    }

    /// As much of a polygon as lies on the page.
    pub fn outline(self, polygon: &Polygon) -> Vec<Pos2> {
        polygon.within([DVec2::ZERO, self.size]).0.into_iter().map(|corner| self.on_screen(corner)).collect()
    }

    pub fn panel_at(self, layout: &Layout, at: Pos2) -> Option<usize> {
        layout.panel_at(self.on_page(at)).filter(|_| self.rect.contains(at))
    }
}

impl Studio {
    pub(crate) fn page_viewport(&mut self, ui: &mut Ui, response: &Response) {
        let (area, layout) = (response.rect, self.scene.page.as_ref().map(|page| page.layout.clone()));
        let Some(layout) = layout.filter(|_| self.scene.is_page()) else { return };
        self.page.area = Some(area);
        let zoom = self.page.zoom.unwrap_or_else(|| Zoom::fitted(&layout, area));
        let place = PagePlace::new(zoom, layout.size(), area, ui.pixels_per_point());
        self.paint_page(ui, response, &layout, place);

        let frame = place.frame(layout.panels[self.scene.chosen].bounds);
        let projector = self.canvas.picture.as_ref().map(|picture| Projector { aim: picture.aim, frame });
        projector
            .filter(|_| self.page.wants_figure)
            .into_iter()
            .for_each(|projector| self.choose_figure(ui, projector));
        let mut handles = Vec::new();
        if !self.page.is_cutting {
            handles.extend(projector.into_iter().flat_map(|projector| self.handles(ui, projector)));
            handles.extend(self.gutter_handles(&layout, place));
        }
        if let Some(at) = self.follow_handles(ui, response, &handles) {
            self.begin_page_gesture(ui, &layout, place, at);
        }
        self.follow_cut(ui, response, &layout, place);
        if let Some(at) =
            response.interact_pointer_pos().filter(|_| response.clicked() && self.is_plain_click(&handles, response))
        {
            place.panel_at(&layout, at).into_iter().for_each(|panel| self.choose_panel(panel));
        }
        self.move_page(ui, response, &layout, (zoom, place));
        if let Some(projector) = projector.filter(|_| !self.page.is_cutting) {
            self.navigate(ui, response, projector, &handles, !self.page.is_scrolled);
            (self.tab == Tab::Part).then(|| self.mark_part(ui, projector));
            self.lights(ui, area, projector);
        }
        self.page.is_cutting &= !ui.input(|input| input.key_pressed(Key::Escape));
        self.request_page(&layout, place, area, ui.pixels_per_point());
    }

    pub(crate) fn choose_panel(&mut self, panel: usize) {
        if panel != self.scene.chosen {
            self.sync_panel_camera();
            self.scene.choose(panel);
            self.enter_panel();
            self.sync_panel_camera();
        }
    }

    /// Lets go of all that was of the last panel.
    pub(crate) fn enter_panel(&mut self) {
        (self.selection, self.page.wants_figure) =
            (Selection { tool: self.selection.tool, ..Selection::default() }, true);
        self.canvas.forget();
    }

    /// Chooses the humanoid that is nearest the pointer, or else the middle of the panel.
    fn choose_figure(&mut self, ui: &Ui, projector: Projector) {
        let (Some(pose), Some(loaded)) = (self.shown_pose(), &self.scene.loaded) else { return };
        let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|&at| projector.frame.contains(at));
        let apart = |member: usize| {
            let places = ["head", "hips"]
                .into_iter()
                .filter_map(|bone| projector.project(pose.bone_position(member, bone)?.into()));
            places.map(|at| at.distance(pointer.unwrap_or(projector.frame.center()))).fold(f32::MAX, f32::min)
        };
        let figures = (0..loaded.members.len()).filter(|&member| loaded.members[member].is_humanoid);
        let nearest = figures.min_by(|&a, &b| apart(a).total_cmp(&apart(b)));
        (self.selection.member, self.page.wants_figure) = (nearest.unwrap_or(0), false);
        ui.ctx().request_repaint();
    }

    /// For a page that has just been opened.
    pub(crate) fn enter_page(&mut self) {
        (self.tab, self.selection.tool) = (Tab::Scene, Tool::Pose);
        self.enter_panel();
    }

    fn begin_page_gesture(&mut self, ui: &Ui, layout: &Layout, place: PagePlace, at: Pos2) {
        let panel = place.panel_at(layout, at);
        self.gesture = Some(match panel {
            _ if self.page.is_cutting && ui.input(|input| input.pointer.primary_down()) => Gesture::Cut(at),
            Some(panel) if !self.page.is_cutting => {
                self.choose_panel(panel);
                Gesture::Camera
            }
            _ => Gesture::Page,
        });
    }

    /// Pans, scrolls and enlarges the page itself.
    fn move_page(&mut self, ui: &Ui, response: &Response, layout: &Layout, (zoom, place): (Zoom, PagePlace)) {
        let (mut by, mut factor) = (Vec2::ZERO, 1.0);
        if matches!(self.gesture, Some(Gesture::Page)) {
            by = response.drag_delta();
        }
        let pointer = response.hover_pos();
        // Scrolling keeps to what it began on, so that a strip can pass under the pointer.
        if !self.is_scrolling() {
            let is_on_chosen = pointer.and_then(|at| place.panel_at(layout, at)) == Some(self.scene.chosen);
            self.page.is_scrolled = !is_on_chosen || self.page.is_cutting || self.scene.loaded.is_none();
        }
        if self.page.is_scrolled && pointer.is_some() {
            let (pinch, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta()));
            (by, factor) = if layout.is_strip() { (by + scroll, pinch) } else { (by, zoom_factor(ui)) };
            (pinch != 1.0 || scroll != Vec2::ZERO).then(|| self.note_scrolling());
        }
        if by != Vec2::ZERO || factor != 1.0 {
            let [least, most] = ZOOMS.map(|share| share * Zoom::fitted(layout, response.rect).scale);
            let scale = (zoom.scale * f64::from(factor)).clamp(least.min(zoom.scale), most.max(zoom.scale));
            let towards = wide(pointer.map_or(Vec2::ZERO, |at| at - response.rect.center()));
            let centre = zoom.centre + (towards - wide(by)) / zoom.scale - towards / scale;
            self.page.zoom = Some(Zoom { centre: centre.clamp(DVec2::ZERO, layout.size()), scale });
        }
    }

    pub(super) fn fit_page(&mut self) {
        self.page.zoom = None;
    }

    pub(super) fn fit_panel(&mut self) {
        if let Some((page, area)) = self.scene.page.as_ref().zip(self.page.area) {
            let zoom = Zoom::holding(page.layout.panels[self.scene.chosen].bounds, area.shrink(PANEL_MARGIN));
            let most = ZOOMS[1] * Zoom::fitted(&page.layout, area).scale;
            self.page.zoom = Some(Zoom { scale: zoom.scale.min(most), ..zoom });
        }
    }

    fn paint_page(&self, ui: &Ui, response: &Response, layout: &Layout, place: PagePlace) {
        let named = |name: &str, rect: Rect| {
            let label = ui.interact(rect, Id::unique(name), Sense::hover());
            label.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        };
        named("The page", place.rect);
        paint_checks(ui, place.rect.intersect(response.rect));
        self.canvas.page.paint(ui.painter(), place.rect);
        let pointed_at =
            response.hover_pos().and_then(|at| place.panel_at(layout, at)).filter(|_| self.gesture.is_none());
        for (index, panel) in layout.panels.iter().enumerate() {
            let (frame, mut outline) = (place.frame(panel.bounds), place.outline(&panel.outline));
            named(&format!("Frame {}", index + 1), frame);
            if matches!(self.gesture, Some(Gesture::Handle(ref held)) if held.changes_layout()) {
                ui.painter().add(Shape::closed_line(outline, Stroke::new(1.5, theme::AXES[2])));
            } else if index == self.scene.chosen && !self.page.is_cutting {
                let corner = outline.iter().copied().min_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y)));
                outline.extend(outline.first().copied());
                outlined(ui, &outline, theme::ACCENT, 2.5);
                tag(ui, corner.unwrap_or(frame.min), Align2::LEFT_TOP, &(index + 1).to_string());
            } else if pointed_at == Some(index) {
                ui.painter().add(Shape::closed_line(outline, Stroke::new(2.0, theme::ACCENT.gamma_multiply(0.8))));
                ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            }
        }
        if self.scene.loaded.is_none() && self.scene.panel.models.is_empty() && !self.page.is_cutting {
            let frame = place.frame(layout.panels[self.scene.chosen].bounds);
            let font = eframe::egui::TextStyle::Body.resolve(ui.style());
            let text = ui.painter().layout("Drop a model or a scene".into(), font, Color32::GRAY, frame.width() - 12.0);
            ui.painter().galley(frame.center() - text.size() / 2.0, text, Color32::GRAY);
        }
    }

    /// Asks for the page's pixels, and for the camera and the pose of the chosen panel.
    fn request_page(&mut self, layout: &Layout, place: PagePlace, area: Rect, pixels_per_point: f32) {
        let (chosen, is_gesturing) = (self.scene.chosen, self.is_gesturing());
        let Some(shown) = self.update_shown_page() else { return };
        let (page, look) = (shown.page.clone(), shown.looks.get(chosen).cloned());
        let pixels =
            |rect: Rect| <[f32; 2]>::from(rect.size() * pixels_per_point).map(|side| side.round().max(1.0) as u32);
        match self.scene.loaded.as_ref().zip(look) {
            Some((loaded, look)) => {
                let (model, flags) = (loaded.model.clone(), loaded.flags.clone());
                let size = pixels(place.frame(layout.panels[chosen].bounds));
                self.canvas.request(Request { model, look, flags, size, panel: Some(chosen) });
            }
            None => {
                self.page.wants_figure &= self.scene.is_loading();
                self.canvas.forget();
            }
        }
        let seen = place.rect.intersect(area);
        if seen.is_positive() {
            let share = |at: Pos2| ((at - place.rect.min) / place.rect.size()).to_pos2();
            let window = Rect::from_min_max(share(seen.min), share(seen.max));
            self.canvas.request_page(page, (pixels(place.rect), window), chosen, is_gesturing);
        }
    }
}
