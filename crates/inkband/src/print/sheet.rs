//! A sheet of three aligned views and an isometric at one scale. It is printed as a comic page without frames.

use super::scale::{Scale, check_fit};
use super::{Job, Report, refuse};
use crate::{ComicPage, Draft, Look, Model, Renderer, Result, Side, View, Warning};
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};
use inkband_plan::{Camera, LineKind};
use inkband_scene::turned;
use std::path::Path;

/// Round the views, and the least between two, as shares of the page's shorter side: 10 mm and 14 on A4.
const MARGIN: f64 = 1.0 / 21.0;
const GAP: f64 = 1.0 / 15.0;

/// How the views of a sheet are laid out round the front view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProjectionAngle {
    /// As in Europe: the view from the top lies below it, and that from the left at its right.
    First,
    /// As in North America and Japan: the view from the top lies above it, and that from the right at its right.
    Third,
}

impl ProjectionAngle {
    /// Row by row, from the top left.
    fn sides(self) -> [Side; 4] {
        match self {
            Self::First => [Side::Front, Side::Left, Side::Top, Side::Iso],
            Self::Third => [Side::Top, Side::Iso, Side::Front, Side::Right],
        }
    }
}

/// Right, up and towards the camera.
fn axes(side: Side) -> DMat3 {
    let [azimuth, elevation] = side.orbit();
    DMat3::from_quat(turned([-elevation, azimuth, 0.0]))
}

impl Job {
    /// Draws the model from the front, the top, a side and a corner, in line with each other and at one scale. Without
    /// a [`scale`](Job::scale) that is the largest usual one that fits; or any, if the model has no unit.
    ///
    /// The view gives the pose and the nodes, and no camera. Its section is cut in the views that face it.
    pub fn sheet(self, projection: ProjectionAngle) -> Self {
        Self { sheet: Some(projection), ..self }
    }

    /// `look` has the job's lines.
    pub(super) fn draft_sheet(
        &self,
        renderer: &mut Renderer,
        (model, look, view): (&Model, &Look, &View),
        projection: ProjectionAngle,
        path: &Path,
        progress: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<(Report, Vec<Draft>)> {
        let has_camera = view.camera != Camera::default() || view.lens.is_some() || view.model_camera.is_some();
        if has_camera || view.calibration != Default::default() || view.turntable.is_some() || view.turn != 0.0 {
            return Err(refuse("a sheet has its own four views, so it takes no camera"));
        }
        let (unit, sides) = (self.unit_of(model)?, projection.sides());
        // A clip's first frame, as on any page.
        let view = if view.timing.plays() { view.clone().time(0.0) } else { view.clone() };
        let whole = View { section: None, region: None, ..view.clone() };
        let mut boxes = [[DVec3::ZERO; 2]; 4];
        for (bounds, side) in boxes.iter_mut().zip(sides) {
            *bounds = renderer.bounds(model, look, &whole.clone().side(side))?;
        }

        // The two columns' widths and the two rows' heights, in the model's units.
        let sizes = boxes.map(|[low, high]| (high - low).xy());
        let (first, second) = (
            DVec2::new(sizes[0].x.max(sizes[2].x), sizes[0].y.max(sizes[1].y)),
            DVec2::new(sizes[1].x.max(sizes[3].x), sizes[2].y.max(sizes[3].y)),
        );
        let (page, all) = (DVec2::from(self.page.size()), (first + second).max(DVec2::splat(1e-30)));
        let (gap, room) = (GAP * page.min_element(), page - (2.0 * MARGIN + GAP) * page.min_element());
        let most = (room / all).min_element();
        let scale = self.scale.or(unit.map(|unit| Scale::usual(most / unit)));
        let size = scale.zip(unit).map_or(most, |(scale, unit)| scale.ratio() * unit);
        scale.into_iter().try_for_each(|scale| check_fit(scale, all * size, room, "the block of four views"))?;

        // Most of what is left over goes round the four. Each lies in the middle of its cell.
        let space = DVec2::splat(gap) + (room - all * size) / 5.0;
        let start = (page - all * size) / 2.0 - space;
        let cuts = [start, start + first * size + space, start + all * size + 2.0 * space];
        let faces_cut = |side: Side| {
            view.section
                .is_some_and(|[a, b, c, _]| DVec3::new(a, b, c).normalize_or_zero().dot(axes(side).z_axis) > 0.1)
        };
        let is_faced = sides.into_iter().any(|side| side != Side::Iso && faces_cut(side));
        // By convention an isometric and a section have no hidden lines.
        let is_dashed = look.0.style(&[]).lines.is_some_and(|lines| lines.of(LineKind::Hidden).is_some());
        let undashed = look.with(is_dashed.then_some("lines.hidden.enabled=false"))?;
        let panels = (0..4).map(|index| {
            let (side, [low, high], (column, row)) = (sides[index], boxes[index], (index % 2, index / 2));
            let corners = [DVec2::new(cuts[column].x, cuts[row].y), DVec2::new(cuts[column + 1].x, cuts[row + 1].y)];
            let section = view.section.filter(|_| faces_cut(side) || !is_faced);
            let view = View { section, ..whole.clone() }.side(side).target((axes(side) * low.midpoint(high)).into());
            (corners, view, if side == Side::Iso || section.is_some() { &undashed } else { look }.clone())
        });
        let sheet = ComicPage::of_views(model, look, page, page.y / size, panels.collect())?;

        let job = Self { scale: None, unit: None, sheet: None, line_width: None, ..self.clone() };
        let (mut reports, drafts) = job.draft_pages(renderer, &[sheet], path, progress)?;
        let mut report = Report { scale, ..reports.swap_remove(0) };
        let unnumbered = |why: &str| Some(why.strip_prefix("panel ")?.split_once(": ")?.1.to_owned());
        report
            .warnings
            .iter_mut()
            .for_each(|warning| *warning = Warning(unnumbered(&warning.0).unwrap_or(warning.0.clone())));
        Ok((report, drafts))
    }
}
