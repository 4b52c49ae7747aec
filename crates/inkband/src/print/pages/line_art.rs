//! A comic page's lines and frames as SVG. Paths are cut where they are hidden, so a plotter can draw them as they are.

use super::super::line_art::{FRAMES, cut, traced, write_paths};
use super::super::page_renderer::{PageRenderer, traced_size};
use super::super::setup::Setup;
use super::Progress;
use crate::matte::Stencil;
use crate::pages::pixels::PixelPage;
use crate::regions::{corners, within};
use crate::{Draft, Renderer, Result, Warning};
use glam::{UVec2, Vec2};
use inkband_print::file::SvgPath;

pub(super) fn write(
    renderer: &mut Renderer,
    full: &PixelPage,
    setup: &Setup,
    progress: Progress,
) -> Result<(Draft, Vec<Warning>)> {
    let (trim, bleed) = traced_size(setup);
    let pixels = PixelPage::new(full.page, trim, bleed);
    // For each panel, its lines on the page; and the matte of what breaks out of it, with the corner of its frame.
    let (mut lines, mut broken) = (vec![Vec::new(); pixels.panels.len()], Vec::new());
    let warnings = pixels.each_panel(renderer, pixels.whole, |place, planned| {
        let ([before, own], corner) = (place.progress, corners(place.window)[0].as_vec2());
        let mut progress = |done: f64| progress(before + own * done);
        let mut page = PageRenderer::of(planned, setup, [0; 2], &mut progress);
        lines[place.index] = traced(&mut page)?;
        lines[place.index].iter_mut().flat_map(|path| &mut path.points).for_each(|point| *point += corner);
        if let Some((models, area)) = place.breaking_out {
            let stencil = Stencil::new(&page.painter.matte(|draw| models.has(draw)), within(area, place.window));
            broken.push((place.index, stencil, corner));
        }
        Ok(())
    })?;
    broken.sort_by_key(|&(index, ..)| index);

    let breaking_at = |point: Vec2| {
        let is_allowed =
            |index: usize| pixels.panels[index].break_area.iter().any(|area| area.contains(point.as_dvec2()));
        let mut all = broken.iter().rev();
        all.find(|(index, stencil, corner)| stencil.covers(point - corner) && is_allowed(*index)).map(|found| found.0)
    };
    let size = corners(pixels.whole)[1].as_vec2();
    let (order, mut paths): (Vec<usize>, _) = (pixels.page.layout.stacking().collect(), Vec::new());
    for (place, &index) in order.iter().enumerate() {
        let shape = &pixels.panels[index];
        let above = order[place + 1..].iter().map(|&above| &pixels.panels[above]);
        let above: Vec<_> = above.filter(|above| crate::regions::overlap(above.area, shape.area).is_some()).collect();
        let is_clear = |point: Vec2| above.iter().all(|above| !above.surround.contains(point.as_dvec2()));
        let is_on_page = |point: Vec2| point.cmpge(Vec2::ZERO).all() && point.cmple(size).all();
        let is_shown = |point: Vec2| match breaking_at(point) {
            _ if !is_on_page(point) => false,
            Some(breaking) => breaking == index,
            None => shape.outline.depth(point.as_dvec2()) >= shape.border && is_clear(point),
        };
        paths.extend(cut(&lines[index], is_shown));
        if shape.border > 0.0 {
            let middle = shape.outline.grown(-shape.border / 2.0).0;
            let points = middle.iter().chain(middle.first()).map(|corner| corner.as_vec2()).collect();
            let frame =
                SvgPath { points, width: shape.border as f32, color: pixels.ink.0, group: FRAMES, is_mitred: true };
            paths.extend(cut(&[frame], |point| is_on_page(point) && is_clear(point) && breaking_at(point).is_none()));
        }
    }
    Ok((write_paths(setup, paths, UVec2::new(pixels.whole.width, pixels.whole.height))?, warnings))
}
