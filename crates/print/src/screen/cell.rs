//! Rational tangent screens: snaps a ruling and an angle to the pixel grid.

use glam::DVec2;

/// Errors of equal cost: degrees of angle, and a fraction of the ruling.
const ANGLE_ERROR: f64 = 1.5;
const RULING_ERROR: f64 = 0.04;
/// Likewise, cycles an inch of three-ink moire.
const MOIRE: f64 = 0.15;
/// Likewise, each further dot along a supercell's side.
const GROUPING: f64 = 0.7;
const MOST_DOTS: u32 = 3;
/// How many cells of each ink are tried together.
const CANDIDATES: usize = 48;

/// A halftone cell: a square whose corners lie on whole pixels, so that it repeats exactly. With more than one dot
/// along a side, it is a supercell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HalftoneCell {
    /// One side, in pixels to the right and upwards.
    pub side: [i32; 2],
    /// Along a side.
    pub dots: u32,
}

impl HalftoneCell {
    /// The one-dot cell nearest to dots `pitch` pixels apart, in rows `angle` degrees counter-clockwise.
    pub fn nearest(pitch: f64, angle: f64) -> Self {
        candidates(pitch, angle, 1)[0].0
    }

    /// Cells for inks that print together, darkest first.
    ///
    /// Three screens 30° apart make a rosette only if their frequency vectors sum to zero; the remainder shows as
    /// moire. One-dot cells seldom come near that, so the three darkest inks are chosen together, and may get
    /// supercells.
    pub fn set(pitch: f64, angles: &[f64], dpi: u32) -> Vec<Self> {
        let mut cells: Vec<Self> = angles.iter().map(|&angle| Self::nearest(pitch, angle)).collect();
        let Some(&trio) = angles.first_chunk::<3>().filter(|trio| beat_frequency(trio.map(direction)) < 0.15) else {
            return cells;
        };
        let [first, second, third] = trio.map(|angle| candidates(pitch, angle, MOST_DOTS));
        let mut least = f64::MAX;
        for a in &first {
            for b in &second {
                for c in &third {
                    let (trio, cost) = ([a.0, b.0, c.0], a.1 + b.1 + c.1);
                    if cost >= least {
                        break;
                    }
                    let moire = beat_frequency(trio.map(Self::frequency)) * f64::from(dpi) / MOIRE;
                    if cost + moire * moire < least {
                        least = cost + moire * moire;
                        cells[..3].copy_from_slice(&trio);
                    }
                }
            }
        }
        cells
    }

    /// Pixels from one dot to the next.
    pub fn pitch(self) -> f64 {
        self.vector().length() / f64::from(self.dots)
    }

    /// Degrees counter-clockwise, from 0 up to 180.
    pub fn angle(self) -> f64 {
        libm::atan2(self.vector().y, self.vector().x).to_degrees().rem_euclid(180.0)
    }

    /// The frequency vector: dots a pixel, along the side.
    pub fn frequency(self) -> DVec2 {
        self.vector() * f64::from(self.dots) / self.vector().length_squared()
    }

    fn vector(self) -> DVec2 {
        self.side.map(f64::from).into()
    }
}

fn direction(degrees: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec2::new(cos, sin)
}

/// The lowest beat frequency of three square screens.
fn beat_frequency([a, b, c]: [DVec2; 3]) -> f64 {
    let turns = |v: DVec2| [v, v.perp(), -v, -v.perp()];
    turns(b).into_iter().flat_map(|b| turns(c).map(|c| (a + b + c).length())).fold(f64::MAX, f64::min)
}

/// The best cells with their costs, the cheapest first.
fn candidates(pitch: f64, angle: f64, most_dots: u32) -> Vec<(HalftoneCell, f64)> {
    let (wanted, mut found) = (direction(angle), Vec::new());
    // Errors from 0° and 45° are the most visible, and the grid has both angles exactly.
    let angle_error = if angle % 45.0 == 0.0 { ANGLE_ERROR / 5.0 } else { ANGLE_ERROR };
    for dots in 1..=most_dots {
        let (middle, reach) = ((wanted * pitch * f64::from(dots)).round().as_ivec2(), 2 + dots as i32);
        for side in (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| [middle.x + x, middle.y + y])) {
            let cell = HalftoneCell { side, dots };
            if cell.pitch() < 2.0 || (dots > 1 && side.iter().all(|along| along % dots as i32 == 0)) {
                continue;
            }
            let turn = libm::atan2(wanted.perp_dot(cell.vector()), wanted.dot(cell.vector())).to_degrees();
            let (turn, stretch) = (turn / angle_error, libm::log(cell.pitch() / pitch) / RULING_ERROR);
            found.push((cell, turn * turn + stretch * stretch + GROUPING * f64::from(dots - 1)));
        }
    }
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found.truncate(CANDIDATES);
    found
}
