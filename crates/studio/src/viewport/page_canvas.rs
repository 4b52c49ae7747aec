//! The pictures of a page. While one panel changes, only that panel is drawn, over the last picture of the whole.

use eframe::egui::{Color32, ColorImage, Context, Painter, Pos2, Rect, TextureHandle, TextureOptions, pos2};
use inkband::{ComicPage, Renderer, View};
use std::{sync::Arc, time::Duration};

/// What is to be drawn of a page.
#[derive(Clone, Copy, PartialEq)]
pub enum PagePart {
    Whole,
    Panel(usize),
    /// The whole, with no small picture first, since what is on show is nearly right.
    Rest,
}

#[derive(Clone)]
pub struct PageRequest {
    pub page: Arc<ComicPage>,
    /// Of the whole page, in pixels.
    pub size: [u32; 2],
    /// What the viewport shows, in shares of the page.
    pub window: Rect,
    pub part: PagePart,
}

pub struct PagePicture {
    pub request: PageRequest,
    pub image: Arc<ColorImage>,
    /// What it covers, in shares of the page.
    pub area: Rect,
    pub is_full: bool,
    pub took: Duration,
}

#[derive(Default)]
pub struct PageCanvas {
    whole: Option<(PagePicture, TextureHandle)>,
    panel: Option<(PagePicture, TextureHandle)>,
    asked: Option<PageRequest>,
    is_waiting: bool,
    /// What the last picture took to draw.
    pub took: Duration,
}

impl PartialEq for PageRequest {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.page, &other.page)
            && (self.size, self.window, self.part) == (other.size, other.window, other.part)
    }
}

impl PageRequest {
    /// In shares of the page.
    pub fn area(&self) -> Rect {
        let PagePart::Panel(index) = self.part else { return self.window };
        let [width, height] = self.page.size();
        let share = |[x, y]: [f64; 2]| pos2((x / width) as f32, (y / height) as f32);
        let panel = self.page.panels().get(index).map(|panel| Rect::from_points(&panel.bounds().map(share)));
        panel.map(|panel| panel.intersect(self.window)).filter(Rect::is_positive).unwrap_or(self.window)
    }

    /// The picture at a share of its size, and the shares of the page that it covers.
    pub fn draw(&self, renderer: &mut Renderer, scale: f64) -> inkband::Result<(ColorImage, Rect)> {
        let [width, height] = self.size.map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let view = View::new().size(width, height).max_side(u32::MAX);
        let size = Pos2::from(self.page.output_size(&view)?.map(|side| side as f32)).to_vec2();
        let low = (self.area().min.to_vec2() * size).floor().min(size - eframe::egui::Vec2::splat(1.0));
        let extent = ((self.area().max.to_vec2() * size).ceil().min(size) - low).max(eframe::egui::Vec2::splat(1.0));
        let view = view.region(low.x as u32, low.y as u32, extent.x as u32, extent.y as u32);
        let picture = renderer.render_page(&self.page, &view)?;
        let image =
            ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture.rgba());
        Ok((image, Rect::from_min_size((low / size).to_pos2(), extent / size)))
    }

    /// Whether only the insides of their panels can differ.
    fn has_frames_of(&self, other: &Self) -> bool {
        let (own, others) = (self.page.panels(), other.page.panels());
        (self.size, self.window, own.len()) == (other.size, other.window, others.len())
            && self.page.look() == other.page.look()
            && own.iter().zip(others).all(|(own, other)| own.corners() == other.corners())
    }
}

impl PageCanvas {
    /// What to ask for next, on the way to a full picture of `wanted`.
    pub fn next_request(&mut self, wanted: PageRequest, chosen: usize, is_gesturing: bool) -> Option<PageRequest> {
        let is_of_it = |picture: &PagePicture| picture.is_full && Arc::ptr_eq(&picture.request.page, &wanted.page);
        let whole = self.whole.as_ref().map(|(whole, _)| whole);
        let part = match whole.filter(|whole| whole.is_full && whole.request.has_frames_of(&wanted)) {
            None => Some(PagePart::Whole),
            Some(whole) if is_of_it(whole) => None,
            Some(_) if self.panel.as_ref().is_some_and(|(panel, _)| is_of_it(panel)) => {
                (!is_gesturing).then_some(PagePart::Rest)
            }
            Some(_) => Some(PagePart::Panel(chosen)),
        };
        let request = part.map(|part| PageRequest { part, ..wanted });
        if request == self.asked {
            return None;
        }
        (self.is_waiting, self.asked) = (request.is_some(), request.clone());
        request
    }

    /// For a request that was drawn in full, or that failed.
    pub fn note_answer(&mut self, request: &PageRequest) {
        self.is_waiting &= self.asked.as_ref() != Some(request);
    }

    pub fn is_at_rest(&self) -> bool {
        !self.is_waiting
    }

    pub fn show(&mut self, ctx: &Context, picture: PagePicture) {
        let texture = ctx.load_texture("page", picture.image.clone(), TextureOptions::LINEAR);
        self.took = picture.took;
        match (picture.request.part, &self.whole) {
            (PagePart::Panel(_), Some((whole, _))) if Arc::ptr_eq(&whole.request.page, &picture.request.page) => {}
            (PagePart::Panel(_), _) => self.panel = Some((picture, texture)),
            _ => (self.whole, self.panel) = (Some((picture, texture)), None),
        }
    }

    /// The last picture of the whole.
    pub fn image(&self) -> Option<&ColorImage> {
        self.whole.as_ref().map(|(whole, _)| &*whole.image)
    }

    /// `page` is where the whole page lies on the screen.
    pub fn paint(&self, painter: &Painter, page: Rect) {
        for (picture, texture) in self.whole.iter().chain(&self.panel) {
            let [low, high] = [picture.area.min, picture.area.max].map(|share| page.lerp_inside(share.to_vec2()));
            let all = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            painter.image(texture.id(), Rect::from_min_max(low, high), all, Color32::WHITE);
        }
    }
}
