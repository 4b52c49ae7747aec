//! Prefetches the parts of a dense mesh that will be read next. Such a mesh does not fit the cache, and a cluster is too
//! short a run for the processor to see coming.

use crate::simd::{LANES, prefetch};
use inkband_plan::{Cluster, Geometry};

/// About as many as stay in a core's cache beside a tile's buffers.
const CACHED_TRIANGLES: usize = 10_000;

/// Runs of records that are still to be fetched. All at once they would stall the core, so they are spread over its work.
#[derive(Default)]
pub struct Prefetcher<'a>([&'a [[f32; 4]]; 2]);

impl<'a> Prefetcher<'a> {
    /// What rasterising a cluster reads.
    #[inline(always)]
    pub fn for_raster(geometry: &'a Geometry, cluster: Option<&Cluster>) -> Self {
        let Some(cluster) = cluster.filter(|_| geometry.triangles.len() > CACHED_TRIANGLES) else {
            return Self::default();
        };
        Self([&geometry.positions[cluster.vertices()], bytemuck::cast_slice(&geometry.triangles[cluster.triangles()])])
    }

    /// What shading it reads beside that, and what tracing its plain lines does.
    #[inline(always)]
    pub fn for_shading(geometry: &'a Geometry, cluster: &Cluster, is_lined: bool) -> Self {
        if geometry.triangles.len() <= CACHED_TRIANGLES {
            return Self::default();
        }
        let links = geometry.links.get(cluster.triangles()).filter(|_| is_lined).unwrap_or_default();
        Self([&geometry.normals[cluster.vertices()], bytemuck::cast_slice(links)])
    }

    /// Fetches about what a vector of triangles needs.
    #[inline(always)]
    pub fn step(&mut self) {
        for run in &mut self.0 {
            if let Some((first, rest)) = run.split_first_chunk::<LANES>() {
                prefetch(first);
                *run = rest;
            }
        }
    }

    /// Fetches what is left.
    #[inline(always)]
    pub fn finish(self) {
        prefetch(self.0[0]);
        prefetch(self.0[1]);
    }
}
