//! A page's layout in the pixels of one picture of it.

use super::ComicPage;
use crate::regions::{between, overlap};
use glam::{DVec2, UVec2};
use inkband_look::{Color, LineColor, LineKind};
use inkband_page::{PanelShape, Polygon};
use inkband_plan::Region;
use inkband_print::lightness;

/// Paper is lighter than this, and the ink of frames darker than `1 - LIGHT`.
const LIGHT: f32 = 0.7;

pub(crate) struct PixelPage<'a> {
    pub page: &'a ComicPage,
    /// The page with its bleed. All regions and points are counted from its corner.
    pub whole: Region,
    /// The height that a look's lengths refer to.
    pub look_height: f32,
    /// As the page's panels.
    pub panels: Vec<PixelPanel>,
    /// Of the margins and gutters; `None` is transparent.
    pub paper: Option<Color>,
    /// Of the frames.
    pub ink: Color,
}

/// Its corners and its frame's width are whole pixels, so that upright frames are crisp and all alike.
pub(crate) struct PixelPanel {
    pub outline: Polygon,
    /// The same with the bare margin round it.
    pub surround: Polygon,
    pub border: f64,
    /// What its camera fills.
    pub view: Region,
    /// The box round `surround`, or at least `view`.
    pub area: Region,
    pub break_area: Option<Polygon>,
}

impl<'a> PixelPage<'a> {
    /// `trim` is the size of the page itself, and `bleed` what is added on each side.
    pub fn new(page: &'a ComicPage, trim: [u32; 2], bleed: u32) -> Self {
        let (layout, trim) = (&page.layout, UVec2::from(trim));
        let (scale, whole) = (trim.as_dvec2() / layout.size(), trim + 2 * bleed);
        let whole = Region { x: 0, y: 0, width: whole.x, height: whole.y };
        let to_pixels = |point: DVec2| (point * scale).round() + f64::from(bleed);
        let width = |length: f64| if length > 0.0 { (length * scale.y).round().max(1.0) } else { 0.0 };
        let panel = |shape: &PanelShape| {
            let outline = shape.outline.map(to_pixels);
            let surround = outline.grown(width(shape.gap));
            let [low, high] = shape.bounds.map(|corner| to_pixels(corner).as_uvec2());
            let low = low.min(trim + bleed - 1);
            let size = high.saturating_sub(low).max(UVec2::ONE);
            let view = Region { x: low.x, y: low.y, width: size.x, height: size.y };
            let area = crate::regions::union(pixels_of(&surround, whole).into_iter().chain([view])).unwrap_or(view);
            let break_area = shape.break_area.as_ref().map(|area| area.map(to_pixels));
            PixelPanel { outline, surround, border: width(shape.border), view, area, break_area }
        };
        let (look, style) = (&page.look.0, page.look.0.style(&[]));
        let paper = Some(style.shading.paper).filter(|paper| lightness(paper.0) > LIGHT).unwrap_or(Color([255; 3]));
        let ink = match style.lines.and_then(|lines| lines.of(LineKind::Silhouette)).map(|line| line.color) {
            Some(LineColor::Color(color)) if lightness(color.0) < 1.0 - LIGHT => color,
            _ => Color([0; 3]),
        };
        Self {
            page,
            whole,
            look_height: (layout.look_height() * scale.y) as f32,
            panels: layout.panels.iter().map(panel).collect(),
            paper: page.background.or(look.background.map(|_| paper)),
            ink: page.border_color.unwrap_or(ink),
        }
    }
}

/// The pixels of `whole` that the box round a polygon touches.
pub(super) fn pixels_of(polygon: &Polygon, whole: Region) -> Option<Region> {
    let [low, high] = polygon.bounds();
    overlap(between(low.floor().as_uvec2(), high.ceil().as_uvec2())?, whole)
}
