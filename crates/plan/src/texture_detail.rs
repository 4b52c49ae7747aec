//! Estimates which mip levels of large textures a view never reads, so that a thumbnail need not keep them.

use crate::extent::VisibleSet;
use crate::geometry::{Geometry, PreparedMesh, Submesh};
use crate::texture_cache::SkippedLevels;
use crate::{FramedCamera, View};
use glam::Mat2;
use inkband_scene::Scene;
use std::collections::{BTreeMap, HashMap};

/// A texture is reduced only if it has more texels than this, and than four for each pixel of the picture.
const LARGE: u64 = 1 << 20;
/// It is not reduced to fewer texels than this, so flat colours are found in the same ones for any view.
pub(crate) const FEWEST: u64 = 1 << 18;
/// A mip level is dropped if it would be read in fewer pixels than this, and in under this fraction of the texture's
/// area.
const NEGLIGIBLE: (f64, f64) = (256.0, 0.02);

/// A histogram of a submesh's area by UV density, in half octaves of UV for each unit of length.
type Densities = BTreeMap<i32, f64>;

/// Caches those histograms, by each submesh's first triangle and UV set.
#[derive(Debug, Default)]
pub(crate) struct TextureDetail(HashMap<(u32, usize), Densities>);

impl TextureDetail {
    pub(crate) fn skipped_levels(
        &mut self,
        (scene, geometry, shapes): (&Scene, &Geometry, &[PreparedMesh]),
        visible: &VisibleSet,
        framed: &FramedCamera,
        view: &View,
    ) -> SkippedLevels {
        let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
        let is_large = |image: usize| area(scene.images[image].size) > LARGE.max(4 * area(view.size));
        let pixel = smallest_pixel(visible, framed, view);
        if pixel <= 0.0 || !(0..scene.images.len()).any(is_large) {
            return SkippedLevels::new();
        }
        // For each shape, how many times it is placed, and its largest scale.
        let mut placed = BTreeMap::<usize, (f64, f64)>::new();
        for instance in &visible.instances {
            let (count, scale) = placed.entry(instance.shape).or_default();
            let lengths = [0, 1, 2].map(|axis| instance.to_world.matrix3.col(axis).length());
            (*count, *scale) = (*count + 1.0, lengths.into_iter().fold(*scale, f64::max));
        }

        // For each image, the pixels in which each level may be the largest that is read.
        let mut pixels = BTreeMap::<usize, [f64; 16]>::new();
        for (&shape, &(count, scale)) in &placed {
            for part in &shapes[shape].parts {
                let mut material = scene.materials[part.material].clone();
                // UV density does not decide how matcaps and outline widths are read, and expressions can change it.
                let whole = material.toon.map_or([None; 2], |toon| [toon.matcap, toon.outline_texture]);
                let moves = !material.binds.is_empty();
                for texture in material.textures_mut().filter(|texture| is_large(texture.image)) {
                    let pixels = pixels.entry(texture.image).or_default();
                    if moves || whole.contains(&Some(*texture)) {
                        pixels[0] = f64::INFINITY;
                    }
                    let side = scene.images[texture.image].size.into_iter().min().unwrap_or(1);
                    let texels = f64::from(side as f32 * least_stretch(texture.transform.matrix2)) * pixel / scale;
                    let key = (part.triangles.start, texture.uv_set);
                    for (&density, area) in &*self.0.entry(key).or_insert_with(|| densities(geometry, part, key.1)) {
                        let level = (libm::log2(texels) + f64::from(density) / 2.0).clamp(0.0, 15.0) as usize;
                        pixels[level] += count * area * (scale / pixel) * (scale / pixel);
                    }
                }
            }
        }
        let skipped = pixels.into_iter().map(|(image, pixels)| {
            let (allowed, mut sum) = (NEGLIGIBLE.0.min(NEGLIGIBLE.1 * pixels.iter().sum::<f64>()), 0.0);
            let unread = pixels.into_iter().take_while(|pixels| {
                sum += pixels;
                sum <= allowed
            });
            (image, unread.count().min((area(scene.images[image].size) / FEWEST).ilog(4) as usize))
        });
        skipped.filter(|&(_, levels)| levels > 0).collect()
    }
}

/// The smallest world size of a pixel on the visible set, at any turntable angle; not above 0 from inside its bounds.
fn smallest_pixel(visible: &VisibleSet, framed: &FramedCamera, view: &View) -> f64 {
    let [width, height] = view.size.map(f64::from);
    let pixel = 2.0 * framed.half_height / height;
    if !framed.perspective {
        return pixel;
    }
    let distance =
        framed.pose.translation.distance(framed.pivot) - framed.pivot.distance(visible.centre) - visible.radius;
    let [x, y] = [width / height + 2.0 * framed.shift[0].abs(), 1.0 + 2.0 * framed.shift[1].abs()]
        .map(|side| side * framed.half_height);
    // A pixel in a corner of the picture spans a smaller angle.
    pixel * distance / (1.0 + x * x + y * y)
}

/// The smaller singular value.
fn least_stretch(matrix: Mat2) -> f32 {
    let (half, area) = ((matrix.x_axis.length_squared() + matrix.y_axis.length_squared()) / 2.0, matrix.determinant());
    (half - (half * half - area * area).max(0.0).sqrt()).max(0.0).sqrt()
}

/// Measured in the rest pose, so that animation does not change them.
fn densities(geometry: &Geometry, part: &Submesh, uv_set: usize) -> Densities {
    let (position, uv) = (|vertex| part.at_rest(geometry, vertex), |vertex| part.uv(geometry, vertex, uv_set == 1));
    let mut densities = Densities::new();
    for &[a, b, c, _] in &geometry.triangles[part.triangles.start as usize..part.triangles.end as usize] {
        let (sides, steps) = ([b, c].map(|to| position(to) - position(a)), [b, c].map(|to| uv(to) - uv(a)));
        let twice_area = sides[0].cross(sides[1]).length();
        // The mean square of the gradients of u and v, which the larger step across a pixel is never under.
        let gradient = |axis: usize| (sides[1] * steps[0][axis] - sides[0] * steps[1][axis]) / twice_area;
        let square = (gradient(0).length_squared() + gradient(1).length_squared()) / 2.0;
        if square.is_finite() {
            *densities.entry(libm::ilogbf(square.max(1e-30))).or_default() += f64::from(twice_area) / 2.0;
        }
    }
    densities
}
