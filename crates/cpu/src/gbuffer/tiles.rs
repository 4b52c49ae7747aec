//! A G-buffer as it is read, whichever back end drew it.

use crate::raster::TILE_SIZE;
use crate::raster::bins::{DrawCluster, ScreenBounds, cull};
use crate::simd::prefetch;
use glam::{IVec2, UVec2, Vec2};
use inkband_plan::{Frame, RasterPass};

/// The side of a tile, in pixels.
pub const SIDE: usize = TILE_SIZE;
/// The side of a cell of a tile's coarse depth buffer.
pub const CELL: usize = 16;
/// A normal's component of 1 is stored as this.
pub const NORMAL_UNIT: f32 = 511.0;

/// What each pixel's centre shows, with its normal and base colour.
pub struct GBuffer<'a> {
    /// Columns and rows of tiles.
    pub count: IVec2,
    /// Row by row; `None` for one that shows nothing.
    pub tiles: Vec<Option<Tile<'a>>>,
    /// The clusters that may show, in draw order.
    pub clusters: Vec<ClusterInView>,
}

/// A cluster of a draw that is not culled.
#[derive(Clone, Copy)]
pub struct ClusterInView {
    /// An index into the frame's draws.
    pub draw: u32,
    /// An index into the geometry's clusters.
    pub cluster: u32,
    /// The corners of its bounds, in pixels from the picture's centre.
    pub bounds: [Vec2; 2],
}

/// Each array is row by row. Where nearness is 0, normals and colours are too, and slots mean nothing.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    /// Of the opaque surface.
    pub nearness: &'a [f32; SIDE * SIDE],
    /// Indices into `triangles`.
    pub slots: &'a [u16; SIDE * SIDE],
    /// In eye space, on the side that is seen: three signed fields of ten bits, x lowest. A GPU runs all the filters that
    /// read them, and hands over zeros.
    pub normals: &'a [i32; SIDE * SIDE],
    /// Bytes, red lowest: the square root of the base colour, then how near a sharp edge of the alpha is.
    pub colors: &'a [i32; SIDE * SIDE],
    /// The least nearness in each of its cells of [`CELL`] pixels.
    pub farthest: &'a [[f32; SIDE / CELL]; SIDE / CELL],
    /// A draw, and a triangle of the geometry. Some may be hidden.
    pub triangles: &'a [[u32; 2]],
    /// The nearness and the rough alpha of the nearest blended surface; empty if the tile has none.
    pub glass: &'a [[f32; 2]],
}

impl<'a> GBuffer<'a> {
    /// Of tiles that have been drawn.
    pub fn new(frame: &Frame, tiles: Vec<Option<Tile<'a>>>) -> Self {
        let (count, low) = (Self::count(frame), IVec2::from(frame.axis).as_vec2() / -2.0);
        let viewport = ScreenBounds { low, high: low + (count * SIDE as i32).as_vec2() };
        let items = cull(frame, &frame.camera, &[RasterPass::Opaque, RasterPass::Blended], viewport);
        let in_view = |(DrawCluster { draw, cluster, .. }, ScreenBounds { low, high })| ClusterInView {
            draw,
            cluster,
            bounds: [low, high],
        };
        Self { count, tiles, clusters: items.into_iter().map(in_view).collect() }
    }

    /// The columns and rows of tiles that hold a frame.
    pub fn count(frame: &Frame) -> IVec2 {
        UVec2::from(frame.size).map(|side| side.div_ceil(SIDE as u32)).as_ivec2()
    }
}

impl Tile<'_> {
    /// Fetches what is read here and there into the cache, which is quicker all at once.
    pub fn prefetch(&self) {
        prefetch(self.normals);
        prefetch(self.nearness);
        prefetch(self.slots);
        prefetch(self.triangles);
    }
}
