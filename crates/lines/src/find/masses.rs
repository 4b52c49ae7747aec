//! The outlines of cut-outs, and of leaves and other parts too small for lines of their own. They are outlined as a
//! mass, where their blurred coverage is about a half; within it, a line marks each clump that stands off the rest.

use super::edges::SMALL_PART;
use super::outline::{clearance, leafiness, swell};
use super::window::{self, Area, WIDTH, Window, place_of, with_windows};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample};
use glam::{Vec2, Vec3A, Vec4};
use inkband_cpu::gbuffer::Tile;
use inkband_plan::LineKind;

/// The coverage that is outlined. Under a half, so that the leaves of a spray join up.
const LEVEL: f32 = 0.42;
/// How far a clump must stand off, in pixels of depth, for its line to begin and to have its full width.
const CLUMP: [f32; 2] = [22.0, 70.0];

pub fn are_in_view(reference: &Reference) -> bool {
    reference.frame.geometry.components.iter().any(|component| component.is_scattered)
        || (0..reference.frame.draws.len() as u32).any(|draw| reference.is_cut_out(draw))
}

/// How far each of a tile's triangles is part of a mass, and how far that is for its smallness. Empty if none is.
fn shares(reference: &Reference, tile: &Tile) -> Vec<Vec2> {
    let geometry = reference.frame.geometry;
    let share = |&[draw, triangle]: &[u32; 2]| {
        let component = geometry.components[geometry.component_of[triangle as usize] as usize];
        let small = if component.is_scattered {
            let corner = Vec3A::from(geometry.corners(triangle as usize)[0]);
            let (_, size) = reference.component([draw, triangle], -reference.draw(draw).to_eye.transform_point3a(corner).z);
            leafiness(component, size).max(ramp(size, SMALL_PART[1], SMALL_PART[0]))
        } else {
            0.0
        };
        Vec2::new(small.max(f32::from(reference.is_cut_out(draw))), small)
    };
    let shares: Vec<Vec2> = tile.triangles.iter().map(share).collect();
    if shares.iter().any(|share| share.x > 0.0) { shares } else { Vec::new() }
}

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    if area.tiles(reference).all(|tile| shares(reference, tile).is_empty()) {
        return;
    }
    with_windows(|[fine, coarse, spare]| {
        // Coverage; then, times that, nearness and how much the edges here are left to this finder.
        fine.gather(reference, area, |tile| {
            let shares = shares(reference, tile);
            move |pixel| match (shares.get(usize::from(tile.slots[pixel])), tile.nearness[pixel]) {
                (Some(share), nearness) if nearness > 0.0 => {
                    let cut = (tile.colors[pixel] as u32 >> 24) as f32 / 255.0;
                    Vec4::new(1.0, nearness, cut.max(share.y), 0.0) * share.x
                }
                _ => Vec4::ZERO,
            }
        });
        fine.blur(spare, 1);
        coarse.0 = fine.0;
        coarse.blur(spare, 1);
        coarse.blur(spare, 2);
        // The coarse blur swallows specks and holes, and the fine one keeps the outline leafy.
        for index in window::rows(3).flatten() {
            fine.0[index] = fine.0[index].lerp(coarse.0[index], 0.55);
        }
        rims(reference, area, [fine, coarse], points);
        clumps(reference, area, fine, spare, points);
    });
}

fn rims(reference: &Reference, area: Area, [cover, coarse]: [&Window; 2], points: &mut Vec<Point>) {
    for index in window::rows(0).flatten() {
        for (axis, apart) in [1, WIDTH].into_iter().enumerate() {
            let [here, next] = [index, index + apart].map(|index| cover.0[index].x - LEVEL);
            if (here > 0.0) == (next > 0.0) {
                continue;
            }
            let share = here / (here - next);
            let [first, second] = [index, index + apart].map(|index| Vec2::from(cover.slopes(index).map(|slope| slope.x)));
            let (slope, at) = (first.lerp(second, share), place_of(index) + Vec2::AXES[axis] * share);
            if slope[axis].abs() >= 0.9 * slope[1 - axis].abs() {
                let (sums, facing) = (coarse.at(at), -slope.normalize_or_zero());
                let strength = ramp(slope.length(), 0.02, 0.09) * ramp(sums.z / sums.x, 0.05, 0.25);
                let inside = cover.at(at - facing);
                points.extend(outline(reference, area.to_picture(at), inside.y / inside.x, facing, strength, true));
            }
        }
    }
}

fn clumps(reference: &Reference, area: Area, sums: &Window, steps: &mut Window, points: &mut Vec<Point>) {
    let optics = &reference.frame.optics;
    let nearness = |sums: Vec4| sums.y / sums.x.max(1e-6);
    // In pixels of depth.
    let rise = |from: f32, to: f32| (to - from) / optics.pixel / if optics.perspective { from.midpoint(to).max(1e-20) } else { 1.0 };
    for index in window::rows(1).flatten() {
        let along = |apart: usize| rise(nearness(sums.0[index + apart]), nearness(sums.0[index - apart]));
        let slope = if sums.0[index].x > LEVEL { Vec2::new(along(1), along(WIDTH)) } else { Vec2::ZERO };
        steps.0[index] = Vec4::new(slope.length(), slope.x, slope.y, 0.0);
    }
    steps.crests(0.3 * CLUMP[0], |at, facing, _| {
        let [far_in, inside, outside, far_out] = [-4.0, -2.0, 2.0, 4.0].map(|cells| sums.at(at + facing * cells));
        let step = |from: Vec4, to: Vec4| rise(nearness(to), nearness(from));
        // A card that is seen edge-on falls away as steeply to either side.
        let gap = step(inside, outside) - 2.0 * step(far_in, inside).min(step(outside, far_out)).max(0.0);
        let strength = ramp(gap, CLUMP[0], CLUMP[1])
            * ramp(inside.x.min(outside.x), 0.4, 0.6)
            * ramp(inside.z / inside.x, 0.05, 0.25);
        points.extend(outline(reference, area.to_picture(at), nearness(inside), facing, strength, false));
    });
}

fn outline(reference: &Reference, at: Vec2, nearness: f32, facing: Vec2, strength: f32, is_rim: bool) -> Option<Point> {
    let (depth, is_member) = (reference.frame.optics.depth(nearness), |sample: &Sample| {
        reference.is_cut_out(sample.triangle()[0]) || reference.component(sample.triangle(), 1.0).0.is_scattered
    });
    let within = [1.5, 3.5].into_iter().flat_map(|pixels| reference.samples_round(at - facing * pixels));
    let sample = within.flatten().find(is_member).filter(|_| strength > 0.0 && depth.is_finite())?;
    let kind = if is_rim { LineKind::Silhouette } else { LineKind::Contour };
    let radius = reference.radius(sample.triangle()[0], kind, depth);
    let mut point = Point { facing, ..Point::new(at, depth, reference.site(sample, at), kind, radius) };

    // Beyond a rim may lie a branch in front, which has its own outline, or the wall that the leaves are painted on.
    let gaps = reference.samples_round(at + facing * 2.5).map(|beyond| {
        beyond.map_or(1.0, |beyond| match is_member(&beyond) {
            true => 1.0,
            false => ramp((reference.depth(beyond) - depth) / reference.pixel(depth), -4.0, 8.0),
        })
    });
    let (stands_off, clear) = (if is_rim { gaps.iter().sum::<f32>() / 4.0 } else { 1.0 }, clearance(reference, &point));
    point.radius *= swell(reference, &point) * if is_rim { mix(0.45, 0.7, clear) } else { 0.5 };
    point.importance = if is_rim { 0.4 + 0.55 * clear } else { 0.2 + 0.3 * strength };
    (radius > 0.0).then_some(Point { strength: strength * ramp(stands_off, 0.3, 0.8), ..point })
}
