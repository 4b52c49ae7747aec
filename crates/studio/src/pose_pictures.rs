//! The built-in poses as pictures to click: the mannequin in each, drawn when they are first shown.

use crate::theme;
use eframe::egui::{
    Align2, Color32, ColorImage, Context, Image, Rect, Role, Sense, Stroke, StrokeKind, TextStyle, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use inkband::{Loader, Look, Pose, Renderer, View, viewer::CachingLoader};
use std::{
    collections::HashMap,
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

/// Of a picture, in points.
const PICTURE: Vec2 = vec2(76.0, 80.0);
const CAPTION: f32 = 16.0;
const GAP: f32 = 4.0;
/// Bold lines and one shade, which can be read at this size.
const LOOK: &str = "version = 1\nextends = 'comic'\nbackground = '#ffffff'\nhalftone.enabled = false\nlines.width = 12";

/// A built-in pose's name; `None` is the figure at rest.
type PoseName = Option<&'static str>;

#[derive(Default)]
pub struct PosePictures {
    replies: Option<Receiver<(PoseName, ColorImage)>>,
    textures: HashMap<PoseName, TextureHandle>,
}

fn names() -> impl Iterator<Item = PoseName> {
    [None].into_iter().chain(Pose::built_in().map(Some))
}

/// It ends early once nobody waits for the pictures.
fn draw_all(ctx: &Context, size: Vec2, replies: &Sender<(PoseName, ColorImage)>) -> inkband::Result<()> {
    let (mut loader, mut renderer, look) = (CachingLoader::new(Loader::new()), Renderer::new(), Look::parse(LOOK)?);
    let view = View::new().size(size.x as u32, size.y as u32).orbit(38.0, 10.0);
    for name in names() {
        let pose = name.map(|name| format!("pose = '{name}'")).unwrap_or_default();
        let model =
            loader.scene(&format!("version = 2\n[[models]]\nfile = 'builtin:mannequin'\n{pose}"), "pose.toml")?;
        let picture = renderer.render(&model, &look, &view)?;
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        if replies.send((name, ColorImage::from_rgba_unmultiplied(size, picture.rgba()))).is_err() {
            break;
        }
        ctx.request_repaint();
    }
    Ok(())
}

impl PosePictures {
    /// Shows them in rows, and gives the one that is clicked.
    pub fn grid(&mut self, ui: &mut Ui, chosen: Option<&str>, is_mirrored: bool) -> Option<PoseName> {
        let replies = self.replies.get_or_insert_with(|| {
            let (ctx, (sender, replies)) = (ui.ctx().clone(), mpsc::channel());
            let size = (PICTURE * ui.pixels_per_point()).round();
            thread::spawn(move || draw_all(&ctx, size, &sender));
            replies
        });
        for (name, image) in replies.try_iter() {
            let texture =
                ui.ctx().load_texture(format!("pose {}", name.unwrap_or("rest")), image, TextureOptions::LINEAR);
            self.textures.insert(name, texture);
        }
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for name in names() {
                if self.picture(ui, name, name == chosen, is_mirrored) {
                    clicked = Some(name);
                }
            }
        });
        clicked
    }

    fn picture(&self, ui: &mut Ui, name: PoseName, is_chosen: bool, is_mirrored: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(PICTURE + vec2(0.0, CAPTION), Sense::click());
        let (picture, caption) = (rect.with_max_y(rect.top() + PICTURE.y), name.unwrap_or("rest"));
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, format!("Pose {caption}")));
        ui.painter().rect_filled(picture, theme::CORNER, theme::FIELD);
        if let Some(texture) = self.textures.get(&name) {
            let (left, tint) =
                (f32::from(is_mirrored), if is_chosen { Color32::WHITE } else { Color32::from_gray(225) });
            let image = Image::new(texture).uv(Rect::from_min_max(pos2(left, 0.0), pos2(1.0 - left, 1.0)));
            image.tint(tint).corner_radius(theme::CORNER).paint_at(ui, picture);
        }
        let marked = if is_chosen {
            Some(theme::ACCENT)
        } else {
            (response.hovered() || response.has_focus()).then_some(theme::BRIGHT)
        };
        if let Some(color) = marked {
            ui.painter().rect_stroke(picture, theme::CORNER, Stroke::new(3.0, color), StrokeKind::Inside);
        }
        let font = TextStyle::Small.resolve(ui.style());
        ui.painter().text(rect.center_bottom(), Align2::CENTER_BOTTOM, caption, font, marked.unwrap_or(theme::DIM));
        let about = |ui: &mut Ui| match name.and_then(|name| Pose::named(name).ok()) {
            Some(posture) => _ = ui.label(posture.about()),
            None => _ = ui.label("As its file has it stand"),
        };
        response.on_hover_ui(about).clicked()
    }
}
