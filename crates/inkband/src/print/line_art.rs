//! The visible lines as SVG.

use super::{
    page_renderer::PageRenderer,
    refuse,
    setup::{Setup, create},
};
use crate::{Draft, Error, Result};
use glam::{UVec2, Vec2};
use inkband_look::LineKind;
use inkband_print::strokes::{Segment, StrokeStyle, strokes};

const STRIP_PIXELS: u32 = 8 << 20;

pub(super) fn write(page: &mut PageRenderer, setup: &Setup) -> Result<Draft> {
    if page.frame.line_reach.is_none() {
        return Err(refuse("the look draws no lines, so the SVG would be empty; give a line width, or another look"));
    }
    let (path, sheet) = (&setup.files[0], &setup.sheet);
    let (mut file, mut segments) = (create(path)?, Vec::new());
    for strip in page.strips(STRIP_PIXELS) {
        segments.extend(page.backend.segments(&page.frame, strip).into_iter().map(|segment| Segment {
            ends: [segment.from, segment.to].map(Vec2::from),
            pen: StrokeStyle { kind: segment.kind as u8, width: segment.width, color: segment.color },
        }));
        page.done(strip, 1.0)?;
    }
    // The frame may be smaller than the sheet's art, and has the same middle.
    let [traced, whole] = [page.frame.size, sheet.size].map(|size| UVec2::from(size).as_vec2());
    let (scale, mut strokes) = (sheet.art.size[1] as f32 / traced.y, strokes(&segments));
    for stroke in &mut strokes {
        stroke.points.iter_mut().for_each(|point| *point = (*point - traced / 2.0) * scale + whole / 2.0);
        stroke.pen.width *= scale;
    }
    let written = inkband_print::file::svg(&mut file, sheet, &LineKind::KEYS, &strokes).and_then(|()| file.close());
    written.map_err(|error| Error::writing(path.display(), error))
}
