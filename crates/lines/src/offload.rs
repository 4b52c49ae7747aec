//! What a GPU takes over: the reference picture, and the filters that find points of lines in it.

use crate::line::{Point, Site};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use inkband_cpu::gbuffer::Tile;
use inkband_plan::{Frame, LineKind};

/// Draws and filters reference pictures.
pub trait LineFinder: Send + Sync {
    /// A pen's width is a share of `rows`, which is the picture's height without its margin. `None` leaves the frame to
    /// the CPU.
    fn find(&mut self, frame: &Frame, rows: f32) -> Option<Findings<'_>>;

    /// One that can work beside it.
    fn another(&self) -> Box<dyn LineFinder>;
}

/// What a [`LineFinder`] made of one frame.
pub struct Findings<'a> {
    /// Row by row.
    pub tiles: Vec<Option<Tile<'a>>>,
    /// In any order.
    pub points: &'a [FoundPoint],
}

/// A way of finding lines that a [`LineFinder`] takes over. The points of each are linked among themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Where surfaces pass through each other.
    Intersections,
    /// Marks and the outlines of shapes in the base colour.
    Painted,
    /// Folds, at each pixel.
    FineForms,
    /// Folds, at every second.
    Forms,
    /// Folds and valleys of shade, at every fourth.
    CoarseForms,
    /// Rounded edges.
    Fillets,
}

impl Filter {
    /// Each is at the index of its code.
    pub const ALL: [Self; 6] =
        [Self::Intersections, Self::Painted, Self::FineForms, Self::Forms, Self::CoarseForms, Self::Fillets];

    /// Of the lines that it finds.
    fn kind(self) -> LineKind {
        match self {
            Self::Intersections => LineKind::Intersection,
            Self::Painted => LineKind::Painted,
            _ => LineKind::Form,
        }
    }

    /// Whether any material of a frame draws those.
    pub fn is_wanted(self, frame: &Frame) -> bool {
        let mut all = frame.materials.iter().filter_map(|material| material.lines.as_ref());
        all.any(|lines| lines.drawn.is_some() && lines.pens[self.kind() as usize].is_some())
    }

    /// Those of the points that it found, in the order of the CPU's search, which decides the way that chains run.
    pub(crate) fn points(self, found: &[FoundPoint]) -> Vec<Point> {
        let own = found.iter().zip(0_u32..).filter(|(point, _)| point.filter == self as u32);
        let mut order: Vec<u64> = own.map(|(point, index)| u64::from(point.order) << 32 | u64::from(index)).collect();
        order.sort_unstable();
        let point = |key: u64| {
            let FoundPoint { at, facing, weights, depth, draw, triangle, radius, strength, importance, shift, .. } =
                found[key as u32 as usize];
            let point = Point::new(at, depth, Site { draw, triangle, weights }, self.kind(), radius);
            Point { facing, strength, importance, shift, ..point }
        };
        order.into_iter().map(point).collect()
    }
}

/// A point of a line, as a shader writes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FoundPoint {
    at: Vec2,
    facing: Vec2,
    weights: Vec2,
    depth: f32,
    draw: u32,
    triangle: u32,
    radius: f32,
    strength: f32,
    importance: f32,
    shift: f32,
    /// The code of a [`Filter`].
    filter: u32,
    /// Its place in that filter's search: by area, then by stage, then by cell.
    order: u32,
}
