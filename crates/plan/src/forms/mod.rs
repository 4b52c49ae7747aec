//! Normals that shade a whole form, in place of those of its surface: a head as an egg, a crown of leaves as the cloud
//! that holds them, and a scan without its bumps. They are worked out at rest, one for each vertex.

mod crown;
mod grid;
mod hair;
mod skull;
mod smoothed;

pub(crate) use crown::{crown, is_crown};
pub(crate) use hair::Hair;
pub(crate) use skull::Skull;
pub(crate) use smoothed::smoothed;
