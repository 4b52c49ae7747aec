//! The geometry, on the device.

use crate::Error;
use crate::device::Gpu;
use bytemuck::cast_slice;
use inkband_plan::{Cluster, Geometry};

/// Arrays of 16-byte items, laid end to end in two buffers.
#[derive(Debug)]
pub(crate) struct Meshes {
    pub stamp: u64,
    /// Positions, normals, colours, second coordinates.
    pub vertices: wgpu::Buffer,
    /// Triangles, links, clusters.
    pub topology: wgpu::Buffer,
    pub first_normal: u32,
    pub first_color: u32,
    pub first_second_uv: u32,
    pub first_link: u32,
    pub first_cluster: u32,
}

impl Meshes {
    pub fn upload(gpu: &Gpu, geometry: &Geometry, stamp: u64) -> Result<Self, Error> {
        let Geometry { positions, normals, colors, second_uvs, triangles, links, clusters } = geometry;
        let padded = |cluster: &Cluster| {
            let mut words = [0_u32; 16];
            let own: &[u32] = cast_slice(std::slice::from_ref(cluster));
            words[..own.len()].copy_from_slice(own);
            words
        };
        let clusters: Vec<_> = clusters.iter().map(padded).collect();
        let streams = [positions, normals, colors, second_uvs].map(|stream| cast_slice(stream));
        Ok(Self {
            stamp,
            vertices: gpu.upload("the vertices", &streams)?,
            topology: gpu
                .upload("the triangles", &[cast_slice(triangles), cast_slice(links), cast_slice(&clusters)])?,
            first_normal: positions.len() as u32,
            first_color: (positions.len() + normals.len()) as u32,
            first_second_uv: (positions.len() + normals.len() + colors.len()) as u32,
            first_link: triangles.len() as u32,
            first_cluster: (triangles.len() + links.len()) as u32,
        })
    }
}
