//! Small pictures from the real renderer: the open model in each built-in look, and a swatch of each pattern.

use crate::{
    Studio,
    files::Intent,
    flags::{self, Flag},
    theme,
};
use eframe::egui::{
    Align2, ColorImage, Context, Image, Role, ScrollArea, Sense, Stroke, StrokeKind, TextStyle, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, vec2,
};
use inkband::{Look, Model, Renderer, View};
use inkband_look::{BUILT_IN, VERSION, Value};
use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

/// Of a thumbnail, in points.
const THUMBNAIL: Vec2 = vec2(72.0, 58.0);
/// Lines and dots scale with the picture, and at a thumbnail's size would vanish.
const BOLDER: f64 = 3.5;

type ThumbnailRequest = (Arc<Model>, Vec<Flag>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PreviewOf {
    Look(&'static str),
    Pattern(&'static str),
}

pub struct Previews {
    requests: Sender<ThumbnailRequest>,
    replies: Receiver<(PreviewOf, ColorImage)>,
    asked: Option<ThumbnailRequest>,
    textures: HashMap<PreviewOf, TextureHandle>,
}

impl Previews {
    pub fn new(ctx: &Context) -> Self {
        let ((requests, their_requests), (their_replies, replies), ctx) =
            (mpsc::channel(), mpsc::channel(), ctx.clone());
        thread::spawn(move || {
            draw_all(&their_requests, |subject, picture| {
                let size = [picture.width(), picture.height()].map(|side| side as usize);
                _ = their_replies.send((subject, ColorImage::from_rgba_unmultiplied(size, picture.rgba())));
                ctx.request_repaint();
            });
        });
        Self { requests, replies, asked: None, textures: HashMap::new() }
    }

    pub fn poll(&mut self, ctx: &Context) {
        for (subject, image) in self.replies.try_iter() {
            self.textures.insert(subject, ctx.load_texture("preview", image, TextureOptions::LINEAR));
        }
    }

    pub fn pattern(&self, name: &'static str) -> Option<&TextureHandle> {
        self.textures.get(&PreviewOf::Pattern(name))
    }

    fn request(&mut self, model: &Arc<Model>, flags: Vec<Flag>) {
        if !self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, model) && asked.1 == flags) {
            self.asked = Some((model.clone(), flags.clone()));
            _ = self.requests.send((model.clone(), flags));
        }
    }
}

fn draw_all(requests: &Receiver<ThumbnailRequest>, deliver: impl Fn(PreviewOf, inkband::Picture)) {
    let mut renderer = Renderer::new();
    let patterns = inkband_look::key("halftone.pattern").map_or(&[][..], |key| key.kind.words());
    for &name in patterns {
        swatch(&mut renderer, name).into_iter().for_each(|picture| deliver(PreviewOf::Pattern(name), picture));
    }
    let mut next = requests.recv().ok();
    while let Some((model, flags)) = next.take() {
        for name in BUILT_IN.iter().map(|look| look.name) {
            // What stops a thumbnail stops the viewport too, and is shown there.
            let picture = bolder(name).and_then(|look| renderer.render(&model, &look, &flags::view(&flags)));
            picture.into_iter().for_each(|picture| deliver(PreviewOf::Look(name), picture));
            next = requests.try_iter().last();
            if next.is_some() {
                break;
            }
        }
        next = next.or_else(|| requests.recv().ok());
    }
}

/// Part of a ball, from light to shade.
fn swatch(renderer: &mut Renderer, pattern: &str) -> inkband::Result<inkband::Picture> {
    // These have one grain a cell.
    let tiling = if ["bayer", "noise", "sand"].contains(&pattern) { 16 } else { 5 };
    let look = Look::parse(&format!(
        "shading.paint = 0\nlights = [{{ direction = [-0.6, 0.6, 0.5] }}]\n\
         halftone = {{ pattern = '{pattern}', tiling = {tiling}, ink = '#000', range = [-0.25, 0.95] }}"
    ))?;
    renderer.render(&Model::load("builtin:sphere")?, &look, &View::new().size(72, 72).ortho(None).zoom(2.2))
}

fn bolder(name: &str) -> inkband::Result<Look> {
    let look = Look::named(name)?;
    let inner = inkband_look::Look::named(name).unwrap_or_default();
    let screens = (0..).map(|index| format!("screens.{index}")).take(match inner.written("screens") {
        Some(Value::Tables(screens)) => screens.len(),
        _ => 0,
    });
    let screens = screens.chain(inner.written("halftone").map(|_| "halftone".into()));
    let tilings = screens.map(|screen| (format!("{screen}.tiling"), 1.0 / (2.0 * BOLDER)));
    let widths = inner.written("lines").map(|_| ("lines.width".to_string(), BOLDER));
    let settings = tilings.chain(widths).filter_map(|(key, factor)| match inner.value(&key)? {
        Value::Number(number) => Some(format!("{key}={}", number * factor)),
        _ => None,
    });
    look.with(settings.collect::<Vec<_>>())
}

impl Studio {
    /// The built-in looks, in a row.
    pub(crate) fn gallery(&mut self, ui: &mut Ui) {
        let is_still =
            self.canvas.is_at_rest() && self.playback.is_none() && !ui.input(|input| input.pointer.any_down());
        if let Some(picture) = self.canvas.picture.as_ref().filter(|_| is_still) {
            let size = (THUMBNAIL * ui.pixels_per_point()).round();
            let flags = [&picture.request.flags[..], &[Flag::Size([size.x as u32, size.y as u32])]].concat();
            self.previews.request(&picture.request.model, flags);
        }
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                let count = BUILT_IN.len() as f32;
                let gap =
                    ((ui.clip_rect().width() - 8.0 - count * THUMBNAIL.x) / (count - 1.0)).floor().clamp(4.0, 14.0);
                ui.spacing_mut().item_spacing.x = gap;
                for look in BUILT_IN {
                    if self.thumbnail(ui, look.name, look.about()) {
                        let is_another = self.look.built_in().is_some_and(|name| name != look.name);
                        self.intend(if is_another {
                            Intent::Restyle(look.name)
                        } else {
                            Intent::BuiltIn(look.name, VERSION)
                        });
                    }
                }
            })
        });
    }

    fn thumbnail(&self, ui: &mut Ui, name: &'static str, about: &str) -> bool {
        let (rect, response) = ui.allocate_exact_size(THUMBNAIL + vec2(0.0, 18.0), Sense::click());
        let (picture, is_open) = (
            rect.with_max_y(rect.top() + THUMBNAIL.y),
            self.uses_look() && self.look.built_in() == Some(name) && self.look.version() == VERSION,
        );
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, format!("Look {name}")));
        ui.painter().rect_filled(picture, theme::CORNER, theme::DIM);
        if let Some(texture) = self.previews.textures.get(&PreviewOf::Look(name)) {
            Image::new(texture).corner_radius(theme::CORNER).paint_at(ui, picture);
        }
        let is_pointed_at = response.hovered() || response.has_focus();
        let color = if is_open {
            theme::ACCENT
        } else if is_pointed_at {
            theme::BRIGHT
        } else {
            theme::DIM
        };
        if is_open || is_pointed_at {
            ui.painter().rect_stroke(picture, theme::CORNER, Stroke::new(2.5, color), StrokeKind::Inside);
        }
        ui.painter().text(
            rect.center_bottom(),
            Align2::CENTER_BOTTOM,
            name,
            TextStyle::Small.resolve(ui.style()),
            color,
        );
        response.on_hover_text(about).clicked()
    }
}
