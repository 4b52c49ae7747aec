//! The flags that pose a model and play its clips.

use super::Given;
use crate::values;
use clap::Args;
use inkband::View;

#[derive(Args)]
#[group(skip)]
pub struct PoseFlags {
    /// One of the model's clips, by name or by number from 0
    #[arg(long, value_name = "NAME", help_heading = "Motion")]
    pub clip: Vec<String>,
    /// One pose, that far into the clip
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, help_heading = "Motion")]
    pub time: Option<f64>,
}

#[derive(Args)]
#[group(skip)]
pub struct TimingFlags {
    /// Frames a second, as in 24, 29.97 or 30000/1001
    #[arg(long, value_name = "RATE", allow_negative_numbers = true, value_parser = values::rate)]
    #[arg(help_heading = "Motion")]
    pub fps: Option<f64>,
    /// Show each pose for N frames; 2 animates on twos
    #[arg(long, value_name = "N", help_heading = "Motion")]
    pub hold: Option<u32>,
    /// Take out the clip's root motion, so that a walk stays on the spot
    #[arg(long, help_heading = "Motion")]
    pub in_place: bool,
}

impl PoseFlags {
    pub fn apply(&self, view: View) -> View {
        view.given(self.clip.last(), View::clip).given(self.time, View::time)
    }
}

impl TimingFlags {
    pub fn is_given(&self) -> bool {
        self.fps.is_some() || self.hold.is_some() || self.in_place
    }

    pub fn apply(&self, view: View) -> View {
        view.given(self.fps, View::fps)
            .given(self.hold, View::hold)
            .given(self.in_place.then_some(true), View::in_place)
    }
}
