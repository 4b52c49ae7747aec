//! Intersections: where the planes of two neighbouring pixels' triangles change places in depth.

use super::window::{Area, for_marked};
use crate::line::{Point, mix, ramp};
use crate::reference::{Reference, Sample, normal_field};
use glam::{IVec2, Vec2};
use inkband_cpu::gbuffer::SIDE;
use inkband_plan::LineKind;

pub fn find(reference: &Reference, area: Area, points: &mut Vec<Point>) {
    let Some(tile) = reference.tile(area.place) else { return };
    for (axis, apart) in [1, SIDE].into_iter().enumerate() {
        // An intersection is a sharp valley: the normals lean towards each other. The picture's y is down.
        let is_valley = move |a: i32, b: i32| {
            let lean = (normal_field(a, axis) - normal_field(b, axis)) * (1 - 2 * axis as i32);
            let change = lean + (normal_field(a, 2) - normal_field(b, 2)).abs() / 2;
            (lean > -40) & (change > 50) & (a != 0) & (b != 0)
        };
        let mut valleys = [0; SIDE * SIDE];
        let marks = &mut valleys;
        reference.cpu.vectorized(
            #[inline(always)]
            move || {
                for ((valley, &a), &b) in marks.iter_mut().zip(tile.normals).zip(&tile.normals[apart..]) {
                    *valley = u8::from(is_valley(a, b));
                }
            },
        );
        let next = reference.tile(area.place + IVec2::AXES[axis]);
        for first in (0..SIDE).map(|along| along * (SIDE + 1 - apart)) {
            let last = first + (SIDE - 1) * apart;
            valleys[last] = u8::from(next.is_some_and(|next| is_valley(tile.normals[last], next.normals[first])));
        }
        for_marked(&valleys, |index| {
            let pixel = area.origin() + IVec2::new((index % SIDE) as i32, (index / SIDE) as i32);
            let pair = Sample::of(tile, index).zip(reference.sample(pixel + IVec2::AXES[axis]));
            points.extend(pair.and_then(|pair| crossing(reference, pair.into(), pixel.as_vec2() + 0.5, axis)));
        });
    }
}

/// The intersection between the sample at a place and the next along an axis, unless the other axis crosses it better.
fn crossing(reference: &Reference, samples: [Sample; 2], at: Vec2, axis: usize) -> Option<Point> {
    let (a, b) = (samples[0].triangle(), samples[1].triangle());
    // Between parts of two colours, the shallowest shows.
    let least = if samples[0].color().distance(samples[1].color()) > 0.15 { 0.08 } else { 0.3 };
    let bend = Some(samples[0].normal().distance(samples[1].normal())).filter(|&bend| bend > least)?;
    let depths = [reference.depth(samples[0]), reference.depth(samples[1])];
    let (pixel, step) = (reference.pixel(depths[0]), Vec2::AXES[axis]);
    // A surface that is nearly edge-on, as under a chin, falls far within a pixel and still meets another part.
    let (is_one_part, gap) = (reference.part(a) == reference.part(b), (depths[0] - depths[1]).abs() / pixel);
    if a == b || gap > if is_one_part { 12.0 } else { 80.0 } {
        return None;
    }
    // Within one part it is more likely a crease, and on a dense mesh the planes cannot tell.
    if is_one_part && (bend < 0.6 || touch(reference, a, b)) {
        return None;
    }
    let (hit_b, hit_a) = (reference.cast(b, at), reference.cast(a, at + step));
    let leads = [hit_b.depth - depths[0], hit_a.depth - depths[1]];
    let aside = at + Vec2::AXES[1 - axis];
    let (slope, share, touching) = if leads[0] >= 0.0 && leads[1] >= 0.0 && leads[0] + leads[1] > 0.05 * pixel {
        let sideways = reference.cast(b, aside).depth - reference.cast(a, aside).depth - leads[0];
        (Vec2::AXES[1 - axis] * sideways - step * (leads[0] + leads[1]), leads[0] / (leads[0] + leads[1]), 1.0)
    } else if is_one_part {
        return None;
    } else {
        // A round part that sinks into another just at its own outline has facets too steep for their planes to tell.
        let lean = samples[1].normal() - samples[0].normal();
        (Vec2::new(lean.x, -lean.y), 0.5, ramp(gap, 12.0, 8.0) * ramp(bend, 0.4, 0.7))
    };
    if touching == 0.0 || slope.is_nan() || slope[axis].abs() < 0.9 * slope[1 - axis].abs() {
        return None;
    }
    let (facing, place) = (slope.normalize_or(step), at + step * share);
    // Always with the same one's pen.
    let (owner, other) = if a < b { (samples[0], b) } else { (samples[1], a) };
    let [radius, other_radius] =
        [owner.triangle(), other].map(|[draw, _]| reference.radius(draw, LineKind::Intersection, depths[0]));
    let [(first, size), (second, other_size)] = [a, b].map(|triangle| reference.component(triangle, depths[0]));
    let is_leaf = |sample: Sample| ramp(sample.cut(), 0.0, 0.3);
    let leafiness = super::outline::leafiness(first, size).max(super::outline::leafiness(second, other_size));
    let strength = touching
        * ramp(bend, least, 1.7 * least)
        * ramp(size.min(other_size), 6.0, 16.0)
        * (1.0 - leafiness.max(is_leaf(samples[0])).max(is_leaf(samples[1])));
    let point = Point::new(place, depths[0], reference.site(owner, place), LineKind::Intersection, radius);
    let importance = mix(0.25, 0.42, ramp(size.min(other_size), 10.0, 100.0));
    (strength * radius * other_radius > 0.0).then_some(Point { facing, strength, importance, ..point })
}

/// Whether two triangles of one part are within two steps of each other across edges.
fn touch(reference: &Reference, [_, a]: [u32; 2], [_, b]: [u32; 2]) -> bool {
    let round = |triangle: u32| {
        let [a, b, c] = reference.frame.geometry.links[triangle as usize].across;
        [a / 4, b / 4, c / 4]
    };
    let (round_a, round_b) = (round(a), round(b));
    round_a.iter().any(|&next| next == b || next != inkband_plan::OPEN / 4 && round_b.contains(&next))
}
