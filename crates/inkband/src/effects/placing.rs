//! Places a scene's effects in one frame: finds their centres and the horizon, and draws them.

use super::{Behind, Centre, Effect, carried, material};
use crate::regions::{area, corners, union};
use crate::{Look, Model};
use glam::{DVec3, IVec2, UVec2, Vec2, Vec3, Vec4Swizzles};
use inkband_effects::{Canvas, Drawing, Fill, PenLine, Placement};
use inkband_look::{Color, LineColor, LineKind};
use inkband_plan::{Frame, REFERENCE_HEIGHT};
use inkband_scene::{Pose, Scene};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The width of the pen in a look that has no lines, and the bare margin round a figure, in the look's lengths.
const USUAL_PEN: f32 = 3.0;
const USUAL_GAP: f64 = 4.0;

/// How a frame will be shown.
#[derive(Clone, Copy)]
pub(crate) struct EffectArea {
    /// The height that the look's lengths refer to, and how far the frame may yet be widened, in pixels.
    pub look_height: f32,
    pub bleed: f32,
    /// Tells one panel's drawing from another's.
    pub seed: u32,
}

/// Points are in pixels from the frame's axis, so they stay where they are when it is widened.
pub(crate) struct PlacedEffects {
    /// From the back to the front.
    pub layers: Vec<Layer>,
    /// The middle of the picture.
    pub(super) middle: Vec2,
    /// Pixels for each of the look's lengths.
    pub(super) unit: f32,
    /// The colour of the look's lines.
    pub(super) ink: Color,
    /// Which of the frame's materials is theirs.
    pub(super) material: usize,
}

pub(crate) struct Layer {
    pub(super) behind: Behind,
    /// The bare margin round that, in pixels.
    pub(super) gap: f32,
    pub(super) fill: Option<Fill>,
    pub strokes: Vec<PenLine>,
    pub color: Color,
}

impl PlacedEffects {
    /// Adds their material to the frame, which shows the picture itself. `None` if the model has no effects.
    pub fn new(
        frame: &mut Frame,
        model: &Model,
        look: &Look,
        area: EffectArea,
        pose: impl Fn() -> Pose,
    ) -> Option<Self> {
        let (effects, style) = model.has_effects().then(|| (&model.settings.effects, look.0.style(&[])))?;
        let size = UVec2::from(frame.size).as_vec2();
        let (middle, unit) = ((size - IVec2::from(frame.axis).as_vec2()) / 2.0, area.look_height / REFERENCE_HEIGHT);
        let (projector, pen) =
            (Projector { frame, middle, unit }, style.lines.and_then(|lines| lines.of(LineKind::Silhouette)));
        let ink = pen.and_then(|pen| if let LineColor::Color(color) = pen.color { Some(color) } else { None });
        let (up, horizon) = projector.horizon();
        let canvas = Canvas {
            half: size / (2.0 * unit),
            bleed: area.bleed / unit,
            pixel: 1.0 / unit,
            pen_width: pen.map(|pen| pen.width).filter(|&width| width > 0.0).unwrap_or(USUAL_PEN),
            pressure: style.lines.and_then(|lines| lines.strokes).map_or(0.0, |strokes| strokes.pressure),
            ink: ink.unwrap_or(Color([0; 3])),
            paper: style.shading.paper,
            is_grey: material::is_grey(&style),
            up,
            horizon,
            seed: 0,
        };
        let places: Vec<Placement> =
            effects.iter().map(|effect| projector.place(effect, &canvas, &model.scene, &pose)).collect();
        let layer = |(index, (effect, place)): (usize, (&Effect, Placement))| {
            let canvas = Canvas { seed: 100 * area.seed + index as u32, ..canvas };
            let (fill, lines, color) = match inkband_effects::draw(&effect.spec, &canvas, place, effect.image.as_ref())
            {
                Drawing::Fill(fill) => (Some(fill), Vec::new(), canvas.ink),
                Drawing::Lines(lines, color) => (None, lines, color),
            };
            let in_pixels = |line: PenLine| {
                PenLine(line.0.iter().map(|&(at, radius)| (middle + at * unit, radius * unit)).collect())
            };
            let gap = if fill.is_some() { 0.0 } else { effect.spec.gap.unwrap_or(USUAL_GAP) as f32 * unit };
            Layer {
                behind: effect.behind.in_frame(model, projector.frame),
                gap,
                fill,
                strokes: lines.into_iter().map(in_pixels).collect(),
                color,
            }
        };
        let layers = effects.par_iter().zip(places).enumerate().map(layer).collect();
        let material = frame.materials.len();
        frame.materials = frame.materials.iter().cloned().chain([material::of(&style)]).collect();
        Some(Self { layers, middle, unit, ink: canvas.ink, material })
    }
}

/// From the world to a canvas.
struct Projector<'a> {
    frame: &'a Frame<'a>,
    middle: Vec2,
    unit: f32,
}

impl Projector<'_> {
    fn on_canvas(&self, from_axis: Vec2) -> Vec2 {
        (from_axis - self.middle) / self.unit
    }

    /// `None` behind the camera.
    fn point(&self, point: DVec3) -> Option<Vec2> {
        let clip = self.frame.camera.clip * self.frame.model_to_eye.transform_point3(point).as_vec3().extend(1.0);
        Some(self.on_canvas(clip.xy() / clip.w)).filter(|point| clip.w > 0.0 && point.is_finite())
    }

    /// In eye space, with y down and of unit length.
    fn way(&self, way: DVec3) -> Vec3 {
        self.frame.model_to_eye.transform_vector3(way).normalize_or(DVec3::Y).as_vec3() * Vec3::new(1.0, -1.0, 1.0)
    }

    /// As [`Canvas::up`] and [`Canvas::horizon`].
    fn horizon(&self) -> (Vec2, Option<f32>) {
        let (way, optics) = (self.way(DVec3::Y), self.frame.optics);
        let (up, level) = way.truncate().normalize_and_length();
        match level > 1e-3 {
            true => (up, optics.perspective.then(|| self.on_canvas(up * (way.z / level / optics.pixel)).dot(up))),
            false => (Vec2::NEG_Y, None),
        }
    }

    /// The centre and the radii of an ellipse that holds what is shown of all that a bone carries.
    fn round_bone(&self, scene: &Scene, pose: &Pose, bone: usize) -> Option<(Vec2, Vec2)> {
        let draws = self.frame.draws.iter().filter(|draw| draw.node != u32::MAX);
        let shown: BTreeSet<usize> = draws.map(|draw| draw.node as usize).collect();
        let points: Vec<Vec2> =
            carried::points(scene, pose, bone, shown).into_iter().filter_map(|point| self.point(point)).collect();
        let (low, high) = (points.iter().copied().reduce(Vec2::min)?, points.iter().copied().reduce(Vec2::max)?);
        let (centre, half) = (low.midpoint(high), ((high - low) / 2.0).max(Vec2::ONE));
        Some((centre, half * points.iter().map(|point| ((point - centre) / half).length()).fold(1.0, f32::max)))
    }

    fn place(&self, effect: &Effect, canvas: &Canvas, scene: &Scene, pose: impl Fn() -> Pose) -> Placement {
        let vanishing = effect.spec.direction.map(|direction| {
            let (way, optics) = (self.way(direction.into()), self.frame.optics);
            match (optics.perspective && way.z.abs() > 1e-3, way.truncate().length() > 1e-3) {
                (true, _) => self.on_canvas(way.truncate() / (-way.z * optics.pixel)).extend(1.0),
                (false, true) => way.with_z(0.0),
                (false, false) => Vec3::Z,
            }
        });
        let (centre, extent) = match &effect.centre {
            Some(Centre::Picture(shares)) => (Some((2.0 * shares - 1.0) * canvas.half), None),
            Some(Centre::World(point)) => (self.point(*point).or(Some(Vec2::ZERO)), None),
            Some(Centre::Node(node)) => {
                let pose = pose();
                if let Some((centre, radii)) = self.round_bone(scene, &pose, *node) {
                    return Placement { centre: Some(centre), extent: None, part: Some(radii), vanishing };
                }
                (self.point(pose.world[*node].translation).or(Some(Vec2::ZERO)), None)
            }
            Some(Centre::Model(model)) => {
                let shown = union(
                    self.frame.draws.iter().filter(|draw| model.has(draw)).filter_map(|draw| area(self.frame, draw)),
                );
                let shown = shown.map(|shown| corners(shown).map(|corner| corner.as_vec2() / self.unit - canvas.half));
                (
                    Some(shown.map_or(Vec2::ZERO, |[low, high]| low.midpoint(high))),
                    shown.map(|[low, high]| (high - low) / 2.0),
                )
            }
            None => (None, None),
        };
        Placement { centre, extent, part: None, vanishing }
    }
}
