//! The outlines of cut-outs and of leaves. They are outlined as a mass, where their blurred coverage is about a half.
//! Within it, a line marks the shaded side of each clump that stands off the rest. A broad cut-out is no leaf, and gets a
//! smooth outline all round.

use super::outline::{clearance, leafiness, shadedness, swell};
use super::window::{Area, Plane, WIDTH, Window, with_windows, zero_crossings};
use crate::line::{APART, Point, mix, ramp};
use crate::reference::{Reference, Sample, color_field};
use glam::{Vec2, Vec3A};
use inkband_cpu::gbuffer::{SIDE, Tile};
use inkband_plan::LineKind;

/// The coverage that is outlined. Under a half, so that the leaves of a spray join up.
const LEVEL: f32 = 0.42;
/// How far a clump must stand off, in pixels of depth, for its line to begin and to have its full strength.
const CLUMP: [f32; 2] = [10.0, 60.0];

pub fn are_in_view(reference: &Reference) -> bool {
    reference.frame.geometry.components.iter().any(|component| component.is_scattered)
        || (0..reference.frame.draws.len() as u32).any(|draw| reference.is_cut_out(draw))
}

fn is_member(reference: &Reference, sample: Sample) -> bool {
    reference.is_cut_out(sample.triangle()[0]) || reference.component(sample.triangle(), 1.0).0.is_scattered
}

/// How far each of a tile's triangles is part of a mass, and how far that is as a leaf of its own shape. If
/// `by_facing`, a card counts less as it turns edge-on, since it then sweeps across the picture.
fn shares<'a>(reference: &'a Reference, tile: &'a Tile, by_facing: bool) -> impl Iterator<Item = Vec2> {
    let geometry = reference.frame.geometry;
    tile.triangles.iter().map(move |&triangle| {
        let leaf = match geometry.components[geometry.component_of[triangle[1] as usize] as usize].is_scattered {
            true => {
                let (component, size) = reference.component(triangle, -reference.corners(triangle)[0].z);
                leafiness(component, size)
            }
            false => 0.0,
        };
        let share = leaf.max(f32::from(reference.is_cut_out(triangle[0])));
        if share == 0.0 || !by_facing {
            return Vec2::new(share, leaf);
        }
        let sight = if reference.frame.optics.perspective {
            reference.corners(triangle)[0].normalize_or_zero()
        } else {
            Vec3A::Z
        };
        Vec2::new(share * ramp(reference.face(triangle).dot(sight).abs(), 0.02, 0.3), leaf)
    })
}

/// Gives `find` the sums of an area that has any mass, lightly blurred and more so. They are the coverage; and then,
/// times that, the nearness, and how much the edges there are left to this finder.
fn with_sums(reference: &Reference, area: Area, find: impl FnOnce([&mut Window; 3])) {
    if !area.tiles(reference).any(|tile| shares(reference, tile, false).any(|share| share.x > 0.0)) {
        return;
    }
    with_windows(|[fine, coarse, spare]| {
        fine.for_tiles(reference, area, |window, tile, first, [rows, columns]| {
            let (shares, step): (Vec<Vec2>, _) = (shares(reference, tile, area.step > 2).collect(), area.step as usize);
            let read = |pixel: usize| match (shares.get(usize::from(tile.slots[pixel])), tile.nearness[pixel]) {
                (Some(share), nearness) if nearness > 0.0 && share.x > 0.0 => {
                    Vec3A::new(1.0, nearness, (color_field(tile.colors[pixel], 3) as f32 / 255.0).max(share.y))
                        * share.x
                }
                _ => Vec3A::ZERO,
            };
            for (row, y) in rows.enumerate() {
                for (column, x) in columns.clone().enumerate() {
                    let corner = first + (row * SIDE + column) * step;
                    let pixels = (0..step).flat_map(|y| corner + y * SIDE..corner + y * SIDE + step);
                    let mean = pixels.map(read).sum::<Vec3A>() / (step * step) as f32;
                    window.0.iter_mut().zip(mean.to_array()).for_each(|(plane, mean)| plane[y * WIDTH + x] = mean);
                }
            }
        });
        let blur = |window: &mut Window, spare: &mut Window, spacings: &[usize]| {
            spacings.iter().for_each(|&spacing| window.blur(reference, &mut spare.0[0], spacing));
        };
        let is_coarse = area.step > 2;
        blur(fine, spare, if is_coarse { &[1, 1] } else { &[1] });
        coarse.0.copy_from_slice(&fine.0);
        blur(coarse, spare, if is_coarse { &[2] } else { &[1, 2] });
        find([fine, coarse, spare]);
    });
}

pub fn rims(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    with_sums(reference, area, |[fine, coarse, Window([lead, ..])]| {
        depth_edges(reference, [fine, coarse], lead, |at, facing, _| {
            points.extend(overlap(reference, area.to_picture(at), facing));
        });
        let cover = &mut fine.0[0];
        // The coarse blur swallows specks and holes, and the fine one keeps the outline leafy.
        cover.iter_mut().zip(&coarse.0[0]).for_each(|(fine, &coarse)| *fine = mix(*fine, coarse, 0.6) - LEVEL);
        zero_crossings(reference, cover, |at, slope, _| {
            let (sums, facing) = (coarse.at(at), -slope.normalize_or_zero());
            // Where the slope is gentle, a slight turn of the leaves would move it far.
            let is_broad =
                ramp(coarse.at(at + facing * 3.0).x, 0.6, 0.3) * ramp(coarse.at(at - facing * 1.5).x, 0.25, 0.42);
            let strength = is_broad * ramp(slope.length(), 0.02, 0.12) * ramp(sums.z / sums.x, 0.05, 0.25);
            points.extend(rim(reference, area.to_picture(at), sums.y / sums.x, facing, strength));
        });
    });
}

fn rim(reference: &Reference, at: Vec2, nearness: f32, facing: Vec2, strength: f32) -> Option<Point> {
    let mut point = point(reference, at, nearness, facing, LineKind::Silhouette).filter(|_| strength > 0.0)?;
    // Beyond it may lie a branch in front, which has its own outline, or the wall that the leaves are painted on.
    let stands_off = |beyond: Option<Sample>| match beyond.filter(|&beyond| !is_member(reference, beyond)) {
        Some(beyond) => ramp((reference.depth(beyond) - point.depth) / reference.pixel(point.depth), -6.0, 14.0),
        None => 1.0,
    };
    let beyond = [2.0, 4.0].into_iter().flat_map(|pixels| reference.samples_round(at + facing * pixels));
    let (stands_off, clear) = (beyond.map(stands_off).sum::<f32>() / 8.0, clearance(reference, &point));
    let broad = breadth(reference, at, -facing);
    point.radius *= swell(reference, &point) * mix(mix(0.48, 0.7, clear), 0.9, broad);
    point.shift = strength * (1.0 - broad) * serration(reference, &point);
    Some(Point {
        strength: strength * ramp(stands_off, 0.3, 0.9),
        importance: 0.5 + 0.45 * clear,
        stand_off: 8.0 * APART * clear,
        ..point
    })
}

/// The edge of a broad cut-out that lies over another.
fn overlap(reference: &Reference, at: Vec2, facing: Vec2) -> Option<Point> {
    let own = reference.sample_at(at - facing * 2.0).filter(|own| own.cut() > 0.0)?;
    let broad = Some(breadth(reference, at, -facing)).filter(|&broad| broad > 0.0)?;
    let beyond = reference.sample_at(at + facing * 3.0).filter(|&beyond| is_member(reference, beyond))?;
    let gap = (reference.depth(beyond) - reference.depth(own)) / reference.pixel(reference.depth(own));
    let strength = Some(broad * ramp(gap, 12.0, 36.0)).filter(|&share| share > 0.0)?;
    let point = point(reference, at, own.nearness(), facing, LineKind::Silhouette)?;
    Some(Point { radius: 0.7 * point.radius * swell(reference, &point), strength, importance: 0.7, ..point })
}

/// From 0 to 1, how far one uncut sheet lies in some direction from a point, and not a spray of leaves.
fn breadth(reference: &Reference, at: Vec2, way: Vec2) -> f32 {
    let whole = |[ahead, aside]: [f32; 2]| {
        let sample = reference.sample_at(at + way * ahead + way.perp() * aside);
        sample
            .filter(|sample| reference.is_cut_out(sample.triangle()[0]))
            .map_or(0.0, |sample| ramp(sample.cut(), 0.2, 0.0))
    };
    let taps = [[10.0, 0.0], [14.0, -7.0], [14.0, 7.0], [19.0, 0.0], [25.0, -6.0], [25.0, 6.0]];
    taps.into_iter().map(whole).try_fold(1.0, |all, one| (one > 0.0).then_some(all * one)).unwrap_or(0.0)
}

fn nearness(sums: Vec3A) -> f32 {
    sums.y / (sums.x + 1e-6)
}

/// How far the second nearness lies behind the first, in pixels.
fn behind(reference: &Reference, near: f32, far: f32) -> f32 {
    let optics = &reference.frame.optics;
    (near - far) / optics.pixel / if optics.perspective { 0.5 * (near + far) + 1e-20 } else { 1.0 }
}

/// Where a mass steps back within itself. `take` gets the place, the way to the farther side, and the steepness.
fn depth_edges(
    reference: &Reference,
    [fine, coarse]: [&Window; 2],
    lead: &mut Plane,
    mut take: impl FnMut(Vec2, Vec2, f32),
) {
    // How far it stands in front of its surroundings, which changes sign along a step.
    for (index, lead) in lead.iter_mut().enumerate() {
        *lead = behind(reference, nearness(fine.cell(index)), nearness(coarse.cell(index)));
    }
    zero_crossings(reference, lead, |at, slope, _| {
        let (facing, steepness) = (-slope).normalize_and_length();
        if steepness > 0.05 {
            take(at, facing, steepness);
        }
    });
}

pub fn clumps(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    with_sums(reference, area, |[fine, coarse, Window([lead, ..])]| {
        depth_edges(reference, [fine, coarse], lead, |at, facing, steepness| {
            let (inside, outside) = (coarse.at(at - facing * 2.5), coarse.at(at + facing * 2.5));
            let gap = behind(reference, nearness(inside), nearness(outside));
            let strength = ramp(
                gap * mix(0.12, 1.0, shadedness(reference, facing).midpoint(ramp(facing.y, -0.2, 0.8))),
                CLUMP[0],
                CLUMP[1],
            ) * ramp(steepness, 0.01 * gap, 0.09 * gap)
                * ramp(inside.x.min(outside.x), 0.2, 0.6)
                * ramp(inside.z / inside.x, 0.05, 0.25)
                * (1.0 - breadth(reference, area.to_picture(at), -facing));
            let point = (strength > 0.0)
                .then(|| point(reference, area.to_picture(at), nearness(inside), facing, LineKind::Contour));
            // Another tree behind is parted from this one as boldly as the sky is.
            let boldness = mix(0.7, 1.0, ramp(gap, 150.0, 450.0));
            points.extend(point.flatten().map(|point| Point {
                radius: boldness * point.radius,
                strength,
                importance: 0.8 * boldness,
                ..point
            }));
        });
    });
}

/// How far the edge of the leaves themselves lies beyond a point of their blurred outline, within two pixels. That makes
/// the line jagged as they are, and is too little to make it jump.
fn serration(reference: &Reference, point: &Point) -> f32 {
    let samples =
        [-1.5, 0.0, 1.5].into_iter().flat_map(|pixels| reference.samples_round(point.at + point.facing * pixels));
    samples.flatten().filter(|&sample| is_member(reference, sample)).count() as f32 * (3.6 / 12.0) - 1.8
}

fn point(reference: &Reference, at: Vec2, nearness: f32, facing: Vec2, kind: LineKind) -> Option<Point> {
    let depth = Some(reference.frame.optics.depth(nearness)).filter(|depth| depth.is_finite())?;
    let within =
        [1.5, 3.5, 5.5, 7.5, 9.5, -1.5].into_iter().flat_map(|pixels| reference.samples_round(at - facing * pixels));
    let sample = within.flatten().find(|&sample| is_member(reference, sample))?;
    let radius = reference.radius(sample.triangle()[0], kind, depth);
    (radius > 0.0).then(|| Point {
        facing,
        is_mass: true,
        ..Point::new(at, depth, reference.site(sample, at), kind, radius)
    })
}
