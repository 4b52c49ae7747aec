//! Where each panel lies: in a cell, in a shape of its own, or inset in another.

use crate::cells::{Cell, Grid, Gutter, Part};
use crate::measures::{LONGEST, Measures, length};
use crate::polygon::{HalfPlane, Polygon, distance};
use crate::{Bleed, Edge, PageSpec, PanelEntry};
use glam::DVec2;
use inkband_panel::SceneError;

/// The most panels on one page, and the most cells.
pub const MOST_PANELS: usize = 1000;
const MOST_CORNERS: usize = 256;
/// In millimetres. A panel that bleeds runs this far off the page, which no printed bleed reaches.
const WIDEST_BLEED: f64 = 101.0;
const WAYS: [DVec2; 4] = [DVec2::NEG_X, DVec2::X, DVec2::NEG_Y, DVec2::Y];

/// A page's geometry. Points are from its top left corner, with y down, in millimetres or in pixels as its size is.
#[derive(Clone, Debug)]
pub struct Layout {
    /// One for each `[[panels]]` entry, and then one for each cell that is left over.
    pub panels: Vec<PanelShape>,
    /// Each cut between rows or columns.
    pub gutters: Vec<Gutter>,
    pub(crate) measures: Measures,
    pub(crate) parts: Part,
    /// How many of the panels the file lists.
    pub(crate) entries: usize,
}

/// Where one panel lies.
#[derive(Clone, Debug)]
pub struct PanelShape {
    /// The outside of its frame. Where it bleeds, this lies far off the page.
    pub outline: Polygon,
    /// The corners of the box round what the page shows of it, which its camera fills.
    pub bounds: [DVec2; 2],
    /// Its frame's width.
    pub border: f64,
    /// The bare margin round it.
    pub gap: f64,
    /// If models break out of it: how far they may go.
    pub break_area: Option<Polygon>,
    pub(crate) cell: Option<Cell>,
}

impl PanelShape {
    /// Whether it fills a cell, and so can be cut.
    pub fn is_cell(&self) -> bool {
        self.cell.is_some()
    }
}

impl Layout {
    /// Lays a page out, and checks all of it that needs no other file.
    pub fn new(spec: &PageSpec) -> Result<Self, SceneError> {
        if spec.panels.len() > MOST_PANELS {
            let keys = ["panels", &MOST_PANELS.to_string()];
            return Err(SceneError::at(&keys, format!("a page has at most {MOST_PANELS} panels")));
        }
        let (measures, parts) = (Measures::new(&spec.page)?, Part::page(&spec.page.rows));
        let Grid { cells, gutters } = Grid::new(&parts, &measures)?;
        let (count, mut cells) = (cells.len(), cells.into_iter());
        let (mut panels, mut host) = (Vec::new(), None);
        for (index, entry) in spec.panels.iter().enumerate() {
            let placer = Placer { index, entry, measures: &measures };
            let panel = placer.place(host, || {
                cells.next().ok_or_else(|| {
                    let (number, cells) = (index + 1, if count == 1 { "cell" } else { "cells" });
                    let advice = "add to them, or give this panel a `shape` or an `inset`";
                    placer
                        .fault(&[], format!("panel {number} has no cell, since `rows` makes {count} {cells}; {advice}"))
                })
            })?;
            host = if entry.inset.is_some() { host } else { Some(panel.bounds) };
            panels.push(panel);
        }
        // A page of free shapes alone has no cell that it did not ask for.
        for cell in cells.filter(|_| !spec.page.rows.is_empty() || spec.panels.is_empty()) {
            let placer = Placer { index: panels.len(), entry: &PanelEntry::default(), measures: &measures };
            panels.push(placer.place(None, || Ok(cell))?);
        }
        Ok(Self { panels, gutters, measures, parts, entries: spec.panels.len() })
    }

    /// The page's width and height; of both pages, for a spread.
    pub fn size(&self) -> DVec2 {
        self.measures.size
    }

    /// Whether it is a strip that is scrolled, and so is measured in pixels.
    pub fn is_strip(&self) -> bool {
        self.measures.is_in_pixels
    }

    /// The height that a look's lengths refer to.
    pub fn look_height(&self) -> f64 {
        if self.is_strip() { 1.6 * self.size().x } else { self.size().y }
    }

    /// The panels from the bottom up: the cells that are left over, and then the others in their order.
    pub fn stacking(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (self.entries..self.panels.len()).chain(0..self.entries)
    }

    /// The topmost panel at a point.
    pub fn panel_at(&self, point: DVec2) -> Option<usize> {
        self.stacking().rfind(|&index| self.panels[index].outline.contains(point))
    }

    /// The nearest gutter that a point lies in, or within `reach` of.
    pub fn gutter_at(&self, point: DVec2, reach: f64) -> Option<usize> {
        let apart = self.gutters.iter().map(|gutter| distance(gutter.ends, point) - gutter.width / 2.0).enumerate();
        apart.filter(|&(_, apart)| apart <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

/// Places one entry.
struct Placer<'a> {
    index: usize,
    entry: &'a PanelEntry,
    measures: &'a Measures,
}

impl Placer<'_> {
    fn fault(&self, keys: &[&str], why: impl ToString) -> SceneError {
        SceneError::at(&[&["panels", &self.index.to_string()], keys].concat(), why)
    }

    /// `host` is the box that an inset lies in.
    fn place(
        &self,
        host: Option<[DVec2; 2]>,
        next_cell: impl FnOnce() -> Result<Cell, SceneError>,
    ) -> Result<PanelShape, SceneError> {
        let (entry, measures) = (self.entry, self.measures);
        let given = |key, value: f64| length(&["panels", &self.index.to_string(), key], value);
        let border = given("border", entry.border.unwrap_or(measures.border))?;
        let (outline, cell) = match (&entry.shape, &entry.inset) {
            (Some(_), Some(_)) => return Err(self.fault(&["inset"], "`inset` and `shape` both place it; keep one")),
            (Some(corners), None) => (self.shape(corners)?, None),
            (None, Some(shares)) => (self.inset(shares, host)?, None),
            (None, None) => {
                let cell = next_cell()?;
                (self.bled(&cell, border)?, Some(cell))
            }
        };
        if cell.is_none() && entry.bleed.is_some() {
            return Err(self.fault(&["bleed"], "`bleed` is for a cell; put this panel's corners beyond the page"));
        }
        let shown = outline.within([DVec2::ZERO, measures.size]);
        if shown.area() < 1e-6 * measures.size.min_element().powi(2) {
            let key = if entry.shape.is_some() { "shape" } else { "inset" };
            return Err(self.fault(&[key], "none of it lies on the page"));
        }
        let gap = given("gap", entry.gap.unwrap_or(if cell.is_some() { 0.0 } else { measures.gutters[0] / 2.0 }))?;
        Ok(PanelShape {
            break_area: self.break_area(&outline, border)?,
            bounds: shown.bounds().map(|corner| corner.clamp(DVec2::ZERO, measures.size) + 0.0),
            outline,
            border,
            gap,
            cell,
        })
    }

    fn shape(&self, corners: &[Vec<f64>]) -> Result<Polygon, SceneError> {
        if !(3..=MOST_CORNERS).contains(&corners.len()) {
            return Err(self.fault(&["shape"], format!("a shape has from 3 to {MOST_CORNERS} corners")));
        }
        let corner = |(index, corner): (usize, &Vec<f64>)| match corner[..] {
            [x, y] if x.abs() <= 2.0 * LONGEST && y.abs() <= 2.0 * LONGEST => Ok(DVec2::new(x, y)),
            _ => Err(self.fault(&["shape", &index.to_string()], "a corner must be two numbers, near the page")),
        };
        let shape = Polygon(corners.iter().enumerate().map(corner).collect::<Result<_, _>>()?).map(|corner| corner);
        match shape.crosses_itself() {
            true => Err(self.fault(&["shape"], "its sides cross; list the corners in their order round it")),
            false => Ok(shape),
        }
    }

    fn inset(&self, shares: &[f64], host: Option<[DVec2; 2]>) -> Result<Polygon, SceneError> {
        let [low, high] = host.ok_or_else(|| self.fault(&["inset"], "an inset needs a panel before it to lie in"))?;
        match *shares {
            [x, y, width, height] if shares.iter().all(|share| share.abs() <= 4.0) && width.min(height) > 0.0 => {
                let corners = [DVec2::new(x, y), DVec2::new(x + width, y + height)];
                Ok(Polygon::rectangle(corners.map(|corner| low + corner * (high - low))))
            }
            _ => {
                let why = "it must be x, y, width and height as shares of the panel, as in [0.6, 0.1, 0.35, 0.4]";
                Err(self.fault(&["inset"], why))
            }
        }
    }

    /// A cell, with the margins taken away on the sides where it bleeds.
    fn bled(&self, cell: &Cell, border: f64) -> Result<Polygon, SceneError> {
        let Measures { live, size, .. } = *self.measures;
        let reach = |[low, high]: [DVec2; 2], way: DVec2| low.dot(way).max(high.dot(way));
        let meets_margin = |way: &DVec2| reach(live, *way) - reach(cell.upright, *way) < 1e-6;
        let mut ways: Vec<DVec2> = Vec::new();
        match &self.entry.bleed {
            Some(Bleed::All(true)) => ways.extend(WAYS.into_iter().filter(meets_margin)),
            Some(Bleed::Sides(sides)) => {
                for (index, &side) in sides.iter().enumerate() {
                    let (before, why) = (ways.len(), "the panel does not meet the margin on this side");
                    ways.extend(self.measures.ways(side).iter().copied().filter(meets_margin));
                    if ways.len() == before {
                        return Err(self.fault(&["bleed", &index.to_string()], why));
                    }
                }
            }
            Some(Bleed::All(false)) | None => {}
        }
        let beyond = if self.measures.is_in_pixels { size.min_element() } else { WIDEST_BLEED } + 2.0 * border;
        let opened = ways.into_iter().fold(live, |[low, high], way| {
            let edge = (reach([DVec2::ZERO, size], way) + beyond) * way + low * way.perp().abs();
            [low.min(edge), high.max(edge)]
        });
        Ok(Polygon::rectangle(opened).clipped(cell.cuts.iter().copied()))
    }

    /// All that lies within the frame on the sides that hold the models back.
    fn break_area(&self, outline: &Polygon, border: f64) -> Result<Option<Polygon>, SceneError> {
        let open: Vec<DVec2> = match (&self.entry.break_sides, self.entry.break_out.is_empty()) {
            (Some(_), true) => return Err(self.fault(&["break_sides"], "it needs `break_out`, which names models")),
            (None, true) => return Ok(None),
            (Some(sides), _) => sides.iter().flat_map(|&side: &Edge| self.measures.ways(side)).copied().collect(),
            (None, _) => WAYS.into(),
        };
        let hull = if outline.is_convex() { outline.clone() } else { Polygon::rectangle(outline.bounds()) };
        let holds = |side: &HalfPlane| open.iter().all(|way| side.normal.dot(*way) < std::f64::consts::FRAC_1_SQRT_2);
        let inside = |side: HalfPlane| HalfPlane { point: side.point - side.normal * border, ..side };
        let all = Polygon::rectangle([-self.measures.size, 2.0 * self.measures.size]);
        Ok(Some(all.clipped(hull.half_planes().filter(holds).map(inside))))
    }
}
