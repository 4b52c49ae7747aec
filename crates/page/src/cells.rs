//! Divides what the margins leave into cells: rows, their columns, the rows of those, and so on.
//!
//! Shares divide an upright box. Each cut then turns about its middle, and keeps its width.

use crate::measures::{Measures, length};
use crate::polygon::{HalfPlane, Polygon};
use crate::{Column, MOST_PANELS, NumberOr, Reading, Row};
use glam::DVec2;
use inkband_panel::SceneError;

/// In degrees.
pub(crate) const MOST_SLANT: f64 = 60.0;

/// A row or a column. Rows hold columns, and columns rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Part {
    pub share: f64,
    /// Of the cut after it.
    pub slant: Option<f64>,
    pub gutter: Option<f64>,
    pub parts: Vec<Part>,
}

/// The keys of a list and of a share in it, for rows and for columns.
pub(crate) const KEYS: [[&str; 2]; 2] = [["rows", "height"], ["columns", "width"]];

impl Part {
    pub fn plain(share: f64) -> Self {
        Self { share, ..Self::default() }
    }

    /// The whole page, which has at least one row.
    pub fn page(rows: &[NumberOr<Row>]) -> Self {
        let parts = if rows.is_empty() { vec![Self::plain(1.0)] } else { rows.iter().map(Self::row).collect() };
        Self { parts, ..Self::default() }
    }

    fn row(row: &NumberOr<Row>) -> Self {
        match *row {
            NumberOr::Number(share) => Self::plain(share),
            NumberOr::Table(Row { height, ref columns, slant, gutter }) => {
                Self { share: height.unwrap_or(1.0), slant, gutter, parts: columns.iter().map(Self::column).collect() }
            }
        }
    }

    fn column(column: &NumberOr<Column>) -> Self {
        match *column {
            NumberOr::Number(share) => Self::plain(share),
            NumberOr::Table(Column { width, ref rows, slant, gutter }) => {
                Self { share: width.unwrap_or(1.0), slant, gutter, parts: rows.iter().map(Self::row).collect() }
            }
        }
    }
}

/// A place for one panel.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    /// Its row, its column in that, and so on.
    pub path: Vec<usize>,
    /// Its corners, before any cut is tilted.
    pub upright: [DVec2; 2],
    /// What bounds it, beside the margins.
    pub cuts: Vec<HalfPlane>,
}

/// The cut between two rows or two columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Gutter {
    /// Of its middle line.
    pub ends: [DVec2; 2],
    /// Across it.
    pub width: f64,
    /// Whether it parts rows, and not columns.
    pub is_level: bool,
    /// Of the row or column before it.
    pub(crate) path: Vec<usize>,
    /// What it turns about.
    pub(crate) middle: DVec2,
    /// The way in which its rows or columns follow each other, and the same turned by its slant.
    pub(crate) along: DVec2,
    pub(crate) normal: DVec2,
    /// Of the two that it parts.
    pub(crate) lengths: [f64; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// In reading order.
    pub cells: Vec<Cell>,
    pub gutters: Vec<Gutter>,
}

/// The way in which the parts of a list follow each other, by how deep it lies.
pub(crate) fn direction(depth: usize, reading: Reading) -> DVec2 {
    match (depth % 2, reading) {
        (0, _) => DVec2::Y,
        (_, Reading::LeftToRight) => DVec2::X,
        (_, Reading::RightToLeft) => DVec2::NEG_X,
    }
}

/// A mistake at one of a part's keys, or at the part itself.
fn fault(path: &[usize], key: Option<&str>, why: impl ToString) -> SceneError {
    let steps = path.iter().enumerate().flat_map(|(depth, index)| [KEYS[depth % 2][0].into(), index.to_string()]);
    let keys = ["page".into()].into_iter().chain(steps).chain(key.map(String::from)).collect();
    SceneError { keys, message: why.to_string() }
}

impl Grid {
    pub fn new(page: &Part, measures: &Measures) -> Result<Self, SceneError> {
        let mut grid = Self::default();
        grid.divide(&page.parts, Cell { path: Vec::new(), upright: measures.live, cuts: Vec::new() }, measures)?;
        Ok(grid)
    }

    fn divide(&mut self, parts: &[Part], whole: Cell, measures: &Measures) -> Result<(), SceneError> {
        let outline = Polygon::rectangle(measures.live).clipped(whole.cuts.iter().copied());
        if outline.area() < 1e-6 * measures.size.min_element().powi(2) {
            return Err(fault(&whole.path, None, "nothing is left of it; make it larger, or slant its cuts less"));
        }
        if self.cells.len() + parts.len().max(1) > MOST_PANELS {
            return Err(fault(&whole.path, None, format!("a page has at most {MOST_PANELS} cells")));
        }
        if parts.is_empty() {
            self.cells.push(whole);
            return Ok(());
        }
        let (depth, [low, high]) = (whole.path.len(), whole.upright);
        let (along, is_level) = (direction(depth, measures.reading), depth % 2 == 0);
        let path_of = |index: usize| [&whole.path[..], &[index]].concat();
        for (index, part) in parts.iter().enumerate() {
            check(part, &path_of(index), index + 1 == parts.len())?;
        }
        let gutter = |part: &Part| part.gutter.unwrap_or(measures.gutters[usize::from(is_level)]);
        let extent = (high - low).dot(along.abs());
        let free = extent - parts[..parts.len() - 1].iter().map(gutter).sum::<f64>();
        if free <= 0.0 {
            let key = KEYS[depth % 2][0];
            return Err(fault(&whole.path, Some(key), format!("the gutters leave no room for these {key}")));
        }
        let unit = free / parts.iter().map(|part| part.share).sum::<f64>();
        let across = (high - low) * along.perp().abs() / 2.0;
        let (mut start, mut cuts) = (low.midpoint(high) - along * extent / 2.0, whole.cuts.clone());
        for (index, part) in parts.iter().enumerate() {
            let end = start + along * part.share * unit;
            let upright = [start.min(end) - across, start.max(end) + across];
            let mut cell = Cell { path: path_of(index), upright, cuts: cuts.clone() };
            if let Some(next) = parts.get(index + 1) {
                let (width, turn) = (gutter(part), DVec2::from_angle(-part.slant.unwrap_or(0.0).to_radians()));
                let (middle, normal) = (end + along * width / 2.0, turn.rotate(along));
                cell.cuts.push(HalfPlane { point: middle - normal * width / 2.0, normal });
                let ends = chord(&Polygon::rectangle(measures.live).clipped(cuts.iter().copied()), middle, normal);
                let lengths = [part.share * unit, next.share * unit];
                self.gutters.push(Gutter {
                    ends,
                    width,
                    is_level,
                    path: path_of(index),
                    middle,
                    along,
                    normal,
                    lengths,
                });
                cuts.push(HalfPlane { point: middle + normal * width / 2.0, normal: -normal });
                start = end + along * width;
            }
            self.divide(&part.parts, cell, measures)?;
        }
        Ok(())
    }
}

fn check(part: &Part, path: &[usize], is_last: bool) -> Result<(), SceneError> {
    let [list, share] = KEYS[(path.len() - 1) % 2];
    let after = [("slant", part.slant), ("gutter", part.gutter)].into_iter().find(|(_, value)| value.is_some());
    if !(1e-6..=1e6).contains(&part.share) {
        Err(fault(path, Some(share), "a share must be above 0, and at most a million"))
    } else if let Some((key, _)) = after.filter(|_| is_last) {
        Err(fault(path, Some(key), format!("`{key}` is for the cut that follows, and the last of the {list} has none")))
    } else if !part.slant.is_none_or(|slant| slant.abs() <= MOST_SLANT) {
        Err(fault(path, Some("slant"), format!("a slant must be from -{MOST_SLANT} to {MOST_SLANT} degrees")))
    } else {
        let width = length(&[], part.gutter.unwrap_or(0.0));
        width.map(drop).map_err(|wrong| fault(path, Some("gutter"), wrong.message))
    }
}

/// The part of the line through `middle` that lies in a convex polygon.
fn chord(polygon: &Polygon, middle: DVec2, normal: DVec2) -> [DVec2; 2] {
    let way = normal.perp();
    let turned = polygon.map(|corner| DVec2::new((corner - middle).dot(way), (corner - middle).dot(normal)));
    let ends = turned.crossings(0.0).map(|at| [at; 2]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]);
    ends.unwrap_or_default().map(|at| middle + way * at)
}
