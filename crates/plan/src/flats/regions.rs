//! Parts a texture or a mesh's vertices into regions of one colour, by statistical region merging (Nock and Nielsen,
//! 2004): neighbours are tried from the most alike to the least, and merge if their regions' means are near enough.
//! Across a soft edge they may differ much in lightness, so painted shade joins what it lies on. The smaller a region,
//! the more it may differ, so noise does too.

use super::color::{differences, ramp};
use glam::{Vec3A, Vec4};
use inkband_scene::DisjointSets;

/// Neighbours that differ by more than this never merge.
const WIDEST_STEP: f32 = 0.25;
const STEPS: usize = 64;

/// For each node, the first node of its region. Regions of about `speck` nodes are twice as ready to merge.
pub fn merge(colors: &[Vec3A], neighbours: impl Iterator<Item = [u32; 2]>, speck: f32) -> Vec<u32> {
    let mut by_step: [Vec<[u32; 2]>; STEPS] = std::array::from_fn(|_| Vec::new());
    for [a, b] in neighbours {
        let step = colors[a as usize].distance(colors[b as usize]) * (STEPS as f32 / WIDEST_STEP);
        by_step.get_mut(step as usize).into_iter().for_each(|pairs| pairs.push([a, b]));
    }
    let mut sets = DisjointSets::new(colors.len());
    let mut sums: Vec<Vec4> = colors.iter().map(|color| color.extend(1.0)).collect();
    for (step, pairs) in by_step.iter().enumerate() {
        let softness = ramp(step as f32 * (WIDEST_STEP / STEPS as f32), 0.05, 0.01);
        let (lightness, tinge) = (0.08 + 0.16 * softness, 0.028 + 0.022 * softness);
        for pair in pairs {
            let [a, b] = pair.map(|node| sets.root(node));
            if a == b {
                continue;
            }
            let (first, second) = (sums[a as usize], sums[b as usize]);
            let (light, hue) = differences(Vec3A::from_vec4(first / first.w), Vec3A::from_vec4(second / second.w));
            let slack = 1.0 + (speck / first.w.min(second.w)).sqrt();
            if (light / lightness).powi(2) + (hue / tinge).powi(2) < slack * slack {
                sets.join(a, b);
                sums[sets.root(a) as usize] = first + second;
            }
        }
    }
    sets.into_roots()
}
