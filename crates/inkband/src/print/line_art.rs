//! The visible lines as SVG.

use super::{
    page_renderer::PageRenderer,
    refuse,
    setup::{Setup, create},
};
use crate::{Draft, Error, Result};
use glam::{IVec2, UVec2};
use inkband_lines::{paths, plain_strokes};
use inkband_look::LineKind;
use inkband_print::file::SvgPath;

const STRIP_PIXELS: u32 = 8 << 20;

pub(super) fn write(page: &mut PageRenderer, setup: &Setup) -> Result<Draft> {
    let mut all_lines = page.frame.materials.iter().filter_map(|material| material.lines.as_ref());
    if !all_lines.any(|lines| lines.pens.iter().any(Option::is_some)) {
        return Err(refuse("the look draws no lines, so the SVG would be empty; give a line width, or another look"));
    }
    let (path, sheet) = (&setup.files[0], &setup.sheet);
    let (mut file, mut segments) = (create(path)?, Vec::new());
    for strip in page.strips(STRIP_PIXELS) {
        segments.extend(page.segments(strip));
        page.done(strip, 1.0)?;
    }
    let centre = IVec2::from(page.frame.axis).as_vec2() / 2.0;
    let strokes = [plain_strokes(&segments, centre), page.strokes.clone()].concat();
    // The frame may be smaller than the sheet's art, and has the same middle.
    let [traced, whole] = [page.frame.size, sheet.size].map(|size| UVec2::from(size).as_vec2());
    let (scale, offset) = (sheet.art.size[1] as f32 / traced.y, centre - traced / 2.0);
    let on_sheet = |path: inkband_lines::Path| SvgPath {
        points: path.points.iter().map(|&point| (point + offset) * scale + whole / 2.0).collect(),
        width: path.width * scale,
        color: path.color,
        group: path.kind as usize,
    };
    let paths: Vec<SvgPath> = paths(&strokes).into_iter().map(on_sheet).collect();
    let written = inkband_print::file::svg(&mut file, sheet, &LineKind::KEYS, &paths).and_then(|()| file.close());
    written.map_err(|error| Error::writing(path.display(), error))
}
