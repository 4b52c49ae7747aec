//! Form lines: the valleys and ridges of the surface as the picture shows it, which needs no curvature of the mesh and
//! so follows normal maps and skins. A fold lies where the normal turns much more within a few pixels than to either
//! side of that. The coarser level finds broader folds, and the valleys of shade of Lee, Markosian, Lee
//! and Hughes (2007), which give brows, lips and jaws.

use super::window::{self, Area, Plane, Window, crests, eigenvector, interpolated, respond, shifted, with_windows};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, normal_field};
use glam::{Vec2, Vec3A};
use inkband_cpu::gbuffer::NORMAL_UNIT;
use inkband_plan::LineKind;

/// How far the normal must turn, in radians, for a line to begin and to have its full strength.
const VALLEY: [f32; 2] = [0.11, 0.42];
const RIDGE: [f32; 2] = [0.45, 0.95];
/// The same for how much darker a valley of shade must be than its sides.
const SHADE: [f32; 2] = [0.025, 0.12];
/// That shade is from a light above the eye. It is not the look's, so lines stay put as lamps move.
const LIGHT: Vec3A = Vec3A::new(0.0, 0.5, 0.87);

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    with_windows(|[normals, Window([response, shade, spare]), _]| {
        let (is_coarse, units) = (area.step > 2, Vec3A::splat(1.0 / NORMAL_UNIT));
        match is_coarse {
            false => normals.unpack::<2>((reference, area), |tile| &tile.normals, normal_field, units),
            true => normals.unpack::<4>((reference, area), |tile| &tile.normals, normal_field, units),
        }
        normals.blur(reference, spare, 1);
        if is_coarse {
            shade_valleys(reference, area, normals, [shade, response], points);
        } else {
            normals.blur(reference, spare, 1);
        }
        folds(reference, area, normals, response, points);
    });
}

fn folds(reference: &Reference, area: Area, normals: &Window, response: &mut Plane, points: &mut Vec<Point>) {
    // The larger principal curvature. The picture's y is down, and the normal's up.
    let [x, y, _] = &normals.0;
    respond(
        reference,
        response,
        #[inline(always)]
        |index| {
            let slope = |plane: &Plane, x: isize, y: isize| shifted(plane, x, y)[index] - shifted(plane, -x, -y)[index];
            let (across, down, mixed) = (slope(x, 1, 0), -slope(y, 0, 1), slope(x, 0, 1) - slope(y, 1, 0));
            0.25 * ((across + down).abs() + ((across - down) * (across - down) + mixed * mixed).sqrt())
        },
    );
    let is_ridge = |[dx, dy]: [Vec3A; 2]| dx.x > dy.y;
    let across = |index: usize| {
        let [dx, dy] = normals.slopes(index);
        let across = eigenvector(Vec2::new(dx.x, -dy.y), 0.5 * (dy.x - dx.y));
        let least = if is_ridge([dx, dy]) { 0.16 * RIDGE[0] } else { 0.0 };
        (response[index] > least).then_some(if is_ridge([dx, dy]) { across } else { across.perp() })
    };
    crests(reference, response, 0.25 * VALLEY[0], across, |at, across, index| {
        points.extend(fold(reference, area, normals, at, across, is_ridge(normals.slopes(index))));
    });
}

fn fold(reference: &Reference, area: Area, normals: &Window, at: Vec2, across: Vec2, is_ridge: bool) -> Option<Point> {
    let (place, reach) = (area.to_picture(at), across * area.step as f32);
    let sample = reference.sample_at(place)?;
    let (lines, style) = reference.lines(sample.triangle()[0])?;
    let normal = |cells: f32| normals.at(at + across * cells);
    let profile = [normal(-4.0), normal(-2.0), normal(2.0), normal(4.0)];
    // The turn over each stretch, counted positive in the fold's own sense.
    let sense = Vec3A::new(across.x, -across.y, 0.0) * if is_ridge { 1.0 } else { -1.0 };
    let turn = |from: usize| {
        (profile[from + 1] - profile[from]).length().copysign((profile[from + 1] - profile[from]).dot(sense))
    };
    // A ridge beside a groove is only its shoulder.
    let (flank, [from, to]) = match is_ridge {
        true => (1.7 * turn(0).abs().max(turn(2).abs()), RIDGE),
        false => (0.65 * (turn(0) + turn(2)).max(0.0), VALLEY),
    };
    let excess = (turn(1) - flank) * mix(0.4, 1.6, style.amount) * if area.step > 2 { 0.8 } else { 1.0 };
    let mut strength = Some(ramp(excess, from, to)).filter(|&strength| strength > 0.0)?;
    strength *= unbroken(reference, sample, place, reach);

    // A hard edge between facets is a crease or nothing, unless it is one of a bevel's.
    let beside = |side: f32| reference.sample_at(place + (across + reach * 0.4) * side);
    let (before, after) = (beside(-1.0)?, beside(1.0)?);
    if reference.island(before) != reference.island(after) {
        let hardness = ramp(before.normal().distance(after.normal()) / turn(1), 0.5, 0.8);
        let crease = (2.0 - 2.0 * lines.crease_cosine).sqrt();
        let is_creased = f32::from(lines.pens[LineKind::Crease as usize].is_some());
        strength *= mix(1.0, is_creased * ramp(turn(1), crease, 1.2 * crease), hardness);
    }
    let point = point(reference, sample, place, across, strength, 0.16 + 0.26 * strength - 0.01 * area.step as f32)?;
    // A deep cleft, such as that between lips, is bolder.
    Some(Point { radius: point.radius * mix(0.85, 1.25, ramp(excess, to, 2.5 * to)), ..point })
}

fn shade_valleys(
    reference: &Reference,
    area: Area,
    normals: &Window,
    [shade, response]: [&mut Plane; 2],
    points: &mut Vec<Point>,
) {
    let [_, y, z] = &normals.0;
    shade.iter_mut().zip(y.iter().zip(z)).for_each(|(shade, (y, z))| *shade = LIGHT.y * y + LIGHT.z * z);
    window::blur(reference, shade, response, 1);
    let shade = &*shade;
    respond(
        reference,
        response,
        #[inline(always)]
        |index| {
            let bend = |x: isize, y: isize| {
                shifted(shade, x, y)[index] + shifted(shade, -x, -y)[index] - 2.0 * shifted(shade, 0, 0)[index]
            };
            let (across, down, mixed) = (bend(1, 0), bend(0, 1), 0.5 * (bend(1, 1) - bend(1, -1)));
            0.5 * (across + down + ((across - down) * (across - down) + mixed * mixed).sqrt())
        },
    );
    let across = |index: usize| {
        let (diagonal, mixed) = window::hessian(|index| shade[index], index, 1);
        Some(eigenvector(diagonal, mixed))
    };
    crests(reference, response, 0.2 * SHADE[0], across, |at, across, _| {
        let valley = || {
            let (place, here) = (area.to_picture(at), interpolated(shade, at));
            let side = |way: f32| interpolated(shade, at + across * (3.0 * way)) - here;
            let sample = reference.sample_at(place)?;
            let depth = (0.8 * side(-1.0).min(side(1.0)) + 0.2 * side(-1.0).max(side(1.0)))
                * mix(0.4, 1.6, reference.lines(sample.triangle()[0])?.1.amount);
            let strength =
                Some(ramp(depth, SHADE[0], SHADE[1]) * ramp(here, 0.8, 0.6)).filter(|&strength| strength > 0.0)?;
            // Beside a fold it would only double that.
            let turn = |from: f32| {
                (normals.at(at + across * from) - normals.at(at + across * (from + 3.0)))
                    .dot(Vec3A::new(across.x, -across.y, 0.0))
            };
            let strength = strength
                * ramp(turn(-4.0).max(turn(1.0)), 0.4, 0.2)
                * unbroken(reference, sample, place, across * area.step as f32);
            point(reference, sample, place, across, strength, 0.1 + 0.2 * strength)
        };
        points.extend(valley());
    });
}

pub fn point(
    reference: &Reference,
    sample: Sample,
    at: Vec2,
    facing: Vec2,
    strength: f32,
    importance: f32,
) -> Option<Point> {
    let (depth, strength) = (reference.depth(sample), strength * ramp(sample.cut(), 0.3, 0.0));
    let radius = reference.radius(sample.triangle()[0], LineKind::Form, depth);
    (strength * radius > 0.0).then(|| Point {
        facing,
        strength,
        importance,
        ..Point::new(at, depth, reference.site(sample, at), LineKind::Form, radius)
    })
}

/// From 0 where the surface ends within about two steps to either side of a place, to 1 where it goes on for four.
fn unbroken(reference: &Reference, sample: Sample, at: Vec2, step: Vec2) -> f32 {
    let (part, first) = (reference.part(sample.triangle()), reference.depth(sample));
    let most = 4.0 * reference.pixel(first) * step.length();
    // For each side, the last depth and how much that rose.
    let mut sides = [(first, 0.0); 2];
    for (steps, share) in [(1.0, 0.0), (2.0, 0.0), (3.0, 0.4), (4.0, 0.8)] {
        for ((depth, rise), way) in sides.iter_mut().zip([step, -step]) {
            let next = reference.sample_at(at + way * steps).filter(|next| reference.part(next.triangle()) == part);
            match next.map(|next| reference.depth(next)) {
                Some(next) if (next - *depth - *rise).abs() <= most => (*depth, *rise) = (next, next - *depth),
                _ => return share,
            }
        }
    }
    1.0
}
