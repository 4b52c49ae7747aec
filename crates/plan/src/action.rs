//! The poses of a run of frames.

use inkband_scene::{Moment, Pose, Scene, Staging};
use std::sync::Arc;

/// What a scene does over a whole run. Framing holds all of it, whichever of its frames are drawn.
#[derive(Clone, Debug)]
pub struct Action {
    /// How the models stand.
    pub staging: Arc<Staging>,
    /// That of the first frame; `None` for the stances alone.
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

    /// The poses that an outline is taken from: all, unless that would take more than seconds. `cost` counts the vertices of
    /// one.
    pub fn sampled(&self, cost: usize) -> impl Iterator<Item = u32> + use<> {
        let (last, most) = (u64::from(self.poses - 1), (200_000_000 / (cost as u64 + 2000)).max(64));
        let steps = last.min(most);
        (0..=steps).map(move |step| (step * last / steps.max(1)) as u32)
    }
}
