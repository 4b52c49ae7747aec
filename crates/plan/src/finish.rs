//! What a frame's pixels hold in the end.

use inkband_look::Look;

/// What is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pass {
    /// The picture itself.
    #[default]
    Picture,
}

/// How samples become the bytes of a pixel.
#[derive(Clone, Debug)]
pub struct Finish {
    /// What is drawn.
    pub pass: Pass,
}

impl Finish {
    pub(crate) fn new(_look: &Look, pass: Pass) -> Self {
        Self { pass }
    }
}
