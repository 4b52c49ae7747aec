//! Which clip a view plays, and the time of each of its frames.

use crate::{Error, ErrorKind, Model, Result, View, Warning};
use inkband_look::choose;
use inkband_plan::Action;
use inkband_scene::Moment;

/// The most frames in a clip: over four days at the default rate.
const MOST_FRAMES: f64 = 1e7;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timing {
    pub clip: Option<String>,
    pub time: Option<f64>,
    pub fps: f64,
    pub hold: u32,
    pub in_place: bool,
}

impl Default for Timing {
    fn default() -> Self {
        Self { clip: None, time: None, fps: 24.0, hold: 1, in_place: false }
    }
}

impl View {
    /// Plays a clip, by its name or else its number from 0. The camera holds all of it.
    ///
    /// Frame i shows the time i / [`fps`](View::fps). The frame at the clip's very end is left out, since a loop
    /// would show it twice. With a [`turntable`](View::turntable), that gives the frames, and the clip repeats.
    pub fn clip(mut self, name: impl Into<String>) -> Self {
        self.timing.clip = Some(name.into());
        self
    }

    /// One pose of the clip, or without [`View::clip`] of the first, in place of all its frames.
    pub fn time(mut self, seconds: f64) -> Self {
        self.timing.time = Some(seconds);
        self
    }

    /// Frames a second; 24 by default.
    pub fn fps(mut self, rate: f64) -> Self {
        self.timing.fps = rate;
        self
    }

    /// Shows each drawing for so many frames: 2 animates on twos. The number of frames stays the same.
    pub fn hold(mut self, frames: u32) -> Self {
        self.timing.hold = frames;
        self
    }

    /// Takes the clip's travel over the ground out of it, so that a walk stays in one place.
    pub fn in_place(mut self, in_place: bool) -> Self {
        self.timing.in_place = in_place;
        self
    }

    /// Frames a second.
    pub fn frame_rate(&self) -> f64 {
        self.timing.fps
    }
}

/// Maps a view's frame numbers to poses of a model.
pub(crate) struct Timeline {
    pub action: Action,
    pub frames: u32,
    /// The clip's length in frames, after which it repeats.
    cycle: u32,
    hold: u32,
    pub warnings: Vec<Warning>,
}

impl Timing {
    /// Whether a clip decides the number of frames.
    pub fn plays(&self) -> bool {
        self.clip.is_some() && self.time.is_none()
    }

    pub fn check(&self) -> std::result::Result<(), String> {
        Err(match self {
            _ if !(0.01..=1000.0).contains(&self.fps) => "the frame rate must be from 0.01 to 1000",
            _ if self.hold == 0 => "a drawing must be held for at least one frame",
            _ if self.time.is_some_and(|time| !(0.0..f64::MAX).contains(&time)) => "the time must be 0 or more seconds",
            _ => return Ok(()),
        }
        .into())
    }

    pub fn timeline(&self, model: &Model, turntable: Option<u32>) -> Result<Timeline> {
        let refuse = |why: String| Error::new(ErrorKind::View, why);
        let clips = &model.staging.clips;
        let chosen = match (&self.clip, self.time) {
            (Some(name), _) => Some(choose("clip", name, clips.iter().map(|clip| &*clip.name)).map_err(refuse)?),
            (None, Some(_)) if clips.is_empty() => {
                return Err(refuse("a time needs a clip, and the model has none".into()));
            }
            (None, time) => time.map(|_| 0),
        };
        let (mut cycle, mut warnings) = (1, Vec::new());
        if let Some(clip) = chosen.map(|index| &clips[index]) {
            let (name, length) = (&clip.name, clip.duration as f32);
            let lacks = clip.plays.iter().flat_map(|play| &play.motion.lacks);
            warnings.extend(lacks.map(|lack| Warning(format!("clip `{name}`: {lack}"))));
            let frames = (clip.duration * self.fps).round().max(1.0);
            match self.time {
                Some(time) if time > clip.duration + 0.005 && !clip.plays.iter().any(|play| play.repeats) => {
                    warnings
                        .push(Warning(format!("clip `{name}` ends at {length} s, so {time} s shows its last pose")));
                }
                Some(_) => {}
                None if frames > MOST_FRAMES => {
                    return Err(refuse(format!("clip `{name}` lasts {length} s, which is over {MOST_FRAMES} frames")));
                }
                None => cycle = frames as u32,
            }
        }
        let start = chosen.map(|clip| Moment { clip, seconds: self.time.unwrap_or(0.0), in_place: self.in_place });
        let action = Action { staging: model.staging.clone(), start, step: 1.0 / self.fps, poses: cycle };
        Ok(Timeline { action, frames: turntable.unwrap_or(cycle), cycle, hold: self.hold, warnings })
    }
}

impl Timeline {
    /// The first frame that shows the same drawing as this one.
    pub fn drawing(&self, frame: u32) -> u32 {
        frame / self.hold * self.hold
    }

    /// Which of the action's poses a frame shows.
    pub fn pose(&self, frame: u32) -> u32 {
        self.drawing(frame) % self.cycle
    }
}
