//! Every texture of a look, as one run of packed texels.
//!
//! The run is folded into an array texture, which can be far larger than a storage buffer.

use crate::Error;
use crate::device::Gpu;
use inkband_plan::Texture;
use std::sync::Arc;

/// log2 of the width and the most height of a layer. Every adapter allows it.
pub(crate) const ATLAS_BITS: u32 = 11;
const SIDE: usize = 1 << ATLAS_BITS;

/// Textures in the order of their texels. Each begins a row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Atlas {
    textures: Vec<(Arc<Texture>, usize)>,
    rows: usize,
}

impl Atlas {
    /// The index of a texture's first texel.
    pub fn place(&mut self, texture: &Arc<Texture>) -> u32 {
        let row = self.row_of(texture).unwrap_or_else(|| {
            let row = self.rows;
            self.textures.push((texture.clone(), row));
            self.rows += texture.texels.len().div_ceil(SIDE);
            row
        });
        (row * SIDE) as u32
    }

    /// Whether it holds all of these, and is of some use to them.
    pub fn serves<'a>(&self, wanted: impl Iterator<Item = &'a Arc<Texture>>) -> bool {
        let mut wanted = wanted.peekable();
        wanted.peek().is_some() != self.textures.is_empty() && wanted.all(|texture| self.row_of(texture).is_some())
    }

    fn row_of(&self, texture: &Arc<Texture>) -> Option<usize> {
        self.textures.iter().find(|(placed, _)| Arc::ptr_eq(placed, texture)).map(|&(_, row)| row)
    }

    pub fn upload(&self, gpu: &Gpu) -> Result<wgpu::TextureView, Error> {
        let layers = self.rows.div_ceil(SIDE).max(1);
        let most_layers = (gpu.device.limits().max_texture_array_layers as usize).min(1024);
        if layers > most_layers {
            let [needed, limit] = [layers, most_layers].map(|layers| layers as u64 * (4 * SIDE * SIDE) as u64);
            return Err(Error::TooLarge { what: "the textures", needed, limit });
        }
        let extent = |width: usize, height: usize, layers: usize| wgpu::Extent3d {
            width: width as u32,
            height: height as u32,
            depth_or_array_layers: layers as u32,
        };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("the textures"),
            size: extent(SIDE, self.rows.clamp(1, SIDE), layers),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        gpu.check()?;
        for (source, first_row) in &self.textures {
            let (mut left, mut row) = (&source.texels[..], *first_row);
            while !left.is_empty() {
                let (width, height) = (left.len().min(SIDE), (left.len() / SIDE).clamp(1, SIDE - row % SIDE));
                let (block, rest) = left.split_at(width * height);
                let origin = wgpu::Origin3d { x: 0, y: (row % SIDE) as u32, z: (row / SIDE) as u32 };
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE as u32), ..Default::default() };
                let target = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
                gpu.queue.write_texture(target, bytemuck::cast_slice(block), layout, extent(width, height, 1));
                (left, row) = (rest, row + height);
            }
        }
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        gpu.check().map(|()| view)
    }
}
