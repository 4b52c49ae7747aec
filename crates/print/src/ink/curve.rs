//! Dot gain compensation and ink limits. All figures are fractions, from 0 to 1.

/// Dot gain compensation: from the wanted tone to the dot area that prints as it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DotGainCurve {
    /// The dot gain at 50%. A dot d is taken to print as d + 4 × gain × d × (1 − d).
    pub gain: f32,
    /// A smaller dot becomes this or nothing, whichever is nearer.
    pub smallest: f32,
    /// A larger dot becomes this or solid, whichever is nearer.
    pub largest: f32,
}

impl DotGainCurve {
    /// Changes nothing.
    pub const STRAIGHT: Self = Self { gain: 0.0, smallest: 0.0, largest: 1.0 };

    /// The dot for a tone.
    pub fn dot(&self, tone: f32) -> f32 {
        if tone > 0.998 {
            return 1.0;
        }
        let slope = 1.0 + 4.0 * self.gain;
        // The smaller root of the quadratic, in the form that needs no case for a gain of 0.
        let dot = 2.0 * tone / (slope + (slope * slope - 16.0 * self.gain * tone).sqrt());
        match dot {
            _ if dot < 0.5 * self.smallest => 0.0,
            _ if dot > 0.5 * (1.0 + self.largest) => 1.0,
            _ => dot.min(self.largest).max(self.smallest),
        }
    }
}

/// Ink limits. Lines are solid whatever these say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InkLimits {
    /// On any one plate.
    pub solid: f32,
    /// On all plates together: the total area coverage.
    pub total: f32,
}

impl InkLimits {
    /// No limit.
    pub const NONE: Self = Self { solid: 1.0, total: f32::MAX };
}
