//! Form lines: the valleys and ridges of the surface as the picture shows it, which needs no curvature of the mesh and
//! so follows normal maps and skins. A line lies where the normal turns much more within a few pixels than to either
//! side of that. Each coarser level finds broader folds.

use super::window::{self, Area, Window, eigen, with_windows};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, unpack_normal};
use glam::{Vec2, Vec4};
use inkband_plan::{ISLAND, LineKind};

/// How far the normal must turn, in radians, for a line to begin and to have its full width.
const VALLEY: [f32; 2] = [0.16, 0.6];
const RIDGE: [f32; 2] = [0.42, 0.95];

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    with_windows(|[normals, curvature, _]| {
        normals.gather(reference, area, |tile| |pixel| unpack_normal(tile.normals[pixel]));
        normals.blur(curvature, 1);
        normals.blur(curvature, 1);
        for index in window::rows(1).flatten() {
            // The picture's y is down, and the normal's up.
            let [dx, dy] = normals.slopes(index);
            let (mean, spread, across) = eigen(Vec2::new(dx.x, -dy.y), 0.5 * (dy.x - dx.y));
            let across = if mean < 0.0 { across.perp() } else { across };
            curvature.0[index] = Vec4::new(mean.abs() + spread, across.x, across.y, mean);
        }
        curvature.crests(0.2 * VALLEY[0], |at, across, cell| {
            points.extend(fold(reference, area, normals, at, across, cell.w > 0.0));
        });
    });
}

fn fold(reference: &Reference, area: Area, normals: &Window, at: Vec2, across: Vec2, is_ridge: bool) -> Option<Point> {
    let sample = reference.sample_at(area.to_picture(at))?;
    let ((lines, style), depth) = (reference.lines(sample.triangle()[0])?, reference.depth(sample));
    let profile = [-4.0, -2.0, 0.0, 2.0, 4.0].map(|cells| normals.at(at + across * cells));
    // The turn over each stretch, counted positive in the fold's own sense.
    let sense = Vec4::new(across.x, -across.y, 0.0, 0.0) * if is_ridge { 1.0 } else { -1.0 };
    let turn = |from: usize, to: usize| (profile[to] - profile[from]).length().copysign((profile[to] - profile[from]).dot(sense));
    let (middle, flanks) = (turn(1, 3), [turn(0, 1), turn(3, 4)]);
    // A ridge beside a groove is only its shoulder.
    let flank = if is_ridge { flanks[0].abs().max(flanks[1].abs()) } else { (0.5 * (flanks[0] + flanks[1])).max(0.0) };
    let excess = (middle - if is_ridge { 1.7 } else { 1.3 } * flank) * mix(0.4, 1.6, style.amount);
    let [from, to] = if is_ridge { RIDGE } else { VALLEY };
    let coarseness = if area.step > 2 { 1.25 } else { 1.0 };
    let mut strength = ramp(excess, from * coarseness, to * coarseness);
    if strength == 0.0 {
        return None;
    }

    // On a broad, even bend the crest is ill defined, and the middle of the turn is not.
    let offset = 2.0 * (turn(2, 3) - turn(1, 2)) / middle * 0.5;
    let place = area.to_picture(at + across * offset.clamp(-1.0, 1.0));
    let reach = across * area.step as f32;
    strength *= unbroken(reference, sample, place, reach) * unbroken(reference, sample, place, -reach);
    // A hard edge between facets is a crease or nothing, unless it is one of a bevel's.
    let [before, after] = [-1.0, 1.0].map(|side| reference.sample_at(place + across * side * (1.0 + 0.4 * area.step as f32)));
    let (before, after) = (before?, after?);
    let island = |sample: Sample| reference.frame.geometry.triangles[sample.triangle()[1] as usize][3] & ISLAND;
    if island(before) != island(after) {
        let hardness = ramp((before.normal() - after.normal()).length() / middle, 0.5, 0.8);
        let crease = (2.0 - 2.0 * lines.crease_cosine).sqrt();
        let is_creased = f32::from(lines.pens[LineKind::Crease as usize].is_some());
        strength *= mix(1.0, is_creased * ramp(middle, crease, 1.2 * crease), hardness);
    }
    let radius = reference.radius(sample.triangle()[0], LineKind::Form, depth);
    let point = Point::new(place, depth, reference.site(sample, place), LineKind::Form, radius);
    let importance = 0.12 + 0.3 * strength - 0.01 * area.step as f32;
    (strength * radius > 0.0).then_some(Point { facing: across, strength, importance, ..point })
}

/// From 0 where the surface ends within about a `step` of a place, to 1 where it goes on for four.
fn unbroken(reference: &Reference, sample: Sample, at: Vec2, step: Vec2) -> f32 {
    let (part, mut depth) = (reference.part(sample.triangle()), reference.depth(sample));
    let (pixel, mut slope) = (reference.pixel(depth), None);
    for (steps, share) in [(1.0, 0.0), (2.0, 0.0), (3.0, 0.45), (4.0, 0.8)] {
        let Some(next) = reference.sample_at(at + step * steps).filter(|next| reference.part(next.triangle()) == part) else {
            return share;
        };
        let rise = (reference.depth(next) - depth) / pixel / step.length();
        if (rise - slope.unwrap_or(0.0)).abs() > 4.0 {
            return share;
        }
        (depth, slope) = (reference.depth(next), Some(rise));
    }
    1.0
}
