//! One palette for a clip. Flat colours are kept exactly, and k-means places the rest around them.
//!
//! Nothing is dithered: that would crawl from frame to frame, and beat against a halftone screen.

use super::histogram::{ByColor, Count, Histogram, Rgb, address};
use rayon::prelude::*;
use std::cmp::Reverse;

/// One more entry is transparent.
const MOST_COLORS: usize = 255;
/// Leaves room for edges and textures.
const MOST_FLAT_COLORS: usize = 144;
/// A colour that is flat on less of the clip than this is left to k-means.
const LEAST_FLAT_SHARE: f64 = 2e-5;
/// A colour as near as this to a kept one is taken for a step of a gradient, unless it has this share of the clip.
const GRADIENT_STEP: u8 = 4;
const BROAD_SHARE: f64 = 0.01;
/// Past this many colours, k-means works on the means of cubes of them.
const MOST_POINTS: usize = 1 << 14;
const ROUNDS: usize = 8;
/// Of the squares of red, green and blue: about as the eye weighs them in sRGB.
const CHANNEL_WEIGHTS: [i32; 3] = [3, 4, 2];

pub struct Palette {
    pub colors: Vec<Rgb>,
    nearest: ByColor<u8>,
}

/// A colour and its weight.
type Point = (Rgb, f64);

impl Palette {
    pub fn new(histogram: &Histogram) -> Self {
        let counted = histogram.colors();
        let colors: Vec<Rgb> = if counted.len() <= MOST_COLORS {
            counted.iter().map(|(color, _)| *color).collect()
        } else {
            reduce(&counted)
        };
        let indices: Vec<u8> = counted.par_iter().map(|(color, _)| nearest(&colors, *color) as u8).collect();
        let mut nearest = ByColor::new();
        counted.iter().zip(indices).for_each(|((color, _), index)| *nearest.entry(*color) = index);
        Self { colors, nearest }
    }

    pub fn transparent(&self) -> u8 {
        self.colors.len() as u8
    }

    /// For a colour that was counted.
    pub fn index(&self, color: Rgb) -> u8 {
        self.nearest.get(color)
    }
}

fn distance(a: Rgb, b: Rgb) -> i32 {
    (0..3).map(|channel| CHANNEL_WEIGHTS[channel] * (i32::from(a[channel]) - i32::from(b[channel])).pow(2)).sum()
}

fn nearest(colors: &[Rgb], color: Rgb) -> usize {
    // The index rides in the low byte, so that the search is a plain minimum.
    let ranks = colors.iter().zip(0..).map(|(entry, index)| distance(*entry, color) << 8 | index);
    (ranks.min().unwrap_or(0) & 255) as usize
}

fn reduce(counted: &[(Rgb, Count)]) -> Vec<Rgb> {
    let mut colors = flat_colors(counted);
    let kept = colors.len();
    let free = counted.iter().filter(|(color, _)| !colors.contains(color));
    let mut points: Vec<Point> = free.map(|(color, count)| (*color, f64::from(count.all))).collect();
    if points.len() > MOST_POINTS {
        points = points.chunk_by(|a, b| address(a.0).0 == address(b.0).0).filter_map(mean).collect();
    }
    seed(&mut colors, &points);
    for _ in 0..ROUNDS {
        let owners: Vec<usize> = points.par_iter().map(|(color, _)| nearest(&colors, *color)).collect();
        let mut clusters = vec![Vec::new(); colors.len()];
        points.iter().zip(owners).for_each(|(point, owner)| clusters[owner].push(*point));
        for (color, cluster) in colors.iter_mut().zip(&clusters).skip(kept) {
            *color = mean(cluster).map_or(*color, |(mean, _)| mean);
        }
    }
    colors
}

fn flat_colors(counted: &[(Rgb, Count)]) -> Vec<Rgb> {
    let total: f64 = counted.iter().map(|(_, count)| f64::from(count.all)).sum();
    let share = |count: &Count| f64::from(count.flat) / total;
    let mut flat: Vec<_> = counted.iter().filter(|(_, count)| share(count) >= LEAST_FLAT_SHARE).collect();
    flat.sort_by_key(|(_, count)| Reverse(count.flat));
    let mut kept: Vec<Rgb> = Vec::new();
    for (color, count) in flat {
        let near = |other: &Rgb| color.iter().zip(other).all(|(a, b)| a.abs_diff(*b) <= GRADIENT_STEP);
        if kept.len() < MOST_FLAT_COLORS && (share(count) >= BROAD_SHARE || !kept.iter().any(near)) {
            kept.push(*color);
        }
    }
    kept
}

/// Fills the palette, each time with the point that has the largest error.
fn seed(colors: &mut Vec<Rgb>, points: &[Point]) {
    let to_nearest = |(color, _): &Point| colors.iter().map(|entry| distance(*entry, *color)).min();
    let mut distances: Vec<i32> = points.iter().map(|point| to_nearest(point).unwrap_or(i32::MAX)).collect();
    while colors.len() < MOST_COLORS {
        let errors = points.iter().zip(&distances).map(|((color, weight), far)| (*color, weight * f64::from(*far)));
        let Some((worst, _)) = errors.filter(|(_, error)| *error > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        colors.push(worst);
        distances.iter_mut().zip(points).for_each(|(far, (color, _))| *far = distance(worst, *color).min(*far));
    }
}

fn mean(points: &[Point]) -> Option<Point> {
    let total: f64 = points.iter().map(|(_, weight)| weight).sum();
    let sum = |channel: usize| points.iter().map(|(color, weight)| f64::from(color[channel]) * weight).sum::<f64>();
    (total > 0.0).then(|| ([0, 1, 2].map(|channel| (sum(channel) / total).round() as u8), total))
}
