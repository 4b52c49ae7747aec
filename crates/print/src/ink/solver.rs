//! Solves for the ink coverages that best match a colour.

use super::{LUMA, MOST_INKS, PlateInk, darkest_first, values};
use glam::Vec3;

/// The weight of hue error relative to lightness error. Where inks cannot match a colour, its lightness is kept.
const HUE: f32 = 0.2;
/// A colour this near to a tint of one ink, in sRGB values, is that tint alone.
const TINT: f32 = 1.2 / 255.0;
/// A colour is near-black where its brightest sRGB value is under the first of these, and not at all past the second.
const DARK: [f32; 2] = [56.0 / 255.0, 88.0 / 255.0];
/// The same thresholds for its chroma: its largest sRGB value minus its smallest.
const NEUTRAL: [f32; 2] = [18.0 / 255.0, 40.0 / 255.0];
const MOST_SWEEPS: usize = 400;

pub(super) type Coverages = [f32; MOST_INKS];

/// A set of inks, for colours that have been divided by the paper's.
#[derive(Debug)]
pub(super) struct InkSolver {
    /// What each ink takes away: 1 − its colour.
    absorbs: Vec<Vec3>,
    order: Vec<usize>,
    process: bool,
}

impl InkSolver {
    pub fn new(inks: &[PlateInk]) -> Self {
        let absorbs = inks.iter().map(|ink| 1.0 - values(ink.color)).collect();
        Self { absorbs, order: darkest_first(inks), process: inks == PlateInk::process() }
    }

    /// With one ink, its tint of the colour's lightness. With more, the single-ink tint that matches the colour, if
    /// any.
    pub fn tint(&self, color: Vec3) -> Option<Coverages> {
        self.order.iter().find_map(|&ink| {
            let coverages = self.tint_of_lightness(color, ink);
            let printed = 1.0 - self.absorbs[ink] * coverages[ink];
            (self.order.len() == 1 || printed.abs_diff_eq(color, TINT)).then_some(coverages)
        })
    }

    /// The tint of one ink that has the colour's lightness.
    fn tint_of_lightness(&self, color: Vec3, ink: usize) -> Coverages {
        let mut coverages = Coverages::default();
        coverages[ink] = ((1.0 - color).dot(LUMA) / self.absorbs[ink].dot(LUMA).max(1e-6)).clamp(0.0, 1.0);
        coverages
    }

    /// Blends a mixture towards the black ink alone, if there is one, as far as the colour is near-black.
    ///
    /// Under so much black a tinge takes a lot of ink and does not show, and misregistration gives it a fringe.
    pub fn blackened(&self, color: Vec3, mixture: Coverages) -> Coverages {
        let black = self.order[0];
        if near_black(1.0 - self.absorbs[black]) < 1.0 {
            return mixture;
        }
        let (alone, share) = (self.tint_of_lightness(color, black), near_black(color));
        std::array::from_fn(|ink| mixture[ink] + (alone[ink] - mixture[ink]) * share)
    }

    /// The best mixture.
    pub fn mixture(&self, color: Vec3) -> Coverages {
        let mut coverages = Coverages::default();
        if !self.process {
            self.descend(&mut coverages, &self.order, color);
            return coverages;
        }
        self.descend(&mut coverages, &[0, 1, 2], color);
        // Grey component replacement: full in greys and dark colours, and none in light, vivid ones, which black dots
        // would soil.
        let grey = (1.0 - color.max_element()).min(1.5 * coverages[0].min(coverages[1]).min(coverages[2]));
        let vivid = (4.0 * (1.0 - color.min_element() / color.max_element().max(1e-6))).min(1.0);
        let light = 1.0 - ((grey - 0.15) / 0.55).clamp(0.0, 1.0);
        coverages[3] = grey * (1.0 - vivid * light * light);
        self.descend(&mut coverages, &[0, 1, 2], color);
        // This moves black only where the others could not make up for it.
        self.descend(&mut coverages, &[3, 0, 1, 2], color);
        coverages
    }

    /// Coordinate descent. The colour is linear in each coverage alone, so each step has a closed form.
    fn descend(&self, coverages: &mut Coverages, free: &[usize], color: Vec3) {
        let weighed = |a: Vec3, b: Vec3| {
            let (light_a, light_b) = (a.dot(LUMA), b.dot(LUMA));
            light_a * light_b + HUE * (a - light_a).dot(b - light_b)
        };
        for _ in 0..MOST_SWEEPS {
            let mut moved = 0.0_f32;
            for &ink in free {
                let others = self.absorbs.iter().zip(&*coverages).enumerate().filter(|&(other, _)| other != ink);
                let under: Vec3 = others.map(|(_, (absorbs, share))| 1.0 - absorbs * share).product();
                let effect = under * self.absorbs[ink];
                let best = (weighed(under - color, effect) / (weighed(effect, effect) + 1e-6)).clamp(0.0, 1.0);
                (moved, coverages[ink]) = (moved.max((best - coverages[ink]).abs()), best);
            }
            if moved < 1e-4 {
                break;
            }
        }
    }
}

/// From 1 for black with a tinge to 0 for a colour, without a step that would show in a gradient.
fn near_black(color: Vec3) -> f32 {
    let under = |value: f32, [whole, none]: [f32; 2]| {
        let share = ((none - value) / (none - whole)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    under(color.max_element(), DARK) * under(color.max_element() - color.min_element(), NEUTRAL)
}
