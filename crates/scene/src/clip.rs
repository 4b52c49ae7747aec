//! Animations, and the value of a track at a time. The interpolations are those of glTF's appendix C.

use crate::Retarget;
use crate::trs::{slerp, unit};
use glam::DQuat;
use std::sync::Arc;

/// An animation of one model, or of several at once.
#[derive(Clone, Debug)]
pub struct Clip {
    /// May be empty.
    pub name: String,
    /// In seconds, from 0.
    pub duration: f64,
    /// At most one for each rig.
    pub plays: Vec<Play>,
}

/// A motion, played on one of the scene's rigs.
#[derive(Clone, Debug)]
pub struct Play {
    /// An index into [`Scene::rigs`](crate::Scene::rigs).
    pub rig: usize,
    /// Shared between all that play it.
    pub motion: Arc<Motion>,
    /// Set if the motion was made for another rig.
    pub retarget: Option<Arc<Retarget>>,
    /// The motion's time when the clip's is 0.
    pub start: f64,
    /// Whether it loops, or holds its last frame.
    pub repeats: bool,
}

/// The tracks of one animation in a file.
#[derive(Debug, Default)]
pub struct Motion {
    /// In seconds, from 0.
    pub duration: f64,
    /// Where two animate the same property, the later wins.
    pub tracks: Vec<Track>,
    /// Its unsupported features, which are warned about only if it is played.
    pub lacks: Vec<String>,
}

/// The property that a track animates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Three numbers.
    Translation,
    /// A quaternion, with w last.
    Rotation,
    /// Three numbers.
    Scale,
    /// The mesh's morph target weights, from this index on.
    Weights(usize),
    /// The camera's vertical field of view in radians, or its orthographic height.
    Lens,
}

/// How a track is interpolated between keyframes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Each key holds until the next.
    Step,
    /// Lerp, or slerp for a rotation.
    Linear,
    /// A Hermite spline. Each key has three values: the tangent in, the value and the tangent out.
    Cubic,
}

/// One property of one node over time.
#[derive(Debug)]
pub struct Track {
    /// A node index within the rig.
    pub node: usize,
    /// The property that it animates.
    pub channel: Channel,
    interpolation: Interpolation,
    times: Arc<[f32]>,
    values: Vec<f32>,
    width: usize,
}

impl Clip {
    /// A clip of a single model. A duration that is negative or not finite counts as 0.
    pub fn new(name: String, mut motion: Motion) -> Self {
        motion.duration = if (0.0..f64::MAX).contains(&motion.duration) { motion.duration } else { 0.0 };
        let duration = motion.duration;
        let play = Play { rig: 0, motion: Arc::new(motion), retarget: None, start: 0.0, repeats: false };
        Self { name, duration, plays: vec![play] }
    }
}

impl Play {
    /// Converts the clip's time to the motion's.
    pub(crate) fn time(&self, seconds: f64) -> f64 {
        let (time, duration) = (self.start + seconds, self.motion.duration);
        if self.repeats && duration > 0.0 && time > duration { time % duration } else { time }
    }
}

impl Track {
    /// A track, or what is wrong with its keys.
    pub fn new(
        node: usize,
        channel: Channel,
        interpolation: Interpolation,
        times: Arc<[f32]>,
        values: Vec<f32>,
    ) -> Result<Self, &'static str> {
        let rows = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = match channel {
            Channel::Translation | Channel::Scale => 3,
            Channel::Rotation => 4,
            Channel::Lens => 1,
            Channel::Weights(_) => values.len() / rows.max(1),
        };
        if values.is_empty() || values.len() != rows * width {
            Err("its times and values differ in number")
        } else if !times.iter().chain(&values).all(|number| number.is_finite()) {
            Err("one of its keys is not a number")
        } else if !times.is_sorted() {
            Err("its times run backwards")
        } else {
            Ok(Self { node, channel, interpolation, times, values, width })
        }
    }

    /// The number of components in a value.
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The keyframe at or before a time, and the fraction of the way to the next. Clamped outside the keyframes.
    fn span(&self, time: f64) -> (usize, f64) {
        // In the keys' own precision, so that a frame that falls on a step's key sees it.
        let next = self.times.partition_point(|&key| key <= time as f32);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return (next.saturating_sub(1), 0.0);
        }
        let (from, to) = (f64::from(self.times[next - 1]), f64::from(self.times[next]));
        (next - 1, ((time - from) / (to - from)).max(0.0))
    }

    fn number(&self, (key, t): (usize, f64), index: usize) -> f64 {
        let row = |row: usize| f64::from(self.values[row * self.width + index]);
        match self.interpolation {
            Interpolation::Cubic if t == 0.0 => row(3 * key + 1),
            Interpolation::Cubic => {
                let (length, t2, t3) = (f64::from(self.times[key + 1]) - f64::from(self.times[key]), t * t, t * t * t);
                (2.0 * t3 - 3.0 * t2 + 1.0) * row(3 * key + 1)
                    + length * (t3 - 2.0 * t2 + t) * row(3 * key + 2)
                    + (3.0 * t2 - 2.0 * t3) * row(3 * key + 4)
                    + length * (t3 - t2) * row(3 * key + 3)
            }
            _ if t == 0.0 => row(key),
            _ => (1.0 - t) * row(key) + t * row(key + 1),
        }
    }

    /// The value at a time, as a function of the component's index.
    pub(crate) fn numbers(&self, time: f64) -> impl Fn(usize) -> f64 {
        let span = self.span(time);
        move |index| self.number(span, index)
    }

    pub(crate) fn rotation(&self, time: f64) -> DQuat {
        let at = |span| unit(DQuat::from_array(std::array::from_fn(|index| self.number(span, index))));
        match self.span(time) {
            (key, t) if t > 0.0 && self.interpolation == Interpolation::Linear => {
                slerp(at((key, 0.0)), at((key + 1, 0.0)), t)
            }
            span => at(span),
        }
    }
}
