//! Clouds, as a background artist paints them: heaps of billows from the back to the front, each crisp and lit at its
//! top and sinking into shade below, with streaks where they thin out.
//!
//! Points are from the middle of the horizon, with y up, in the look's lengths.

use crate::{Canvas, heading, ramp, random::Random};
use glam::{UVec2, Vec2};
use rayon::prelude::*;

/// Samples for each of the look's lengths, unless that makes fewer rows or more samples than these, or is finer
/// than the pixels.
const FINENESS: f32 = 2.0;
const FEWEST_ROWS: f32 = 500.0;
const MOST_SAMPLES: f32 = 2e6;
/// Streaks are level, so they are worked out for only one in so many columns.
const STREAK_COLUMNS: usize = 6;
/// Towards the light.
const LIGHT: Vec2 = Vec2::new(-0.5, 0.866);
/// Bounds the work on a panorama.
const MOST_HEAPS: i32 = 60;

/// How much of each point is cloud, and how much is cloud in shade.
pub(crate) struct Clouds {
    /// Of the first sample, and between two.
    corner: Vec2,
    step: f32,
    size: UVec2,
    samples: Vec<Vec2>,
}

/// A ball of vapour, with smaller ones along its top.
struct Billow {
    centre: Vec2,
    radius: f32,
    /// Each with its radius.
    discs: Vec<(Vec2, f32)>,
    /// The height of its heap's flat underside, and that heap's own height.
    base: f32,
    tall: f32,
}

impl std::fmt::Debug for Clouds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Clouds({})", self.size)
    }
}

impl Clouds {
    /// For the part of the sky between the corners `shown`, and a bleed round it.
    pub fn new([low, high]: [Vec2; 2], canvas: &Canvas, amount: f32, random: Random) -> Self {
        let extent = high - low;
        let step = (1.0 / FINENESS).min(extent.y / FEWEST_ROWS).max((extent.element_product() / MOST_SAMPLES).sqrt());
        let step = step.max(0.75 * canvas.pixel);
        // In whole groups of columns, so that a bleed moves no sample.
        let group = STREAK_COLUMNS as f32;
        let margin = ((1.5 * canvas.bleed / step).min(600.0) / group + 1.0).floor() * group;
        let (corner, size) = (low - margin * step, (extent / step + 2.0 * margin).ceil().as_uvec2());
        let (billows, mut samples) =
            (heaps([low, high], amount, random), vec![Vec2::ZERO; size.element_product() as usize]);
        samples.par_chunks_mut(size.x as usize).enumerate().for_each(|(row, samples)| {
            let start = corner + Vec2::Y * (row as f32 * step);
            let streak =
                |column: usize| streaks((start + Vec2::X * (column as f32 * step)) / high.y, amount, random.fork(-1));
            let mut left = streak(0);
            for (index, samples) in samples.chunks_mut(STREAK_COLUMNS).enumerate().filter(|_| amount > 0.0) {
                let right = streak((index + 1) * STREAK_COLUMNS);
                (0..)
                    .zip(samples)
                    .for_each(|(at, sample)| sample.x = left + (right - left) * at as f32 / STREAK_COLUMNS as f32);
                left = right;
            }
            billows.iter().for_each(|billow| billow.paint(start, step, samples, random.fork(-2)));
        });
        Self { corner, step, size, samples }
    }

    #[inline]
    pub fn at(&self, point: Vec2) -> Vec2 {
        let place = ((point - self.corner) / self.step).clamp(Vec2::ZERO, (self.size - 2).as_vec2());
        let (first, stride) = (place.as_uvec2(), self.size.x as usize);
        let (within, first) = (place - first.as_vec2(), first.y as usize * stride + first.x as usize);
        let row = |first: usize| self.samples[first].lerp(self.samples[first + 1], within.x);
        row(first).lerp(row(first + stride), within.y)
    }
}

/// The cover of thin, level cloud at a point, in heights of the sky. It lies closer towards the horizon.
fn streaks(point: Vec2, amount: f32, random: Random) -> f32 {
    let at = Vec2::new(point.x * 1.6, (point.y.max(0.0) + 0.03).sqrt() * 17.0 - 0.5 * point.x * point.y);
    let broad = random.plane_noise(at);
    let least = 0.78 - 0.16 * amount;
    if 0.6 * broad + 0.4 < least {
        return 0.0;
    }
    let fine = 0.27 * random.fork(1).plane_noise(at * Vec2::new(2.6, 3.7))
        + 0.13 * random.fork(2).plane_noise(at * Vec2::new(9.0, 10.0));
    0.8 * ramp(0.6 * broad + fine, least, least + 0.16)
}

/// The billows of all heaps, from the back to the front: a bank on the horizon, and rows of larger ones above it.
fn heaps([low, high]: [Vec2; 2], amount: f32, random: Random) -> Vec<Billow> {
    let (sky, mut billows) = (high.y, Vec::new());
    let unit = (sky - 0.5 * low.y).min(2.6 * high.x);
    // For each row: how far up the sky it lies, how wide and tall its heaps are, and how much of it they fill.
    let rows = [(0.0, 1.0, 0.5, 1.5), (0.3, 0.42, 0.3, 0.6), (0.5, 0.7, 0.38, 0.85), (0.76, 0.9, 0.38, 0.7)];
    for (row, (rise, wide, tall, fill)) in (0..).zip(rows).filter(|_| amount > 0.0) {
        let period = wide * unit / (fill * (0.15 + 1.25 * amount));
        let (shift, cells) = (random.fork(row).share(), ((high.x / period) as i32 + 2).min(MOST_HEAPS));
        for cell in -cells..=cells {
            let mut random = random.fork(row).fork(cell);
            let x = (cell as f32 + shift + random.between(-0.25, 0.25)) * period;
            let base = sky * rise * random.between(0.85, 1.15) - 0.02 * sky;
            let width = wide * unit * random.between(0.55, 1.15) * (0.7 + 0.6 * amount);
            heap(Vec2::new(x, base), width, width * tall * random.between(0.6, 1.25), &mut random, &mut billows);
        }
    }
    billows
}

/// Tiers of billows under a lopsided mound, from the top down.
fn heap(foot: Vec2, width: f32, tall: f32, random: &mut Random, billows: &mut Vec<Billow>) {
    let (peak, humps) = (random.between(-0.45, 0.45), random.fork(0));
    let mound = |x: f32| {
        let out = if x < peak { (peak - x) / (1.0 + peak) } else { (x - peak) / (1.0 - peak) };
        tall * (1.0 - out * out).max(0.0) * (1.0 - 0.45 * out) * (0.55 + 0.6 * humps.noise(3.2 * x))
    };
    for tier in [1.0, 0.68, 0.4] {
        let mut x = random.between(-0.97, -0.8);
        while x < 0.95 {
            let top = mound(x) * tier * random.between(0.8, 1.12) + 0.05 * tall;
            let radius = (top * random.between(0.35, 0.6)).clamp(0.06 * tall, 0.3 * tall * tier.max(0.75));
            let centre = foot + Vec2::new(x * width / 2.0, top - radius);
            let large = bumps(&[(centre, radius)], centre, random);
            let small = bumps(&large, centre, random);
            // Its body goes on down, so that the heap has no holes.
            let body = (0..).map(|step| (centre - Vec2::Y * (0.8 * radius * step as f32), radius));
            let discs = body.take_while(|(at, _)| at.y > foot.y - radius).chain(large).chain(small).collect();
            if tier == 1.0 || random.share() < 0.75 {
                billows.push(Billow { centre, radius, discs, base: foot.y, tall });
            }
            x += 2.0 * radius / width * random.between(0.9, 1.5);
        }
    }
}

/// Smaller discs along the side of each of these that faces away from a billow's centre.
fn bumps(discs: &[(Vec2, f32)], centre: Vec2, random: &mut Random) -> Vec<(Vec2, f32)> {
    let mut bumps = Vec::new();
    for &(middle, size) in discs {
        let outwards = libm::atan2f(middle.y - centre.y + 0.2 * size, middle.x - centre.x);
        let mut turn = random.between(-1.9, -1.3);
        while turn < 1.7 {
            let own = size * random.between(0.2, 0.46);
            bumps.push((middle + heading(-outwards - turn) * (size - own * random.between(0.25, 0.7)), own));
            turn += own / size * random.between(1.5, 2.6);
        }
    }
    bumps
}

impl Billow {
    /// Paints it over a row of samples that begins at `start`.
    fn paint(&self, start: Vec2, step: f32, row: &mut [Vec2], random: Random) {
        let (y, reach) = (start.y, 1.5 * self.radius);
        if y > self.centre.y + reach || y < self.base - 0.05 * self.tall {
            return;
        }
        let columns = |middle: f32, half: f32| {
            let [first, last] =
                [middle - half, middle + half].map(|x| (((x - start.x) / step).max(0.0) as usize).min(row.len()));
            first..last
        };
        let own = columns(self.centre.x, reach);
        let mut depths = vec![f32::MIN; own.len()];
        for &(centre, radius) in self.discs.iter().filter(|(centre, radius)| (centre.y - y).abs() < radius + step) {
            for column in columns(centre.x, radius + 2.0 * step).filter(|column| own.contains(column)) {
                let depth = radius - Vec2::new(start.x + column as f32 * step, y).distance(centre);
                depths[column - own.start] = depths[column - own.start].max(depth);
            }
        }
        for (column, depth) in own.zip(depths).filter(|&(_, depth)| depth > -step) {
            let point = Vec2::new(start.x + column as f32 * step, y);
            let (offset, rise) = ((point - self.centre) / self.radius, (y - self.base) / self.tall);
            let ragged = random.plane_noise(point / self.tall * Vec2::new(3.0, 26.0)) - 0.5;
            let underside = ramp(rise + 0.09 * ragged, 0.0, 0.05);
            // Its lower part melts into what is behind it, so only its top has an edge.
            let is_front = 1.0 - row[column].x * ramp(offset.y, 0.0, -1.1);
            let cover = (0.5 + depth / step).clamp(0.0, 1.0) * underside * is_front;
            let away = ramp(offset.dot(LIGHT) + 0.25 * ragged, 0.55, -0.45);
            let shade = (away * (0.6 + 0.4 * ramp(rise, 0.8, 0.2))).max(ramp(rise + 0.1 * ragged, 0.2, 0.05));
            row[column] = row[column].lerp(Vec2::new(1.0, shade), cover);
        }
    }
}
