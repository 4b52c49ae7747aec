//! The strokes that an artist gives a face whatever its mesh shows: a tick for the nose, and a line for the mouth.

use crate::line::{Line, Point, ramp};
use crate::reference::{Reference, Sample};
use glam::{Vec2, Vec3};
use inkband_plan::{Draw, Form, LineKind};

/// The nose, from the bridge down to the tip and in again, in radii of the head about the tip, with x towards the shade; and the
/// share of the pen's width at each.
const PATH: [([f32; 3], f32); 5] = [
    ([0.006, 0.1, -0.06], 0.0),
    ([0.008, 0.05, -0.03], 0.5),
    ([0.06, -0.005, 0.0], 1.3),
    ([0.02, -0.03, -0.005], 1.0),
    ([-0.012, -0.036, -0.015], 0.15),
];

const STEPS: usize = 12;

/// A point of the Bézier curve that the path controls.
fn along(share: f32) -> (Vec3, f32) {
    let mut points = PATH.map(|(offset, width)| Vec3::from(offset).extend(width));
    for count in (1..points.len()).rev() {
        (0..count).for_each(|index| points[index] = points[index].lerp(points[index + 1], share));
    }
    (points[0].truncate(), points[0].w)
}

pub fn marks(reference: &Reference) -> Vec<Line> {
    let faces = (0..)
        .zip(&reference.output.draws)
        .filter_map(|(number, draw)| Some(Face { reference, number, draw, form: draw.form? }));
    faces.flat_map(|face| [face.nose(), face.mouth()]).flatten().collect()
}

struct Face<'a> {
    reference: &'a Reference<'a>,
    number: u32,
    draw: &'a Draw,
    form: Form,
}

impl Face<'_> {
    fn place(&self, vertex: u32) -> Vec3 {
        self.draw.to_eye.transform_point3(self.reference.frame.geometry.position(vertex).into())
    }

    /// As the head turns, it gives way to the nose's own outline.
    fn nose(&self) -> Option<Line> {
        let (frame, axes, tip) = (&self.reference.frame, self.form.to_eye, self.place(self.form.marks.nose?));
        let viewer = frame.camera.viewer;
        let (light, view) = (frame.lamps[0].towards(tip), (viewer.truncate() - tip * viewer.w).normalize_or_zero());
        // It points the way that the head is turned, or else away from the light.
        let side = (-6.0 * view.dot(axes.x_axis) - 3.0 * light.dot(axes.x_axis)).clamp(-1.0, 1.0);
        let strength = ramp(view.dot(axes.z_axis), 0.68, 0.82);
        self.stroke(|share| {
            let (offset, width) = along(share);
            (tip + axes * (offset * Vec3::new(side, 1.0, 1.0) * self.form.size), width * strength)
        })
    }

    fn mouth(&self) -> Option<Line> {
        let [left, middle, right] = self.form.marks.mouth?.map(|vertex| self.place(vertex));
        let control = 2.0 * middle - left.midpoint(right);
        self.stroke(|share| {
            (left.lerp(control, share).lerp(control.lerp(right, share), share), 0.25 + 2.0 * share * (1.0 - share))
        })
    }

    /// What shows of a path in eye space, which gives a place and a share of the pen's width.
    fn stroke(&self, path: impl Fn(f32) -> (Vec3, f32)) -> Option<Line> {
        let reference = self.reference;
        let point = |step: usize| {
            let (place, share) = path(step as f32 / STEPS as f32);
            let (clip, depth) = (reference.frame.camera.clip * place.extend(1.0), -place.z);
            let at = Vec2::new(clip.x, clip.y) / clip.w + reference.centre;
            let is_own = |sample: &Sample| {
                sample.triangle()[0] == self.number && reference.depth(*sample) > depth - 0.15 * self.form.size
            };
            let sample = reference.sample_at(at).filter(is_own).filter(|_| clip.w > 0.0)?;
            let head = self.form.size / reference.pixel(depth);
            let radius = share
                * reference.radius(self.number, LineKind::Contour, depth)
                * ramp(head, -60.0, 90.0)
                * ramp(head, 6.0, 16.0);
            Some(Point::new(at, depth, reference.site(sample, at), LineKind::Contour, radius))
        };
        let points: Vec<Point> = (0..=STEPS).map(point).skip_while(Option::is_none).map_while(|point| point).collect();
        (points.len() > 1).then_some(Line { points, closed: false })
    }
}
