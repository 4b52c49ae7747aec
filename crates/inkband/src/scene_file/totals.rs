//! Sums a scene's triangles, nodes and texture pixels, and checks them against the limits.

use crate::Model;
use inkband_import::{Fault, Limits};

#[derive(Default)]
pub(super) struct Totals {
    triangles: u64,
    nodes: u64,
    texture_pixels: u64,
}

impl Totals {
    /// Textures are counted only where the model is `new`.
    pub fn add(&mut self, model: &Model, new: bool, limits: &Limits) -> Result<(), Fault> {
        self.triangles += model.scene.triangle_count();
        self.nodes += model.scene.nodes.len() as u64;
        self.texture_pixels += if new { model.texture_pixels } else { 0 };
        let sums = [
            ("triangles", self.triangles, limits.triangles),
            ("nodes", self.nodes, limits.nodes),
            ("pixels of textures", self.texture_pixels, limits.texture_pixels),
        ];
        let over = sums.into_iter().find(|(_, asked, limit)| asked > limit);
        over.map_or(Ok(()), |(what, asked, limit)| Err(Fault::OverLimit { what, asked, limit }))
    }
}
