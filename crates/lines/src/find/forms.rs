//! Form lines: the valleys and ridges of the surface as the picture shows it, which needs no curvature of the mesh and
//! so follows normal maps and skins. A fold lies where the normal turns much more within a few pixels than to either
//! side of that. The coarser level finds broader folds, and the valleys of shade of Lee, Markosian, Lee
//! and Hughes (2007), which give brows, lips and jaws.

use super::window::{
    self, Area, Crest, Plane, Window, crests, eigenvector, interpolated, respond, shifted, with_windows,
};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, normal_field};
use glam::{Vec2, Vec3A};
use inkband_cpu::gbuffer::NORMAL_UNIT;
use inkband_plan::LineKind;

/// How far the normal must turn, in radians, for a line to begin and to have its full strength.
const VALLEY: [f32; 2] = [0.11, 0.42];
const RIDGE: [f32; 2] = [0.45, 0.95];
/// The same for how much darker a valley of shade must be than its sides.
const SHADE: [f32; 2] = [0.012, 0.07];
/// That shade is from a light above the eye. It is not the look's, so lines stay put as lamps move.
const LIGHT: Vec3A = Vec3A::new(0.0, 0.35, 0.94);
/// How many triangles a tile must show for the finest level to begin and to count in full.
pub const INTRICATE: [f32; 2] = [90.0, 290.0];

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    let gain = if area.step == 1 { intricacy(reference, area) } else { 1.0 };
    if gain == 0.0 {
        return;
    }
    with_windows(|[normals, Window([response, shade, spare]), _]| {
        let (is_coarse, units) = (area.step > 2, &[1.0 / NORMAL_UNIT; 2]);
        match area.step {
            1 => normals.unpack::<1>((reference, area), |tile| tile.normals, normal_field, units),
            2 => normals.unpack::<2>((reference, area), |tile| tile.normals, normal_field, units),
            _ => normals.unpack::<4>((reference, area), |tile| tile.normals, normal_field, units),
        }
        let [x, y, z] = &mut normals.0;
        for _ in 0..if is_coarse { 1 } else { 2 } {
            window::blur(reference, x, spare, 1);
            window::blur(reference, y, spare, 1);
        }
        reference.cpu.vectorized(
            #[inline(always)]
            || z.iter_mut().zip(x.iter().zip(&*y)).for_each(|(z, (x, y))| *z = (1.001 - x * x - y * y).abs().sqrt()),
        );
        if is_coarse {
            shade_valleys(reference, area, normals, [shade, response], points);
        }
        folds(reference, (area, gain), normals, response, points);
    });
}

/// From 0 to 1, how far a tile shows triangles small enough to have anything that only the finest level finds.
fn intricacy(reference: &Reference, area: Area) -> f32 {
    let Some(tile) = reference.tile(area.place).filter(|tile| tile.triangles.len() as f32 > INTRICATE[0]) else {
        return 0.0;
    };
    let mut is_shown = vec![false; tile.triangles.len() + 1];
    for (&slot, &nearness) in tile.slots.iter().zip(tile.nearness) {
        is_shown[if nearness > 0.0 { usize::from(slot) + 1 } else { 0 }] = true;
    }
    ramp(is_shown[1..].iter().filter(|&&is_shown| is_shown).count() as f32, INTRICATE[0], INTRICATE[1])
}

/// From 0 to 1, how well a level suits the size of a part. On a small face a coarse one would run both eyes together.
fn suitability(reference: &Reference, area: Area, sample: Sample) -> f32 {
    let (_, size) = reference.component(sample.triangle(), reference.depth(sample));
    match area.step {
        1 => ramp(size, 900.0, 500.0),
        2 => ramp(size, 30.0, 90.0),
        _ => ramp(size, 350.0, 650.0),
    }
}

/// `gain` is how much the area counts.
fn folds(
    reference: &Reference,
    (area, gain): (Area, f32),
    normals: &Window,
    response: &mut Plane,
    points: &mut Vec<Point>,
) {
    // The larger principal curvature. The picture's y is down, and the normal's up.
    let [x, y, _] = &normals.0;
    respond(
        reference,
        response,
        #[inline(always)]
        move |index| {
            let slope = |plane: &Plane, x: isize, y: isize| shifted(plane, x, y)[index] - shifted(plane, -x, -y)[index];
            let (across, down, mixed) = (slope(x, 1, 0), -slope(y, 0, 1), slope(x, 0, 1) - slope(y, 1, 0));
            let curvature = 0.25 * ((across + down).abs() + ((across - down) * (across - down) + mixed * mixed).sqrt());
            // Less is too gentle for a ridge.
            if (across + down > 0.0) & (curvature < 0.18 * RIDGE[0]) { 0.0 } else { curvature }
        },
    );
    let is_ridge = |[dx, dy]: [Vec3A; 2]| dx.x > dy.y;
    let across = |index: usize| {
        let [dx, dy] = normals.slopes(index);
        let across = eigenvector(Vec2::new(dx.x, -dy.y), 0.5 * (dy.x - dx.y));
        Some(if is_ridge([dx, dy]) { across } else { across.perp() })
    };
    crests(reference, response, 0.2 * VALLEY[0], across, |crest| {
        points.extend(fold(reference, (area, gain), normals, crest, is_ridge(normals.slopes(crest.index))));
    });
}

fn fold(
    reference: &Reference,
    (area, gain): (Area, f32),
    normals: &Window,
    crest: Crest,
    is_ridge: bool,
) -> Option<Point> {
    let Crest { at, across, prominence, .. } = crest;
    let (place, reach) = (area.to_picture(at), across * area.step as f32);
    let sample = reference.sample_at(place)?;
    let prominence = Some(prominence * suitability(reference, area, sample)).filter(|&share| share > 0.0)?;
    let beside = |side: f32| reference.sample_at(place + (across + reach * 0.4) * side);
    let (before, after) = (beside(-1.0)?, beside(1.0)?);
    let (lines, style) = reference.lines(sample.triangle()[0])?;
    let (crease, jump) = ((2.0 - 2.0 * lines.crease_cosine).sqrt(), before.normal().distance(after.normal()));
    // Most crests lie on lines of the mesh.
    let is_creased = |sample: Sample| reference.frame.geometry.links[sample.triangle()[1] as usize].creases != [0; 4];
    let is_hard_edge = reference.island(before) != reference.island(after);
    if reference.part(before.triangle()) != reference.part(after.triangle())
        || is_hard_edge && jump > crease && is_creased(before) && is_creased(after)
    {
        return None;
    }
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
    // Soft sculpture needs the most help. A normal map has sharp detail, and what is soft in it is noise.
    let is_sculpted = !is_ridge && reference.material(sample.triangle()[0]).normal_map.is_none();
    let by_level = match area.step {
        1 => 0.75,
        2 => 1.0,
        _ if is_sculpted => 1.55,
        _ => 0.75,
    };
    let excess = (turn(1) - flank) * mix(0.4, 1.6, style.amount) * (by_level * gain);
    let mut strength = Some(ramp(excess, from, to) * prominence).filter(|&strength| strength > 0.0)?;
    strength *= Some(unbroken(reference, sample, place, reach)).filter(|&whole| whole > 0.0)?;
    strength *= fidelity(reference, area, normals, crest);
    // In a round pit or on a knob a fold has no direction, and would swing about.
    let along = (normals.at(at + across.perp() * 1.5) - normals.at(at - across.perp() * 1.5))
        .dot(Vec3A::new(sense.y, -sense.x, 0.0));
    strength *= ramp(along / turn(1), 0.45, 0.1);

    // A hard edge between facets is a crease or nothing, unless it is one of a bevel's.
    if is_hard_edge {
        let hardness = ramp(jump / turn(1), 0.5, 0.8);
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
        move |index| {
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
    crests(reference, response, 0.2 * SHADE[0], across, |crest @ Crest { at, across, prominence, .. }| {
        let valley = || {
            let (place, here) = (area.to_picture(at), interpolated(shade, at));
            let side = |way: f32| interpolated(shade, at + across * (3.0 * way)) - here;
            let sample = reference.sample_at(place)?;
            let depth = side(-1.0).min(side(1.0)) * mix(0.4, 1.6, reference.lines(sample.triangle()[0])?.1.amount);
            let strength = Some(
                prominence
                    * suitability(reference, area, sample)
                    * ramp(depth, SHADE[0], SHADE[1])
                    * ramp(here, 0.62, 0.42),
            )
            .filter(|&strength| strength > 0.0)?;
            // Beside a fold it would only double that.
            let turn = |from: f32| {
                (normals.at(at + across * from) - normals.at(at + across * (from + 3.0)))
                    .dot(Vec3A::new(across.x, -across.y, 0.0))
            };
            let strength = strength
                * ramp(turn(-4.0).max(turn(1.0)), 0.4, 0.2)
                * fidelity(reference, area, normals, crest)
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
    let point = super::point_on(reference, sample, at, LineKind::Form, strength * ramp(sample.cut(), 0.3, 0.0))?;
    Some(Point { facing, importance, ..point })
}

/// From 0 to 1, how truly the blurred normals round a crest show the surface. They do not where it has much finer
/// detail, as a small face or a woven cloth has; nor where it is flat, and only its shading normals are bent.
fn fidelity(reference: &Reference, area: Area, normals: &Window, Crest { at, across, .. }: Crest) -> f32 {
    let sample = |cells: f32| reference.sample_at(area.to_picture(at + across * cells));
    let error =
        |cells: f32| sample(cells).map_or(0.3, |sample| sample.normal().distance(normals.at(at + across * cells)));
    let roughness = [-3.5, -2.75, -2.0, 2.0, 2.75, 3.5].into_iter().map(error).sum::<f32>() / 6.0;
    let bend =
        sample(-2.5).zip(sample(2.5)).map_or(0.0, |(a, b)| match reference.material(a.triangle()[0]).normal_map {
            Some(_) => 1.0,
            None => reference
                .face(a.triangle())
                .cross(reference.face(b.triangle()))
                .length()
                .max(f32::from(a.normal().dot(b.normal()) < 0.0)),
        });
    ramp(roughness, 0.3, 0.1) * ramp(bend, 0.0, 0.02)
}

/// From 0 where the surface ends within about two steps to either side of a place, to 1 where it goes on for four.
fn unbroken(reference: &Reference, sample: Sample, at: Vec2, step: Vec2) -> f32 {
    let (part, first) = (reference.part(sample.triangle()), reference.depth(sample));
    let (unit, mut whole) = (reference.pixel(first) * step.length(), 1.0_f32);
    // For each side, the last depth and how much that rose.
    let mut sides = [(first, 0.0); 2];
    for (steps, share) in [(1.0, 0.0), (2.0, 0.0), (2.7, 0.25), (3.4, 0.5), (4.1, 0.75)] {
        for ((depth, rise), way) in sides.iter_mut().zip([step, -step]) {
            let Some(next) =
                reference.sample_at(at + way * steps).filter(|next| reference.part(next.triangle()) == part)
            else {
                return whole.min(share);
            };
            let next = reference.depth(next);
            whole = whole.min(mix(share, 1.0, ramp((next - *depth - *rise).abs() / unit, 3.6, 0.7)));
            (*depth, *rise) = (next, next - *depth);
        }
    }
    whole
}
