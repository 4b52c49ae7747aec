//! The sequence of poses that a run of frames shows.

use inkband_scene::{Moment, Pose, Scene, Staging};
use std::sync::Arc;

/// A scene's animation over a whole run of frames. Framing fits all of it, whichever frames are drawn.
#[derive(Clone, Debug)]
pub struct Action {
    /// The models' placements, poses and clips.
    pub staging: Arc<Staging>,
    /// The clip and time of the first frame; `None` without a clip.
    pub start: Option<Moment>,
    /// The seconds from one pose to the next.
    pub step: f64,
    /// How many poses it has; at least one.
    pub poses: u32,
}

impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.staging, &other.staging)
            && (self.start, self.step, self.poses) == (other.start, other.step, other.poses)
    }
}

impl Action {
    /// One of its poses.
    pub fn pose(&self, scene: &Scene, index: u32) -> Pose {
        let later = |start: Moment| Moment { seconds: start.seconds + f64::from(index) * self.step, ..start };
        scene.pose(&self.staging, self.start.map(later))
    }

    /// The poses that a bounding outline is sampled from: all, unless that would take more than seconds. `cost` is the
    /// vertex count of one.
    pub fn sampled(&self, cost: usize) -> impl Iterator<Item = u32> + use<> {
        let (last, most) = (u64::from(self.poses - 1), (200_000_000 / (cost as u64 + 2000)).max(64));
        let steps = last.min(most);
        (0..=steps).map(move |step| (step * last / steps.max(1)) as u32)
    }
}
