//! Draws a scene's strokes, and measures them. Shapes are made in pixels of a picture 1080 high, with y up.

use crate::props::*;
use glam::{Quat, Vec2, Vec3};
use inkband_lines::{Inker, Stroke, StrokePoint};
use inkband_plan::{Frame, Pass, View, chain::nearest_share};
use inkband_scene::{Primitive, Scene};
use std::f32::consts::TAU;

pub const LINER: &str = "[lines]\npen = 'liner'\nwidth = 3\nintersections = {}\nforms = {}\npainted = {}\n";

pub fn flat_on(side: u32) -> View {
    let lens = inkband_plan::Lens::Orthographic { height: Some(1080.0) };
    View { pass: Pass::Lines, ..view([side; 2], [0.0, 0.0, 5000.0], [0.0; 3], lens) }
}

pub struct Drawing(pub Vec<Stroke>);

/// `settings` go under [`LINER`]'s.
pub fn drawing(scene: &Scene, settings: &[&str]) -> Drawing {
    let settings: Vec<String> = settings.iter().map(|setting| format!("lines.{setting}")).collect();
    let look = look(LINER).with(&settings, &|_| Err("no files".into())).unwrap();
    let mut strokes = crate::strokes_of(&staged(scene).plan(&look, &flat_on(1080)));
    strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| point.at.y *= -1.0);
    Drawing(strokes)
}

pub fn inked(frame: Frame) -> Picture {
    developed(&Frame { capsules: Inker::default().capsules(&frame), ..frame }).0
}

impl Drawing {
    pub fn points(&self) -> impl Iterator<Item = &StrokePoint> {
        self.0.iter().flat_map(|stroke| &stroke.points).filter(|point| point.radius > 0.15)
    }

    /// Whether a place has ink, from a stroke that is no mere tip.
    pub fn covers(&self, at: Vec2) -> bool {
        self.0.iter().flat_map(|stroke| stroke.points.windows(2)).any(|pair| {
            let share = nearest_share(at, pair[0].at, pair[1].at);
            let radius = pair[0].radius + (pair[1].radius - pair[0].radius) * share;
            radius > 0.15 && at.distance(pair[0].at.lerp(pair[1].at, share)) <= radius
        })
    }

    /// The middle and the width of each stretch of ink from one place to another, in pixels from the first.
    pub fn runs(&self, from: Vec2, to: Vec2) -> Vec<(f32, f32)> {
        let (way, length) = (to - from).normalize_and_length();
        let inked: Vec<u32> =
            (0..(10.0 * length) as u32).filter(|&step| self.covers(from + way * 0.1 * step as f32)).collect();
        inked
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| (0.05 * (run[0] + run[run.len() - 1]) as f32, 0.1 * run.len() as f32))
            .collect()
    }

    /// The same across a level line, within `reach` of a place: each one's height over that.
    pub fn across(&self, x: f32, y: f32, reach: f32) -> Vec<(f32, f32)> {
        self.runs(Vec2::new(x, y - reach), Vec2::new(x, y + reach))
            .into_iter()
            .map(|(at, width)| (at - reach, width))
            .collect()
    }

    /// Whether nothing is drawn within so many pixels of the picture's middle, along each axis.
    pub fn is_bare(&self, reach: f32) -> bool {
        self.points().all(|point| point.at.abs().max_element() > reach)
    }
}

pub fn turned(mut primitive: Primitive, turn: Quat, by: Vec3) -> Primitive {
    primitive.positions.iter_mut().for_each(|position| *position = turn * *position + by);
    primitive.normals.iter_mut().for_each(|normal| *normal = turn * *normal);
    primitive
}

/// Along x.
pub fn tube(length: f32, radius: f32) -> Primitive {
    grid(1, 16, |u, v| {
        let normal = Vec3::new(0.0, (TAU * v).sin(), (TAU * v).cos());
        (Vec3::X * length * (u - 0.5) + normal * radius, normal)
    })
}

/// A smooth sheet that faces the eye, with a height for each place.
pub fn relief(half: f32, cells: u32, height: impl Fn(Vec2) -> f32) -> Primitive {
    grid(cells, cells, |u, v| {
        let at = (Vec2::new(u, v) * 2.0 - 1.0) * half;
        let slope = |way: Vec2| height(at + 0.5 * way) - height(at - 0.5 * way);
        (at.extend(height(at)), Vec3::new(-slope(Vec2::X), -slope(Vec2::Y), 1.0).normalize())
    })
}

/// A square of 256 pixels that faces the eye, with a texel for each.
pub fn painting(color: impl Fn(Vec2) -> [u8; 4]) -> Scene {
    let mut scene = one(quad(Vec3::ZERO, 128.0 * Vec3::X, 128.0 * Vec3::Y));
    scene.materials[0].color_texture =
        texture(&mut scene, pixels(256, |x, y| color(Vec2::new(x as f32 - 127.5, 127.5 - y as f32))));
    scene
}

/// From -1 to 1, the same for the same number.
pub fn random(number: u32) -> f32 {
    let mixed = number.wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// Leaves of 18 by 10 pixels, all through a ball of radius 200.
pub fn crown() -> Scene {
    let way = |number: u32| Vec3::new(random(3 * number), random(3 * number + 1), random(3 * number + 2));
    let mut leaves = Primitive::default();
    for leaf in (0..9000).filter(|&leaf| way(3 * leaf).length() < 1.0) {
        let (facing, first) = ((way(3 * leaf + 1) + Vec3::Z * 1.2).normalize(), leaves.positions.len() as u32);
        let along = facing.cross(way(3 * leaf + 2)).normalize();
        let blade = quad(200.0 * way(3 * leaf), 9.0 * along, 5.0 * facing.cross(along));
        leaves.triangles.extend(blade.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        leaves.positions.extend(blade.positions);
        leaves.normals.extend(blade.normals);
    }
    one(leaves)
}
