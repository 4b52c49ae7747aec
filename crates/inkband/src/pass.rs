//! The parts of a picture that can be drawn alone.

/// What is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// The picture itself.
    #[default]
    Picture,
}

impl From<Pass> for inkband_plan::Pass {
    fn from(pass: Pass) -> Self {
        match pass {
            Pass::Picture => Self::Picture,
        }
    }
}

impl crate::View {
    /// Draws one part of the picture alone.
    pub fn pass(mut self, pass: Pass) -> Self {
        self.pass = pass.into();
        self
    }
}
