//! A lattice over a box, into which points are spread and from which they are read, both trilinearly.

use glam::{IVec3, Vec3};

#[derive(Clone, Copy)]
pub struct Grid {
    origin: Vec3,
    cell: f32,
    pub strides: IVec3,
    pub count: usize,
}

impl Grid {
    /// With a `margin` of cells round the box.
    pub fn new((low, high): (Vec3, Vec3), cell: f32, margin: i32) -> Self {
        let size = ((high - low) / cell).as_ivec3() + 2 * margin + 3;
        Self {
            origin: low - (margin as f32 + 0.5) * cell,
            cell,
            strides: IVec3::new(1, size.x, size.x * size.y),
            count: size.element_product() as usize,
        }
    }

    /// The eight points of the lattice round a place in the box, and the weight of each.
    #[inline]
    pub fn corners(&self, at: Vec3) -> [(usize, f32); 8] {
        let place = (at - self.origin) / self.cell;
        let (first, within) = (place.as_ivec3().dot(self.strides), place - place.as_ivec3().as_vec3());
        std::array::from_fn(|corner| {
            let over = IVec3::new(corner as i32 & 1, corner as i32 >> 1 & 1, corner as i32 >> 2);
            ((first + over.dot(self.strides)) as usize, (over.as_vec3() + within - 1.0).abs().element_product())
        })
    }
}
