//! Lights that are dragged: round a ball in the corner, or, where they have a place, in the picture.

use super::short;
use crate::{
    Studio,
    camera::{DrawnCamera, Projector},
    inspector::band_color,
    theme,
};
use eframe::egui::{
    Color32, ColorImage, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Stroke, TextureHandle, TextureOptions, Ui,
    Vec2, WidgetInfo, pos2, vec2,
};
use glam::{DVec2, DVec3, Vec3};
use inkband::Look;
use inkband_look::{Edit, LightKind, LightSpace, Value};
use std::{f64::consts::FRAC_PI_2, sync::Arc};

/// Of the ball, in points.
const RADIUS: f32 = 28.0;
/// The ring round the ball, in which a light is behind the model, ends at so many radii.
const RING: f64 = 1.5;

/// The lit ball, and what it was drawn for.
pub struct LightBall {
    look: Arc<Look>,
    towards: DVec3,
    texture: TextureHandle,
}

/// Towards the light in camera space, from a place on or round the ball, in radii with y up.
fn direction(place: DVec2) -> DVec3 {
    let reach = place.length().min(RING - 0.03);
    let angle = if reach <= 1.0 { reach.asin() } else { FRAC_PI_2 * (1.0 + (reach - 1.0) / (RING - 1.0)) };
    (place.normalize_or_zero() * angle.sin()).extend(angle.cos())
}

fn place(direction: DVec3) -> DVec2 {
    let behind = (-direction.z).clamp(0.0, 1.0).asin() / FRAC_PI_2;
    if behind == 0.0 {
        direction.truncate()
    } else {
        direction.truncate().normalize_or(DVec2::Y) * (1.0 + behind * (RING - 1.0))
    }
}

impl Studio {
    /// Towards each directional light, in camera space.
    fn suns(&self, aim: &DrawnCamera) -> Vec<(usize, DVec3)> {
        let seen = |world: DVec3| aim.pose.matrix3.transpose() * world.normalize_or(DVec3::Y);
        // A panel's one light to drag is its sun.
        if let Some(page) = self.shown_page() {
            let of_look = || page.panels().get(self.scene.chosen)?.sun().map(DVec3::from);
            return Vec::from_iter(self.scene.key_light().or_else(of_look).map(|sun| (0, seen(sun))));
        }
        let lights = self.look.settings().lights.iter().enumerate();
        let suns = lights.filter_map(|(index, light)| match self.scene.key_light().filter(|_| index == 0) {
            Some(fixed) => Some((0, seen(fixed))),
            None if light.kind != LightKind::Directional => None,
            None if light.space == LightSpace::World => Some((index, seen(Vec3::from(light.direction).as_dvec3()))),
            None => Some((index, Vec3::from(light.direction).as_dvec3())),
        });
        suns.collect()
    }

    /// Towards the first directional light, in the world.
    pub(crate) fn key_light_in_world(&self) -> Option<Vec<f64>> {
        let aim = &self.canvas.picture.as_ref()?.aim;
        Some(short(aim.pose.matrix3 * self.suns(aim).first().map_or(DVec3::Y, |sun| sun.1), 100.0))
    }

    pub(super) fn aim_key_light(&mut self, place: DVec2, aim: &DrawnCamera) {
        if let Some(&(index, _)) = self.suns(aim).first() {
            self.aim_light(index, place, aim);
        }
    }

    fn aim_light(&mut self, index: usize, place: DVec2, aim: &DrawnCamera) {
        let (seen, world) = (direction(place), aim.pose.matrix3 * direction(place));
        if index == 0 && (self.scene.key_light().is_some() || self.scene.is_page()) {
            return self.scene.set_key_light(Some(&short(world, 100.0)));
        }
        let towards = if self.look.settings().lights[index].space == LightSpace::World { world } else { seen };
        self.edit_look(&[Edit::Set(format!("lights.{index}.direction"), Value::Numbers(short(towards, 100.0)))]);
    }

    pub(crate) fn lights(&mut self, ui: &Ui, area: Rect, projector: Projector) {
        if !self.scene.is_page() {
            self.lamps(ui, projector);
        }
        let suns = self.suns(&projector.aim);
        let Some(&(key, towards)) = suns.first() else { return };
        let reach = RADIUS * RING as f32;
        let centre = area.right_top() + vec2(-1.0, 1.0) * (reach + 20.0);
        let ball = Rect::from_center_size(centre, Vec2::splat(2.0 * RADIUS));
        ui.painter().circle(centre, reach, theme::PANEL, Stroke::new(1.0, theme::FIELD));
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter().image(self.ball(ui, towards).id(), ball, whole, Color32::WHITE);

        let hint = "Drag to move the light. Beyond the ball it goes behind the model.";
        let mut handles = vec![(key, handle(ui, "Light", centre, reach).on_hover_text(hint))];
        for (index, towards) in suns {
            let offset = place(towards).as_vec2() * RADIUS;
            let at = centre + vec2(offset.x, -offset.y);
            paint_sun(ui, at, if index == key { 1.0 } else { 0.75 });
            handles.extend((index != key).then(|| (index, handle(ui, &format!("Light {}", index + 1), at, 7.0))));
        }
        for (index, handle) in handles {
            if let Some(at) =
                handle.interact_pointer_pos().filter(|_| handle.drag_started() || handle.drag_delta() != Vec2::ZERO)
            {
                let offset = (at - centre) / RADIUS;
                self.aim_light(index, DVec2::new(offset.x.into(), (-offset.y).into()), &projector.aim);
            }
        }
    }

    /// Points and spots, which are dragged across the view.
    fn lamps(&mut self, ui: &Ui, projector: Projector) {
        let pose = projector.aim.pose;
        for (index, light) in self.look.settings().lights.clone().into_iter().enumerate() {
            let space = if light.space == LightSpace::Camera { pose } else { glam::DAffine3::IDENTITY };
            let position = space.transform_point3(light.position.into());
            if light.kind == LightKind::Directional || index == 0 && self.scene.key_light().is_some() {
                continue;
            }
            // One that is out of sight waits at the edge, and comes in halfway to the model.
            let depth = Some(projector.depth(position)).filter(|&depth| depth > 1e-3 * projector.aim.radius);
            let at = depth.and_then(|_| projector.project(position)).unwrap_or(projector.frame.center_top());
            let (at, depth) = (projector.frame.clamp(at), depth.unwrap_or(projector.depth(projector.aim.pivot) / 2.0));
            paint_sun(ui, at, 1.3);
            let handle = handle(ui, &format!("Lamp {}", index + 1), at, 12.0);
            if let Some(to) = handle.interact_pointer_pos().filter(|_| handle.drag_delta() != Vec2::ZERO) {
                let moved = space.inverse().transform_point3(projector.unproject(to, depth));
                let moved = Value::Numbers(short(moved, 10.0 * projector.aim.radius));
                self.edit_look(&[Edit::Set(format!("lights.{index}.position"), moved)]);
            }
        }
    }

    /// A white ball in the look's bands.
    fn ball(&mut self, ui: &Ui, towards: DVec3) -> &TextureHandle {
        self.ball.take_if(|ball| !Arc::ptr_eq(&ball.look, &self.look.look) || ball.towards != towards);
        let draw = || {
            let bands = self.look.settings().style(&[]).bands;
            let shade =
                |x: f32| bands.as_ref().map_or(eframe::egui::Rgba::from_gray(x).into(), |bands| band_color(bands, x));
            let shades: Vec<Color32> = (0..=100).map(|step| shade(step as f32 / 100.0)).collect();
            // Twice the screen's pixels, which the texture's filter averages.
            let side = (4.0 * RADIUS * ui.pixels_per_point()) as usize;
            let pixel = |index: usize| {
                let [x, y] = [index % side, index / side].map(|along| (2 * along + 1) as f64 / side as f64 - 1.0);
                let lit = x * towards.x - y * towards.y + (1.0 - x * x - y * y).sqrt() * towards.z;
                if lit.is_nan() { Color32::TRANSPARENT } else { shades[(lit.clamp(0.0, 1.0) * 100.0) as usize] }
            };
            let image = ColorImage::new([side; 2], (0..side * side).map(pixel).collect());
            LightBall {
                look: self.look.look.clone(),
                towards,
                texture: ui.ctx().load_texture("ball", image, TextureOptions::LINEAR),
            }
        };
        &self.ball.get_or_insert_with(draw).texture
    }
}

fn handle(ui: &Ui, name: &str, at: Pos2, reach: f32) -> Response {
    let response = ui.interact(Rect::from_center_size(at, Vec2::splat(2.0 * reach)), Id::unique(name), Sense::drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    response.on_hover_cursor(CursorIcon::Grab)
}

fn paint_sun(ui: &Ui, at: Pos2, size: f32) {
    for ray in (0..8).map(|ray| Vec2::angled(ray as f32 * std::f32::consts::FRAC_PI_4) * size) {
        super::outlined(ui, &[at + ray * 6.5, at + ray * 9.5], theme::ACCENT, 1.3);
    }
    ui.painter().circle(at, 4.0 * size, theme::ACCENT, Stroke::new(1.0, theme::ON_ACCENT));
}
