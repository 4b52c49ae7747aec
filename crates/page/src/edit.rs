//! Changes to a page file's text, as a pointer asks for them. They write `rows` anew, and leave all else as it is.
//!
//! Points are those of a [`Layout`], and numbers are places in its lists. A change that would spoil the page is refused.

use crate::cells::{Gutter, KEYS, MOST_SLANT, Part, direction};
use crate::{Layout, PageSpec};
use glam::DVec2;
use inkband_look::Error;
use inkband_panel::SceneText;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

/// No change leaves a row or a column under this share of what it and its neighbour have together.
const LEAST_SHARE: f64 = 0.04;
/// A cut that is drawn within so many degrees of level or upright is meant to be so.
const STRAIGHT: f64 = 1.5;

/// The layout of a page file's text.
pub fn layout(text: &str) -> Result<Layout, Error> {
    let source = SceneText::new("page", text)?;
    Layout::new(&PageSpec::read(&source)?).map_err(|fault| source.error(fault))
}

/// Slides a gutter until it passes through a point, or as near as it can. Only the two parts beside it change.
pub fn move_gutter(text: &str, gutter: usize, to: DVec2) -> Result<String, Error> {
    change_gutter(text, gutter, |gutter, pair| {
        let ([before, after], shares) = (gutter.lengths, pair[0].share + pair[1].share);
        let moved = (to - gutter.middle).dot(gutter.normal) / gutter.along.dot(gutter.normal);
        pair[0].share = rounded(shares * ((before + moved) / (before + after)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE));
        pair[1].share = rounded(shares - pair[0].share);
    })
}

/// Turns a gutter about its middle until it points at a point.
pub fn tilt_gutter(text: &str, gutter: usize, to: DVec2) -> Result<String, Error> {
    change_gutter(text, gutter, |gutter, pair| pair[0].slant = slant(gutter.along, to - gutter.middle))
}

/// Cuts a panel's cell in two along the line through two points. The second part gets a copy of the panel.
pub fn cut(text: &str, panel: usize, [from, to]: [DVec2; 2]) -> Result<String, Error> {
    let mut layout = layout(text)?;
    let cell = layout.panels.get(panel).and_then(|panel| panel.cell.clone());
    let cell = cell.ok_or_else(|| Error::new("only a panel that fills a cell can be cut"))?;
    let way = (to - from).try_normalize().ok_or_else(|| Error::new("a cut needs two points"))?;
    let (is_level, [low, high]) = (way.x.abs() >= way.y.abs(), cell.upright);
    let along = direction(usize::from(!is_level), layout.measures.reading);
    let (extent, gutter) = ((high - low).dot(along.abs()), layout.measures.gutters[usize::from(is_level)]);
    let from_middle = (from - low.midpoint(high)).perp_dot(way) / along.perp_dot(way);
    let first = 0.5 + from_middle / (extent - gutter);
    if extent <= gutter || !(LEAST_SHARE..=1.0 - LEAST_SHARE).contains(&first) {
        return Err(Error::new("the cut must cross the panel, and leave room on both sides"));
    }
    let halves = |whole: f64| {
        [
            Part { slant: slant(along, way), ..Part::plain(rounded(whole * first)) },
            Part::plain(rounded(whole * (1.0 - first))),
        ]
    };
    let (siblings, index) = siblings(&mut layout.parts, &cell.path);
    if (cell.path.len() % 2 == 1) == is_level {
        // The new gutter is taken from this part alone, so that its neighbours stay where they are.
        let Part { share, slant, gutter: after, .. } = siblings[index];
        let [first, second] = halves(share * (extent - gutter) / extent);
        siblings.splice(index..=index, [first, Part { slant, gutter: after, ..second }]);
    } else {
        siblings[index].parts = halves(2.0).into();
    }
    // Its insets stay with the first part.
    let spec = PageSpec::parse("page", text)?;
    let insets = spec.panels.iter().skip(panel + 1).take_while(|entry| entry.inset.is_some()).count();
    written(text, &layout.parts, |document| copy_panel(document, panel, panel + 1 + insets))
}

fn change_gutter(text: &str, gutter: usize, change: impl FnOnce(&Gutter, &mut [Part])) -> Result<String, Error> {
    let Layout { gutters, mut parts, .. } = layout(text)?;
    let gutter = gutters.get(gutter).ok_or_else(|| Error::new("the page has no such gutter"))?;
    let (siblings, index) = siblings(&mut parts, &gutter.path);
    change(gutter, &mut siblings[index..]);
    written(text, &parts, |_| ())
}

/// The list that holds the part at a path, and its place there.
fn siblings<'a>(page: &'a mut Part, path: &[usize]) -> (&'a mut Vec<Part>, usize) {
    let (above, own) = path.split_at(path.len() - 1);
    (&mut above.iter().fold(page, |part, &index| &mut part.parts[index]).parts, own[0])
}

/// Of a cut that runs one `way`, between parts that follow each other `along` another.
fn slant(along: DVec2, way: DVec2) -> Option<f64> {
    let degrees = (way.dot(along) / way.dot(along.perp())).atan().to_degrees();
    (degrees.abs() >= STRAIGHT).then(|| (10.0 * degrees.clamp(-MOST_SLANT, MOST_SLANT)).round() / 10.0)
}

/// To four figures.
fn rounded(share: f64) -> f64 {
    format!("{share:.3e}").parse().unwrap_or(share)
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

fn list(parts: &[Part], depth: usize) -> Array {
    let entry = |part: &Part| {
        if depth > 0 && *part == Part::plain(part.share) {
            return number(part.share);
        }
        let inner = (!part.parts.is_empty()).then(|| (KEYS[(depth + 1) % 2][0], list(&part.parts, depth + 1).into()));
        let numbers = [("slant", part.slant), ("gutter", part.gutter)];
        let after = numbers.into_iter().filter_map(|(key, value)| Some((key, number(value?))));
        let keys = [(KEYS[depth % 2][1], number(part.share))].into_iter().chain(inner).chain(after);
        keys.collect::<InlineTable>().into()
    };
    parts.iter().map(entry).collect()
}

/// The text with these rows and one more change, if it is still a page.
fn written(text: &str, page: &Part, change: impl FnOnce(&mut DocumentMut)) -> Result<String, Error> {
    let mut document: DocumentMut = text.parse().map_err(|error| Error::new(format!("{error}")))?;
    let mut rows = list(&page.parts, 0);
    rows.iter_mut().for_each(|row| row.decor_mut().set_prefix("\n  "));
    rows.set_trailing_comma(true);
    rows.set_trailing("\n");
    let place = &mut document["page"]["rows"];
    if let Some(earlier) = place.as_value() {
        *rows.decor_mut() = earlier.decor().clone();
    }
    *place = Item::Value(rows.into());
    change(&mut document);
    let changed = document.to_string();
    let changed = if text.contains("\r\n") { changed.replace("\r\n", "\n").replace('\n', "\r\n") } else { changed };
    layout(&changed).map(|_| changed)
}

/// The copy lacks what may not suit its new place.
fn copy_panel(document: &mut DocumentMut, from: usize, to: usize) {
    let copy = |mut panel: InlineTable| {
        if panel.get("bleed").is_some_and(Value::is_array) {
            panel.remove("bleed");
        }
        panel.decor_mut().clear();
        panel
    };
    match document.get_mut("panels") {
        Some(Item::ArrayOfTables(panels)) if from < panels.len() => {
            let mut all: Vec<_> = std::mem::take(panels).into_iter().collect();
            all.insert(to, copy(all[from].clone().into_inline_table()).into_table());
            panels.extend(all);
        }
        Some(Item::Value(Value::Array(panels))) => {
            if let Some(panel) = panels.get(from).and_then(Value::as_inline_table).cloned() {
                panels.insert(to, copy(panel));
            }
        }
        _ => {}
    }
}
