//! Changes to a page file's text, as a pointer asks for them. They rewrite only the rows and columns that change.
//!
//! Points are those of a [`Layout`], and numbers are places in its lists. A change that would spoil the page is refused.

use crate::cells::{Gutter, KEYS, MOST_SLANT, Part, direction};
use crate::{Layout, PageSpec, splice};
use glam::DVec2;
use inkband_look::Error;
use inkband_look::toml_text::{self, Step};
use inkband_panel::SceneText;
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Value};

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
        let first = shares * ((before + moved) / (before + after)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        // Both to the same decimal place, so that their sum does not drift in a long drag.
        let decimals = (3.0 - shares.log10().floor()).max(0.0) as usize;
        let short = |share: f64| format!("{share:.decimals$}").parse().unwrap_or(share);
        pair[0].share = short(first);
        pair[1].share = short(shares - pair[0].share);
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
    written(text, &layout.parts, |text| copy_panel(&text, panel, panel + 1 + insets).unwrap_or(text))
}

fn change_gutter(text: &str, gutter: usize, change: impl FnOnce(&Gutter, &mut [Part])) -> Result<String, Error> {
    let Layout { gutters, mut parts, .. } = layout(text)?;
    let gutter = gutters.get(gutter).ok_or_else(|| Error::new("the page has no such gutter"))?;
    let (siblings, index) = siblings(&mut parts, &gutter.path);
    change(gutter, &mut siblings[index..]);
    written(text, &parts, |text| text)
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

/// The entries for `parts`, with all that still holds of the list that was written for `before`.
fn list(parts: &[Part], depth: usize, (before, written): (&[Part], Option<&Array>)) -> Array {
    let written = written.filter(|written| written.len() == before.len());
    // A cut adds one part, after the first that it changes.
    let changed = parts.iter().zip(before).position(|(now, before)| now != before);
    let added = changed.filter(|_| parts.len() > before.len()).map_or(usize::MAX, |changed| changed + 1);
    let on_lines = written.map_or(depth == 0, |written| written.to_string().trim().contains('\n'));
    let mut list = written.cloned().unwrap_or_default();
    list.clear();
    for (index, part) in parts.iter().enumerate() {
        let place = (index != added).then(|| index - usize::from(index > added));
        list.push_formatted(match place.and_then(|place| before.get(place).zip(written?.get(place))) {
            Some((before, written)) if before == part => written.clone(),
            Some((before, written)) => {
                let inner = written.as_inline_table().and_then(|table| table.get(KEYS[(depth + 1) % 2][0])?.as_array());
                let mut value = entry(part, depth, (&before.parts, inner));
                *value.decor_mut() = written.decor().clone();
                value
            }
            None if on_lines => entry(part, depth, (&[], None)).decorated("\n  ", ""),
            None => entry(part, depth, (&[], None)),
        });
    }
    if written.is_none() && on_lines {
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    list.decor_mut().clear();
    list
}

fn entry(part: &Part, depth: usize, before: (&[Part], Option<&Array>)) -> Value {
    if *part == Part::plain(part.share) {
        return number(part.share);
    }
    let inner = || (KEYS[(depth + 1) % 2][0], list(&part.parts, depth + 1, before).into());
    let numbers = [("slant", part.slant), ("gutter", part.gutter)];
    let after = numbers.into_iter().filter_map(|(key, value)| Some((key, number(value?))));
    let keys = [(KEYS[depth % 2][1], number(part.share))].into_iter().chain((!part.parts.is_empty()).then(inner));
    keys.chain(after).collect::<InlineTable>().into()
}

/// The text with these rows and one more change, if it is still a page.
fn written(text: &str, page: &Part, change: impl FnOnce(String) -> String) -> Result<String, Error> {
    let document: DocumentMut = text.parse().map_err(|error| Error::new(format!("{error}")))?;
    let path = toml_text::steps("page.rows");
    let earlier = toml_text::get(document.as_item(), &path).and_then(Item::as_array);
    let rows = list(&page.parts, 0, (&layout(text)?.parts.parts, earlier));
    let changed = change(splice::put(text, &path, rows.into()));
    let changed = if text.contains("\r\n") { changed.replace("\r\n", "\n").replace('\n', "\r\n") } else { changed };
    layout(&changed).map(|_| changed)
}

/// The copy lacks what may not suit its new place.
fn copy_panel(text: &str, from: usize, to: usize) -> Option<String> {
    let (document, mut copied) = (Document::parse(text).ok()?, text.to_string());
    let own = document.get("panels")?.get(from)?;
    match document.get("panels")? {
        Item::ArrayOfTables(panels) => {
            let lines = &text[panels.get(from)?.span()?.start..splice::table_end(text, panels.get(from)?)];
            copied.insert_str(splice::table_end(text, panels.get(to - 1)?), &format!("\n\n{lines}"));
        }
        inline => copied.insert_str(inline.get(to - 1)?.span()?.end, &format!(", {}", &text[own.span()?])),
    }
    let bleed = [Step::Key("panels"), Step::Index(to), Step::Key("bleed")];
    Some(if own.get("bleed").is_some_and(Item::is_array) { splice::erase(&copied, &bleed) } else { copied })
}
