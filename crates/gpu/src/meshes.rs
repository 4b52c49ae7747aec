//! The geometry, on the device.

use crate::Error;
use crate::device::Gpu;
use bytemuck::cast_slice;
use inkband_plan::{Cluster, Frame, Geometry};
use std::sync::{Arc, Mutex, PoisonError};

const ITEM: u64 = 16;

/// Arrays of 16-byte items, laid end to end in two buffers.
#[derive(Debug)]
pub(crate) struct Meshes {
    pub stamp: u64,
    pose_stamp: u64,
    /// Positions, normals, colours, second coordinates, positions at rest.
    pub vertices: wgpu::Buffer,
    /// Triangles, links, clusters.
    pub topology: wgpu::Buffer,
    pub first_normal: u32,
    pub first_color: u32,
    pub first_second_uv: u32,
    pub first_rest: u32,
    pub first_link: u32,
    pub first_cluster: u32,
}

/// The geometry that was last asked for, by a renderer or by one of its line finders.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastMeshes(Arc<Mutex<Option<Arc<Meshes>>>>);

impl LastMeshes {
    /// A frame's geometry on the device, made from the last as far as that still holds.
    pub fn update(&self, gpu: &Gpu, frame: &Frame) -> Result<Arc<Meshes>, Error> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let last = kept.take().filter(|last| last.stamp == frame.geometry_stamp);
        let meshes = match last {
            Some(last) if last.pose_stamp == frame.geometry.pose_stamp => last,
            Some(last) => Arc::new(last.posed(gpu, frame.geometry)?),
            None => Arc::new(Meshes::upload(gpu, frame.geometry, frame.geometry_stamp)?),
        };
        Ok(kept.insert(meshes).clone())
    }
}

impl Meshes {
    /// New buffers, since frames under way still read the old. Only what deforms comes from main memory.
    fn posed(&self, gpu: &Gpu, geometry: &Geometry) -> Result<Self, Error> {
        let vertex = geometry.positions.len() - geometry.rest.len();
        let cluster = geometry.clusters.len() - geometry.deforming_clusters;
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut patched = |what, old: &wgpu::Buffer, patches: &[(usize, &[u8])]| {
            let (new, mut done) = (gpu.storage(what, old.size())?, 0);
            for &(item, bytes) in patches {
                let start = item as u64 * ITEM;
                encoder.copy_buffer_to_buffer(old, done, &new, done, start - done);
                gpu.queue.write_buffer(&new, start, bytes);
                done = start + bytes.len() as u64;
            }
            if done < old.size() {
                encoder.copy_buffer_to_buffer(old, done, &new, done, old.size() - done);
            }
            Ok::<_, Error>(new)
        };
        let moved = [(0, &geometry.positions), (self.first_normal as usize, &geometry.normals)]
            .map(|(first, stream)| (first + vertex, cast_slice(&stream[vertex..])));
        let vertices = patched("the vertices", &self.vertices, &moved)?;
        let clusters = padded(&geometry.clusters[cluster..]);
        let bounds = [(self.first_cluster as usize + 4 * cluster, cast_slice(&clusters))];
        let topology = patched("the triangles", &self.topology, &bounds)?;
        gpu.guard(|| gpu.queue.submit([encoder.finish()]))?;
        Ok(Self { pose_stamp: geometry.pose_stamp, vertices, topology, ..*self })
    }

    fn upload(gpu: &Gpu, geometry: &Geometry, stamp: u64) -> Result<Self, Error> {
        let Geometry { positions, normals, colors, second_uvs, rest, triangles, links, .. } = geometry;
        let clusters = padded(&geometry.clusters);
        let streams = [positions, normals, colors, second_uvs, rest].map(|stream| cast_slice(stream));
        Ok(Self {
            stamp,
            pose_stamp: geometry.pose_stamp,
            vertices: gpu.upload("the vertices", &streams)?,
            topology: gpu
                .upload("the triangles", &[cast_slice(triangles), cast_slice(links), cast_slice(&clusters)])?,
            first_normal: positions.len() as u32,
            first_color: (positions.len() + normals.len()) as u32,
            first_second_uv: (positions.len() + normals.len() + colors.len()) as u32,
            first_rest: (positions.len() + normals.len() + colors.len() + second_uvs.len()) as u32,
            first_link: triangles.len() as u32,
            first_cluster: (triangles.len() + links.len()) as u32,
        })
    }
}

/// Four items each.
fn padded(clusters: &[Cluster]) -> Vec<[u32; 16]> {
    let pad = |cluster: &Cluster| {
        let mut words = [0_u32; 16];
        let own: &[u32] = cast_slice(std::slice::from_ref(cluster));
        words[..own.len()].copy_from_slice(own);
        words
    };
    clusters.iter().map(pad).collect()
}
